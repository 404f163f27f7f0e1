package ssa

import "strings"

// Intrinsic is a function that llopt knows by name.
type Intrinsic uint8

// The intrinsics. IntrinsicOther is any other function named llvm.*.
const (
	NotIntrinsic Intrinsic = iota
	IntrinsicOther
	IntrinsicMemSet
	// IntrinsicMemCopy is memcpy or memmove.
	IntrinsicMemCopy
	IntrinsicLifetimeStart
	IntrinsicLifetimeEnd
	IntrinsicAssume
	IntrinsicScopeDecl
	// IntrinsicMarker orders nothing that a program can see, although its attributes say that it writes.
	IntrinsicMarker
	IntrinsicInvariantStart
	IntrinsicInvariantEnd
	// IntrinsicConvergenceLoop must be the first convergent call of its block.
	IntrinsicConvergenceLoop
	// IntrinsicGuard reads all memory and may leave the function.
	IntrinsicGuard
	// IntrinsicLaunder returns a pointer to the same place as its argument.
	IntrinsicLaunder
	IntrinsicExpect
	IntrinsicMaskedLoad
	IntrinsicMaskedStore
	IntrinsicStackRestore
	IntrinsicSAddOverflow
	IntrinsicUAddOverflow
	IntrinsicSSubOverflow
	IntrinsicUSubOverflow
	IntrinsicSMulOverflow
	IntrinsicUMulOverflow
	IntrinsicSMax
	IntrinsicSMin
	IntrinsicUMax
	IntrinsicUMin
	IntrinsicAbs
	IntrinsicCtPop
	IntrinsicCtLZ
	IntrinsicCtTZ
	IntrinsicBSwap
	// IntrinsicSCmp and IntrinsicUCmp yield -1, 0 or 1.
	IntrinsicSCmp
	IntrinsicUCmp
	IntrinsicIsConstant
	IntrinsicObjectSize
	// IntrinsicLibm is a pure one that becomes a call of the C library, such as sin or pow.
	IntrinsicLibm
	// IntrinsicCommutes is any other pure intrinsic whose first two operands may be swapped.
	IntrinsicCommutes
	// IntrinsicArithmetic is any other pure intrinsic.
	IntrinsicArithmetic
)

// intrinsicNames maps a name, without "llvm." and the suffixes for its types, to what it is.
var intrinsicNames = func() map[string]Intrinsic {
	byName := map[string]Intrinsic{}
	for id, names := range [...]string{
		IntrinsicMemSet: "memset memset.inline", IntrinsicMemCopy: "memcpy memcpy.inline memmove",
		IntrinsicLifetimeStart: "lifetime.start", IntrinsicLifetimeEnd: "lifetime.end", IntrinsicAssume: "assume",
		IntrinsicScopeDecl: "experimental.noalias.scope.decl", IntrinsicMarker: "sideeffect pseudoprobe",
		IntrinsicInvariantEnd: "invariant.end", IntrinsicConvergenceLoop: "experimental.convergence.loop",
		IntrinsicInvariantStart: "invariant.start", IntrinsicGuard: "experimental.guard experimental.deoptimize",
		IntrinsicLaunder: "launder.invariant.group strip.invariant.group", IntrinsicExpect: "expect expect.with.probability",
		IntrinsicMaskedLoad: "masked.load", IntrinsicMaskedStore: "masked.store", IntrinsicStackRestore: "stackrestore",
		IntrinsicSAddOverflow: "sadd.with.overflow", IntrinsicUAddOverflow: "uadd.with.overflow", IntrinsicSSubOverflow: "ssub.with.overflow",
		IntrinsicUSubOverflow: "usub.with.overflow", IntrinsicSMulOverflow: "smul.with.overflow", IntrinsicUMulOverflow: "umul.with.overflow",
		IntrinsicSMax: "smax", IntrinsicSMin: "smin", IntrinsicUMax: "umax", IntrinsicUMin: "umin", IntrinsicAbs: "abs", IntrinsicCtPop: "ctpop", IntrinsicCtLZ: "ctlz", IntrinsicCtTZ: "cttz",
		IntrinsicBSwap: "bswap", IntrinsicCommutes: "sadd.sat uadd.sat fma fmuladd minimum maximum",
		IntrinsicArithmetic: "ssub.sat usub.sat fshl fshr bitreverse fabs sqrt floor ceil trunc round roundeven rint nearbyint copysign minnum maxnum",
		IntrinsicLibm:       "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow",
		IntrinsicSCmp:       "scmp", IntrinsicUCmp: "ucmp", IntrinsicIsConstant: "is.constant", IntrinsicObjectSize: "objectsize",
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
	if strings.HasPrefix(name, "experimental.deoptimize.") { // its suffix is any type, such as isVoid or a struct's name
		return IntrinsicGuard
	}
	for {
		if id, ok := intrinsicNames[name]; ok {
			return id
		}
		if name, ok = cutTypeSuffix(name); !ok {
			return IntrinsicOther
		}
	}
}

// cutTypeSuffix takes the last part off an intrinsic's name, if that is a type. A word is none: memcpy.element.* is no memcpy.
func cutTypeSuffix(name string) (rest string, found bool) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") {
		return name, false
	}
	return name[:dot], true
}

// IntrinsicName returns that of the intrinsic that v calls, without "llvm." and the suffixes for its types.
// It is "" for any other instruction.
func (v *Value) IntrinsicName() string {
	if v.Call == nil || v.Call.Intrinsic == NotIntrinsic || v.Call.Callee == nil {
		return ""
	}
	name := v.Call.Callee.Name[len("llvm."):]
	for found := true; found; {
		name, found = cutTypeSuffix(name)
	}
	return name
}

