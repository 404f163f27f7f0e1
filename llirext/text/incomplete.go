package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// explainDump adds to an error that the text is a log of opt's, if it is.
func (m *Module) explainDump(err error) error {
	const banner, what = "*** IR Dump ", "; this is a dump from opt -print-after or -print-before, not a module"
	fault, isFault := errors.AsType[*token.Error](err)
	dumps := strings.Count(m.src, banner)
	if !isFault || dumps == 0 || strings.Contains(fault.Message, what) {
		return err
	}
	fault.Message, _, _ = strings.Cut(fault.Message, "; ")
	fault.Message += what
	if dumps > 1 {
		fault.Message += fmt.Sprintf(": keep one of its %d dumps, and use --allow-incomplete-ir", dumps)
	} else {
		fault.Message += ": use --allow-incomplete-ir, or dump it with -print-module-scope"
	}
	return fault
}

// undeclared has the globals that a fragment names and does not declare, in the order of their first use.
type undeclared struct {
	list   []*ssa.Global
	byName map[token.Name]*ssa.Global
}

func (u *undeclared) has(g *ssa.Global) bool {
	return u != nil && u.byName[token.Name{Text: g.Name, Numbered: g.Numbered}] == g
}

// global returns the global of a spelling. It is a variable of unknown size until a use says more.
func (u *undeclared) global(m *Module, spelling string) *ssa.Global {
	name := token.NameOf(spelling[1:])
	if u.byName[name] == nil {
		g := &ssa.Global{Name: name.Text, Numbered: name.Numbered, Kind: ssa.GlobalVariable, Index: -1, Type: m.Types.Array(0, m.Types.I8)}
		u.byName[name], u.list = g, append(u.list, g)
	}
	return u.byName[name]
}

// usedAs notes the type that is written before g.
func (u *undeclared) usedAs(g *ssa.Global, pointer *ssa.Type) {
	g.AddrSpace = pointer.AddrSpace
	if pointer.Elem != nil {
		g.Type = pointer.Elem
	}
}

// noteCalls gives each undeclared callee the type of a call. An intrinsic is declared too, as releases before 21 demand.
func (u *undeclared) noteCalls(m *Module, f *ssa.Func) {
	for v := range f.Instructions() {
		if v.Call == nil || !v.Operand(0).IsConst(ssa.ConstAddress) || v.Operand(0).Const.Expr != nil {
			continue
		}
		if callee := v.Operand(0).Const.Global; callee.Index < 0 {
			u.global(m, callee.Ident()).Type = v.Signature(m.Types)
		}
	}
}

// ParseFragment is [Parse] for a part of a module. The module's source is the fragment without the metadata
// and the attribute groups that it does not define, and with a declaration for each global that it does not declare.
func ParseFragment(name string, src []byte) (*Module, error) {
	fragment, err := token.NewFile(name, src)
	if err != nil {
		return nil, err
	}
	whole, err := complete(fragment)
	if err != nil {
		return nil, err
	}
	m := newModule(whole)
	m.WasCompleted = whole.Text != fragment.Text
	return m.indexed()
}

// complete makes a module of a fragment. Each line keeps its number.
func complete(fragment *token.File) (*token.File, error) {
	trimmed, err := withoutUndefined(fragment)
	if err != nil {
		return nil, err
	}
	m := newModule(&token.File{Name: fragment.Name, Text: trimmed})
	m.undeclared = &undeclared{byName: map[token.Name]*ssa.Global{}}
	if err := m.index(); err != nil {
		return nil, m.explainDump(err)
	}
	// Reading finds the names. What cannot be read is reported when it is read again.
	reader := m.NewReader(nil)
	for _, g := range m.Globals {
		switch {
		case !g.Defined:
		case g.Kind != ssa.GlobalFunction:
			_, _ = m.Loader.Initializer(g)
		default:
			if f, err := reader.Read(g); err == nil {
				m.undeclared.noteCalls(m, f)
				f.Release()
			}
		}
	}
	for _, at := range slices.Concat(m.mentions, m.tupleMentions, m.debugMentions) {
		if g, end := m.globalAt(at); g == nil {
			m.undeclared.global(m, m.src[at:end])
		}
	}
	return &token.File{Name: fragment.Name, Text: trimmed + m.missingDeclarations()}, nil
}

// missingDeclarations spells what a fragment lacks.
func (m *Module) missingDeclarations() string {
	var lines []string
	for _, c := range m.Comdats {
		if c.Selection == "" {
			lines = append(lines, "$"+c.Name+" = comdat any")
		}
	}
	// Those that are numbered must ascend.
	slices.SortStableFunc(m.undeclared.list, func(a, b *ssa.Global) int { return cmp.Compare(token.Decimal(a.Name), token.Decimal(b.Name)) })
	for _, g := range m.undeclared.list {
		space := ""
		if g.AddrSpace != 0 {
			space = fmt.Sprintf(" addrspace(%d)", g.AddrSpace)
		}
		if g.Type.Kind == ssa.FuncType {
			params := strings.TrimPrefix(g.Type.String(), g.Type.Elem.String()+" ")
			lines = append(lines, fmt.Sprintf("declare %s %s%s%s", g.Type.Elem, g.Ident(), params, space))
		} else {
			lines = append(lines, fmt.Sprintf("%s = external%s global %s", g.Ident(), space, g.Type))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	newline := m.Newline()
	return newline + strings.Join(lines, newline) + newline
}
