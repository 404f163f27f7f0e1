package phis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// diamondInLoop has a loop from %head to %join, with a branch inside it.
const diamondInLoop = `define void @f(i32 %x, i32 %y, i1 %c) {
entry:
  br label %head
head:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  br i1 %c, label %head, label %end
end:
  ret void
}`

// describe spells a value, and a phi as its block and inputs. Phis among those are only named.
func describe(f *ssa.Func, v *ssa.Value, nested bool) string {
	switch {
	case v == f.Undef(v.Type):
		return "undef"
	case v.Op != ssa.OpPhi:
		return f.Spell(v)
	case nested:
		return f.Spell(v.Block.Label())
	}
	var inputs []string
	for i := range v.NumOperands() {
		inputs = append(inputs, describe(f, v.Operand(i), true))
	}
	slices.Sort(inputs)
	return fmt.Sprintf("%s(%s)", f.Spell(v.Block.Label()), strings.Join(inputs, " "))
}

func TestValueAtTheEnd(t *testing.T) {
	var b phis.Builder // one serves all, as in a pass
	for _, c := range []struct {
		defs       map[string]string
		dead, want string
		phis       int
	}{
		{nil, "", "undef", 0},
		{map[string]string{"%entry": "%x"}, "", "%x", 0},
		{map[string]string{"%left": "%x", "%right": "%x"}, "", "%x", 0},
		{map[string]string{"%left": "%x", "%right": "%y"}, "", "%join(%x %y)", 1},
		{map[string]string{"%entry": "%x", "%left": "%y"}, "", "%join(%head %y)", 2},
		{map[string]string{"%entry": "%x", "%left": "%y"}, "%left", "%x", 0},
	} {
		f := llvmtest.Func(t, diamondInLoop)
		blocks := map[string]*ssa.Block{}
		for block := range f.Blocks() {
			blocks[f.Spell(block.Label())] = block
		}
		b.Start(f, cfg.Dominators(f), func(from, _ *ssa.Block) bool { return from != blocks[c.dead] })
		for block, v := range c.defs {
			b.Define(blocks[block], f.Lookup(v[1:]))
		}
		end, i32 := blocks["%end"], f.Lookup("x").Type
		b.Want(end)
		cost := b.Plan(i32)
		b.Build(i32, end.Term())
		if got := describe(f, b.At(end), false); got != c.want || len(b.Made) != c.phis || cost.Operands != 2*c.phis {
			t.Errorf("%+v: got %s, with %d phis at a cost of %+v", c, got, len(b.Made), cost)
		}
	}
}

func TestOnlyValue(t *testing.T) {
	f := llvmtest.Func(t, `define void @f(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %steady = phi i32 [ %x, %entry ], [ %steady, %loop ]
  %varying = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = add i32 %varying, 1
  br label %loop
}`)
	dom := cfg.Dominators(f)
	if phis.OnlyValue(dom, f.Lookup("steady")) != f.Lookup("x") {
		t.Error("a phi of one value and itself is not that value")
	}
	if phis.OnlyValue(dom, f.Lookup("varying")) != nil {
		t.Error("a phi of two values is one of them")
	}
}
