package downgrade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// orderedGlobals returns the globals in the order in which llir prints them, and numbers the
// unnamed ones in that order. Intrinsics are left out, to be declared as they are called.
func (d *downgrader) orderedGlobals() []*ssa.Global {
	var variables, aliases, ifuncs, functions []*ssa.Global
	for _, g := range d.m.Globals {
		switch {
		case g.Kind == ssa.GlobalVariable:
			variables = append(variables, g)
		case g.IsIFunc:
			ifuncs = append(ifuncs, g)
		case g.Kind == ssa.GlobalAlias:
			aliases = append(aliases, g)
		case !d.isTranslated(g):
			functions = append(functions, g)
		}
	}
	globals := slices.Concat(variables, aliases, ifuncs, functions)
	next := 0
	for _, g := range globals {
		if g.Numbered {
			g.Name = strconv.Itoa(next)
			next++
		}
	}
	return globals
}

// retypeGlobal comes before any constant is rewritten, since that needs the types of the globals.
func (d *downgrader) retypeGlobal(g *ssa.Global) {
	d.at = g.Offset()
	switch {
	case g.Type.Kind == ssa.FuncType:
		g.Type = d.signature(g.Type, &g.Written)
	case g.IsConstructorList() && !d.wasTyped && g.Type.Kind == ssa.ArrayType:
		ts := d.types
		routine := ts.Pointer(ts.Function(ts.Void, nil, false), d.m.Layout.CodeSpace())
		g.Type = ts.Array(g.Type.Len, ts.Struct([]*ssa.Type{ts.I32, routine, ts.Pointer(ts.I8, 0)}, false))
	default:
		g.Type = d.inMemory(g.Type)
	}
}

// header rewrites all of a global but its type and its body or value.
func (d *downgrader) header(g *ssa.Global) {
	d.at = g.Offset()
	d.checkGlobalName(g)
	g.Clauses = slices.DeleteFunc(g.Clauses, func(clause string) bool { return strings.HasPrefix(clause, "prefalign") })
	if len(g.Clauses) > 0 {
		d.refuse("%s", g.Clauses[0])
	}
	g.Convention = d.convention(g.Convention)
	g.Written = d.attributes(g.Written)
	g.Attachments = d.attachments(g.Attachments)
	g.Prefix, g.Prologue, g.Personality = d.natural(g.Prefix), d.natural(g.Prologue), d.natural(g.Personality)
	if g.Kind == ssa.GlobalAlias {
		g.Attachments = nil
	}
	if g.Kind == ssa.GlobalFunction {
		g.HasAddrSpace = g.AddrSpace != 0
		d.checkCodeSpace(g.AddrSpace)
	}
}

// checkCodeSpace refuses a function or a call that llir would move to the layout's space for code.
func (d *downgrader) checkCodeSpace(space uint32) {
	if space == 0 && d.m.Layout.CodeSpace() != 0 {
		d.refuse("code in address space 0 under this data layout")
	}
}

func (d *downgrader) variable(g *ssa.Global) string {
	value, ts := d.values[g], d.types
	switch {
	case value == nil:
	case g.IsIFunc:
		resolver := ts.Function(ts.Pointer(g.Type, g.AddrSpace), nil, false)
		value = d.constant(value, ts.Pointer(resolver, g.AddrSpace))
	case g.Kind == ssa.GlobalAlias:
		value = d.constant(value, ts.Pointer(g.Type, g.AddrSpace))
	default:
		value = d.constant(value, g.Type)
	}
	return text.Variable(d.m.Module, g, value)
}

// addressSpace returns that of an aliasee, which may be written without its type.
func addressSpace(c *ssa.Const) uint32 {
	for c.Expr != nil && c.Expr.Op == ssa.OpGEP {
		c = c.Expr.Args[0]
	}
	return c.Typ.AddrSpace
}
