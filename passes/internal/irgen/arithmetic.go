package irgen

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// flag sometimes gives a flag that holds. Wild code also gets those that may not.
func (g *generator) flag(name string, holds bool) string {
	if g.wild {
		return g.noise.maybe(20, " "+name)
	}
	if holds {
		return g.noise.maybe(60, " "+name)
	}
	return ""
}

// ones returns the bits that may be set in v, at this point of the function.
func (g *generator) ones(v value) uint64 {
	if bound, ok := g.bounds[v.name]; ok {
		return v.ones & bound
	}
	return v.ones
}

// smear returns the bits that may be set in a number up to n.
func smear(n uint64) uint64 { return math.MaxUint64 >> bits.LeadingZeros64(n) }

// masked returns v with no ones outside the mask.
func (g *generator) masked(v value, mask uint64) value {
	if g.ones(v)&^mask == 0 {
		v.ones = g.ones(v)
		return v
	}
	if v.literal {
		return number(v.typ, int64(v.ones&mask))
	}
	return g.binary("and", v, number(v.typ, int64(mask)))
}

var (
	commutative = []string{"add", "mul", "and", "or", "xor"}
	shifts      = []string{"shl", "lshr", "ashr"}
	divisions   = []string{"udiv", "urem", "sdiv", "srem"}
	binaryOps   = slices.Concat(commutative, []string{"sub"}, shifts, divisions)
)

// binary applies an integer operation, after making its second operand harmless.
func (g *generator) binary(op string, a, b value) value {
	t := a.typ
	switch {
	case g.wild:
	case slices.Contains(shifts, op) && g.ones(b) >= uint64(t.bits):
		b = g.masked(b, smear(uint64(t.bits))>>1)
	case slices.Contains(divisions, op) && (t.bits == 1 || t.bits > 64):
		op = "xor"
	case slices.Contains(divisions, op):
		if op[0] == 's' {
			b = g.masked(b, t.mask()>>1)
		}
		if !b.literal || b.ones == 0 {
			b = g.binary("or", b, number(t, 1))
		}
	}
	return g.unguarded(op, a, b)
}

// unguarded applies an integer operation that the caller knows to be defined.
func (g *generator) unguarded(op string, a, b value) value {
	t, x, y := a.typ, g.ones(a), g.ones(b)
	ones, flags := t.mask(), ""
	narrow, positive := t.bits <= 64, t.mask()>>1
	// grows handles an operation whose exact result is at most high<<64 + low.
	grows := func(high, low uint64) {
		fits := narrow && high == 0 && low <= t.mask()
		flags = g.flag("nuw", fits) + g.flag("nsw", fits && max(low, x) <= positive)
		if fits {
			ones = smear(low)
		}
	}
	switch op {
	case "add":
		sum, carry := bits.Add64(x, y, 0)
		grows(carry, sum)
	case "mul":
		grows(bits.Mul64(x, y))
	case "shl":
		grows(bits.Mul64(x, 1<<min(y, 63)))
		if narrow && b.literal {
			ones = x << y & t.mask()
		}
	case "sub":
		flags = g.flag("nuw", a.literal && narrow && x >= y) + g.flag("nsw", narrow && x|y <= positive)
	case "and":
		ones = x & y
	case "or":
		ones, flags = x|y, g.flag("disjoint", narrow && x&y == 0)
	case "xor":
		ones = x | y
	case "lshr", "ashr":
		flags = g.flag("exact", narrow && uint64(bits.TrailingZeros64(x)) >= y)
		if narrow && b.literal && op == "lshr" {
			ones = x >> y
		}
	case "udiv", "sdiv":
		flags = g.flag("exact", b.literal && y == 1)
	case "urem":
		ones = smear(y)
	}
	if slices.Contains(commutative, op) && g.noise.percent(25) {
		a, b = b, a
	}
	v := g.emit(t, fmt.Sprintf("%s%s %s, %s", op, flags, a, b.name))
	if narrow || op == "and" {
		v.ones = ones
	}
	return v
}

var (
	predicates = []string{"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"}
	negated    = []string{"ne", "eq", "uge", "ugt", "ule", "ult", "sge", "sgt", "sle", "slt"}
	mirrored   = []string{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}
)

