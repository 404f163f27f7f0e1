package numbering_test

import (
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
)

func number(t *testing.T, body string) (*ssa.Func, *numbering.Numbering) {
	t.Helper()
	f := llvmtest.Func(t, "define void @f(i32 %x, i32 %y, i1 %c, ptr %p, ptr %q, ptr noalias %own) {\nentry:\n"+body+"\nret void\n}")
	n := &numbering.Numbering{ConstantLoad: func(*alias.Location, *ssa.Type) *ssa.Value { return nil }}
	n.Reset(memoryssa.New(f))
	n.Run()
	if err := n.CheckFixedPoint(); err != nil {
		t.Fatal(err)
	}
	return f, n
}

// twoCounters is a loop in which %a steps by 1, and %v by the given step.
func twoCounters(step string) string {
	return `br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %a.next, %loop ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %loop ]
  %a.next = add i32 %a, 1
  %v.next = add i32 %v, ` + step + `
  br i1 %c, label %loop, label %end
end:`
}

// loadInLoop is a loop that loads %p as %v, and then stores through the given pointer.
func loadInLoop(pointer string) string {
	return `store i32 %x, ptr %p
  br label %loop
loop:
  %v = load i32, ptr %p
  store i32 %y, ptr ` + pointer + `
  br i1 %c, label %loop, label %end
end:`
}

func TestLeaders(t *testing.T) {
	for name, c := range map[string]struct{ body, leader string }{
		"commuted operands":          {"%a = add i32 %x, %y\n%v = add i32 %y, %x", "%a"},
		"operands that keep a side":  {"%a = sub i32 %x, %y\n%v = sub i32 %y, %x", "%v"},
		"a simplification":           {"%v = xor i32 %x, 0", "%x"},
		"no dominance":               {"br i1 %c, label %l, label %r\nl:\n%a = add i32 %x, %y\nbr label %r\nr:\n%v = add i32 %x, %y", "%v"},
		"a stored value":             {"store i32 %x, ptr %p\nstore i32 %y, ptr %own\n%v = load i32, ptr %p", "%x"},
		"a store that may alias":     {"store i32 %x, ptr %p\nstore i32 %y, ptr %q\n%v = load i32, ptr %p", "%v"},
		"an atomic load after plain": {"%a = load i32, ptr %p\n%v = load atomic i32, ptr %p unordered, align 4", "%v"},
		"a plain load after atomic":  {"%a = load atomic i32, ptr %p unordered, align 4\n%v = load i32, ptr %p", "%a"},
		"counters in step":           {twoCounters("1"), "%a"},
		"counters out of step":       {twoCounters("2"), "%v"},
		"a loop that leaves memory":  {loadInLoop("%own"), "%x"},
		"a loop that may write":      {loadInLoop("%q"), "%v"},
	} {
		f, n := number(t, c.body)
		if got := f.Spell(n.Leader(f.Lookup("v"))); got != c.leader {
			t.Errorf("%s: the leader is %s, not %s", name, got, c.leader)
		}
	}
}

func TestDecidedBranchLeavesABlockDead(t *testing.T) {
	f, n := number(t, `%never = icmp ne i32 %x, %x
  br i1 %never, label %dead, label %join
dead:
  %a = add i32 %y, 1
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ %a, %dead ]`)
	v := f.Lookup("v")
	if n.IsLive(f.Lookup("a").Block) || n.OnlySuccessor(f.Entry()) != v.Block {
		t.Error("the branch is not decided")
	}
	if n.Leader(v) != f.Lookup("x") {
		t.Error("the dead edge counts for the phi")
	}
}

func TestLeaderLosesFlagsThatItsMatchLacks(t *testing.T) {
	f, n := number(t, "%a = add nuw nsw i32 %x, %y\n%v = add nsw i32 %x, %y")
	a, v := f.Lookup("a"), f.Lookup("v")
	if n.Match(v) != a || n.Flags(a) != v.Flags {
		t.Errorf("the leader keeps the flags %v, not %v", n.Flags(a), v.Flags)
	}
}
