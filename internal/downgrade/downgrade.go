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
