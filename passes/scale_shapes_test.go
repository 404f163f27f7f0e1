package passes_test

import (
	"fmt"
	"strings"
)

// scaleShape is a module that grows in one direction. It defines @f(ptr %p, ptr %q, i32 %x),
// which returns an i32 and stays within scaleWords words of each pointer.
type scaleShape struct {
	name string
	// large is the bigger of the two sizes that are compared.
	large int
	write func(w *scaleWriter, n int)
}

const scaleWords = 1 << 16

var scaleShapes = []scaleShape{
	{"block", 200_000, scaleBlock},
	{"chain", 50_000, scaleChain},
	{"diamonds", 10_000, scaleDiamonds},
	{"nest", 500, scaleNest},
	{"switch-phi", 20_000, scaleSwitchPhi},
	{"switch-shared", 5_000, scaleSwitchShared},
	{"else-ifs", 30_000, scaleElseIfs},
	{"empty-nest", 20_000, scaleEmptyNest},
	{"cleanup-flags", 20_000, scaleCleanupFlags},
	{"loop-counters", 20_000, scaleLoopCounters},
	{"variables-by-cases", 3_000, scaleVariablesByCases},
	{"functions", 200_000, scaleFunctions},
	{"vector-loops", 5_000, scaleVectorLoops},
	{"adjacent-stores", 60_000, scaleAdjacentStores},
	{"initializer-bytes", 100_000_000, scaleInitializer},
}

type scaleWriter struct{ strings.Builder }

// lines appends text, in which # stands for i and #+ for i+1.
func (w *scaleWriter) lines(i int, text string) {
	text = strings.ReplaceAll(text, "#+", fmt.Sprint(i+1))
	w.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)) + "\n")
}

func (w *scaleWriter) open() {
	w.WriteString("define i32 @f(ptr %p, ptr %q, i32 %x) {\nentry:\n  %s0 = load i32, ptr %p\n")
}

func (s scaleShape) module(n int) string {
	var w scaleWriter
	w.WriteString(`target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"` + "\n")
	s.write(&w, n)
	return w.String()
}

// scaleBlock has n loads and stores. Every store is to a new word, and each load is of a
// word stored long before, or of one never stored.
func scaleBlock(w *scaleWriter, n int) {
	w.open()
	for i := range n / 2 {
		from := i / 2
		if i%3 == 0 {
			from = scaleWords - 1 - i%1000
		}
		w.lines(i, fmt.Sprintf(`  %%to# = getelementptr i32, ptr %%p, i64 %d
  store i32 %%s#, ptr %%to#
  %%from# = getelementptr i32, ptr %%p, i64 %d
  %%v# = load i32, ptr %%from#
  %%w# = xor i32 %%v#, %%x
  %%s#+ = add i32 %%s#, %%w#`, i%(scaleWords-1000), from))
	}
	w.lines(n/2, "  ret i32 %s#\n}")
}

// scaleChain has n blocks in a row, each of which loads what the first did.
func scaleChain(w *scaleWriter, n int) {
	w.open()
	for i := range n {
		w.lines(i, `  br label %b#
b#:
  %v# = load i32, ptr %p
  %s#+ = add i32 %s#, %v#
  %to# = getelementptr i32, ptr %p, i64 #+
  store i32 %s#+, ptr %to#`)
	}
	w.lines(n, "  ret i32 %s#\n}")
}

// scaleDiamonds has n diamonds that store in both arms. After each, one load has its
// value on both edges, and one has it at the very top.
func scaleDiamonds(w *scaleWriter, n int) {
	w.open()
	for i := range n {
		w.lines(i, `  %to# = getelementptr i32, ptr %p, i64 #+
  %c# = icmp ult i32 %x, #
  br i1 %c#, label %yes#, label %no#
yes#:
  store i32 %s#, ptr %to#
  br label %join#
no#:
  store i32 #, ptr %to#
  br label %join#
join#:
  %near# = load i32, ptr %to#
  %far# = load i32, ptr %p
  %t# = xor i32 %near#, %far#
  %s#+ = add i32 %s#, %t#`)
	}
	w.lines(n, "  ret i32 %s#\n}")
}

