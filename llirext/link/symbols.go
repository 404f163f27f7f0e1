package link

import (
	"cmp"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// definition is a global of some input. It may also be a declaration.
type definition struct {
	unit   *unit
	global *ssa.Global
}

func (d definition) place() place { return place{d.unit, d.global.Offset()} }

// symbol is one global of the result.
type symbol struct {
	// definition is the one that won.
	definition
	strength strength
	name     token.Name
	// parts are the arrays that an appending one is made of, and elements what stays of them.
	parts    []definition
	elements []element
	isUsed   bool
	// isExported is set for a weak or linkonce definition that [Options.Keep] chooses.
	isExported bool
}

// strength orders what may stand for one name. The strongest wins, and among equals the first.
type strength uint8

const (
	discarded strength = iota // a member of a comdat that lost
	declared
	spare // a linkonce member of a comdat that lost, for the case that the winner lacks it
	availableExternally
	linkOnce
	weak
	common
	appending
	strong
)

func (l *linker) strengthOf(u *unit, g *ssa.Global) strength {
	switch {
	case !g.Defined:
		return declared
	case g.Linkage.IsLocal() || !l.lostComdat(u, g):
	case g.Linkage.IsDiscardable():
		return spare
	default:
		return discarded
	}
	switch g.Linkage {
	case ssa.LinkageAvailableExternally:
		return availableExternally
	case ssa.LinkageLinkOnce, ssa.LinkageLinkOnceODR:
		return linkOnce
	case ssa.LinkageWeak, ssa.LinkageWeakODR:
		return weak
	case ssa.LinkageCommon:
		return common
	case ssa.LinkageAppending:
		return appending
	}
	return strong
}

// retypedIntrinsics have had another type since a module may call an intrinsic without declaring it.
var retypedIntrinsics = [...]string{"llvm.lifetime.start.p0", "llvm.lifetime.end.p0"}

// resolve finds the symbol that each global stands for.
func (l *linker) resolve() {
	l.external = map[token.Name]*symbol{}
	for _, u := range l.units {
		for _, name := range retypedIntrinsics {
			if g := u.Find(name); g != nil && g.Implicit { // such a call cannot be renamed, so a declaration has to give way
				l.external[token.Name{Text: name}] = &symbol{definition: definition{u, g}, strength: declared}
			}
		}
	}
	for _, u := range l.units {
		u.symbols = make([]*symbol, len(u.Globals))
		for i, g := range u.Globals {
			u.symbols[i] = l.enter(u, g)
		}
	}
}

func (l *linker) enter(u *unit, g *ssa.Global) *symbol {
	own := symbol{definition: definition{u, g}, strength: l.strengthOf(u, g), name: token.Name{Text: g.Name, Numbered: g.Numbered}}
	if g.Intrinsic != ssa.NotIntrinsic {
		own.name = l.intrinsicName(u, g)
	}
	s, isLocal := l.external[own.name], g.Linkage.IsLocal() || g.Numbered
	if s == nil || isLocal {
		s = new(symbol)
		*s = own
		if !isLocal {
			l.external[own.name] = s
		}
	} else {
		l.merge(s, own)
	}
	if own.strength == appending {
		s.parts = append(s.parts, own.definition)
	}
	return s
}

// intrinsicName returns what an intrinsic is called in the result. Where releases differ in its type, as for
// llvm.lifetime.start, the second type gets a suffix. LLVM upgrades the older form under either name.
func (l *linker) intrinsicName(u *unit, g *ssa.Global) token.Name {
	name := token.Name{Text: cmp.Or(u.intrinsics[g.Name], g.Name)}
	for {
		s := l.external[name]
		if s == nil || s.unit.translate(s.global.Type.String()) == u.translate(g.Type.String()) {
			return name
		}
		name.Text += ".1"
	}
}

// merge lets a later global of a symbol's name compete for it.
func (l *linker) merge(s *symbol, later symbol) {
	winner, loser := s.global, later.global
	mixesAppending := min(s.strength, later.strength) > declared && (s.strength == appending) != (later.strength == appending)
	switch {
	case s.strength == strong && later.strength == strong:
		l.failf(later.place(), "%s is defined here, and also at %s", loser.Ident(), s.place())
	case mixesAppending:
		l.failf(later.place(), "%s is appending in only one of its definitions, here and at %s", loser.Ident(), s.place())
	case later.strength > s.strength, later.strength == common && s.strength == common && sizeOf(loser) > sizeOf(winner):
		winner, loser = loser, winner
		s.definition, s.strength = later.definition, later.strength
	}
	inherit(winner, loser)
}

// The visibilities from the laxest, and the promises about an address from the weakest.
var (
	visibilityRank = map[string]int{"protected": 1, "hidden": 2}
	unnamedRank    = map[string]int{"local_unnamed_addr": 1, "unnamed_addr": 2}
)

// keptLinkage has, for a linkage that lets an unused definition go, the one that does not.
var keptLinkage = map[ssa.Linkage]ssa.Linkage{ssa.LinkageLinkOnce: ssa.LinkageWeak, ssa.LinkageLinkOnceODR: ssa.LinkageWeakODR}

// inherit makes the global that won say no more than the one that lost allows.
func inherit(winner, loser *ssa.Global) {
	if visibilityRank[loser.Visibility] > visibilityRank[winner.Visibility] {
		winner.Visibility, winner.Storage, winner.Restated = loser.Visibility, "", true
	}
	if unnamedRank[loser.Unnamed] < unnamedRank[winner.Unnamed] {
		winner.Unnamed, winner.Restated = loser.Unnamed, true
	}
	if winner.Linkage == ssa.LinkageCommon && loser.Linkage == ssa.LinkageCommon && alignOf(loser) > alignOf(winner) {
		winner.Align, winner.Restated = alignOf(loser), true
	}
	if !winner.Defined && winner.Constant && !loser.Constant {
		winner.Constant, winner.Restated = false, true
	}
	if winner.Linkage == ssa.LinkageExternWeak && loser.Linkage != ssa.LinkageExternWeak {
		winner.SetLinkage(ssa.LinkageExternal)
	}
	// Such a loser, as an explicit instantiation in C++, lost with its comdat. The outside may still rely on the symbol.
	if kept, isLinkOnce := keptLinkage[winner.Linkage]; isLinkOnce && loser.Defined && !loser.Linkage.IsDiscardable() {
		winner.SetLinkage(kept)
	}
}

func alignOf(g *ssa.Global) int64 { return cmp.Or(g.Align, g.Type.MaxAlign()) }

// won reports whether the definition of a global is the one in the result.
func (u *unit) won(g *ssa.Global) bool {
	s := u.symbols[g.Index]
	return s.global == g && s.strength > declared
}
