package irgen

import (
	_ "embed"
	"fmt"
	"strings"
)

// kernelRuntime calls each kernel of a module on its trials, and prints the checksums.
//
//go:embed kernel_runtime.ll
var kernelRuntime string

// Kernels returns a whole program with a function for the vectorizers for each of count seeds from first on, compiled
// for a CPU. It prints a line for each: the seed, and a checksum of the results and of memory over many trials.
//
// A function is named @loopN, @nestN or @straightN, by its shape and its seed. Its variables are slots, so a pipeline
// must promote them first. It has no undefined behaviour, and the bits of a NaN never reach the checksum.
func Kernels(first uint64, count int, cpu string) string {
	var text strings.Builder
	text.WriteString(layout + triple + kernelRuntime)
	table := make([]string, count)
	for i := range table {
		k := newKernel(first + uint64(i))
		text.WriteString(k.define())
		fmt.Fprintf(&text, "@trials%d = constant [%d x %%trial] [%s]\n", k.seed, kernelTrials, list(k.trials()))
		table[i] = fmt.Sprintf("%%kernel { i64 %d, ptr @%s, ptr @trials%[1]d, [3 x i64] [i64 %[3]d, i64 %d, i64 %d] }",
			int64(k.seed), k.name, k.arrays[0].contents(), k.arrays[1].contents(), k.arrays[2].contents())
	}
	fmt.Fprintf(&text, "@count = constant i64 %d\n@trials = constant i64 %d\n", count, kernelTrials)
	fmt.Fprintf(&text, "@kernels = constant [%d x %%kernel] [%s]\n", count, strings.Join(table, ", "))
	fmt.Fprintf(&text, "attributes #0 = { \"target-cpu\"=%q \"target-features\"=\"+sse2\" }\n", cpu)
	return text.String()
}

// kernel writes one function: i64 (ptr %a0, ptr %a1, ptr %a2, i64 %n, i64 %m, i64 %pitch, i64 %limit, i64 %x).
// Its loop runs %n times, and one inside that %m times. LLVM declares the intrinsics that it calls by itself.
type kernel struct {
	seed uint64
	name string
	// shape is rewound for each field of a record, and noise never is.
	shape, noise dice

	arrays [3]*array
	// trips is the loop's count if that is a constant, and otherwise 0.
	trips int64
	// isPacked says that its accesses promise no alignment, so that arrays may overlap by parts of an element.
	isPacked, isNest bool

	entry, body strings.Builder
	// hints defines the metadata of the outer loop, if that has any.
	hints string
	names int
	// results are the variables that it sums up at the end.
	results []slot
	scope
}

// scope is what holds at the place being written.
type scope struct {
	// i and j are the counters of the outer and the inner loop, as i64. Outside its loop each is 0.
	i, j value
	// reach gives the values of i with which a trial can get here.
	reach func(kernelTrial) interval
	// field is added to each index.
	field int64
	// known has values that may be used again.
	known []value
}

// slot is a variable.
type slot struct {
	typ     typ
	address string
}

var (
	kernelInts   = []typ{i8, i16, i32, i64}
	kernelTypes  = []typ{i8, i8, i8, i16, i16, i32, i32, i32, i64, f32, f32, f64, f64, ptr}
	kernelZero   = number(i64, 0)
	kernelLimit  = unknown(i64, "%limit")
	kernelPitch  = unknown(i64, "%pitch")
	kernelRandom = unknown(i64, "%x")
)

func newKernel(seed uint64) *kernel {
	k := &kernel{seed: seed, shape: newDice(seed, 0), noise: newDice(seed, 1)}
	k.i, k.j, k.isPacked = kernelZero, kernelZero, k.shape.percent(30)
	k.reach = func(kernelTrial) interval { return interval{0, 1} }
	family := pick(k.shape, "loop", "loop", "loop", "loop", "nest", "straight")
	k.name, k.isNest = fmt.Sprint(family, seed), family == "nest"
	k.chooseArrays(family == "straight")
	if family == "straight" {
		k.straight()
	} else {
		k.outerLoop()
	}
	k.leave(kernelZero)
	return k
}

func (k *kernel) define() string {
	var parameters []string
	for _, a := range k.arrays {
		parameters = append(parameters, "ptr "+k.promises(a)+a.name)
	}
	return fmt.Sprintf("\ndefine i64 @%s(%s, i64 %%n, i64 %%m, i64 %%pitch, i64 %%limit, i64 %%x) #0 {\n%s%s}\n%s",
		k.name, strings.Join(parameters, ", "), &k.entry, &k.body, k.hints)
}

func (k *kernel) fresh(prefix string) string {
	k.names++
	return fmt.Sprint(prefix, k.names)
}

func (k *kernel) do(format string, args ...any) { fmt.Fprintf(&k.body, "  "+format+"\n", args...) }

func (k *kernel) let(t typ, format string, args ...any) value {
	v := unknown(t, k.fresh("%v"))
	k.do("%s = %s", v.name, fmt.Sprintf(format, args...))
	return v
}

func (k *kernel) begin(label string) { k.body.WriteString(label + ":\n") }

// within writes code whose scope ends with it.
func (k *kernel) within(write func()) {
	outer := k.scope
	write()
	k.scope = outer
}

func (k *kernel) variable(t typ) slot {
	s := slot{t, k.fresh("%s")}
	fmt.Fprintf(&k.entry, "  %s = alloca %s\n", s.address, t)
	return s
}

// result returns a variable that has a value from the start, and counts at the end.
func (k *kernel) result(start value) slot {
	s := k.variable(start.typ)
	fmt.Fprintf(&k.entry, "  store %s, ptr %s\n", start, s.address)
	k.results = append(k.results, s)
	return s
}

