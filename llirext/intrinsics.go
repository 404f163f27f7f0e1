package llirext

import "strings"

// Intrinsic is a function that llopt knows by name.
type Intrinsic uint8

// The intrinsics. OtherIntrinsic is any other function named llvm.*.
const (
	NotIntrinsic Intrinsic = iota
	OtherIntrinsic
	MemSet
	// MemCopy is memcpy or memmove.
	MemCopy
	LifetimeStart
	LifetimeEnd
	Assume
	ScopeDecl
	// Marker orders nothing that a program can see, although its attributes say that it writes.
	Marker
	InvariantStart
	InvariantEnd
	// ConvergenceLoop must be the first convergent call of its block.
	ConvergenceLoop
	// Guard reads all memory and may leave the function.
	Guard
	// Launder returns a pointer to the same place as its argument.
	Launder
	Expect
	MaskedLoad
	MaskedStore
	StackRestore
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	SMax
	SMin
	UMax
	UMin
	Abs
	CtPop
	CtLZ
	CtTZ
	BSwap
	// Commutes is any other pure intrinsic whose first two operands may be swapped.
	Commutes
	// Arithmetic is any other pure intrinsic.
	Arithmetic
)

// intrinsicNames maps a name, without "llvm." and the suffixes for its types, to what it is.
var intrinsicNames = func() map[string]Intrinsic {
	byName := map[string]Intrinsic{}
	for id, names := range [...]string{
		MemSet: "memset memset.inline", MemCopy: "memcpy memcpy.inline memmove",
		LifetimeStart: "lifetime.start", LifetimeEnd: "lifetime.end", Assume: "assume",
		ScopeDecl: "experimental.noalias.scope.decl", Marker: "sideeffect pseudoprobe",
		InvariantEnd: "invariant.end", ConvergenceLoop: "experimental.convergence.loop",
		InvariantStart: "invariant.start", Guard: "experimental.guard experimental.deoptimize",
		Launder: "launder.invariant.group strip.invariant.group", Expect: "expect expect.with.probability",
		MaskedLoad: "masked.load", MaskedStore: "masked.store", StackRestore: "stackrestore",
		SAddOverflow: "sadd.with.overflow", UAddOverflow: "uadd.with.overflow", SSubOverflow: "ssub.with.overflow",
		USubOverflow: "usub.with.overflow", SMulOverflow: "smul.with.overflow", UMulOverflow: "umul.with.overflow",
		SMax: "smax", SMin: "smin", UMax: "umax", UMin: "umin", Abs: "abs", CtPop: "ctpop", CtLZ: "ctlz", CtTZ: "cttz",
		BSwap: "bswap", Commutes: "sadd.sat uadd.sat fma fmuladd minimum maximum",
		Arithmetic: "ssub.sat usub.sat fshl fshr bitreverse fabs sqrt floor ceil trunc round copysign scmp ucmp",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = Intrinsic(id)
		}
	}
	return byName
}()

// intrinsicNamed looks a name up, dropping one type suffix after another.
func intrinsicNamed(name string) Intrinsic {
	name, ok := strings.CutPrefix(name, "llvm.")
	if !ok {
		return NotIntrinsic
	}
	for {
		if id, ok := intrinsicNames[name]; ok {
			return id
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") { // memcpy.element.* is no memcpy
			return OtherIntrinsic
		}
		name = name[:dot]
	}
}

// recognize gives a function the attributes that its name implies, as LLVM does on reading it.
func (g *Global) recognize() {
	if g.Defined {
		return
	}
	g.Intrinsic = intrinsicNamed(g.Name)
	const finishes = NoUnwind | WillReturn | NoFree
	switch id := g.Intrinsic; {
	case id == NotIntrinsic:
		// Before LLVM 15 an allocator is known by its name alone.
		if g.Result.Has(NoAlias) && !g.Attrs.Has(NoBuiltin) && (g.Name == "malloc" || g.Name == "calloc") {
			g.allocates = AllocFresh
			if g.Name == "calloc" {
				g.allocates = AllocZeroed
			}
		}
	case id >= MemSet && id <= LifetimeEnd:
		g.Attrs.add(Attrs{Set: finishes, ruledOut: ^ArgMem})
	case id == Assume || id == ScopeDecl:
		g.Attrs = Attrs{Set: finishes, ruledOut: ^InaccessibleMem}
	case id >= SAddOverflow || id == Expect:
		g.Attrs.add(Attrs{Set: finishes | NoSync | Speculatable, ruledOut: AnyMem})
	}
}
