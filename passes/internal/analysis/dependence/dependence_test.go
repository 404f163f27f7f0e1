package dependence_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/dependence"
)

// nest has a load and then a store, of some bits each, in an inner loop.
const nest = `define void @f(ptr %%p, i1 %%more) {
entry:
  br label %%outer
outer:
  br label %%inner
inner:
  load i%d, ptr %%p
  store i%d 0, ptr %%p
  br i1 %%more, label %%inner, label %%latch
latch:
  br i1 %%more, label %%outer, label %%exit
exit:
  ret void
}`

// walk is two accesses that keep a distance. All is in bytes.
type walk struct{ earlier, later, step, distance int64 }

// reach is more iterations than lie between any two accesses that meet.
const reach = 48

// meet reports whether the earlier access in iteration i touches a byte that the later one does in iteration j.
func (w walk) meet(i, j int64) bool {
	x, y := i*w.step, j*w.step+w.distance
	return x < y+w.later && y < x+w.earlier
}

// mostLanes adds iterations to those that run in step, until two accesses that meet have changed places.
func (w walk) mostLanes(swaps func(i, j int64) bool) int64 {
	for added := int64(1); added < reach; added++ {
		for other := range added + 1 {
			if w.meet(added, other) && swaps(added, other) || w.meet(other, added) && swaps(other, added) {
				return added
			}
		}
	}
	return math.MaxInt64
}

// Which runs of the earlier access, in iteration i, and of the later one, in j, change places in each way to run in step.
func inOrder(i, j int64) bool  { return i > j }
func reversed(i, j int64) bool { return i <= j }
func repeated(i, j int64) bool { return i != j }

func TestConstantDistances(t *testing.T) {
	sizes := []int64{1, 2, 4, 8}
	for _, earlier := range sizes {
		for _, later := range sizes {
			ed := edit.New(llvmtest.Func(t, fmt.Sprintf(nest, 8*earlier, 8*later)))
			for step := int64(-12); step <= 12; step++ {
				for distance := int64(-36); distance <= 36; distance++ {
					walk{earlier, later, step, distance}.check(t, ed)
				}
			}
		}
	}
}

func (w walk) check(t *testing.T, ed *edit.Editor) {
	t.Helper()
	load := ed.Entry().Next().Next().First()
	inner := ed.Dom().Loop(load.Block)
	test := func(isNest bool) dependence.Result {
		loop := inner
		if isNest {
			loop = inner.Parent
		}
		counter := affine.Form{Bits: 64, Terms: []affine.Term{{Scale: 1}}}
		counter.Terms[0].Factors[0] = affine.Factor{Loop: loop, Degree: 1}
		access := func(v *ssa.Value, offset int64) *dependence.Access {
			form := affine.Form{Bits: 64, Base: v.Address(), Constant: offset}.Plus(counter, w.step)
			return &dependence.Access{Value: v, Form: form, Step: affine.Form{Bits: 64, Constant: w.step}, IsAffine: true}
		}
		return dependence.Test(ed.Func, ed.Alias(), loop, []*dependence.Access{access(load, 0), access(load.Next(), w.distance)})
	}

	got := test(false)
	if want := w.mostLanes(inOrder); got.MaxLanes != want || len(got.Checks) > 0 {
		t.Fatalf("%+v: %d lanes after %d checks, want %d after none", w, got.MaxLanes, len(got.Checks), want)
	}
	order := inOrder
	if len(got.Reversed) > 0 {
		order = reversed
	}
	if want := w.mostLanes(order); got.MaxLanesIfReversed != want {
		t.Fatalf("%+v: %d lanes with %d pairs reversed, want %d", w, got.MaxLanesIfReversed, len(got.Reversed), want)
	}
	everMeet := w.mostLanes(func(_, _ int64) bool { return true }) < reach
	if got.MaxLanes > 1 && everMeet != (len(got.Ordered) > 0) {
		t.Fatalf("%+v: %d pairs must keep their order, but that they meet is %v", w, len(got.Ordered), everMeet)
	}
	// An inner loop repeats both, so the store must also miss itself.
	want := min(w.mostLanes(repeated), walk{w.later, w.later, w.step, 0}.mostLanes(repeated))
	if got := test(true); got.MaxLanes != want {
		t.Fatalf("%+v: %d lanes of a nest, want %d", w, got.MaxLanes, want)
	}
}
