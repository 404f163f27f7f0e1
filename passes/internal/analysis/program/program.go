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
	// Whole is set if every function's changes reach the output, so that one may rely on another's.
	Whole bool

	// Complete is set once every summary is published. Then each function may see all.
	Complete bool

	nodes []Node // by the global's index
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
	// Inlined is for the function's own worker, which notes there what it has inlined.
	Inlined Inlined
	// ConstantArgs has, for each parameter, the constant that every call passes, or nil. It is set once all summaries are.
	ConstantArgs []*ssa.Const

	rank    int32 // in the order, from 1; 0 if it is not there
	done    sync.WaitGroup
	summary atomic.Pointer[Summary]
}

// Summary is what callers may know about a function once it is optimized. It never changes.
type Summary struct {
	ssa.Prototype
	// Inline is nil unless the pipeline inlines.
	Inline *Candidate
	// Result is the constant that it is known to return always, or nil.
	Result *ssa.Const
	// Dead says, for each parameter, whether a call may pass poison. It is nil if none may.
	Dead []bool
}

// Candidate is a function as the inliner sees it.
type Candidate struct {
	// Body is nil if the function will not be inlined anywhere. Refusal then says why.
	Body    *ssa.Func
	Refusal string
	// Objection, if not empty, says why it is inlined only where alwaysinline demands that.
	Objection string
	Inlined
	// Cost estimates its machine instructions, and Size counts those of the IR.
	Cost, Size int
	// SlotSavings has, for each parameter, the part of the cost that goes if the argument is a stack slot.
	SlotSavings []int
	// Frame is the bytes of its stack slots.
	Frame int64
	// What it holds that needs care: allocas that are not fixed, pads of any kind, funclets, calls that pass wide vectors.
	Dynamic, Catches, Funclets, PassesVectors bool
	// Dispatches is set if it calls through a pointer that may well be to itself, and HandsOver if it has a musttail call.
	Dispatches, HandsOver bool
}

// Inlined says how much inlining has gone into a function.
type Inlined struct {
	// Depth is the longest chain of large functions in it that were each inlined at their only call.
	Depth int
	// Work counts the instructions of large functions that were copied, along the chain of callees for which that is most.
	Work int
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

// Node returns what is known about a global of the file.
func (p *Program) Node(g *ssa.Global) *Node { return &p.nodes[g.Index] }

// Publish ends the wait for a function of the order. Its summary is nil if it could not be read.
func (p *Program) Publish(g *ssa.Global, s *Summary) {
	n := p.Node(g)
	n.summary.Store(s)
	n.done.Done()
}

// Revise replaces a summary. It is for when the program is complete and no function is under way.
func (p *Program) Revise(g *ssa.Global, s *Summary) { p.Node(g).summary.Store(s) }

// Summary returns that of a callee, or nil if the caller may not know it.
func (p *Program) Summary(caller, callee *ssa.Global) *Summary {
	if callee == nil || callee.Index < 0 {
		return nil
	}
	n := p.Node(callee)
	if n.rank == 0 || n.rank >= p.Node(caller).rank && !p.Complete {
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
	return p.Whole && g.Linkage.IsLocal() && !p.Node(g).AddressTaken
}
