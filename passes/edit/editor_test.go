package edit_test

import (
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

const triangle = `define i32 @f(ptr %p, i32 %x, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %side, label %join
side:
  %sum = add i32 %x, 1
  %unused = mul i32 %sum, %sum
  store i32 2, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}`

// Each edit is made while the analyses are in use, and the load must then see the right store.
func TestAnalysesFollowEdits(t *testing.T) {
	// A case returns the store that must clobber the load, or nil for the phi of its block.
	for name, change := range map[string]func(ed *edit.Editor, first, second, load *ssa.Value) *ssa.Value{
		"remove a store": func(ed *edit.Editor, first, second, _ *ssa.Value) *ssa.Value {
			ed.Remove(second)
			return first
		},
		"insert a store": func(ed *edit.Editor, _, _, load *ssa.Value) *ssa.Value {
			return ed.Before(load).Store(ed.Lookup("x"), load.Address(), 4)
		},
		"move the load": func(ed *edit.Editor, first, _, load *ssa.Value) *ssa.Value {
			ed.Move(load, first.Next())
			return first
		},
		"fold the branch": func(ed *edit.Editor, first, _, _ *ssa.Value) *ssa.Value {
			ed.Jump(first.Block, 1)
			ed.RemoveUnreachable()
			return first
		},
		"split an edge": func(ed *edit.Editor, _, _, load *ssa.Value) *ssa.Value {
			ed.SplitEdge(load.Block, 0)
			return nil
		},
	} {
		ed := edit.New(llvmtest.Func(t, triangle))
		load := ed.Lookup("v")
		ed.Memory().OptimizeUses()
		store := change(ed, ed.Entry().First(), ed.Lookup("unused").Next(), load)
		if err := ed.Verify(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		memory := ed.Memory()
		want := memory.Phi(load.Block)
		if store != nil {
			want = memory.Of(store)
		}
		if memory.Clobber(memory.Of(load)) != want {
			t.Errorf("%s: the load has the wrong clobber", name)
		}
	}
}

func TestRemoveUnusedTakesOperandsAlong(t *testing.T) {
	ed := edit.New(llvmtest.Func(t, triangle))
	ed.Explain = true
	unused, load := ed.Lookup("unused"), ed.Lookup("v")
	side := unused.Block
	ed.RemoveUnused(load, "it is dead")
	ed.RemoveUnused(unused, "it is dead")
	if side.First().Op != ssa.OpStore || load.Block == nil {
		t.Error("the wrong instructions are left")
	}
	if remarks := ed.Remarks(); len(remarks) != 2 || remarks[0].Message != "add removed: it is dead" {
		t.Errorf("got the remarks %v", remarks)
	}
}

func TestChangesAreCounted(t *testing.T) {
	ed := edit.New(llvmtest.Func(t, triangle))
	since := ed.Changes()
	if ed.ChangedEnough(since) {
		t.Error("a function that is as it was has changed enough")
	}
	ed.Replace(ed.Lookup("v"), ed.Lookup("x"))
	if ed.Changes() != since+1 || !ed.ChangedEnough(since) {
		t.Errorf("a replacement counts as %d changes", ed.Changes()-since)
	}
}

func TestKeptRemarkLapsesWithItsInstruction(t *testing.T) {
	ed := edit.New(llvmtest.Func(t, triangle))
	ed.Explain = true
	unused := ed.Lookup("unused")
	ed.Kept(unused, "at first")
	ed.Kept(unused, "because of %s", ed.Lookup("v"))
	if remarks := ed.Remarks(); len(remarks) != 1 || remarks[0].Message != "mul kept: because of the load at line 11" {
		t.Errorf("got the remarks %v", remarks)
	}
	ed.Remove(unused)
	if remarks := ed.Remarks(); len(remarks) != 0 {
		t.Errorf("after the removal, got the remarks %v", remarks)
	}
}

const twoSlots = `declare void @opaque()
define i32 @f(ptr %out, i64 %i) {
  %a = alloca [4 x i32]
  %b = alloca [4 x i32]
  %index = add i64 %i, 1
  %written = getelementptr i32, ptr %a, i64 %index
  %read = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %read
  store ptr null, ptr %out
  store i32 2, ptr %b
  store i32 3, ptr %written
  call void @opaque()
  %v = load i32, ptr %read
  ret i32 %v
}`

// Each case changes an operand so that a write, some instructions above the load, comes to clobber it.
var operandEdits = map[string]struct {
	above  int
	change func(ed *edit.Editor, write *ssa.Value)
}{
	"a store's address": {3, func(ed *edit.Editor, store *ssa.Value) { ed.SetOperand(store, 1, ed.Lookup("read")) }},
	"an index": {2, func(ed *edit.Editor, _ *ssa.Value) {
		ed.SetOperand(ed.Lookup("index"), 1, ed.Zero(ed.Module.Types.I64))
	}},
	"a whole slot": {3, func(ed *edit.Editor, _ *ssa.Value) { ed.ReplaceUses(ed.Lookup("b"), ed.Lookup("a")) }},
	"an escape":    {1, func(ed *edit.Editor, call *ssa.Value) { ed.SetOperand(above(call, 3), 0, ed.Lookup("a")) }},
}

func above(v *ssa.Value, steps int) *ssa.Value {
	for range steps {
		v = v.Prev()
	}
	return v
}

func TestClobbersFollowOperands(t *testing.T) {
	for name, c := range operandEdits {
		ed := edit.New(llvmtest.Func(t, twoSlots))
		memory, load := ed.Memory(), ed.Lookup("v")
		if memory.Clobber(memory.Of(load)).Inst != above(load, 5) {
			t.Fatal("the load does not see the first store")
		}
		c.change(ed, above(load, c.above))
		if err := ed.Verify(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if memory.Clobber(memory.Of(load)).Inst != above(load, c.above) {
			t.Errorf("%s: the load keeps its old clobber", name)
		}
	}
}

func TestVerifyFindsAnEditThatNobodyHeard(t *testing.T) {
	for name, c := range operandEdits {
		ed := edit.New(llvmtest.Func(t, twoSlots))
		ed.Memory().OptimizeUses()
		ed.Observer = nil
		c.change(ed, above(ed.Lookup("v"), c.above))
		if ed.Verify() == nil {
			t.Errorf("%s: the stale analysis passes", name)
		}
	}
}