// scaleNest has loops n deep, each with twin counters, a load and a store. They share
// one supply of trips, so the nest ends.
func scaleNest(w *scaleWriter, n int) {
	w.open()
	w.lines(0, "  %trips = getelementptr i32, ptr %p, i64 1\n  br label %head0\nhead0:")
	for i := range n {
		w.lines(i, `  br label %head#+
head#+:
  %i#+ = phi i32 [ 0, %head# ], [ %i.next#+, %latch#+ ]
  %j#+ = phi i32 [ 0, %head# ], [ %j.next#+, %latch#+ ]
  %v#+ = load i32, ptr %p
  %d#+ = sub i32 %i#+, %j#+
  %t#+ = add i32 %v#+, %d#+
  %s#+ = add i32 %s#, %t#+`)
	}
	w.lines(n, "  br label %latch#")
	for i := n - 1; i >= 0; i-- {
		w.lines(i, `latch#+:
  %old#+ = load i32, ptr %trips
  %new#+ = lshr i32 %old#+, 1
  store i32 %new#+, ptr %trips
  %i.next#+ = add i32 %i#+, 1
  %j.next#+ = add i32 %j#+, 1
  %again#+ = icmp ne i32 %new#+, 0
  br i1 %again#+, label %head#+, label %latch#`)
	}
	w.lines(n, "latch0:\n  ret i32 %s#\n}")
}

// scaleSwitchPhi has n cases that each store, and then a load and a test of their phi.
func scaleSwitchPhi(w *scaleWriter, n int) {
	scaleSwitch(w, n, func(int) string { return "  %r# = add i32 %s0, #\n  store i32 #, ptr %q" })
}

// scaleSwitchShared has n cases in three families, two of which share a long computation.
func scaleSwitchShared(w *scaleWriter, n int) {
	const shared = `  %%at# = getelementptr i32, ptr %%q, i64 %d
  %%v# = load i32, ptr %%at#
  %%odd# = or i32 %%v#, 1
  %%part# = udiv i32 %%s0, %%odd#
  %%mixed# = mul i32 %%part#, %%v#
  %%r# = add i32 %%mixed#, #`
	scaleSwitch(w, n, func(i int) string {
		if i%3 == 0 {
			return "  %r# = xor i32 %s0, #"
		}
		return fmt.Sprintf(shared, i%3)
	})
}

// scaleSwitch writes a switch whose cases each compute %r#.
func scaleSwitch(w *scaleWriter, n int, body func(i int) string) {
	w.open()
	w.lines(0, "  switch i32 %x, label %join [")
	for i := range n {
		w.lines(i, "    i32 #, label %case#")
	}
	w.lines(0, "  ]")
	for i := range n {
		w.lines(i, "case#:\n"+body(i)+"\n  br label %join")
	}
	w.WriteString("join:\n  %r = phi i32 [ 0, %entry ]")
	for i := range n {
		fmt.Fprintf(&w.Builder, ", [ %%r%d, %%case%[1]d ]", i)
	}
	w.lines(0, `
  %stored = load i32, ptr %q
  %same = icmp eq i32 %r, %stored
  %sum = add i32 %r, %stored
  %result = select i1 %same, i32 1, i32 %sum
  ret i32 %result
}`)
}

// scaleElseIfs has a ladder of n tests. Every arm loads and stores the same, and all but the last multiplies the same.
func scaleElseIfs(w *scaleWriter, n int) {
	w.open()
	w.lines(0, "  br label %test0")
	for i := range n {
		w.lines(i, `test#:
  %c# = icmp ule i32 %x, #
  br i1 %c#, label %arm#, label %test#+
arm#:
  %v# = load i32, ptr %q
  store i32 %x, ptr %p
  %m# = mul i32 %v#, %s0
  %r# = add i32 %m#, #
  ret i32 %r#`)
	}
	w.lines(n, "test#:\n  %v = load i32, ptr %q\n  store i32 %x, ptr %p\n  ret i32 %v\n}")
}

// scaleEmptyNest has ifs n deep with nothing in them.
func scaleEmptyNest(w *scaleWriter, n int) {
	w.open()
	w.lines(0, "  br label %test0")
	for i := range n {
		w.lines(i, `test#:
  %at# = getelementptr i32, ptr %q, i64 #
  %v# = load i32, ptr %at#
  %c# = icmp eq i32 %v#, %x
  br i1 %c#, label %test#+, label %end#
end#+:
  br label %end#`)
	}
	w.lines(n, "test#:\n  br label %end#\nend0:\n  ret i32 %s0\n}")
}

