package loops_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/interpret"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// counted is a loop that shows its counter in each iteration. The words in capitals are filled in.
const counted = `declare void @show(i4)
define void @f(i4 %start, i4 %limit) {
entry:
  %enters = icmp PRED i4 %start, %limit
  br i1 GUARD, label %preheader, label %exit
preheader:
  br label %loop
loop:
  %i = phi i4 [%start, %preheader], [%next, %loop]
  call void @show(i4 %i)
  %next = STEP
  %other = add nsw i4 %i, 2
  %stays = icmp PRED i4 TESTED, %limit
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}`

// countedLoops yields that loop with every step, flag and predicate.
func countedLoops() iter.Seq[string] {
	return func(yield func(string) bool) {
		var steps []string
		for _, op := range []string{"add", "add nsw", "add nuw", "sub nsw", "sub nuw"} {
			for step := -8; step < 8; step++ {
				if !testing.Short() || step*step <= 4 {
					steps = append(steps, fmt.Sprintf("%s i4 %%i, %d", op, step))
				}
			}
		}
		for _, step := range steps {
			for pred := range strings.FieldsSeq("eq ne ult ule ugt uge slt sle sgt sge") {
				for _, tested := range []string{"%i", "%next", "%other"} {
					for _, guard := range []string{"true", "%enters"} {
						if !yield(strings.NewReplacer("STEP", step, "PRED", pred, "TESTED", tested, "GUARD", guard).Replace(counted)) {
							return
						}
					}
				}
			}
		}
	}
}

// open reads a function, and returns its only loop and an expander for the preheader.
func open(t *testing.T, source string) (*edit.Editor, *cfg.Loop, *loops.Expander) {
	t.Helper()
	ed, x := edit.New(llvmtest.Func(t, source)), new(loops.Expander)
	loop := ed.Dom().Loops()[0]
	x.Reset(ed)
	return ed, loop, x.Before(loop.Preheader().Term())
}

// The count of a countable test is exact, and that of any check a lower bound.
func TestPassesOnAllValues(t *testing.T) {
	const endless = 24 // blocks: an i4 has repeated itself by then
	countable := 0
	for source := range countedLoops() {
		ed, loop, x := open(t, source)
		test, ok := ed.Recurrences().TestOf(loop, loop.Header)
		if !ok || !loops.IsCheck(&test) {
			continue
		}
		exact, count := ed.Recurrences().IsCountable(&test), x.SafeIterations(&test)
		if exact {
			countable++
		}
		m := interpret.Machine{F: ed.Func, MaxBlocks: endless}
		for args := range interpret.Arguments(ed.Func) {
			outcome := m.Run(args)
			if outcome.Undefined || len(outcome.Shown) == 0 {
				continue
			}
			got, want := m.Value(count), interpret.Number(len(outcome.Shown)-1)
			if got == interpret.Poison || got > want || exact && got != want {
				t.Fatalf("for %v the test passes %d times, and the count is %d:\n%s", args, want, got, source)
			}
		}
	}
	if countable == 0 {
		t.Error("no test is countable")
	}
}

// totals is a loop whose sums have the first, second and third degree, in a type that need not be the counter's.
const totals = `define void @f(COUNTER %limit, i2 %seed) {
entry:
  %x = sext i2 %seed to TOTAL
  br label %loop
loop:
  %i = phi COUNTER [0, %entry], [%next, %loop]
  %first = phi TOTAL [1, %entry], [%first.next, %loop]
  %second = phi TOTAL [2, %entry], [%second.next, %loop]
  %third = phi TOTAL [3, %entry], [%third.next, %loop]
  %first.next = add TOTAL %first, %x
  %second.next = sub TOTAL %second, %first
  %third.next = add TOTAL %third, %second
  %next = add COUNTER %i, 1
  %stays = icmp ne COUNTER %next, %limit
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}`

func TestLastValuesOnAllCounts(t *testing.T) {
	for _, counter := range []string{"i2", "i4", "i8"} {
		for _, total := range []string{"i3", "i4", "i8", "i24"} {
			source := strings.NewReplacer("COUNTER", counter, "TOTAL", total).Replace(totals)
			ed, loop, x := open(t, source)
			test, _ := ed.Recurrences().OnlyTest(loop)
			passes, last := x.BackedgeCount(&test), map[*ssa.Value]*ssa.Value{}
			for v := loop.Header.First(); v.Op != ssa.OpICmp; v = v.Next() {
				form := ed.Recurrences().Of(loop, v)
				if !form.IsClosed(loop) {
					t.Fatalf("%s has no closed form in\n%s", ed.Spell(v), source)
				}
				last[v] = x.After(form, passes)
			}
			m := interpret.Machine{F: ed.Func}
			for args := range interpret.Arguments(ed.Func) {
				undefined := m.Run(args).Undefined
				for v, closed := range last {
					if want := m.Value(v); !undefined && want != interpret.Poison && m.Value(closed) != want {
						t.Fatalf("for %v, %s ends as %d and not %d in\n%s", args, ed.Spell(v), want, m.Value(closed), source)
					}
				}
			}
		}
	}
}
