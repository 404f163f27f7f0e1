package facts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes a function on narrow integers, with branches, switches, assumptions and loops.
// It prefers recent values and small constants, so that facts chain.
type generator struct {
	*rand.Rand
	// narrow is the type of every value in scope. wide is for what lies between two casts.
	narrow, wide string
	lines        []string
	names        int
	block        string
	scope        []string
}

// generate returns the function of a seed, which has two arguments of four bits or three of three.
func generate(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), narrow: "i4", wide: "i6", block: "entry", scope: []string{"%a", "%b"}}
	if seed%2 == 1 {
		g.narrow, g.scope = "i3", append(g.scope, "%c")
	}
	var params []string
	for _, name := range g.scope {
		params = append(params, g.narrow+g.pick(" ", " ", " noundef ", " noundef ", " noundef ")+name)
	}
	g.statements(5, 0)
	text := fmt.Sprintf("define void @f(%s) {\nentry:\n%s\nbr label %%exit\nexit:\nret void\n}\n", strings.Join(params, ", "), strings.Join(g.lines, "\n"))
	text += "declare void @show(iN)\ndeclare void @llvm.assume(i1)\n"
	for _, name := range extremes {
		text += "declare iN @llvm." + name + ".iN(iN, iN)\n"
	}
	for _, name := range overflowing {
		text += "declare {iN, i1} @llvm." + name + ".with.overflow.iN(iN, iN)\n"
	}
	return strings.NewReplacer("iN", g.narrow, "iW", g.wide).Replace(text)
}

var (
	extremes    = []string{"umin", "umax", "smin", "smax"}
	overflowing = []string{"uadd", "sadd", "usub", "ssub", "umul", "smul"}
)

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *generator) emit(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) define(format string, args ...any) string {
	name := g.name("%v")
	g.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) start(block string) {
	g.block = block
	g.emit("%s:", block)
}

func (g *generator) value() string { return g.scope[max(g.IntN(len(g.scope)), g.IntN(len(g.scope)))] }

func (g *generator) constant() string { return g.pick("0", "1", "1", "2", "3", "-1", "-2", "-4") }

func (g *generator) operand() string { return g.pick(g.value(), g.value(), g.constant()) }

func (g *generator) wrapFlags() string { return g.pick("", "", "nuw", "nsw", "nuw nsw") }

