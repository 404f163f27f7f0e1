// Package verify checks what the grammar of LLVM assembly does not: the rules of LLVM's own verifier.
//
// The reader has already checked the types of operands, and that each phi has a value for each edge.
//
//	[Func]        a function's header, flow graph, instructions, calls and attachments; cheap enough for every input
//	[Global]      the header and initializer of anything else
//	[DebugInfo]   a function's debug locations and records
//	[Metadata]    the module's nodes and named lists
//	[Consistency] what only a faulty edit could break
//
// Where releases differ, what any release from 14 on accepts is accepted. Each error is a [*token.Error].
package verify

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Func returns the first fault in f, or nil. dom is f's dominator tree.
func Func(f *ssa.Func, dom *cfg.Tree) (err error) {
	defer token.Catch(&err)
	c := funcChecker{checker: checker{f.Module, f.Offset()}, f: f, dom: dom}
	c.header(f.Global, &f.Written)
	c.at = f.Offset()
	if entry := f.Entry(); len(entry.Preds) > 0 {
		c.at = entry.Preds[0].Block.Term().Offset()
		c.failf("nothing may branch to the entry block")
	}
	for b := f.Entry(); b != nil; b = b.Next() {
		c.block(b)
	}
	return nil
}

// checker reports a fault by panicking, as the lexer does.
type checker struct {
	m *ssa.Module
	// at is the offset of what is being checked.
	at int
}

func (c *checker) failf(format string, args ...any) { panic(c.m.Errorf(c.at, format, args...)) }

// mayBeLLVM14 reports whether the module is exempt from the rules that came with later releases.
func (c *checker) mayBeLLVM14() bool { return c.m.Types.Typed }

// node decodes metadata, and reports a fault in its text.
func (c *checker) node(ref *ssa.Metadata) *ssa.Node {
	if n := ref.Decoded(); n != nil {
		return n
	}
	n, err := c.m.Loader.Node(ref)
	if err != nil {
		panic(err)
	}
	return n
}

type funcChecker struct {
	checker
	f   *ssa.Func
	dom *cfg.Tree
	// landingType is that of the function's first landingpad.
	landingType *ssa.Type

	// A function has the same few of these again and again. Each table holds some that have passed.
	tags, scalars, structs, scopeLists recent[ssa.Node]
	sized                              recent[ssa.Type]
	intrinsics                         [16]knownIntrinsic
}

// recent remembers some things, each in the slot of its ID.
type recent[T any] [32]*T

// isNew notes a thing, and reports whether it was not there. Its check comes next, and ends the function's if it fails.
func (r *recent[T]) isNew(thing *T, id uint32) bool {
	slot := &r[id%uint32(len(r))]
	isNew := *slot != thing
	*slot = thing
	return isNew
}
