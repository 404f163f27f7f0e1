package irgen

import (
	"fmt"
	"slices"
)

// statement writes one of a kernel's loop, with branches up to some depth.
func (k *kernel) statement(depth int) {
	d := k.shape
	switch n := d.IntN(100); {
	case n < 20 && depth > 0 && !k.isNest:
		k.branch(depth - 1)
	case n < 29 && depth > 0 && !k.isNest:
		k.dispatch(depth - 1)
	case n < 49:
		k.reduce()
	case n < 56:
		k.delay()
	case n < 60:
		t := k.anyType()
		k.set(k.result(k.constant(t)), k.expression(t, 1))
	default:
		k.assign()
	}
}

// target returns an array to store to. The first is written most, and the last is mostly only read.
func (k *kernel) target() *array { return k.arrays[pick(k.shape, 0, 0, 0, 0, 0, 0, 1, 1, 2)] }

func (k *kernel) anyType() typ {
	return pick(k.shape, k.arrays[1].elem, k.arrays[2].elem, pick(k.shape, kernelTypes...))
}

// assign stores an element, or the fields of a record.
func (k *kernel) assign() {
	a := k.target()
	if stride := a.walk.outer; stride > 1 && stride <= 8 && k.shape.percent(75) {
		k.storeFields(a, int(stride)-pick(k.shape, 0, 0, 0, 0, 1))
		return
	}
	k.store(a, k.expression(a.elem, 1+k.shape.IntN(3)))
}

// arm writes a block that goes on to a join.
func (k *kernel) arm(label, join string, write func()) {
	k.begin(label)
	k.within(write)
	k.do("br label %%%s", join)
}

// branch tests data, or the counter: then what an arm accesses need not exist in the iterations that skip it.
func (k *kernel) branch(depth int) {
	d, to := k.shape, k.target()
	var cond value
	sides := [2]func(kernelTrial) interval{k.reach, k.reach}
	if d.percent(35) {
		cond = k.compare("slt", k.i, kernelLimit)
		sides[0] = func(t kernelTrial) interval { return interval{0, t.limit} }
		sides[1] = func(t kernelTrial) interval { return interval{t.limit, t.n} }
	} else {
		cond = k.condition(1)
	}
	labels, join := [2]string{k.fresh("then"), k.fresh("else")}, k.fresh("join")
	k.do("br %s, label %%%s, label %%%s", cond, labels[0], labels[1])
	merged, merges, busy := k.variable(to.elem), d.percent(30), d.IntN(2)
	write := k.armWriter(depth, 40)
	for side, label := range labels {
		k.arm(label, join, func() {
			k.narrow(sides[side])
			if merges {
				k.set(merged, k.expression(to.elem, 1))
			} else if side == busy || d.percent(40) {
				write()
			}
		})
	}
	k.begin(join)
	if merges {
		k.store(to, k.get(merged))
	}
}

// dispatch writes a switch, whose cases may share a block or fall through.
func (k *kernel) dispatch(depth int) {
	d, t := k.shape, pick(k.shape, kernelInts...)
	tested := k.binary("and", k.read(t), number(t, 7))
	labels, join := []string{k.fresh("case"), k.fresh("case"), k.fresh("case")}[:2+d.IntN(2)], k.fresh("join")
	targets, cases := append(slices.Clone(labels), join), ""
	for i, n := range d.Perm(8)[:len(labels)+d.IntN(3)] {
		cases += fmt.Sprintf(" %s %d, label %%%s", t, n, targets[i%len(targets)])
	}
	write := k.armWriter(depth, 70)
	k.do("switch %s, label %%%s [%s ]", tested, pick(d, targets...), cases)
	for i, label := range labels {
		k.arm(label, pick(d, join, join, targets[i+1]), write)
	}
	k.begin(join)
}

// armWriter returns what writes the arms of one branch. Any statements seldom go together in a vector loop, so for
// some percentage of branches all arms store to one element, or add to one total.
func (k *kernel) armWriter(depth, plain int) func() {
	if !k.shape.percent(plain) {
		return func() { k.statement(depth) }
	}
	if a := k.target(); k.shape.percent(50) {
		return func() { k.storeAt(a, k.address(a, a.walk, 0), k.convert(k.plainTerm(), a.elem)) }
	}
	total := k.result(k.constant(i32))
	return func() { k.set(total, k.binary("add", k.get(total), k.plainTerm())) }
}

func (k *kernel) plainTerm() value {
	a := k.arrays[1]
	return k.binary("xor", k.convert(k.loadAt(a, k.address(a, a.walk, 0)), i32), k.constant(i32))
}

// delay uses what a value was in the iteration before, or the one before that.
func (k *kernel) delay() {
	t := k.anyType()
	last := k.result(k.constant(t))
	before := k.get(last)
	if k.shape.percent(25) {
		older := k.result(k.constant(t))
		newer := before
		before = k.get(older)
		k.set(older, newer)
	}
	update := func() { k.set(last, k.expression(t, 1)) }
	use := func() {
		a := k.target()
		sum := arithmeticType(a.elem)
		k.store(a, k.convert(k.binary(addition(sum), k.convert(before, sum), k.read(sum)), a.elem))
	}
	if k.shape.percent(25) {
		update, use = use, update
	}
	update()
	use()
}

