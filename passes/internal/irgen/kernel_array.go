package irgen

import (
	"fmt"
	"slices"
)

// This file has a kernel's accesses, and lays its arrays out for each trial, so tightly that a byte too many is on a guard page.

// interval is the numbers from low up to, but not including, high.
type interval struct{ low, high int64 }

func (r interval) isEmpty() bool { return r.low >= r.high }

func (r interval) intersect(s interval) interval {
	return interval{max(r.low, s.low), min(r.high, s.high)}
}

func (r interval) hull(s interval) interval {
	switch {
	case r.isEmpty():
		return s
	case s.isEmpty():
		return r
	}
	return interval{min(r.low, s.low), max(r.high, s.high)}
}

// walk is how an index moves with the counters: by outer elements for each i and inner ones for each j.
type walk struct{ outer, inner int64 }

// byPitch is a step of as many elements as the parameter %pitch says.
const byPitch = 1 << 20

// array is a pointer parameter.
type array struct {
	name      string
	elem      typ
	isNoalias bool
	// walk is that of most of its accesses, and spread how many offsets they choose from.
	walk   walk
	spread int
	// cursor, if it has a name, is a pointer that steps along with the walk.
	cursor value
	// touched gives, for each access, the elements that a trial may reach.
	touched []func(kernelTrial) interval
}

// contents tells the runtime what to fill an array with: 0 for any bits, 1 for floats, 2 for doubles.
func (a *array) contents() int {
	if a.elem.kind != float {
		return 0
	}
	return a.elem.bits / 32
}

func (k *kernel) chooseArrays(isStraight bool) {
	d := k.shape
	common, mixed, noalias := pick(d, kernelTypes...), pick(d, 0, 30, 100), pick(d, 0, 0, 50, 100)
	unusual := pick(d, 0, 30, 100)
	commonWalk := k.anyWalk()
	for i := range k.arrays {
		a := &array{name: fmt.Sprint("%a", i), elem: common, isNoalias: d.percent(noalias), walk: commonWalk, spread: pick(d, 1, 1, 1, 2, 3, 10)}
		if d.percent(mixed) {
			a.elem = pick(d, kernelTypes...)
		}
		if i == 1 && d.percent(20) {
			a.elem = pick(d, i8, i8, i16)
		}
		if d.percent(unusual) {
			a.walk = k.anyWalk()
		}
		if stride := a.walk.outer; stride > 1 && stride != byPitch && !isStraight {
			a.spread = int(stride) + d.IntN(2)
		}
		k.arrays[i] = a
	}
}

func (k *kernel) anyWalk() walk {
	d := k.shape
	if k.isNest {
		row := pick[int64](d, byPitch, byPitch, byPitch, 8, 16, 33)
		return pick(d, walk{1, row}, walk{1, row}, walk{1, row}, walk{-1, row}, walk{row, 1}, walk{row, 1}, walk{1, 0}, walk{0, 1}, walk{1, 1})
	}
	return walk{outer: pick[int64](d, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, 3, 4, pick[int64](d, -2, 5, 8, 9), byPitch)}
}

// startCursors gives some arrays a pointer that the loop steps.
func (k *kernel) startCursors(isDown bool) {
	for _, a := range k.arrays {
		if !isDown && a.walk.outer != byPitch && k.shape.percent(15) {
			cursor := k.variable(ptr)
			fmt.Fprintf(&k.entry, "  store ptr %s, ptr %s\n", a.name, cursor.address)
			a.cursor = k.get(cursor)
			k.set(cursor, k.let(ptr, "getelementptr %s, %s, i64 %d", a.elem, a.cursor, a.walk.outer))
		}
	}
}

