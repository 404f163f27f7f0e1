// Package downgrade writes a module of LLVM 14 to 23 in the dialect that llir reads and prints
// back: that of LLVM 14, with typed pointers.
//
//	%slot = alloca i64                    %slot = alloca i64
//	%v = load i32, ptr %slot              %p = bitcast i64* %slot to i32*
//	%r = or disjoint i32 %v, 1            %v = load i32, i32* %p
//	                                      %r = or i32 %v, 1
//
// Each function is read into the IR, rewritten there, and printed. A promise that the dialect
// cannot spell is dropped. So is all debug info, if any of it cannot be spelled. Whatever else
// cannot be said is an error with its line.
package downgrade

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// Text returns the downgraded module. An error is a [*token.Error].
func Text(name string, src []byte) (string, error) { return downgrade(name, src, options{}) }

type options struct {
	// repairsFollow is set if the types that llir gets wrong will be set right in its AST.
	repairsFollow  bool
	dropsDebugInfo bool
	// keepsNewerIntrinsics is set for a module that came from llir, whose author chose them.
	keepsNewerIntrinsics bool
}

// downgrader rewrites one module, which is its own: it changes the globals and types where they are.
type downgrader struct {
	options
	m     *text.Module
	types *ssa.Types
	// wasTyped is set if the input has typed pointers, which then stay as they are.
	wasTyped bool
	// at is the offset of what is being rewritten, for errors.
	at int
	// failedDebugInfo is set once some debug info cannot be spelled.
	failedDebugInfo bool

	typeMemo   typeMemo
	values     map[*ssa.Global]*ssa.Const // the initializers and aliasees
	constants  map[constantKey]*ssa.Const
	attrSets   map[attrKey]*ssa.AttrSet
	groups     map[string]bool // those that are written, such as #0
	intrinsics intrinsicTable
	metadata   metadataTable
}

func downgrade(name string, src []byte, opts options) (_ string, err error) {
	m, err := text.Parse(name, src)
	if err != nil {
		return "", err
	}
	d := &downgrader{
		options: opts, m: m, types: m.Types, wasTyped: m.Types.Typed, typeMemo: newTypeMemo(),
		values: map[*ssa.Global]*ssa.Const{}, constants: map[constantKey]*ssa.Const{},
		attrSets: map[attrKey]*ssa.AttrSet{}, groups: map[string]bool{},
		intrinsics: intrinsicTable{byName: map[string]*ssa.Global{}}, metadata: newMetadataTable(),
	}
	defer d.catch(&err)
	out := d.module()
	if d.failedDebugInfo {
		opts.dropsDebugInfo = true
		return downgrade(name, src, opts)
	}
	return out, nil
}

// refuse ends the downgrade, since something cannot be said.
func (d *downgrader) refuse(format string, args ...any) {
	panic(d.m.Errorf(d.at, "cannot downgrade %s: LLVM 14 or llir has no way to say it", fmt.Sprintf(format, args...)))
}

// check ends the downgrade on a fault of the input.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (d *downgrader) catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *token.Error:
		*err = cause
	default:
		*err = d.m.Errorf(d.at, "internal error while downgrading: %v; please report it with this input", cause)
	}
}

func (d *downgrader) module() string {
	m := d.m
	head := d.target()
	for _, g := range m.Globals {
		if g.Defined && g.Kind != ssa.GlobalFunction {
			value, err := m.Loader.Initializer(g)
			check(err)
			d.values[g] = value
			if g.Kind == ssa.GlobalAlias {
				g.AddrSpace = addressSpace(value)
			}
		}
	}
	m.Types.Typed, m.Release = true, ssa.OldestRelease
	structs := d.structs()
	groups := d.attributeGroups()
	globals := d.orderedGlobals()
	for _, g := range globals {
		d.retypeGlobal(g)
	}

	var comdats, variables []string
	var functions [][]string
	for _, c := range m.Comdats {
		comdats = append(comdats, "$"+c.Name+" = comdat "+c.Selection)
	}
	reader := m.NewReader(nil)
	for _, g := range globals {
		d.header(g)
		switch {
		case g.Kind != ssa.GlobalFunction:
			variables = append(variables, d.variable(g))
		case g.Defined:
			functions = append(functions, []string{d.function(reader, g)})
		default:
			functions = append(functions, []string{text.Declaration(m.Module, g)})
		}
	}
	lists := d.namedMetadata()
	nodes := d.numberedMetadata()
	return layOut(slices.Concat([][]string{head, structs, comdats, variables}, functions, [][]string{d.declarations(), groups, lists, nodes}))
}

// addressSpace returns that of an aliasee, which may be written without its type.
func addressSpace(c *ssa.Const) uint32 {
	for c.Expr != nil && c.Expr.Op == ssa.OpGEP {
		c = c.Expr.Args[0]
	}
	return c.Typ.AddrSpace
}

// layOut joins the lines of some sections, with an empty line between two sections.
func layOut(sections [][]string) string {
	var pieces []string
	for _, lines := range sections {
		if len(lines) > 0 && len(pieces) > 0 {
			pieces = append(pieces, "\n")
		}
		for _, line := range lines {
			pieces = append(pieces, line, "\n")
		}
	}
	return strings.Join(pieces, "")
}

// oldLayoutPart matches the parts of a data layout that LLVM 14 reads.
var oldLayoutPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([eE]|m:.|ni(:\d+)+|F[in]\d+|[aifvpnsSAGP][\d:]*|)$`)
})

func (d *downgrader) target() (lines []string) {
	m := d.m
	if m.SourceFilename != "" {
		lines = append(lines, "source_filename = "+m.SourceFilename)
	}
	if m.DataLayout != "" {
		d.at = max(strings.Index(m.Source(), `"`+m.DataLayout+`"`), 0)
		for part := range strings.SplitSeq(m.DataLayout, "-") {
			if !oldLayoutPart().MatchString(part) {
				d.refuse("the part %q of the data layout", part)
			}
		}
		lines = append(lines, "target datalayout = "+token.Quote(m.DataLayout))
	}
	if m.Triple != "" {
		lines = append(lines, "target triple = "+token.Quote(m.Triple))
	}
	for _, asm := range m.Asm {
		lines = append(lines, "module asm "+asm)
	}
	return lines
}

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
	case (g.Name == "llvm.global_ctors" || g.Name == "llvm.global_dtors") && !d.wasTyped && g.Type.Kind == ssa.ArrayType:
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