// variables opens the function with a sum and n more variables.
func (w *scaleWriter) variables(n int) {
	w.open()
	w.lines(0, "  %sum = alloca i32\n  store i32 %s0, ptr %sum")
	for i := range n {
		w.lines(i, "  %var# = alloca i32\n  store i32 #, ptr %var#")
	}
}

const (
	scaleAddVariable = `  %read# = load i32, ptr %var#
  %old# = load i32, ptr %sum
  %new# = add i32 %old#, %read#
  store i32 %new#, ptr %sum`
	scaleReturnSum = "  %result = load i32, ptr %sum\n  ret i32 %result\n}"
)

// scaleCleanupFlags has n steps that each set a flag, and leave by a ladder of cleanups that read them.
func scaleCleanupFlags(w *scaleWriter, n int) {
	w.variables(n)
	w.lines(0, "  br label %step0")
	for i := range n {
		w.lines(i, `step#:
  %c# = icmp eq i32 %x, #
  br i1 %c#, label %cleanup#+, label %set#
set#:
  store i32 %x, ptr %var#
  br label %step#+
cleanup#+:
`+scaleAddVariable+"\n  br label %cleanup#")
	}
	w.lines(n, "step#:\n  br label %cleanup#\ncleanup0:\n"+scaleReturnSum)
}

// scaleLoopCounters has n loops in a row, whose counters are set at the top and read at the end.
func scaleLoopCounters(w *scaleWriter, n int) {
	w.variables(n)
	w.lines(0, "  br label %loop0")
	for i := range n {
		w.lines(i, `loop#:
  %count# = load i32, ptr %var#
  %next# = add i32 %count#, 3
  store i32 %next#, ptr %var#
  %more# = icmp ult i32 %next#, %x
  br i1 %more#, label %loop#, label %loop#+`)
	}
	w.lines(n, "loop#:")
	for i := range n {
		w.lines(i, scaleAddVariable)
	}
	w.lines(0, scaleReturnSum)
}

// scaleVariablesByCases has a loop round n cases that each change a variable of their own. Its phis would have n² operands.
func scaleVariablesByCases(w *scaleWriter, n int) {
	w.variables(n)
	w.lines(0, `  %left = alloca i32
  store i32 %x, ptr %left
  br label %head
head:
  %count = load i32, ptr %left
  %less = sub i32 %count, 1
  store i32 %less, ptr %left
  switch i32 %count, label %done [`)
	for i := range n {
		w.lines(i, "    i32 #, label %case#")
	}
	w.lines(0, "  ]")
	for i := range n {
		w.lines(i, "case#:\n"+scaleAddVariable+"\n  store i32 %new#, ptr %var#\n  br label %head")
	}
	w.lines(0, "done:\n"+scaleReturnSum)
}

func scaleFunctions(w *scaleWriter, n int) {
	for i := range n {
		w.lines(i, `define internal i32 @tiny#(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %c = add i32 %a, #
  %d = add i32 %b, %c
  ret i32 %d
}`)
	}
	w.open()
	w.lines(n-1, "  %r = call i32 @tiny#(ptr %q)\n  ret i32 %r\n}")
}

// scaleInitializer has about n bytes of constants, half as a string and half as an array
// of numbers, and loads from the far end of each.
func scaleInitializer(w *scaleWriter, n int) {
	const element = ", i32 1234567"
	characters, numbers := n/2, n/2/len(element)
	fmt.Fprintf(&w.Builder, "@text = constant [%d x i8] c\"%stail\"\n", characters+4, strings.Repeat("x", characters))
	fmt.Fprintf(&w.Builder, "@table = constant [%d x i32] [i32 0%s, i32 7]\n", numbers+2, strings.Repeat(element, numbers))
	w.open()
	w.lines(characters, "  %a = load i32, ptr getelementptr (i8, ptr @text, i64 #), align 1")
	w.lines(numbers, "  %b = load i32, ptr getelementptr (i32, ptr @table, i64 #+)\n  %r = add i32 %a, %b\n  ret i32 %r\n}")
}
