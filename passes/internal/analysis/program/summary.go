package program

import "github.com/llopt/llopt/llirext/ssa"

// MaxParams bounds the parameters of a function whose arguments are looked at across calls. Changing one takes time for all.
const MaxParams = 1000

// Summary is what callers may know about a function once it is optimized. It never changes.
type Summary struct {
	ssa.Prototype
	// Inline is nil unless the pipeline inlines.
	Inline *Candidate
	// Result is the constant that it is known to return always, or nil.
	Result *ssa.Const
	// Dead says, for each parameter, whether a call may pass poison. It is nil if none may.
	Dead []bool
	// Called has the parameters that it calls, or hands to a function that does.
	Called []int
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
	// Loops counts its loops.
	Loops int
	// Kernels has the headers, in Body, of the loops that may yet be vectorized or unrolled.
	Kernels []*ssa.Block
	// SlotSavings has, for each parameter, the part of the cost that goes if the argument is a stack slot.
	SlotSavings []int
	// Frame is the bytes of its stack slots.
	Frame int64
	// What it holds that needs care: allocas that are not fixed, pads of any kind, funclets, calls that pass wide vectors.
	Dynamic, Catches, Funclets, PassesVectors bool
	// NamesProcessor is set if it has inline assembly, or an intrinsic of one family of processors.
	NamesProcessor bool
	// NeedsTailJump is set if it has a tail call that must not grow the stack, and HasMustTail if it has a musttail call.
	NeedsTailJump, HasMustTail bool
	// CallsItself is set if it has a direct call of itself.
	CallsItself bool
	// MayCallItself is set if it calls through a pointer that may well be to itself.
	MayCallItself bool
}

// Inlined says how much inlining has gone into a function.
type Inlined struct {
	// Depth is the longest chain of large functions in it that were each inlined at their only call.
	Depth int
	// Work counts the instructions of large functions that were copied, along the chain of callees for which that is most.
	Work int
}

// Signature is the new one of a function, which every call then follows.
type Signature struct {
	// Variant takes the function's place.
	Variant *ssa.Global
	// Params says where each of its parameters comes from.
	Params []Param
}

// Param is a parameter of a new [Signature]: one of the old, or a value that is loaded through one.
type Param struct {
	Index int
	// Loaded is nil if it is the old parameter itself.
	Loaded        *ssa.Type
	Offset, Align int64
}

// Specialization is a copy of a function in which a parameter is a certain function.
type Specialization struct {
	Param        int
	Passed, Copy *ssa.Global
}
