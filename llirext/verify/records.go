package verify

import (
	"fmt"

	"github.com/llir/llvm/ir/value"

	"github.com/llopt/llopt/llirext"
)

// Records checks that f's side records agree with each other and with llir's nodes.
func Records(f *llirext.Func) error {
	listed := map[*llirext.Use]bool{}
	counted := map[*llirext.Value]bool{}
	f.IR()
	for b := range f.Blocks() {
		if err := edges(b); err != nil {
			return fmt.Errorf("block %s: %w", f.Spell(b.Label()), err)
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
			if err := instruction(v, b, listed); err != nil {
				return fmt.Errorf("%s: %w", f.Text(v), err)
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

func edges(b *llirext.Block) error {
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

func instruction(v *llirext.Value, b *llirext.Block, listed map[*llirext.Use]bool) error {
	switch next := v.Next(); {
	case v.Block != b || next != nil && (next.Prev() != v || !v.Before(next)):
		return fmt.Errorf("its place in the block is not as recorded")
	case v.Op.IsTerminator() != (next == nil):
		return fmt.Errorf("a block must end with its only terminator")
	case v.Op == llirext.OpPhi && v.NumOperands() != len(b.Preds):
		return fmt.Errorf("it has %d values for %d edges", v.NumOperands(), len(b.Preds))
	}
	held := map[value.Value]int{}
	for _, slot := range v.Node().Operands() {
		held[*slot]++
	}
	holds := func(x *llirext.Value) bool {
		held[x.LL()]--
		return held[x.LL()] >= 0
	}
	for i := range v.NumOperands() {
		x := v.Operand(i)
		switch {
		case x.IsInstruction() && x.Block == nil:
			return fmt.Errorf("operand %d was deleted", i)
		case !listed[v.Use(i)]:
			return fmt.Errorf("operand %d is not in its use list", i)
		case !holds(x) || v.Op == llirext.OpPhi && !holds(b.Preds[i].Block.Label()):
			return fmt.Errorf("llir's node lacks operand %d", i)
		case !v.Takes(i, x.Type):
			return fmt.Errorf("operand %d now has type %s", i, x.Type)
		}
	}
	for i := 0; v.Op.IsTerminator() && i < len(b.Succs); i++ {
		if !holds(b.Succs[i].Block.Label()) {
			return fmt.Errorf("llir's node lacks successor %d", i)
		}
	}
	return nil
}
