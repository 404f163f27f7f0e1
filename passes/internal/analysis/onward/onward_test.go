package onward_test

import (
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/onward"
)

// diamondInLoop stores on each of its ways the facts that end there.
const diamondInLoop = `define void @f(ptr %p, i1 %c) {
entry:
  br label %head
head:
  br i1 %c, label %left, label %right
left:
  store i8 3, ptr %p
  br label %join
right:
  store i8 5, ptr %p
  br label %join
join:
  br i1 %c, label %head, label %end
end:
  ret void
}`

// tracer ends the facts that a store writes, and fails if a forbidden one gets to the ret.
type tracer struct{ forbidden, returned onward.Facts }

func (*tracer) Enter(_ *ssa.Block, facts onward.Facts) (onward.Facts, bool) { return facts, true }

func (t *tracer) Step(v *ssa.Value, facts onward.Facts) (onward.Facts, bool) {
	if v.Op == ssa.OpStore {
		return facts &^ onward.Facts(v.Operand(0).Const.Bits), true
	}
	t.returned |= facts
	return facts, facts&t.forbidden == 0
}

func TestWalk(t *testing.T) {
	f := llvmtest.Func(t, diamondInLoop)
	var walker onward.Walker // one serves all, as in a pass
	for _, c := range []struct {
		name                       string
		facts, forbidden, returned onward.Facts
		budget                     int
		ends                       bool
	}{
		{"a fact that ends on both ways", 0b0001, 0b1111, 0, 100, true},
		{"facts that each end on one way", 0b0111, 0, 0b0110, 100, true},
		{"a fact that goes round the loop", 0b1000, 0, 0b1000, 100, true},
		{"a step that fails", 0b1000, 0b1000, 0b1000, 100, false},
		{"a budget that runs out", 0b0001, 0, 0, 3, false},
	} {
		visitor := tracer{forbidden: c.forbidden}
		walker.Start(f, c.budget)
		ends := walker.Walk(f.Entry().First(), c.facts, &visitor)
		if ends != c.ends || visitor.returned != c.returned {
			t.Errorf("%s: got %v and %04b, want %v and %04b", c.name, ends, visitor.returned, c.ends, c.returned)
		}
	}
}

func TestWalksOfOneSearchShareWhatTheyHaveSeen(t *testing.T) {
	f := llvmtest.Func(t, diamondInLoop)
	var walker onward.Walker
	var first, second tracer
	walker.Start(f, 100)
	walker.Walk(f.Entry().First(), 0b1000, &first)
	walker.Walk(f.Entry().First(), 0b1010, &second)
	if first.returned != 0b1000 || second.returned != 0b0010 {
		t.Errorf("got %04b and %04b, want 1000 and 0010", first.returned, second.returned)
	}
}