// address returns that of an element, at an offset from where a walk is.
func (k *kernel) address(a *array, w walk, offset int64) value {
	reach, isInner := k.reach, !k.j.literal
	a.touched = append(a.touched, func(t kernelTrial) (all interval) {
		is, js := reach(t), interval{0, 1}
		if isInner {
			js.high = t.m
		}
		if is.isEmpty() || js.isEmpty() {
			return all
		}
		for _, i := range []int64{is.low, is.high - 1} {
			for _, j := range []int64{js.low, js.high - 1} {
				at := t.step(w.outer)*i + t.step(w.inner)*j + offset
				all = all.hull(interval{at, at + 1})
			}
		}
		return all
	})
	base, index := unknown(ptr, a.name), k.advance(number(i64, offset), k.j, w.inner)
	if a.cursor.name != "" && w.outer == a.walk.outer {
		base = a.cursor
	} else {
		index = k.advance(index, k.i, w.outer)
	}
	return k.let(ptr, "getelementptr %s%s, %s, %s", k.noise.maybe(70, "inbounds "), a.elem, base, index)
}

// advance returns an index plus a step times a counter.
func (k *kernel) advance(index, counter value, step int64) value {
	switch {
	case counter.literal || step == 0:
		return index
	case step == byPitch:
		counter = k.binary("mul nsw", counter, kernelPitch)
	case step != 1:
		counter = k.binary("mul nsw", counter, number(i64, step))
	}
	if index.literal && index.ones == 0 {
		return counter
	}
	return k.binary("add nsw", counter, index)
}

// indexed returns the address of an element that data choose.
func (k *kernel) indexed(a *array) value {
	const elements = 16
	a.touched = append(a.touched, func(kernelTrial) interval { return interval{0, elements} })
	from := k.arrays[2]
	index := k.convert(k.loadAt(from, k.address(from, from.walk, k.field)), i64)
	return k.let(ptr, "getelementptr inbounds %s, ptr %s, %s", a.elem, a.name, k.binary("and", index, number(i64, elements-1)))
}

// element returns the address of one, mostly on the array's own walk.
func (k *kernel) element(a *array) value {
	d, w := k.shape, a.walk
	switch {
	case d.percent(3), a.isNoalias && a != k.arrays[0] && d.percent(10):
		return k.indexed(a)
	case d.percent(4):
		w = pick(d, walk{}, k.anyWalk())
	}
	return k.address(a, w, k.field+int64(d.IntN(a.spread)))
}

func (k *kernel) alignment(a *array) int {
	if k.isPacked {
		return 1
	}
	return a.elem.size()
}

func (k *kernel) loadAt(a *array, address value) value {
	return k.let(a.elem, "load %s, %s, align %d", a.elem, address, k.alignment(a))
}

func (k *kernel) storeAt(a *array, address, v value) {
	k.do("store %s, %s, align %d", v, address, k.alignment(a))
}

func (k *kernel) load(a *array) value     { return k.loadAt(a, k.element(a)) }
func (k *kernel) store(a *array, v value) { k.storeAt(a, k.element(a), v) }

// promises returns the attributes of an array.
func (k *kernel) promises(a *array) (text string) {
	if a.isNoalias {
		text = "noalias "
	}
	if size := k.promisedBytes(a); size > 0 {
		text += fmt.Sprintf("dereferenceable(%d) ", size)
	}
	return text
}

// promisedBytes is how many of an array are sure to be there: all that a forward walk of known length reads, or one element less.
func (k *kernel) promisedBytes(a *array) int64 {
	if k.trips == 0 || a.walk != (walk{outer: 1}) {
		return 0
	}
	return (k.trips - int64(k.seed%2)) * int64(a.elem.size())
}

// footprint returns the bytes of an array that a trial needs.
func (k *kernel) footprint(a *array, t kernelTrial) (all interval) {
	for _, touched := range a.touched {
		all = all.hull(touched(t))
	}
	size := int64(a.elem.size())
	return interval{all.low * size, all.high * size}.hull(interval{0, k.promisedBytes(a)})
}

// The runtime maps an arena for each array, with a guard before and after each. A guard is as large as an arena.
const arenaBytes = 8192

// kernelTrials is how often each kernel is called.
const kernelTrials = 96

// kernelTrial is the arguments of one call. The arrays are given by their distance from the start of the mapping.
type kernelTrial struct {
	arrays                [3]int64
	n, m, pitch, limit, x int64
}

