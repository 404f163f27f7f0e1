package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// nest is the state of writing a function for [Loops].
type nest struct {
	random *rand.Rand
	text   strings.Builder
	names  int
	block  string
	// types are the narrow integer and the wide one, and pool has the values of each that are available.
	types [2]string
	pool  [2][]string
}

// Loops returns a module whose function @f runs nests of counted loops on two i4, and shows some values to @show.
// Its integers are so small that counters often get to their ends. It touches no memory, and has no undef and no freeze.
func Loops(seed uint64) string {
	n := nest{random: rand.New(rand.NewPCG(seed, 0)), block: "entry"}
	bits := 4 << n.random.IntN(2)
	n.types = [2]string{fmt.Sprint("i", bits), fmt.Sprint("i", 2*bits)}
	n.linef(`target datalayout = "p:%d:8-n%[1]d"`, 2*bits)
	n.linef("declare void @show(%s)\ndefine void @f(i4 %%a, i4 %%b) %s {\nentry:", n.types[1], `"no-jump-tables"="true"`) // a table is memory
	for _, arg := range [...]string{"%a", "%b"} {
		if bits > 4 {
			extended := n.definef("%s i4 %s to i8", n.oneOf("sext", "zext"), arg)
			arg = n.definef("%s i8 %s, %s", n.oneOf("add", "mul"), extended, n.oneOf("1", "1", "3", "17", "120"))
		}
		n.pool[0] = append(n.pool[0], arg)
		n.pool[1] = append(n.pool[1], n.definef("%s %s %s to %s", n.oneOf("sext", "zext"), n.types[0], arg, n.types[1]))
	}
	for range 1 + n.random.IntN(2) {
		n.loop(0)
		n.show()
		n.show()
	}
	n.linef("ret void\n}")
	return n.text.String()
}

func (n *nest) linef(format string, args ...any) { fmt.Fprintf(&n.text, format+"\n", args...) }
func (n *nest) oneIn(times int) bool             { return n.random.IntN(times) == 0 }
func (n *nest) oneOf(words ...string) string     { return words[n.random.IntN(len(words))] }
func (n *nest) flags() string                    { return n.oneOf("", "", "nsw", "nsw", "nuw", "nuw nsw") }
func (n *nest) constant() string                 { return n.oneOf("0", "1", "1", "2", "3", "7", "-1", "-2", "-8") }

func (n *nest) name() string {
	n.names++
	return fmt.Sprint("v", n.names)
}