// reduce updates a running total of its own, once or twice.
func (k *kernel) reduce() {
	d, t := k.shape, arithmeticType(k.anyType())
	if t.kind == float && d.percent(20) {
		k.sumZeros(t)
		return
	}
	total, combine := k.result(k.constant(t)), k.combiner(t)
	for range pick(d, 1, 1, 1, 2) {
		before := k.get(total)
		after := combine(before)
		if d.percent(20) {
			after = k.choose(k.condition(0), after, before)
		}
		k.set(total, after)
		if d.percent(6) { // the total on its way is seen, so lanes cannot keep their own
			k.store(k.arrays[0], k.convert(after, k.arrays[0].elem))
		}
		if d.percent(6) {
			k.set(k.result(k.constant(t)), pick(d, before, after))
		}
	}
}

// sumZeros keeps a total whose terms are mostly -0.0, which stays -0.0 only if no lane starts from +0.0.
func (k *kernel) sumZeros(t typ) {
	zero := unknown(t, "-0.0")
	total := k.result(zero)
	k.set(total, k.binary("fadd reassoc", k.get(total), k.choose(k.seldom(), unknown(t, "1.0"), zero)))
}

// seldom returns a condition that holds for few elements.
func (k *kernel) seldom() value {
	return k.compare("eq", k.binary("and", k.read(i8), number(i8, 31)), number(i8, 5))
}

// combiner returns a function that adds a new term to a total, in the widest sense, and always in the same way.
func (k *kernel) combiner(t typ) func(total value) value {
	d := k.shape
	depth := d.IntN(3)
	term := func() value { return k.expression(t, depth) }
	var op string
	switch n := d.IntN(100); {
	case n < 15:
		predicate := pick(d, "slt", "sge", "ugt", "ule")
		if t.kind == float {
			predicate = pick(d, "olt", "ogt", "ule")
		}
		return func(total value) value {
			x := term()
			return k.choose(k.compare(predicate, x, total), x, total)
		}
	case t.kind == float && n < 50:
		op = pick(d, "fadd", "fadd", "fsub", "fmul")
	case t.kind == float && n < 85: // small whole numbers have the same sum in any order
		op = pick(d, "fadd reassoc", "fsub reassoc")
		term = func() value { return k.cast("sitofp", k.expression(i8, k.shape.IntN(2)), t) }
	case t.kind == float:
		op = "fmul reassoc"
		term = func() value { return k.choose(k.condition(0), unknown(t, "-1.0"), unknown(t, "1.0")) }
	case n < 30:
		name := pick(d, "smin", "smax", "umin", "umax")
		return func(total value) value { return k.intrinsic(name, total, term()) }
	case n < 42: // whether any element is some rare value
		found := k.constant(t)
		return func(total value) value { return k.choose(k.seldom(), found, total) }
	case n < 52: // an even term would soon leave nothing of the product
		op = "mul"
		term = func() value { return k.binary("or", k.expression(t, depth), number(t, 1)) }
	default:
		op = pick(d, "add", "add", "add", "sub", "xor", "and", "or")
	}
	return func(total value) value { return k.binary(op, total, term()) }
}

// straight writes code without a loop: stores to adjacent fields, and totals of many terms.
func (k *kernel) straight() {
	d := k.shape
	for range 1 + d.IntN(2) {
		if d.percent(65) {
			k.storeFields(k.target(), pick(d, 2, 3, 4, 4, 4, 6, 8, 8, 16))
			continue
		}
		t := arithmeticType(k.anyType())
		total, combine := k.result(k.constant(t)), k.combiner(t)
		k.eachField(pick(d, 4, 5, 8, 8, 11, 16, 32), func() { k.set(total, combine(k.get(total))) })
	}
}

// eachField writes code of one shape for each of some fields, in any order, with now and then a stray access between.
func (k *kernel) eachField(fields int, write func()) {
	d := k.shape
	order, mark, strays := d.Perm(fields), d.Uint64(), pick(d, 0, 0, 100/fields)
	if d.percent(70) {
		slices.Sort(order)
	}
	for _, field := range order {
		k.within(func() {
			k.shape, k.field = newDice(k.seed, mark), int64(field)
			write()
		})
		if k.shape = d; d.percent(strays) {
			k.stray(fields)
		}
	}
}

// stray reads or writes one of some fields.
func (k *kernel) stray(fields int) {
	a := k.target()
	address := k.address(a, a.walk, int64(k.shape.IntN(fields)))
	if k.shape.percent(60) {
		k.set(k.result(k.constant(a.elem)), k.loadAt(a, address))
	} else {
		k.storeAt(a, address, k.constant(a.elem))
	}
}

// storeFields computes the fields of a record alike. It stores each at once, or all at the end.
func (k *kernel) storeFields(a *array, fields int) {
	depth, isLate, isKept := k.shape.IntN(3), k.shape.percent(50), pick(k.shape, 0, 0, 20)
	values := make([]value, fields)
	store := func() { k.storeAt(a, k.address(a, a.walk, k.field), values[k.field]) }
	k.eachField(fields, func() {
		if values[k.field] = k.expression(a.elem, depth); !isLate {
			store()
		}
		if k.noise.percent(isKept) {
			k.set(k.result(k.constant(a.elem)), values[k.field])
		}
	})
	if isLate {
		k.eachField(fields, store)
	}
}
