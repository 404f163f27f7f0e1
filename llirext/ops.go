package llirext

import (
	"github.com/llir/llvm/ir"
)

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

// form is how an instruction is written. The reader, the skeleton that llir parses and
// the printer of new instructions each have one case per form.
type form uint8

const (
	formOwn    form = iota // a grammar of its own
	formBinary             // T a, b
	formCast               // T a to U
	formTyped              // T a, U b, ..., as many as the arity
	formCall
)

// trait is what an instruction may do.
type trait uint8

const (
	pure        trait = 1 << iota // the result depends on the operands alone, and nothing else happens
	commutative                   // the two operands may be swapped
	divides                       // it traps on some divisors
	floating                      // its operands are floating point
	touchesAll                    // it may read and write memory
	pad                           // it starts a block that only unwinding enters
)

type opInfo struct {
	name   string
	form   form
	arity  uint8 // of a formTyped
	traits trait
	flags  Flags // the flags that it may carry
	clone  cloner
}

const wraps = NUW | NSW

// ops is the one table of instructions.
var ops = [numOps]opInfo{
	OpConst: {name: "constant"}, OpParam: {name: "parameter"}, OpLabel: {name: "label"},

	OpAdd:  {"add", formBinary, 2, pure | commutative, wraps, plain[ir.InstAdd]},
	OpSub:  {"sub", formBinary, 2, pure, wraps, plain[ir.InstSub]},
	OpMul:  {"mul", formBinary, 2, pure | commutative, wraps, plain[ir.InstMul]},
	OpUDiv: {"udiv", formBinary, 2, pure | divides, Exact, plain[ir.InstUDiv]},
	OpSDiv: {"sdiv", formBinary, 2, pure | divides, Exact, plain[ir.InstSDiv]},
	OpURem: {"urem", formBinary, 2, pure | divides, 0, plain[ir.InstURem]},
	OpSRem: {"srem", formBinary, 2, pure | divides, 0, plain[ir.InstSRem]},
	OpShl:  {"shl", formBinary, 2, pure, wraps, plain[ir.InstShl]},
	OpLShr: {"lshr", formBinary, 2, pure, Exact, plain[ir.InstLShr]},
	OpAShr: {"ashr", formBinary, 2, pure, Exact, plain[ir.InstAShr]},
	OpAnd:  {"and", formBinary, 2, pure | commutative, 0, plain[ir.InstAnd]},
	OpOr:   {"or", formBinary, 2, pure | commutative, Disjoint, plain[ir.InstOr]},
	OpXor:  {"xor", formBinary, 2, pure | commutative, 0, plain[ir.InstXor]},
	OpFAdd: {"fadd", formBinary, 2, pure | floating | commutative, FastMath, plain[ir.InstFAdd]},
	OpFSub: {"fsub", formBinary, 2, pure | floating, FastMath, plain[ir.InstFSub]},
	OpFMul: {"fmul", formBinary, 2, pure | floating | commutative, FastMath, plain[ir.InstFMul]},
	OpFDiv: {"fdiv", formBinary, 2, pure | floating, FastMath, plain[ir.InstFDiv]},
	OpFRem: {"frem", formBinary, 2, pure | floating, FastMath, plain[ir.InstFRem]},
	OpICmp: {"icmp", formBinary, 2, pure, SameSign, plain[ir.InstICmp]},
	OpFCmp: {"fcmp", formBinary, 2, pure | floating, FastMath, plain[ir.InstFCmp]},

	OpTrunc:         {"trunc", formCast, 1, pure, wraps, plain[ir.InstTrunc]},
	OpZExt:          {"zext", formCast, 1, pure, NNeg, plain[ir.InstZExt]},
	OpSExt:          {"sext", formCast, 1, pure, 0, plain[ir.InstSExt]},
	OpFPTrunc:       {"fptrunc", formCast, 1, pure | floating, FastMath, plain[ir.InstFPTrunc]},
	OpFPExt:         {"fpext", formCast, 1, pure | floating, FastMath, plain[ir.InstFPExt]},
	OpFPToUI:        {"fptoui", formCast, 1, pure | floating, 0, plain[ir.InstFPToUI]},
	OpFPToSI:        {"fptosi", formCast, 1, pure | floating, 0, plain[ir.InstFPToSI]},
	OpUIToFP:        {"uitofp", formCast, 1, pure, NNeg | FastMath, plain[ir.InstUIToFP]},
	OpSIToFP:        {"sitofp", formCast, 1, pure, FastMath, plain[ir.InstSIToFP]},
	OpPtrToInt:      {"ptrtoint", formCast, 1, pure, 0, plain[ir.InstPtrToInt]},
	OpPtrToAddr:     {"ptrtoaddr", formCast, 1, pure, 0, plain[ir.InstPtrToInt]},
	OpIntToPtr:      {"inttoptr", formCast, 1, pure, 0, plain[ir.InstIntToPtr]},
	OpBitCast:       {"bitcast", formCast, 1, pure, 0, plain[ir.InstBitCast]},
	OpAddrSpaceCast: {"addrspacecast", formCast, 1, pure, 0, plain[ir.InstAddrSpaceCast]},

	OpFNeg:           {"fneg", formTyped, 1, pure | floating, FastMath, plain[ir.InstFNeg]},
	OpFreeze:         {"freeze", formTyped, 1, pure, 0, plain[ir.InstFreeze]},
	OpSelect:         {"select", formTyped, 3, pure, FastMath, plain[ir.InstSelect]},
	OpExtractElement: {"extractelement", formTyped, 2, pure, 0, plain[ir.InstExtractElement]},
	OpInsertElement:  {"insertelement", formTyped, 3, pure, 0, plain[ir.InstInsertElement]},
	OpShuffleVector:  {"shufflevector", formTyped, 3, pure, 0, plain[ir.InstShuffleVector]},
	OpExtractValue:   {"extractvalue", formTyped, 1, pure, 0, plain[ir.InstExtractValue]},
	OpInsertValue:    {"insertvalue", formTyped, 2, pure, 0, plain[ir.InstInsertValue]},
	OpResume:         {"resume", formTyped, 1, 0, 0, plain[ir.TermResume]},
	OpUnreachable:    {"unreachable", formTyped, 0, 0, 0, plain[ir.TermUnreachable]},

	OpGEP:       {"getelementptr", formOwn, 0, pure, InBounds | NUSW | NUW, cloneGEP},
	OpPhi:       {"phi", formOwn, 0, 0, FastMath, clonePhi},
	OpAlloca:    {"alloca", formOwn, 0, 0, 0, plain[ir.InstAlloca]},
	OpLoad:      {"load", formOwn, 0, 0, 0, plain[ir.InstLoad]},
	OpStore:     {"store", formOwn, 0, 0, 0, plain[ir.InstStore]},
	OpFence:     {"fence", formOwn, 0, touchesAll, 0, plain[ir.InstFence]},
	OpCmpXchg:   {"cmpxchg", formOwn, 0, touchesAll, 0, plain[ir.InstCmpXchg]},
	OpAtomicRMW: {"atomicrmw", formOwn, 0, touchesAll, 0, plain[ir.InstAtomicRMW]},
	OpVAArg:     {"va_arg", formOwn, 0, touchesAll, 0, plain[ir.InstVAArg]},

	OpCall:   {"call", formCall, 0, 0, FastMath, cloneCall},
	OpInvoke: {"invoke", formCall, 0, 0, 0, cloneInvoke},
	OpCallBr: {"callbr", formCall, 0, 0, 0, cloneCallBr},

	OpLandingPad:  {"landingpad", formOwn, 0, pad, 0, cloneLandingPad},
	OpCatchPad:    {"catchpad", formOwn, 0, pad | touchesAll, 0, cloneCatchPad},
	OpCleanupPad:  {"cleanuppad", formOwn, 0, pad, 0, cloneCleanupPad},
	OpCatchSwitch: {"catchswitch", formOwn, 0, pad, 0, cloneCatchSwitch},
	OpCatchRet:    {"catchret", formOwn, 0, touchesAll, 0, plain[ir.TermCatchRet]},
	OpCleanupRet:  {"cleanupret", formOwn, 0, 0, 0, plain[ir.TermCleanupRet]},

	OpRet:        {"ret", formOwn, 0, 0, 0, plain[ir.TermRet]},
	OpBr:         {"br", formOwn, 0, 0, 0, plain[ir.TermBr]},
	OpCondBr:     {"br", formOwn, 0, 0, 0, plain[ir.TermCondBr]},
	OpSwitch:     {"switch", formOwn, 0, 0, 0, cloneSwitch},
	OpIndirectBr: {"indirectbr", formOwn, 0, 0, 0, cloneIndirectBr},
}

var opByName = func() map[string]Op {
	byName := make(map[string]Op, numOps)
	for op := numOps - 1; op >= OpAdd; op-- { // downwards, so that "br" is OpBr
		byName[ops[op].name] = op
	}
	return byName
}()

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
func (op Op) IsBinary() bool { return ops[op].form == formBinary }

// IsCast reports whether op converts one operand to another type.
func (op Op) IsCast() bool { return ops[op].form == formCast }

// IsPad reports whether op starts a block that only unwinding enters.
func (op Op) IsPad() bool { return ops[op].traits&pad != 0 }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet }
