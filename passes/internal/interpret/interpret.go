// Package interpret runs functions on integers of at most 31 bits, with poison, for tests that try every argument.
// It shares no arithmetic with the passes or the analyses, and panics on what it cannot run, such as memory.
package interpret

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// Number is an integer, zero-extended, or [Poison].
type Number int64

// Poison is the number that stands for poison.
const Poison Number = -1

// Outcome is what a run did.
type Outcome struct {
	// Shown has the first argument of each call of an ordinary function, and then the result.
	Shown []Number
	// Undefined is set if the run ended in undefined behaviour, and Unfinished if it was cut short.
	Undefined, Unfinished bool
}

// Allows reports whether another outcome is the same or more defined.
func (o *Outcome) Allows(other *Outcome) bool {
	if o.Undefined {
		return true
	}
	if other.Undefined || len(o.Shown) != len(other.Shown) && !o.Unfinished && !other.Unfinished {
		return false
	}
	for i, n := range o.Shown[:min(len(o.Shown), len(other.Shown))] {
		if n != Poison && n != other.Shown[i] {
			return false
		}
	}
	return true
}

// Arguments yields every list of arguments for a function, poison included. It reuses the slice.
func Arguments(f *ssa.Func) iter.Seq[[]Number] {
	return func(yield func([]Number) bool) {
		args := make([]Number, len(f.Args))
		var from func(i int) bool
		from = func(i int) bool {
			if i == len(args) {
				return yield(args)
			}
			for args[i] = Poison; args[i] < 1<<f.Args[i].Type.Bits; args[i]++ {
				if !from(i + 1) {
					return false
				}
			}
			return true
		}
		from(0)
	}
}

// Machine runs one function.
type Machine struct {
	F *ssa.Func
	// Visit, if set, is called just before each instruction other than a phi.
	Visit func(v *ssa.Value)
	// MaxBlocks cuts a run short once it has entered so many blocks. With 0 there is no limit.
	MaxBlocks int
	// Frozen is what a freeze makes of poison.
	Frozen Number

	// values is by value ID. The second number is for the second field of a pair.
	values, inputs [][2]Number
	outcome        Outcome
}

// Value returns a constant, an argument, or the latest result of an instruction.
func (m *Machine) Value(v *ssa.Value) Number { return m.get(v)[0] }

func (m *Machine) get(v *ssa.Value) [2]Number {
	switch {
	case v.Const == nil:
		return m.values[v.ID]
	case v.IsConst(ssa.ConstPoison):
		return [2]Number{Poison, Poison}
	case v.Type.IsAggregate():
		return [2]Number{m.Value(m.F.Member(v.Const, 0)), m.Value(m.F.Member(v.Const, 1))}
	}
	return [2]Number{Number(v.Const.Bits)}
}

func (m *Machine) operand(v *ssa.Value, i int) Number { return m.Value(v.Operand(i)) }

// Run calls the function. The outcome is good until the next run.
func (m *Machine) Run(args []Number) *Outcome {
	if len(m.values) < m.F.NumValues() {
		m.values = make([][2]Number, m.F.NumValues())
	}
	m.outcome = Outcome{Shown: m.outcome.Shown[:0]}
	for i, param := range m.F.Args {
		m.values[param.ID][0] = args[i]
		if args[i] == Poison && m.F.ParamAttrs(param).Has(ssa.AttrNoUndef) {
			m.outcome.Undefined = true
		}
	}
	edge := ssa.Edge{Block: m.F.Entry()}
	for entered := 1; edge.Block != nil && !m.outcome.Undefined && !m.outcome.Unfinished; entered++ {
		m.enter(edge)
		edge = m.runBlock(edge.Block)
		m.outcome.Unfinished = edge.Block != nil && entered == m.MaxBlocks
	}
	return &m.outcome
}

// enter sets the phis at the end of an edge, all at once.
func (m *Machine) enter(edge ssa.Edge) {
	m.inputs = m.inputs[:0]
	for phi := range edge.Block.Phis() {
		m.inputs = append(m.inputs, m.get(phi.Operand(int(edge.Index))))
	}
	phi := edge.Block.First()
	for _, input := range m.inputs {
		m.values[phi.ID] = input
		phi = phi.Next()
	}
}