func (t kernelTrial) String() string {
	return fmt.Sprintf("%%trial { i64 %d, i64 %d, i64 %d, i64 %d, i64 %d, i64 %d, i64 %d, i64 %d }",
		t.arrays[0], t.arrays[1], t.arrays[2], t.n, t.m, t.pitch, t.limit, t.x)
}

func (t kernelTrial) step(elements int64) int64 {
	if elements == byPitch {
		return t.pitch
	}
	return elements
}

func (k *kernel) trials() (all []kernelTrial) {
	d := newDice(k.seed, 2)
	for tries := 0; len(all) < kernelTrials; tries++ {
		if tries > 1000*kernelTrials {
			panic("the arrays of " + k.name + " never fit in their arenas")
		}
		if t := k.arguments(d); k.layOut(d, &t) {
			all = append(all, t)
		}
	}
	return all
}

func (k *kernel) arguments(d dice) (t kernelTrial) {
	nearly := func(n int64) int64 { return n + pick[int64](d, -1, 0, 0, 1) }
	t.n = pick(d, d.Int64N(10), d.Int64N(40), d.Int64N(101), nearly(4<<d.IntN(5)), nearly(32*(1+d.Int64N(3))))
	if k.trips > 0 {
		t.n = k.trips
	}
	t.m = pick(d, d.Int64N(4), 2+d.Int64N(7))
	t.pitch = pick(d, d.Int64N(12)-3, nearly(2<<d.IntN(5)), nearly(t.n), nearly(t.m))
	t.limit = max(0, pick(d, d.Int64N(t.n+1), nearly(t.n), t.n-d.Int64N(8), 200))
	t.x = pick(d, d.Int64(), -d.Int64(), d.Int64N(9)-4)
	return t
}

// layOut puts each array against a guard, or near an earlier array. It reports whether they fit.
func (k *kernel) layOut(d dice, t *kernelTrial) bool {
	overlaps, order := pick(d, 0, 70, 100), d.Perm(len(k.arrays))
	var arenas [len(k.arrays)]interval
	for placed, i := range order {
		a, needs := k.arrays[i], k.footprint(k.arrays[i], *t)
		if needs.high-needs.low > arenaBytes {
			return false
		}
		start := int64(2*i+1) * arenaBytes
		arenas[i] = interval{start, start + arenaBytes}
		t.arrays[i] = pick(d, start-needs.low, start+arenaBytes-needs.high)
		near := slices.IndexFunc(order[:placed], func(j int) bool { return a.mayOverlap(k.arrays[j]) && d.percent(overlaps) })
		if near < 0 {
			continue
		}
		j := order[near]
		at := t.arrays[j] + k.distance(d, a, needs, k.footprint(k.arrays[j], *t), t.pitch)
		if !k.isPacked {
			at &= -int64(a.elem.size())
		}
		if arenas[j].low <= at+needs.low && at+needs.high <= arenas[j].high {
			t.arrays[i], arenas[i] = at, arenas[j]
		}
	}
	return true
}

// mayOverlap keeps floats from being read as anything else, which would show the bits of a NaN.
func (a *array) mayOverlap(b *array) bool {
	return !a.isNoalias && !b.isNoalias && a.contents() == b.contents()
}

// distance returns the bytes from another array to this one. It aims at where a check changes its answer: a vector
// or a row apart, or with the ends just meeting.
func (k *kernel) distance(d dice, a *array, own, other interval, pitch int64) int64 {
	size, sign := int64(a.elem.size()), pick[int64](d, 1, -1)
	bytes := pick(d, 0, sign*size*d.Int64N(10), sign*size*(2<<d.IntN(6)), sign*size*(2<<d.IntN(4)), sign*size*pitch, other.high-own.low, other.low-own.high)
	bytes += size * pick[int64](d, -1, 0, 1)
	if k.isPacked && a.elem.kind != float {
		return bytes + pick[int64](d, -1, 0, 1)
	}
	return bytes
}