func (g *generator) compare(x, y string) string {
	return g.define("icmp %s iN %s, %s", g.pick("eq", "ne", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"), x, y)
}

func (g *generator) condition() string {
	switch g.IntN(12) {
	case 0:
		return g.define("%s i1 %s, %s", g.pick("and", "or"), g.condition(), g.condition())
	case 1:
		return g.define(g.pick("select i1 %s, i1 %s, i1 false", "select i1 %s, i1 true, i1 %s"), g.condition(), g.condition())
	case 2:
		return g.define("xor i1 %s, true", g.condition())
	case 3:
		return g.define("icmp %s iW %s, %s", g.pick("eq", "ult", "ugt", "slt", "sgt"), g.widened(), g.pick(g.constant(), g.widened()))
	}
	return g.compare(g.value(), g.operand())
}

func (g *generator) widened() string {
	return g.define("%s iN %s to iW", g.pick("zext", "zext nneg", "sext"), g.value())
}

// expression computes a value from x.
func (g *generator) expression(x string) string {
	switch g.IntN(14) {
	case 0:
		return g.define("%s %s iN %s, %s", g.pick("mul", "shl"), g.wrapFlags(), x, g.constant())
	case 1, 2:
		return g.define("%s iN %s, %s", g.pick("lshr", "lshr exact", "ashr", "ashr exact", "udiv", "sdiv"), x, g.pick("1", "2", g.value()))
	case 3, 4:
		return g.define("%s iN %s, %s", g.pick("and", "or", "or disjoint", "xor", "urem", "srem"), x, g.operand())
	case 5:
		return g.define("select i1 %s, iN %s, iN %s", g.condition(), x, g.operand())
	case 6:
		return g.define("call iN @llvm.%s.iN(iN %s, iN %s)", g.pick(extremes...), x, g.operand())
	case 7:
		sum := g.define("%s %s iW %s, %s", g.pick("add", "sub"), g.wrapFlags(), g.widened(), g.widened())
		return g.define("trunc %s iW %s to iN", g.wrapFlags(), sum)
	case 8:
		pair := g.define("call {iN, i1} @llvm.%s.with.overflow.iN(iN %s, iN %s)", g.pick(overflowing...), x, g.operand())
		result := g.define("extractvalue {iN, i1} %s, 0", pair)
		g.guard(g.define("extractvalue {iN, i1} %s, 1", pair), "exit")
		return result
	case 9:
		return g.define("freeze iN %s", x)
	}
	return g.define("%s %s iN %s, %s", g.pick("add", "sub"), g.wrapFlags(), x, g.operand())
}

// guard leaves for a block on one outcome of a condition.
func (g *generator) guard(cond, out string) {
	next := g.name("on")
	g.branch(cond, next, out)
	g.start(next)
}

func (g *generator) branch(cond, one, other string) {
	if g.IntN(2) == 0 {
		one, other = other, one
	}
	g.emit("br i1 %s, label %%%s, label %%%s", cond, one, other)
}

func (g *generator) statements(count, depth int) {
	for range count {
		switch kind := g.IntN(12); {
		case kind < 2:
			g.guard(g.condition(), "exit")
		case kind == 2:
			g.emit("call void @llvm.assume(i1 %s)", g.condition())
		case kind == 3:
			g.emit("call void @show(iN %s)", g.value())
		case kind < 6 && depth < 2:
			g.choice(depth + 1)
		case kind < 8 && depth < 2:
			g.loop(depth + 1)
		default:
			g.scope = append(g.scope, g.expression(g.value()))
		}
	}
}

// choice writes two ways, and a phi where they meet.
func (g *generator) choice(depth int) {
	left, right, join, scope := g.name("left"), g.name("right"), g.name("join"), slices.Clip(g.scope)
	if g.IntN(4) == 0 {
		g.emit("switch iN %s, label %%%s [iN 0, label %%%s iN 1, label %%%s iN -2, label %%%s]", g.value(), left, right, g.pick(left, right), g.pick(right, "exit"))
	} else {
		g.branch(g.condition(), left, right)
	}
	var inputs []string
	for _, way := range []string{left, right} {
		g.start(way)
		g.statements(g.IntN(3), depth)
		inputs = append(inputs, fmt.Sprintf("[%s, %%%s]", g.operand(), g.block))
		g.emit("br label %%%s", join)
		g.scope = scope
	}
	g.start(join)
	g.scope = append(scope, g.define("phi iN %s", strings.Join(inputs, ", ")))
}

// loop writes one that is tested at its top or at its bottom, and whose phi is most often a counter.
func (g *generator) loop(depth int) {
	header, done, phi := g.name("header"), g.name("done"), g.name("%i")
	start, limit := g.operand(), g.operand()
	if g.IntN(2) == 0 {
		g.guard(g.compare(start, limit), "exit")
	}
	g.emit("br label %%%s", header)
	before := g.block
	g.start(header)
	phiLine := len(g.lines)
	g.emit("")
	g.scope = append(g.scope, phi)
	scope, testedFirst := slices.Clip(g.scope), g.IntN(2) == 0
	if testedFirst {
		g.guard(g.compare(phi, limit), done)
	}
	g.statements(g.IntN(3), depth)
	next := g.define("add %s iN %s, %s", g.wrapFlags(), phi, g.pick("1", "1", "-1", "2", g.value()))
	if g.IntN(3) == 0 {
		g.guard(g.compare(g.value(), limit), "fail"+header)
		defer g.fail("fail" + header)
		next = g.expression(g.pick(phi, next))
	}
	if testedFirst {
		g.emit("br label %%%s", header)
	} else {
		g.branch(g.compare(g.pick(next, next, phi), limit), header, done)
	}
	g.lines[phiLine] = fmt.Sprintf("%s = phi iN [%s, %%%s], [%s, %%%s]", phi, start, before, next, g.block)
	g.start(done)
	g.scope = scope
}

// fail puts in a block that ends in a call that does not return, which makes the analysis search longer.
func (g *generator) fail(block string) {
	next := g.name("on")
	g.emit("br label %%%s\n%s:\ncall void @show(iN 0) noreturn\nunreachable", next, block)
	g.start(next)
}
