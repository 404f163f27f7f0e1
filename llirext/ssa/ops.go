package ssa

// Op is what a [Value] is: an instruction's opcode, or a constant, a parameter or a label.
type Op uint8

// The operations. The table below describes each.
const (
	opUndefined Op = iota // named by an operand, but not yet defined
	OpConst
	OpParam
	OpLabel

	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpFNeg
	OpFreeze
	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast
	OpICmp
	OpFCmp
	OpSelect
	OpGEP
	OpExtractElement
	OpInsertElement
	OpShuffleVector
	OpExtractValue
	OpInsertValue
	OpPhi
	OpAlloca
	OpLoad
	OpStore
	OpFence
	OpCmpXchg
	OpAtomicRMW
	OpVAArg
	OpCall
	OpLandingPad
	OpCatchPad
	OpCleanupPad

	OpRet
	OpBr
	OpCondBr
	OpSwitch
	OpIndirectBr
	OpInvoke
	OpCallBr
	OpResume
	OpCatchSwitch
	OpCatchRet
	OpCleanupRet
	OpUnreachable
	numOps
)

// Form is how an instruction is written. The reader and the printer each have one case per form.
type Form uint8

// The forms.
const (
	FormOwn    Form = iota // a grammar of its own
	FormBinary             // T a, b
	FormCast               // T a to U
	FormTyped              // T a, U b, ..., as many as the arity
	FormCall
)

// trait is what an instruction may do.
type trait uint16

const (
	pure        trait = 1 << iota // the result depends on the operands alone, and nothing else happens
	commutative                   // the two operands may be swapped
	divides                       // it traps on some divisors
	floating                      // its operands are floating point
	touchesAll                    // it may read and write memory
	pad                           // it starts a block that only unwinding enters
	terminator                    // it ends a block
	leaves                        // it may leave the function, or run code that does
)

type opInfo struct {
	name   string
	form   Form
	arity  uint8 // of a FormTyped
	traits trait
	flags  Flags // the flags that it may carry
}

const wraps = FlagNUW | FlagNSW

// ops is the one table of instructions.
var ops = [numOps]opInfo{
	OpConst: {name: "constant"}, OpParam: {name: "parameter"}, OpLabel: {name: "label"},

	OpAdd:  {"add", FormBinary, 2, pure | commutative, wraps},
	OpSub:  {"sub", FormBinary, 2, pure, wraps},
	OpMul:  {"mul", FormBinary, 2, pure | commutative, wraps},
	OpUDiv: {"udiv", FormBinary, 2, pure | divides, FlagExact},
	OpSDiv: {"sdiv", FormBinary, 2, pure | divides, FlagExact},
	OpURem: {"urem", FormBinary, 2, pure | divides, 0},
	OpSRem: {"srem", FormBinary, 2, pure | divides, 0},
	OpShl:  {"shl", FormBinary, 2, pure, wraps},
	OpLShr: {"lshr", FormBinary, 2, pure, FlagExact},
	OpAShr: {"ashr", FormBinary, 2, pure, FlagExact},
	OpAnd:  {"and", FormBinary, 2, pure | commutative, 0},
	OpOr:   {"or", FormBinary, 2, pure | commutative, FlagDisjoint},
	OpXor:  {"xor", FormBinary, 2, pure | commutative, 0},
	OpFAdd: {"fadd", FormBinary, 2, pure | floating | commutative, FlagFastMath},
	OpFSub: {"fsub", FormBinary, 2, pure | floating, FlagFastMath},
	OpFMul: {"fmul", FormBinary, 2, pure | floating | commutative, FlagFastMath},
	OpFDiv: {"fdiv", FormBinary, 2, pure | floating, FlagFastMath},
	OpFRem: {"frem", FormBinary, 2, pure | floating, FlagFastMath},
	OpICmp: {"icmp", FormBinary, 2, pure, FlagSameSign},
	OpFCmp: {"fcmp", FormBinary, 2, pure | floating, FlagFastMath},

	OpTrunc:         {"trunc", FormCast, 1, pure, wraps},
	OpZExt:          {"zext", FormCast, 1, pure, FlagNNeg},
	OpSExt:          {"sext", FormCast, 1, pure, 0},
	OpFPTrunc:       {"fptrunc", FormCast, 1, pure | floating, FlagFastMath},
	OpFPExt:         {"fpext", FormCast, 1, pure | floating, FlagFastMath},
	OpFPToUI:        {"fptoui", FormCast, 1, pure | floating, 0},
	OpFPToSI:        {"fptosi", FormCast, 1, pure | floating, 0},
	OpUIToFP:        {"uitofp", FormCast, 1, pure, FlagNNeg | FlagFastMath},
	OpSIToFP:        {"sitofp", FormCast, 1, pure, FlagFastMath},
	OpPtrToInt:      {"ptrtoint", FormCast, 1, pure, 0},
	OpPtrToAddr:     {"ptrtoaddr", FormCast, 1, pure, 0},
	OpIntToPtr:      {"inttoptr", FormCast, 1, pure, 0},
	OpBitCast:       {"bitcast", FormCast, 1, pure, 0},
	OpAddrSpaceCast: {"addrspacecast", FormCast, 1, pure, 0},

	OpFNeg:           {"fneg", FormTyped, 1, pure | floating, FlagFastMath},
	OpFreeze:         {"freeze", FormTyped, 1, pure, 0},
	OpSelect:         {"select", FormTyped, 3, pure, FlagFastMath},
	OpExtractElement: {"extractelement", FormTyped, 2, pure, 0},
	OpInsertElement:  {"insertelement", FormTyped, 3, pure, 0},
	OpShuffleVector:  {"shufflevector", FormTyped, 3, pure, 0},
	OpExtractValue:   {"extractvalue", FormTyped, 1, pure, 0},
	OpInsertValue:    {"insertvalue", FormTyped, 2, pure, 0},
	OpResume:         {"resume", FormTyped, 1, terminator | leaves, 0},
	OpUnreachable:    {"unreachable", FormTyped, 0, terminator | leaves, 0},

	OpGEP:       {"getelementptr", FormOwn, 0, pure, FlagInBounds | FlagNUSW | FlagNUW},
	OpPhi:       {"phi", FormOwn, 0, 0, FlagFastMath},
	OpAlloca:    {"alloca", FormOwn, 0, 0, 0},
	OpLoad:      {"load", FormOwn, 0, 0, 0},
	OpStore:     {"store", FormOwn, 0, 0, 0},
	OpFence:     {"fence", FormOwn, 0, touchesAll, 0},
	OpCmpXchg:   {"cmpxchg", FormOwn, 0, touchesAll, 0},
	OpAtomicRMW: {"atomicrmw", FormOwn, 0, touchesAll, 0},
	OpVAArg:     {"va_arg", FormOwn, 0, touchesAll, 0},

	OpCall:   {"call", FormCall, 0, 0, FlagFastMath},
	OpInvoke: {"invoke", FormCall, 0, terminator, 0},
	OpCallBr: {"callbr", FormCall, 0, terminator, 0},

	OpLandingPad:  {"landingpad", FormOwn, 0, pad, 0},
	OpCatchPad:    {"catchpad", FormOwn, 0, pad | touchesAll | leaves, 0},
	OpCleanupPad:  {"cleanuppad", FormOwn, 0, pad, 0},
	OpCatchSwitch: {"catchswitch", FormOwn, 0, pad | terminator | leaves, 0},
	OpCatchRet:    {"catchret", FormOwn, 0, touchesAll | terminator | leaves, 0},
	OpCleanupRet:  {"cleanupret", FormOwn, 0, terminator | leaves, 0},

	OpRet:        {"ret", FormOwn, 0, terminator | leaves, 0},
	OpBr:         {"br", FormOwn, 0, terminator, 0},
	OpCondBr:     {"br", FormOwn, 0, terminator, 0},
	OpSwitch:     {"switch", FormOwn, 0, terminator, 0},
	OpIndirectBr: {"indirectbr", FormOwn, 0, terminator, 0},
}