func (n *nest) definef(format string, args ...any) string {
	name := "%" + n.name()
	n.linef("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (n *nest) start(block string) {
	n.block = block
	n.linef("%s:", block)
}

// value returns an available value of a type, and most often a recent one.
func (n *nest) value(t int) string {
	size := len(n.pool[t])
	return n.pool[t][max(n.random.IntN(size), n.random.IntN(size))]
}

func (n *nest) operand(t int) string {
	if n.oneIn(3) {
		return n.constant()
	}
	return n.value(t)
}

func (n *nest) compute() {
	t := n.random.IntN(3) / 2
	var v string
	switch x := n.value(t); n.random.IntN(8) {
	case 0:
		v = n.definef("shl %s %s %s, %s", n.flags(), n.types[t], x, n.oneOf("1", "2", "3"))
	case 1:
		v = n.definef("%s %s %s, %s", n.oneOf("xor", "or disjoint", "and"), n.types[t], x, n.oneOf("-1", "1"))
	case 2, 3:
		cast := [...]string{n.oneOf("sext", "zext", "zext nneg"), "trunc " + n.flags()}[t]
		v, t = n.definef("%s %s %s to %s", cast, n.types[t], x, n.types[1-t]), 1-t
	default:
		v = n.definef("%s %s %s %s, %s", n.oneOf("add", "add", "sub", "mul"), n.flags(), n.types[t], x, n.operand(t))
	}
	n.pool[t] = append(n.pool[t], v)
}

func (n *nest) show() {
	v := n.value(1)
	if !n.oneIn(3) {
		v = n.definef("%s %s %s to %s", n.oneOf("sext", "zext"), n.types[0], n.value(0), n.types[1])
	}
	n.linef("call void @show(%s %s)", n.types[1], v)
}

// test writes a branch on a compare. It mostly stays while x is below y.
func (n *nest) test(t int, x, y, stay, leave string) {
	pred := n.oneOf("ne", "ult", "slt", n.oneOf("ule", "sle"), n.oneOf("ugt", "sgt"), n.oneOf("eq", "uge", "sge", "ule", "sgt"))
	if n.oneIn(4) {
		x, y, stay, leave = y, x, leave, stay
	}
	n.linef("br i1 %s, label %%%s, label %%%s", n.definef("icmp %s %s %s, %s", pred, n.types[t], x, y), stay, leave)
}

// check writes a test that returns if it fails.
func (n *nest) check(t int, x, y string) {
	passed, failed := n.name(), n.name()
	n.test(t, x, y, passed, failed)
	n.start(failed)
	n.show()
	n.linef("ret void")
	n.start(passed)
}

// loop writes a counter and some other phis, a body, and a test at the top or at the bottom.
func (n *nest) loop(depth int) {
	t := n.random.IntN(5) / 4
	start, limit, bound, step := n.operand(t), n.operand(t), n.operand(t), n.oneOf("1", "1", "1", "-1", "-1", "2", n.constant())
	if n.oneIn(3) {
		n.check(t, start, limit)
	}
	op, inverse := "add", "sub"
	if n.oneIn(5) {
		op, inverse = inverse, op
	}
	earlier := n.definef("%s %s %s %s, %s", inverse, n.flags(), n.types[t], start, step)
	header, body, latch, exit, counter := n.name(), n.name(), n.name(), n.name(), "%"+n.name()
	n.linef("br label %%%s\n%[1]s:", header)
	var phis []string
	phi := func(name, first, next string) {
		n.linef("%s = phi %s [%s, %%%s], [%s, %%%s]", name, n.types[t], first, n.block, next, latch)
		phis = append(phis, name)
	}
	for range n.random.IntN(3) {
		total := "%" + n.name()
		phi(total, n.operand(t), total+".next")
	}
	totals := phis
	phi(counter, start, counter+".next")
	if n.oneIn(4) {
		phi("%"+n.name(), earlier, counter) // it lags one iteration behind
	}
	n.block, n.pool[t] = header, append(n.pool[t], phis...)
	atTop, afterwards := n.oneIn(3), n.pool
	if atTop {
		n.test(t, counter, limit, body, exit)
		n.start(body)
	}
	n.body(depth, t, bound)
	n.linef("br label %%%s", latch)
	n.start(latch)
	for _, total := range totals {
		n.linef("%s.next = %s %s %s %[1]s, %[5]s", total, n.oneOf("add", "add", "sub"), n.flags(), n.types[t], n.operand(t))
		n.pool[t] = append(n.pool[t], total+".next")
	}
	n.linef("%s.next = %s %s %s %[1]s, %[5]s", counter, op, n.flags(), n.types[t], step)
	if atTop {
		n.linef("br label %%%s", header)
		n.pool = afterwards
	} else {
		n.test(t, n.oneOf(counter, counter+".next", counter+".next", n.value(t)), limit, header, exit)
	}
	n.start(exit)
}

// body writes arithmetic, inner loops, and checks of values of type t against a bound.
func (n *nest) body(depth, t int, bound string) {
	const maxDepth = 2
	for range n.random.IntN(6) {
		switch kind := n.random.IntN(12); {
		case kind == 0 && depth < maxDepth:
			n.loop(depth + 1)
		case kind == 1:
			n.show()
		case kind == 2:
			n.check(t, n.value(t), bound)
		case kind == 3: // a check that some iterations skip
			checked, joined := n.name(), n.name()
			n.test(t, n.value(t), n.operand(t), checked, joined)
			n.start(checked)
			n.check(t, n.value(t), bound)
			n.linef("br label %%%s", joined)
			n.start(joined)
		default:
			n.compute()
		}
	}
}