// runBlock returns the edge by which it leaves, if there is one.
func (m *Machine) runBlock(b *ssa.Block) ssa.Edge {
	for v := b.FirstNonPhi(); !m.outcome.Undefined; v = v.Next() {
		if m.Visit != nil {
			m.Visit(v)
		}
		if v == b.Term() {
			return m.leave(b)
		}
		m.values[v.ID] = m.execute(v)
	}
	return ssa.Edge{}
}

func (m *Machine) leave(b *ssa.Block) ssa.Edge {
	term := b.Term()
	switch {
	case term.Op == ssa.OpBr:
		return b.Succs[0]
	case term.Op == ssa.OpRet:
		if term.NumOperands() > 0 {
			m.outcome.Shown = append(m.outcome.Shown, m.operand(term, 0))
		}
		return ssa.Edge{}
	case term.Op == ssa.OpUnreachable || m.operand(term, 0) == Poison:
		m.outcome.Undefined = true
		return ssa.Edge{}
	case term.Op == ssa.OpCondBr:
		return b.Succs[1-m.operand(term, 0)]
	}
	for i := 1; i < len(b.Succs); i++ {
		if m.operand(term, i) == m.operand(term, 0) {
			return b.Succs[i]
		}
	}
	return b.Succs[0]
}

func (m *Machine) execute(v *ssa.Value) (result [2]Number) {
	switch v.Op {
	case ssa.OpCall:
		return m.call(v)
	case ssa.OpExtractValue:
		result[0] = m.get(v.Operand(0))[v.Indices[0]]
	case ssa.OpInsertValue:
		result = m.get(v.Operand(0))
		result[v.Indices[0]] = m.operand(v, 1)
	case ssa.OpSelect:
		if cond := m.operand(v, 0); cond != Poison {
			return m.get(v.Operand(int(2 - cond)))
		}
		return [2]Number{Poison, Poison}
	case ssa.OpFreeze:
		if result[0] = m.operand(v, 0); result[0] == Poison {
			result[0] = m.Frozen.Wrapped(v.Type.Bits)
		}
	case ssa.OpTrunc, ssa.OpZExt, ssa.OpSExt:
		result[0] = convert(v, m.operand(v, 0))
	default:
		x, y, width := m.operand(v, 0), m.operand(v, 1), v.Operand(0).Type.Bits
		overflows := (v.Op == ssa.OpSDiv || v.Op == ssa.OpSRem) && y.Signed(width) == -1 && (x == Poison || x == 1<<(width-1))
		if v.Op.IsDivision() && (y == Poison || y == 0 || overflows) {
			m.outcome.Undefined = true
		} else {
			result[0] = calculate(v, x, y, width)
		}
	}
	return result
}

// Signed reads a number of some width as signed.
func (n Number) Signed(width int64) Number { return n << (64 - width) >> (64 - width) }

// Wrapped keeps the low bits of a number.
func (n Number) Wrapped(width int64) Number { return n & (1<<width - 1) }

func truth(holds bool) Number {
	if holds {
		return 1
	}
	return 0
}

// checked wraps a result, given as worked out on unsigned and on signed operands, unless that breaks a flag.
func checked(v *ssa.Value, unsigned, signed Number) Number {
	n := unsigned.Wrapped(v.Type.Bits)
	return unless(v.Flags&ssa.FlagNUW != 0 && n != unsigned || v.Flags&ssa.FlagNSW != 0 && n.Signed(v.Type.Bits) != signed, n)
}

func unless(broken bool, n Number) Number {
	if broken {
		return Poison
	}
	return n
}

func convert(v *ssa.Value, x Number) Number {
	signed := x.Signed(v.Operand(0).Type.Bits)
	switch {
	case x == Poison:
		return Poison
	case v.Op == ssa.OpTrunc:
		return checked(v, x, signed)
	case v.Op == ssa.OpZExt:
		return unless(v.Flags&ssa.FlagNNeg != 0 && signed < 0, x)
	}
	return signed.Wrapped(v.Type.Bits)
}