var opByName = func() map[string]Op {
	byName := make(map[string]Op, numOps)
	for op := range numOps {
		if op.isInstruction() && op != OpCondBr {
			byName[ops[op].name] = op
		}
	}
	return byName
}()

// OpNamed returns the instruction that a keyword starts. For "br" that is OpBr.
func OpNamed(word string) (Op, bool) {
	op, ok := opByName[word]
	return op, ok
}

func (op Op) isInstruction() bool {
	return op != opUndefined && op != OpConst && op != OpParam && op != OpLabel
}

// Form returns how the instruction is written.
func (op Op) Form() Form { return ops[op].form }

// Arity counts the operands of an instruction whose form is FormTyped.
func (op Op) Arity() int { return int(ops[op].arity) }

// Flags returns the flags that the instruction may carry.
func (op Op) Flags() Flags { return ops[op].flags }

// IsCompare reports whether op is icmp or fcmp.
func (op Op) IsCompare() bool { return op == OpICmp || op == OpFCmp }

// IsBranch reports whether op is a br or a switch, whose edges can be split and redirected freely.
func (op Op) IsBranch() bool { return op == OpBr || op == OpCondBr || op == OpSwitch }

func (op Op) String() string { return ops[op].name }

// IsPure reports whether the result depends on the operands alone and nothing else happens,
// apart from the trap of a division.
func (op Op) IsPure() bool { return ops[op].traits&pure != 0 }

// IsCommutative reports whether the two operands may be swapped.
func (op Op) IsCommutative() bool { return ops[op].traits&commutative != 0 }

// IsDivision reports whether op is an integer division or remainder.
func (op Op) IsDivision() bool { return ops[op].traits&divides != 0 }

// IsFloating reports whether the operands are floating point.
func (op Op) IsFloating() bool { return ops[op].traits&floating != 0 }

// IsBinary reports whether op has two operands of one type. That includes the compares.
func (op Op) IsBinary() bool { return ops[op].form == FormBinary }

// IsCast reports whether op converts one operand to another type.
func (op Op) IsCast() bool { return ops[op].form == FormCast }

// IsPad reports whether op starts a block that only unwinding enters.
func (op Op) IsPad() bool { return ops[op].traits&pad != 0 }

// IsFuncletPad reports whether op is a pad of funclets, which is any but a landingpad.
func (op Op) IsFuncletPad() bool { return op.IsPad() && op != OpLandingPad }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return ops[op].traits&terminator != 0 }
