package instcombine

import (
	"math/bits"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file runs functions on narrow integers. It shares no arithmetic with the rules or the simplifier.

// number is an integer, zero-extended, or poison.
type number int64

const poisoned number = -1

// outcome is what a run shows: the arguments of its calls and its result, unless its behaviour is undefined.
type outcome struct {
	shown     []number
	undefined bool
}

// allows reports whether another outcome is the same or more defined.
func (o *outcome) allows(other *outcome) bool {
	if o.undefined {
		return true
	}
	if other.undefined || len(o.shown) != len(other.shown) {
		return false
	}
	for i, n := range o.shown {
		if n != poisoned && n != other.shown[i] {
			return false
		}
	}
	return true
}

type interpreter struct {
	f *ssa.Func
	// values is by value ID. The second number is for the second field of a pair.
	values [][2]number
	outcome
}

func (in *interpreter) get(v *ssa.Value) [2]number {
	switch {
	case v.Const == nil:
		return in.values[v.ID]
	case v.IsConst(ssa.ConstPoison):
		return [2]number{poisoned, poisoned}
	case v.Type.IsAggregate():
		return [2]number{in.get(in.f.Member(v.Const, 0))[0], in.get(in.f.Member(v.Const, 1))[0]}
	}
	return [2]number{number(v.Const.Bits)}
}

func (in *interpreter) operand(v *ssa.Value, i int) number { return in.get(v.Operand(i))[0] }

// run calls the function, which has no loop.
func (in *interpreter) run(args []number) *outcome {
	if in.values == nil {
		in.values = make([][2]number, 2*in.f.NumValues())
	}
	in.shown, in.undefined = in.shown[:0], false
	for i, param := range in.f.Args {
		in.values[param.ID][0] = args[i]
	}
	edge := ssa.Edge{Block: in.f.Entry()}
	for edge.Block != nil && !in.undefined {
		for v := edge.Block.First(); v != edge.Block.Term(); v = v.Next() {
			if v.Op == ssa.OpPhi {
				in.values[v.ID] = in.get(v.Operand(int(edge.Index)))
			} else {
				in.values[v.ID] = in.execute(v)
			}
		}
		edge = in.leave(edge.Block)
	}
	return &in.outcome
}

func (in *interpreter) leave(b *ssa.Block) ssa.Edge {
	term := b.Term()
	if term.Op == ssa.OpBr {
		return b.Succs[0]
	}
	n := in.operand(term, 0)
	switch {
	case term.Op == ssa.OpRet:
		in.shown = append(in.shown, n)
		return ssa.Edge{}
	case n == poisoned:
		in.undefined = true
		return ssa.Edge{}
	case term.Op == ssa.OpCondBr:
		return b.Succs[1-n]
	}
	for i := 1; i < len(b.Succs); i++ {
		if in.operand(term, i) == n {
			return b.Succs[i]
		}
	}
	return b.Succs[0]
}

func (in *interpreter) execute(v *ssa.Value) (result [2]number) {
	switch v.Op {
	case ssa.OpCall:
		return in.call(v)
	case ssa.OpExtractValue:
		result[0] = in.get(v.Operand(0))[v.Indices[0]]
	case ssa.OpInsertValue:
		result = in.get(v.Operand(0))
		result[v.Indices[0]] = in.operand(v, 1)
	case ssa.OpSelect:
		if cond := in.operand(v, 0); cond != poisoned {
			return in.get(v.Operand(int(2 - cond)))
		}
		return [2]number{poisoned, poisoned}
	case ssa.OpTrunc, ssa.OpZExt, ssa.OpSExt:
		result[0] = convert(v, in.operand(v, 0))
	default:
		x, y, width := in.operand(v, 0), in.operand(v, 1), v.Operand(0).Type.Bits
		overflows := (v.Op == ssa.OpSDiv || v.Op == ssa.OpSRem) && y.signed(width) == -1 && (x == poisoned || x == 1<<(width-1))
		if v.Op.IsDivision() && (y == poisoned || y == 0 || overflows) {
			in.undefined = true
		} else {
			result[0] = calculate(v, x, y, width)
		}
	}
	return result
}

func (n number) signed(width int64) number  { return n << (64 - width) >> (64 - width) }
func (n number) wrapped(width int64) number { return n & (1<<width - 1) }

func truth(holds bool) number {
	if holds {
		return 1
	}
	return 0
}

// checked wraps a result, given as worked out on unsigned and on signed operands, unless that breaks a flag.
func checked(v *ssa.Value, unsigned, signed number) number {
	n := unsigned.wrapped(v.Type.Bits)
	return unless(v.Flags&nuw != 0 && n != unsigned || v.Flags&nsw != 0 && n.signed(v.Type.Bits) != signed, n)
}

func unless(broken bool, n number) number {
	if broken {
		return poisoned
	}
	return n
}

func convert(v *ssa.Value, x number) number {
	signed := x.signed(v.Operand(0).Type.Bits)
	switch {
	case x == poisoned:
		return poisoned
	case v.Op == ssa.OpTrunc:
		return checked(v, x, signed)
	case v.Op == ssa.OpZExt:
		return unless(v.Flags&ssa.FlagNNeg != 0 && signed < 0, x)
	}
	return signed.wrapped(v.Type.Bits)
}

func calculate(v *ssa.Value, x, y number, width int64) number {
	if x == poisoned || y == poisoned || isShift(v.Op) && y >= number(width) {
		return poisoned
	}
	sx, sy, isExact := x.signed(width), y.signed(width), v.Flags&exact != 0
	switch v.Op {
	case ssa.OpAdd:
		return checked(v, x+y, sx+sy)
	case ssa.OpSub:
		return checked(v, x-y, sx-sy)
	case ssa.OpMul:
		return checked(v, x*y, sx*sy)
	case ssa.OpShl:
		return checked(v, x<<y, sx<<y)
	case ssa.OpUDiv:
		return unless(isExact && x%y != 0, x/y)
	case ssa.OpSDiv:
		return unless(isExact && sx%sy != 0, (sx / sy).wrapped(width))
	case ssa.OpURem:
		return x % y
	case ssa.OpSRem:
		return (sx % sy).wrapped(width)
	case ssa.OpLShr:
		return unless(isExact && x>>y<<y != x, x>>y)
	case ssa.OpAShr:
		return unless(isExact && x>>y<<y != x, (sx >> y).wrapped(width))
	case ssa.OpAnd:
		return x & y
	case ssa.OpOr:
		return unless(v.Flags&ssa.FlagDisjoint != 0 && x&y != 0, x|y)
	case ssa.OpXor:
		return x ^ y
	case ssa.OpICmp:
		if v.Flags&ssa.FlagSameSign != 0 && (sx < 0) != (sy < 0) {
			return poisoned
		}
		if v.Pred&ssa.PredSigned != 0 {
			x, y = sx, sy
		}
		return truth(v.Pred&ssa.PredLT != 0 && x < y || v.Pred&ssa.PredEQ != 0 && x == y || v.Pred&ssa.PredGT != 0 && x > y)
	}
	panic("cannot run " + v.Op.String())
}

// call runs an intrinsic. Any other function shows its argument.
func (in *interpreter) call(v *ssa.Value) [2]number {
	name, isIntrinsic := strings.CutPrefix(v.Call.Callee.Name, "llvm.")
	if !isIntrinsic {
		in.shown = append(in.shown, in.operand(v, 1))
		return [2]number{}
	}
	var args [3]number
	for i := range int(v.Call.NumArgs) {
		args[i] = in.operand(v, i+1)
		if args[i] == poisoned {
			return [2]number{poisoned, poisoned}
		}
	}
	name, _, _ = strings.Cut(name, ".")
	width := v.Operand(1).Type.Bits
	x, y := args[0], args[1]
	if name[0] == 's' || name == "abs" {
		x, y = x.signed(width), y.signed(width)
	}
	var whole number
	switch name {
	case "smin", "umin":
		whole = min(x, y)
	case "smax", "umax":
		whole = max(x, y)
	case "scmp", "ucmp":
		return [2]number{(truth(x > y) - truth(x < y)).wrapped(v.Type.Bits)}
	case "abs":
		return [2]number{unless(y != 0 && x == -1<<(width-1), max(x, -x))}
	case "ctpop":
		whole = number(bits.OnesCount64(uint64(x)))
	case "fshl":
		whole = (x<<width | y) << (args[2] % number(width)) >> width
	case "fshr":
		whole = (x<<width | y) >> (args[2] % number(width))
	case "sadd", "uadd":
		whole = x + y
	case "ssub", "usub":
		whole = x - y
	case "smul", "umul":
		whole = x * y
	default:
		panic("cannot run llvm." + name)
	}
	n := whole.wrapped(width)
	if name[0] == 's' {
		return [2]number{n, truth(n.signed(width) != whole)}
	}
	return [2]number{n, truth(n != whole)}
}