func calculate(v *ssa.Value, x, y Number, width int64) Number {
	isShift := v.Op == ssa.OpShl || v.Op == ssa.OpLShr || v.Op == ssa.OpAShr
	if x == Poison || y == Poison || isShift && y >= Number(width) {
		return Poison
	}
	sx, sy, isExact := x.Signed(width), y.Signed(width), v.Flags&ssa.FlagExact != 0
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
		return unless(isExact && sx%sy != 0, (sx / sy).Wrapped(width))
	case ssa.OpURem:
		return x % y
	case ssa.OpSRem:
		return (sx % sy).Wrapped(width)
	case ssa.OpLShr:
		return unless(isExact && x>>y<<y != x, x>>y)
	case ssa.OpAShr:
		return unless(isExact && x>>y<<y != x, (sx >> y).Wrapped(width))
	case ssa.OpAnd:
		return x & y
	case ssa.OpOr:
		return unless(v.Flags&ssa.FlagDisjoint != 0 && x&y != 0, x|y)
	case ssa.OpXor:
		return x ^ y
	case ssa.OpICmp:
		if v.Flags&ssa.FlagSameSign != 0 && (sx < 0) != (sy < 0) {
			return Poison
		}
		return truth(Compare(v.Pred, x, y, width))
	}
	panic("cannot run " + v.Op.String())
}

// Compare reports whether a predicate holds between two numbers of some width, neither of them poison.
func Compare(pred ssa.Pred, x, y Number, width int64) bool {
	if pred&ssa.PredSigned != 0 {
		x, y = x.Signed(width), y.Signed(width)
	}
	return pred&ssa.PredLT != 0 && x < y || pred&ssa.PredEQ != 0 && x == y || pred&ssa.PredGT != 0 && x > y
}

// call runs an intrinsic. Any other function shows its argument.
func (m *Machine) call(v *ssa.Value) [2]Number {
	name, isIntrinsic := strings.CutPrefix(v.Call.Callee.Name, "llvm.")
	if !isIntrinsic {
		m.outcome.Shown = append(m.outcome.Shown, m.operand(v, 1))
		return [2]Number{}
	}
	if name == "assume" {
		m.outcome.Undefined = m.operand(v, 1) != 1
		return [2]Number{}
	}
	var args [3]Number
	for i := range int(v.Call.NumArgs) {
		args[i] = m.operand(v, i+1)
		if args[i] == Poison {
			return [2]Number{Poison, Poison}
		}
	}
	return intrinsic(v, name, args)
}

func intrinsic(v *ssa.Value, name string, args [3]Number) [2]Number {
	name, rest, _ := strings.Cut(name, ".")
	width := v.Operand(1).Type.Bits
	x, y := args[0], args[1]
	if name[0] == 's' || name == "abs" {
		x, y = x.Signed(width), y.Signed(width)
	}
	var whole Number
	switch name {
	case "smin", "umin":
		whole = min(x, y)
	case "smax", "umax":
		whole = max(x, y)
	case "scmp", "ucmp":
		return [2]Number{(truth(x > y) - truth(x < y)).Wrapped(v.Type.Bits)}
	case "abs":
		return [2]Number{unless(y != 0 && x == -1<<(width-1), max(x, -x))}
	case "ctpop":
		whole = Number(bits.OnesCount64(uint64(x)))
	case "ctlz":
		return [2]Number{unless(y != 0 && x == 0, Number(int(width)-bits.Len64(uint64(x))))}
	case "cttz":
		return [2]Number{unless(y != 0 && x == 0, Number(bits.TrailingZeros64(uint64(x|1<<width))))}
	case "fshl":
		whole = (x<<width | y) << (args[2] % Number(width)) >> width
	case "fshr":
		whole = (x<<width | y) >> (args[2] % Number(width))
	case "sadd", "uadd":
		whole = x + y
	case "ssub", "usub":
		whole = x - y
	case "smul", "umul":
		whole = x * y
	default:
		panic("cannot run llvm." + name)
	}
	if strings.HasPrefix(rest, "sat.") && name[0] == 's' {
		whole = min(max(whole, -1<<(width-1)), 1<<(width-1)-1)
	} else if strings.HasPrefix(rest, "sat.") {
		whole = min(max(whole, 0), 1<<width-1)
	}
	n := whole.Wrapped(width)
	if name[0] == 's' {
		return [2]Number{n, truth(n.Signed(width) != whole)}
	}
	return [2]Number{n, truth(n != whole)}
}