// compare writes an icmp, either way round.
func (g *generator) compare(predicate string, a, b value) value {
	if g.noise.percent(20) {
		predicate, a, b = mirrored[slices.Index(predicates, predicate)], b, a
	}
	sameSign := a.typ.kind == integer && a.typ.bits <= 64 && g.ones(a)|g.ones(b) <= a.typ.mask()>>1
	return g.emit(i1, fmt.Sprintf("icmp%s %s %s, %s", g.flag("samesign", sameSign), predicate, a, b.name))
}

func (g *generator) choose(on, yes, no value) value {
	v := g.emit(yes.typ, fmt.Sprintf("select %s, %s, %s", on, yes, no))
	v.ones = g.ones(yes) | g.ones(no)
	return v
}

// resize casts between integer types. An extension is signed if asked.
func (g *generator) resize(v value, to typ, signed bool) value {
	from, ones := v.typ, g.ones(v)
	nonNegative := ones <= from.mask()>>1
	var op string
	switch {
	case from.bits == to.bits:
		return v
	case from.bits > to.bits:
		op = "trunc" + g.flag("nuw", to.bits < 64 && ones <= to.mask()) + g.flag("nsw", ones <= to.mask()>>1)
	case signed:
		op = "sext"
		if !nonNegative {
			ones = math.MaxUint64
		}
	default:
		op = "zext" + g.flag("nneg", nonNegative)
	}
	result := g.emit(to, fmt.Sprintf("%s %s to %s", op, v, to))
	if to.bits <= 64 {
		result.ones &= ones
	}
	return result
}

// floating does arithmetic on two integers as floats. The bits of a NaN are not
// determined, so the result is a comparison, or is made from finite operands.
func (g *generator) floating(a, b value) value {
	t := pick(g.shape, f32, f64)
	if g.wild {
		t = f16
	}
	fast := func(finite bool) string {
		return g.flag("nnan", finite) + g.flag("ninf", finite) + g.flag("nsz", false)
	}
	if g.shape.percent(40) {
		predicate := pick(g.noise, "oeq", "une", "olt", "uge", "ogt", "ule", "ord", "uno", "one", "ueq")
		x, y := g.convert(a, t), g.convert(b, t)
		return g.emit(i1, fmt.Sprintf("fcmp%s %s %s, %s", fast(false), predicate, x, y.name))
	}
	x := g.emit(t, fmt.Sprintf("sitofp %s to %s", g.resize(a, i8, true), t))
	y := unknown(t, pick(g.shape, "0.0", "-0.0", "1.0", "-1.0", "0.5"))
	if g.shape.percent(50) {
		y = g.emit(t, fmt.Sprintf("uitofp %s to %s", g.resize(b, i8, false), t))
	}
	if g.noise.percent(25) {
		x, y = y, x
	}
	return g.emit(t, fmt.Sprintf("%s%s %s, %s", pick(g.shape, "fadd", "fsub", "fmul"), fast(true), x, y.name))
}

// builtin applies an integer intrinsic.
func (g *generator) builtin(operation string, a, b value) value {
	t := a.typ
	name := operation + "." + t.name
	switch operation {
	case "ctpop":
		return g.emit(t, g.intrinsic(t.name, name, a))
	case "abs", "ctlz", "cttz":
		mayPoison := number(i1, 0)
		if g.wild && g.noise.percent(50) {
			mayPoison = number(i1, 1)
		}
		return g.emit(t, g.intrinsic(t.name, name, a, mayPoison))
	case "fshl":
		return g.emit(t, g.intrinsic(t.name, name, a, a, b))
	}
	if !strings.Contains(name, "overflow") {
		return g.emit(t, g.intrinsic(t.name, name, a, b))
	}
	pair := structOf(t, i1)
	both, field := g.emit(pair, g.intrinsic(pair.name, name, a, b)), pick(g.noise, 0, 0, 1)
	return g.emit(pair.parts[field], fmt.Sprintf("extractvalue %s, %d", both, field))
}

var builtins = []string{
	"umin", "umax", "smin", "smax", "abs", "ctpop", "ctlz", "cttz", "fshl", "uadd.sat", "usub.sat",
	"uadd.with.overflow", "sadd.with.overflow", "usub.with.overflow", "ssub.with.overflow", "umul.with.overflow",
}
