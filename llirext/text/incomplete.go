package text

import (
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

// isFunction notes a use that only a function allows. A call tells its type.
func (u *undeclared) isFunction(m *Module, g *ssa.Global) {
	if u.has(g) && g.Type.Kind != ssa.FuncType {
		g.Type = m.Types.Function(m.Types.Void, nil, false)
	}
}

// noteCalls gives each undeclared callee the type and the convention of a call.
// An intrinsic is declared too, as releases before 21 demand.
func (u *undeclared) noteCalls(m *Module, f *ssa.Func) {
	for v := range f.Instructions() {
		if v.Call == nil || !v.Operand(0).IsConst(ssa.ConstAddress) || v.Operand(0).Const.Expr != nil {
			continue
		}
		callee := v.Operand(0).Const.Global
		if callee.Index < 0 {
			declared := u.global(m, callee.Ident())
			declared.Type, declared.Convention = v.Signature(m.Types), v.Call.Site.Convention
		}
		if strings.HasPrefix(callee.Name, "llvm.threadlocal.address") && v.Call.NumArgs == 1 {
			if c := v.Operand(1).Const; c != nil && c.Global != nil && u.has(c.Global) {
				c.Global.ThreadLocal = true
			}
		}
	}
}

// ParseFragment is [Target.Parse] for a part of a module. The module's source is the fragment without the metadata
// and the attribute groups that it does not define, and with a declaration for each global that it does not declare.
func (t Target) ParseFragment(fragment *token.File) (*Module, error) {
	whole, err := complete(fragment)
	if err != nil {
		return nil, err
	}
	m := newModule(whole)
	m.target = t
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
	declared, err := m.withOrphansDeclared()
	if err != nil {
		return nil, err
	}
	return m.withNumbersInOrder(&token.File{Name: fragment.Name, Text: declared + m.missingDeclarations()})
}

// missingDeclarations spells what a fragment lacks.
func (m *Module) missingDeclarations() string {
	var lines []string
	for _, c := range m.Comdats {
		if c.Selection == "" {
			lines = append(lines, "$"+c.Name+" = comdat any")
		}
	}
	for _, g := range m.undeclared.list {
		lines = append(lines, externalDeclaration(g))
	}
	if len(lines) == 0 {
		return ""
	}
	newline := m.Newline()
	return newline + strings.Join(lines, newline) + newline
}

// externalDeclaration spells a global as a function or a variable of another module.
func externalDeclaration(g *ssa.Global) string {
	space := ""
	if g.AddrSpace != 0 {
		space = fmt.Sprintf(" addrspace(%d)", g.AddrSpace)
	}
	if g.Type.Kind == ssa.FuncType {
		params := strings.TrimPrefix(g.Type.String(), g.Type.Elem.String()+" ")
		result := strings.TrimSpace(g.Convention + " " + g.Type.Elem.String())
		return fmt.Sprintf("declare %s %s%s%s", result, g.Ident(), params, space)
	}
	storage := "external"
	if g.ThreadLocal {
		storage += " thread_local"
	}
	return fmt.Sprintf("%s = %s%s global %s", g.Ident(), storage, space, g.Type)
}

// withNumbersInOrder names each numbered global that the fragment lacks: numbers must ascend, and its
// declaration comes last. Under typed pointers it also closes the gaps, which LLVM 14 refuses.
func (m *Module) withNumbersInOrder(whole *token.File) (_ *token.File, err error) {
	defer token.Catch(&err)
	respelled := map[token.Name]string{}
	for _, g := range m.undeclared.list {
		if g.Numbered {
			respelled[token.Name{Text: g.Name, Numbered: true}] = m.unusedName("@unnamed." + g.Name)
		}
	}
	numbered := slices.DeleteFunc(slices.Clone(m.Globals), func(g *ssa.Global) bool { return !g.Numbered })
	if len(numbered) > 0 && m.MayBeLLVM14() && m.HasTypedPointer() {
		for i, g := range numbered {
			respelled[token.Name{Text: g.Name, Numbered: true}] = fmt.Sprint("@", i)
		}
	}
	if len(respelled) == 0 {
		return whole, nil
	}
	var out strings.Builder
	copied, l := int32(0), whole.Lexer()
	for l.MoveTo(0); l.Kind != token.EOF; l.Next() {
		if l.Kind != token.Global {
			continue
		}
		if spelling, found := respelled[token.NameOf(l.Text()[1:])]; found {
			out.WriteString(whole.Text[copied:l.Start] + spelling)
			copied = l.End
		}
	}
	return &token.File{Name: whole.Name, Text: out.String() + whole.Text[copied:]}, nil
}

// unusedName lengthens the spelling of a global until the fragment does not have it.
func (m *Module) unusedName(spelling string) string {
	for m.global(spelling) != nil || m.undeclared.byName[token.NameOf(spelling[1:])] != nil {
		spelling += "_"
	}
	return spelling
}