// IsTransfer reports whether the intrinsic is memset, memcpy or memmove.
func (id Intrinsic) IsTransfer() bool { return id == IntrinsicMemSet || id == IntrinsicMemCopy }

func (id Intrinsic) isLifetime() bool {
	return id == IntrinsicLifetimeStart || id == IntrinsicLifetimeEnd
}

// Overflowing returns the operation of an llvm.*.with.overflow, and whether it is signed.
func (id Intrinsic) Overflowing() (op Op, signed, ok bool) {
	switch id {
	case IntrinsicSAddOverflow, IntrinsicUAddOverflow:
		return OpAdd, id == IntrinsicSAddOverflow, true
	case IntrinsicSSubOverflow, IntrinsicUSubOverflow:
		return OpSub, id == IntrinsicSSubOverflow, true
	case IntrinsicSMulOverflow, IntrinsicUMulOverflow:
		return OpMul, id == IntrinsicSMulOverflow, true
	}
	return 0, false, false
}

// Extreme returns, for a minimum or maximum, the compare that holds when it yields its first operand.
func (id Intrinsic) Extreme() (Pred, bool) {
	switch id {
	case IntrinsicSMax:
		return PredSigned | PredGT, true
	case IntrinsicSMin:
		return PredSigned | PredLT, true
	case IntrinsicUMax:
		return PredGT, true
	case IntrinsicUMin:
		return PredLT, true
	}
	return 0, false
}

// IsUnary reports whether the intrinsic is abs, ctpop, ctlz, cttz or bswap.
func (id Intrinsic) IsUnary() bool {
	return id == IntrinsicAbs || id == IntrinsicCtPop || id == IntrinsicCtLZ || id == IntrinsicCtTZ || id == IntrinsicBSwap
}

// IsThreeWay reports whether the intrinsic is scmp or ucmp.
func (id Intrinsic) IsThreeWay() bool { return id == IntrinsicSCmp || id == IntrinsicUCmp }

// IsCommutative reports whether the first two arguments may be swapped.
func (id Intrinsic) IsCommutative() bool {
	op, _, overflows := id.Overflowing()
	_, extreme := id.Extreme()
	return overflows && op.IsCommutative() || extreme || id == IntrinsicCommutes
}

// IsArithmetic reports whether the intrinsic only computes a value from its arguments.
func (id Intrinsic) IsArithmetic() bool {
	_, _, overflows := id.Overflowing()
	return overflows || id.IsCommutative() || id.IsUnary() || id.IsThreeWay() || id == IntrinsicArithmetic
}

// imply adds to a declaration's attributes those that its name implies, as LLVM does on reading it.
func (id Intrinsic) imply(a *Attrs) {
	const finishes = AttrNoUnwind | AttrWillReturn | AttrNoFree
	switch {
	case id.IsTransfer() || id.isLifetime():
		a.add(Attrs{Set: finishes, ruledOut: ^ArgMem})
	case id == IntrinsicAssume || id == IntrinsicScopeDecl:
		*a = Attrs{Set: finishes, ruledOut: ^InaccessibleMem}
	case id.IsArithmetic() || id == IntrinsicLibm || id == IntrinsicExpect:
		a.add(Attrs{Set: finishes | AttrNoSync | AttrSpeculatable, ruledOut: AnyMem})
	}
}

// fits reports whether a call has the operands that the passes take for granted in this intrinsic.
func (id Intrinsic) fits(result *Type, args []Use) bool {
	is := func(i int, kind TypeKind) bool { return i >= 0 && i < len(args) && args[i].def.Type.Kind == kind }
	same := func(i int, t *Type) bool { return i < len(args) && args[i].def.Type == t }
	_, _, overflows := id.Overflowing()
	switch {
	case id == IntrinsicMemSet:
		return len(args) == 4 && is(0, PointerType) && is(1, IntType) && args[1].def.Type.Bits == 8 && is(2, IntType)
	case id == IntrinsicMemCopy:
		return len(args) == 4 && is(0, PointerType) && is(1, PointerType) && is(2, IntType)
	case id.isLifetime() || id == IntrinsicInvariantStart:
		return is(len(args)-1, PointerType)
	case id == IntrinsicAssume:
		return len(args) > 0 && args[0].def.Type.IsBool()
	case id == IntrinsicScopeDecl:
		return is(0, MetadataType)
	case id == IntrinsicLaunder:
		return is(0, PointerType) && result.Kind == PointerType
	case id == IntrinsicMaskedLoad:
		return len(args) >= 3 && is(0, PointerType) && same(len(args)-1, result) && is(len(args)-2, VectorType)
	case id == IntrinsicMaskedStore:
		return len(args) >= 3 && is(0, VectorType) && is(1, PointerType) && is(len(args)-1, VectorType)
	case overflows:
		return len(result.Fields) == 2 && result.Kind == StructType && same(0, result.Fields[0]) && same(1, result.Fields[0]) &&
			result.Fields[0].Scalar().Kind == IntType && result.Fields[1].Scalar().IsBool()
	case id.IsCommutative():
		return same(0, result) && same(1, result)
	case id.IsThreeWay():
		return len(args) == 2 && same(1, args[0].def.Type) && args[0].def.Type.Scalar().Kind == IntType && result.Scalar().Bits > 1
	case id == IntrinsicIsConstant:
		return len(args) == 1 && result.IsBool()
	case id == IntrinsicObjectSize:
		return len(args) >= 2 && is(0, PointerType) && result.IsInt()
	case id == IntrinsicExpect:
		return same(0, result) && same(1, result)
	case id.IsUnary():
		return same(0, result)
	}
	return true
}
