package verify

import (
	"errors"
	"fmt"

	"github.com/llopt/llopt/llirext/ssa"
)

// Consistency checks what only a faulty edit could break: that f's lists, edges, use lists and types agree with each other.
func Consistency(f *ssa.Func) error {
	listed := map[*ssa.Use]bool{}
	counted := map[*ssa.Value]bool{}
	for b := f.Entry(); b != nil; b = b.Next() {
		if err := edges(b); err != nil {
			return f.Module.Errorf(b.Label().Offset(), "block %s: %v", f.Spell(b.Label()), err)
		}
		for v := range b.Instructions() {
			for i := range v.NumOperands() {
				if x := v.Operand(i); !counted[x] {
					counted[x] = true
					for u := range x.Uses() {
						listed[u] = true
					}
				}
			}
			if err := instruction(f, v, b, listed); err != nil {
				return f.Module.Errorf(v.Offset(), "%s: %v", v.Op, err)
			}
		}
	}
	for u := range listed {
		if u.User().Block == nil {
			return fmt.Errorf("a deleted %s is still in a use list", u.User().Op)
		}
	}
	return nil
}

func edges(b *ssa.Block) error {
	if b.Term() == nil {
		return errors.New("it is empty")
	}
	for i, e := range b.Succs {
		if back := e.Block.Preds[e.Index]; back.Block != b || int(back.Index) != i {
			return fmt.Errorf("the two ends of edge %d out disagree", i)
		}
	}
	for i, e := range b.Preds {
		if back := e.Block.Succs[e.Index]; back.Block != b || int(back.Index) != i {
			return fmt.Errorf("the two ends of edge %d in disagree", i)
		}
	}
	return nil
}

func instruction(f *ssa.Func, v *ssa.Value, b *ssa.Block, listed map[*ssa.Use]bool) error {
	switch next := v.Next(); {
	case v.Block != b || next != nil && (next.Prev() != v || !v.Before(next)):
		return errors.New("its place in the block is not as recorded")
	case v.Op.IsTerminator() != (next == nil):
		return errors.New("a block must end with its only terminator")
	case (v.Op == ssa.OpPhi) != v.Before(b.FirstNonPhi()):
		return errors.New("the phis must come first")
	case v.Op == ssa.OpPhi && v.NumOperands() != len(b.Preds):
		return fmt.Errorf("it has %d values for %d edges", v.NumOperands(), len(b.Preds))
	case v.Op == ssa.OpRet && v.NumOperands() > 0 && !v.Operand(0).Type.Matches(f.Type.Elem):
		return errors.New("it returns another type than its function")
	case v.TypeError() != "":
		return errors.New(v.TypeError())
	}
	for i := range v.NumOperands() {
		switch x := v.Operand(i); {
		case x.IsInstruction() && x.Block == nil:
			return fmt.Errorf("operand %d was deleted", i)
		case !listed[v.Use(i)]:
			return fmt.Errorf("operand %d is not in its use list", i)
		}
	}
	return nil
}