func (k *kernel) get(s slot) value    { return k.let(s.typ, "load %s, ptr %s", s.typ, s.address) }
func (k *kernel) set(s slot, v value) { k.do("store %s, ptr %s", v, s.address) }

// leave returns a hash of a value and of the results.
func (k *kernel) leave(hash value) {
	for _, s := range k.results {
		v := k.get(s)
		if v.typ.kind == float {
			v = k.choose(k.let(i1, "fcmp uno %s, 0.0", v), unknown(v.typ, "7.0"), v)
			v = k.cast("bitcast", v, intType(v.typ.bits))
		}
		hash = k.binary("add", k.binary("mul", hash, number(i64, 1000003)), k.convert(v, i64))
	}
	k.do("ret %s", hash)
}

// outerLoop writes the loop over i, which counts up or down, and may have a bounds check that fails late.
func (k *kernel) outerLoop() {
	d, count := k.shape, unknown(i64, "%n")
	if d.percent(15) {
		k.trips = pick[int64](d, 4, 8, 16, 17, 24, 31, 32, 33, 64, 65, 100)
		if k.isNest { // more rows would not fit in an arena
			k.trips = min(k.trips, 17)
		}
		count = number(i64, k.trips)
	}
	isDown, isChecked := d.percent(20), d.percent(15)
	failed, stopped := k.fresh("failed"), k.variable(i64)
	k.reach = func(t kernelTrial) interval { return interval{0, t.n} }
	k.loop(count, isDown, k.hint(), func(i value) {
		k.i = i
		k.startCursors(isDown)
		if isChecked && !isDown {
			k.narrow(func(t kernelTrial) interval { return interval{0, t.limit + 1} })
		}
		statements := 1 + d.IntN(3)
		checkAt := d.IntN(statements)
		for s := range statements {
			if isChecked && s == checkAt {
				k.set(stopped, i)
				k.checkBounds(isDown, failed)
			}
			if k.isNest && s == 0 {
				k.innerLoop()
			} else {
				k.statement(2)
			}
		}
	})
	if isChecked {
		passed := k.fresh("passed")
		k.do("br label %%%s", passed)
		k.begin(failed)
		k.leave(k.binary("add", k.get(stopped), number(i64, 1)))
		k.begin(passed)
	}
}

func (k *kernel) checkBounds(isDown bool, failed string) {
	predicate, next := "sge", k.fresh("checked")
	if !isDown {
		predicate = pick(k.shape, "ult", "slt", "ne")
		k.narrow(func(t kernelTrial) interval { return interval{0, t.limit} })
	}
	k.do("br %s, label %%%s, label %%%s", k.compare(predicate, k.i, kernelLimit), next, failed)
	k.begin(next)
}

// narrow notes that the place being written is reached only with some values of i.
func (k *kernel) narrow(to func(kernelTrial) interval) {
	before := k.reach
	k.reach = func(t kernelTrial) interval { return before(t).intersect(to(t)) }
}

// hint returns, for most loops, metadata that overrules the cost model, which would hide most of what the vectorizer can do.
func (k *kernel) hint() string {
	if k.shape.percent(35) {
		return ""
	}
	request := `!"llvm.loop.vectorize.enable", i1 true`
	if k.shape.percent(75) {
		request = fmt.Sprintf(`!"llvm.loop.vectorize.width", i32 %d`, pick(k.shape, 2, 4, 4, 8, 16))
	}
	const numbers = 1 << 30 // LLVM's have 32 bits
	k.hints = fmt.Sprintf("!%d = distinct !{!%[1]d, !{%s}}\n", k.seed%numbers, request)
	return fmt.Sprintf(", !llvm.loop !%d", k.seed%numbers)
}

// loop writes one whose counter takes each value below count.
func (k *kernel) loop(count value, isDown bool, hint string, body func(counter value)) {
	d := k.shape
	t := pick(d, i64, i64, i32)
	count = k.convert(count, t)
	from, to, step, goesOn := number(t, 0), count, number(t, 1), pick(d, "ne", "slt", "ult")
	if isDown {
		from, to, step, goesOn = k.binary("add", count, number(t, -1)), number(t, -1), number(t, -1), pick(d, "ne", "sgt")
	}
	counter, head, exit := k.variable(t), k.fresh("loop"), k.fresh("exit")
	k.set(counter, from)
	k.do("br %s, label %%%s, label %%%s", k.compare("sgt", count, number(t, 0)), head, exit)
	k.begin(head)
	now := k.get(counter)
	k.within(func() { body(k.convert(now, i64)) })
	next := k.binary("add nsw", now, step)
	k.set(counter, next)
	k.do("br %s, label %%%s, label %%%s%s", k.compare(goesOn, next, to), head, exit, hint)
	k.begin(exit)
}

// innerLoop writes the loop over j. It sums up a row or a column, or changes it, or both.
func (k *kernel) innerLoop() {
	d, to := k.shape, k.arrays[0]
	total, sums := k.variable(arithmeticType(to.elem)), d.percent(65)
	k.set(total, k.leaf(total.typ))
	count := unknown(i64, "%m")
	k.loop(count, d.percent(15), "", func(j value) {
		k.j = j
		if sums {
			k.set(total, k.binary(addition(total.typ), k.get(total), k.expression(total.typ, 1)))
		}
		if !sums || d.percent(25) {
			k.store(to, k.expression(to.elem, 1))
		}
	})
	if sums {
		k.store(to, k.convert(k.get(total), to.elem))
	}
}
