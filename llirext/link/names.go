package link

import (
	"iter"
	"strconv"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// namer hands out names, each once.
type namer struct {
	// suffixes has the names that are taken, each with the last number that was put after it.
	suffixes map[token.Name]int
}

func newNamer() namer { return namer{map[token.Name]int{}} }

// claim returns a name if it is free, or else a free one like it.
func (n namer) claim(wanted token.Name) token.Name {
	name := wanted
	for {
		if _, taken := n.suffixes[name]; !taken {
			n.suffixes[name] = 0
			return name
		}
		n.suffixes[wanted]++
		name = token.Name{Text: wanted.Text + "." + strconv.Itoa(n.suffixes[wanted])}
		if wanted.Numbered { // llir cannot read a name that starts with a digit
			name.Text = "anon." + name.Text
		}
	}
}

// written yields the symbols of the result whose text is a module's, in its order.
func (u *unit) written() iter.Seq[*symbol] {
	return func(yield func(*symbol) bool) {
		for i, g := range u.Globals {
			s := u.symbols[i]
			if local := u.copies[g]; local != nil {
				s = local
			}
			if s.global == g && s.isUsed && !yield(s) {
				return
			}
		}
	}
}

// nameSymbols renames the local symbols that collide, and numbers the unnamed ones without gaps.
func (l *linker) nameSymbols() {
	names, number := newNamer(), 0
	for name, s := range l.external {
		if s.isUsed {
			names.claim(name)
		}
	}
	var others []*symbol
	for _, u := range l.units {
		for s := range u.written() {
			switch {
			case s.name.Numbered:
				s.name.Text = strconv.Itoa(number)
				number++
			case l.external[s.name] == s:
			case u.assembly[s.name.Text]: // it chooses first, since assembly is not rewritten
				if s.name = names.claim(s.name); s.name.Text != s.global.Name {
					l.warnf(s.place(), "%s is renamed, since another module has that name, but assembly may name it", s.global.Ident())
				}
			default:
				others = append(others, s)
			}
		}
	}
	for _, s := range others {
		if len(l.units) > 1 && s.global.Kind == ssa.GlobalFunction && s.global.MayBeCalledUnseen() {
			names.claim(s.name) // or it would get the calls that the back end makes for the other modules
		}
		s.name = names.claim(s.name)
	}
	for _, u := range l.units {
		uses := make([]string, len(u.Globals))
		for i, g := range u.Globals {
			uses[i] = u.spellUse(g, u.symbols[i], l.opaquePointers)
		}
		u.uses = uses
	}
}

// renamed returns the new names that the symbols of a kept module got, by the old ones.
func (u *unit) renamed() map[string]string {
	names := map[string]string{}
	for i, g := range u.Globals {
		if s := u.symbols[i]; u.isKept && s.global == g && s.name.Text != g.Name {
			names[g.Name] = s.name.Text
		}
	}
	return names
}

func (s *symbol) ident() string { return "@" + s.name.String() }

// spellUse returns how a module's global is written as an operand if it stands for a symbol, or "" if that is as in the input.
func (u *unit) spellUse(g *ssa.Global, s *symbol, opaquePointers bool) string {
	if !s.isUsed { // only debug info names it
		return "poison"
	}
	changesSpace := s.global.AddrSpace != g.AddrSpace
	mayChangePointee := !opaquePointers && (s.global != g || s.strength == appending)
	if changesSpace || mayChangePointee {
		if from, to := s.pointerType(opaquePointers), u.pointerTo(g.Type, g.AddrSpace, opaquePointers); from != to {
			cast := "bitcast ("
			if changesSpace {
				cast = "addrspacecast ("
			}
			return cast + from + " " + s.ident() + " to " + to + ")"
		}
	}
	if s.name == (token.Name{Text: g.Name, Numbered: g.Numbered}) {
		return ""
	}
	return s.ident()
}

func (s *symbol) pointerType(opaquePointers bool) string {
	t := s.global.Type
	if s.strength == appending && t.Kind == ssa.ArrayType {
		t = s.unit.Types.Array(int64(len(s.elements)), t.Elem)
	}
	return s.unit.pointerTo(t, s.global.AddrSpace, opaquePointers)
}

func (u *unit) pointerTo(t *ssa.Type, space uint32, opaquePointers bool) string {
	if opaquePointers {
		t = nil
	}
	return u.translate(u.Types.Pointer(t, space).String())
}

// callee returns the symbol that a call of s runs in a whole program: s, or the function that it is an alias of.
func (s *symbol) callee() *symbol {
	if !s.global.IsAlias() || s.strength == discarded || s.mayBeReplaced() {
		return s
	}
	value, err := s.unit.Loader.Initializer(s.global)
	if err != nil || value.Kind != ssa.ConstAddress || value.Offset != 0 || value.Global.Kind != ssa.GlobalFunction || !value.Global.Defined {
		return s
	}
	if body := s.unit.bodyOf(value.Global); !body.mayBeReplaced() {
		return body
	}
	return s
}

// mayBeReplaced reports whether, even in a whole program, the system's linker may take another definition.
func (s *symbol) mayBeReplaced() bool { return s.isExported && s.global.Linkage.IsInterposable() }

// bodyOf returns the symbol that has the module's own definition of a global.
func (u *unit) bodyOf(g *ssa.Global) *symbol {
	if local := u.copies[g]; local != nil {
		return local
	}
	return u.symbols[g.Index]
}
