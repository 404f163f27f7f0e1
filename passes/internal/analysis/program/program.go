// Package program is what the passes that cross functions know about a module: who calls whom,
// the order in which the functions are optimized, and a summary of each that is done. It also has the
// interfaces through which the driver calls those passes.
//
// A function may see the summary of another only if that comes earlier in the order, and waits for
// it if need be. So what it sees never depends on timing, and the output is the same for any number
// of workers. Workers take the functions in order, so the earliest one under way never waits.
package program

import (
	"sync"
	"sync/atomic"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

// Program is one module. It is safe for concurrent use.
type Program struct {
	Module *ssa.Module
	// Pinned are the globals that something other than a global names.
	Pinned []*ssa.Global
	// InUse are the globals that are needed at the start or, if the program is not whole, the chosen functions.
	InUse []*ssa.Global
	// Library has what is known about declarations beyond their own attributes.
	Library map[*ssa.Global]*ssa.Prototype
	// Order has the function definitions that are in use, callees before their callers wherever no cycle forbids that.
	Order []*ssa.Global
	// Exported, if not nil, chooses by name the symbols that other modules use even once the rest are internal.
	Exported func(name string) bool
	// Linked is set if no more code will be added to the module.
	Linked bool
	// Main is not nil if it is known that only the system calls that function, and only once.
	Main *ssa.Global
	// Added are the functions that the file lacks.
	Added []*ssa.Global
	// Small asks for small code.
	Small bool
	// Whole is set if every function's changes reach the output, so that one may rely on another's.
	Whole bool

	// Complete is set once every summary is published. Then each function may see all.
	Complete bool

	nodes []Node // by the global's index
	added map[*ssa.Global]*Node
}

// Node is what is known about one global.
type Node struct {
	// References are those of its text.
	References []ssa.Reference
	// Calls counts the calls that name it, in the text of the globals that are in use.
	Calls int
	// AddressTaken is set if anything but a call names it, and Recursive if it lies on a cycle of calls.
	AddressTaken, Recursive bool
	// AlwaysInlined is set if some call of it says alwaysinline.
	AlwaysInlined bool
	// Usage is how a variable is used, if that is known. The barrier may find that anew.
	Usage *variables.Usage
	// Inlined is for the function's own worker, which notes there what it has inlined.
	Inlined Inlined
	// The rest is known once the function has come to the barrier.

	// Uses are those that it makes of variables.
	Uses []variables.Use
	// Opaque is set if its text is copied, so that only References tell what it uses.
	Opaque bool
	// Held is its body if the late steps are yet to run. They run on a copy.
	Held *ssa.Func
	// Sites are its calls of functions that are only ever called.
	Sites []Site
	// ConstantArgs has, for each parameter, the constant that every call passes, or nil.
	ConstantArgs []*ssa.Const
	// Signature is not nil if it gets another.
	Signature *Signature
	// Specializations are its copies for calls that pass certain functions.
	Specializations []Specialization

	rank    int32 // in the order, from 1; 0 if it is not there
	done    sync.WaitGroup
	summary atomic.Pointer[Summary]
}

// New finds who refers to whom. [Program.Schedule] comes next.
func New(m *ssa.Module) *Program {
	p := &Program{Module: m, nodes: make([]Node, len(m.Globals))}
	var all []ssa.Reference
	ends := make([]int, len(m.Globals))
	for i, g := range m.Globals {
		for ref := range m.Loader.References(g) {
			if ref.To.Index >= 0 && ref.To.Intrinsic == ssa.NotIntrinsic {
				all = append(all, ref)
			}
		}
		ends[i] = len(all)
	}
	start := 0
	for i, end := range ends {
		p.nodes[i].References, start = all[start:end:end], end
	}
	return p
}

// Node returns what is known about a global of the file, or about an added function.
func (p *Program) Node(g *ssa.Global) *Node {
	if g.Index < 0 {
		return p.added[g]
	}
	return &p.nodes[g.Index]
}

// Add adds a function at the barrier. The late steps run on it, and it reaches the output if anything then names it.
func (p *Program) Add(body *ssa.Func) {
	if p.added == nil {
		p.added = map[*ssa.Global]*Node{}
	}
	p.Added, p.added[body.Global] = append(p.Added, body.Global), &Node{Held: body}
}

// Precedes reports whether the early steps of a caller could see the summary of a callee.
func (p *Program) Precedes(callee, caller *ssa.Global) bool {
	return p.Node(callee).rank != 0 && p.Node(callee).rank < p.Node(caller).rank
}

// Publish ends the wait for a function of the order. Its summary is nil if it could not be read.
func (p *Program) Publish(g *ssa.Global, s *Summary) {
	n := p.Node(g)
	n.summary.Store(s)
	n.done.Done()
}

// Revise replaces a summary. It is for when the program is complete and no function is under way.
func (p *Program) Revise(g *ssa.Global, s *Summary) { p.Node(g).summary.Store(s) }

// IsOriginal reports whether a global is one of the file's, and not a [ssa.Global.Variant] of one.
func (p *Program) IsOriginal(g *ssa.Global) bool {
	return g.Index >= 0 && p.Module.Globals[g.Index] == g
}

// Summary returns that of a callee, or nil if the caller may not know it.
func (p *Program) Summary(caller, callee *ssa.Global) *Summary {
	if callee == nil || !p.IsOriginal(callee) {
		return nil
	}
	n := p.Node(callee)
	if n.rank == 0 || !p.Complete && !p.Precedes(callee, caller) {
		return nil
	}
	n.done.Wait()
	return n.summary.Load()
}

// Prototypes returns what a function may know about its callees.
func (p *Program) Prototypes(caller *ssa.Global) func(*ssa.Global) *ssa.Prototype {
	return func(callee *ssa.Global) *ssa.Prototype {
		if !callee.Defined {
			return p.Library[callee]
		}
		if s := p.Summary(caller, callee); s != nil {
			return &s.Prototype
		}
		return nil
	}
}

// OnlyCalled reports whether every use of a function is a call in this module.
func (p *Program) OnlyCalled(g *ssa.Global) bool {
	return p.Whole && g.Kind == ssa.GlobalFunction && g.Linkage.IsLocal() && !p.Node(g).AddressTaken
}
