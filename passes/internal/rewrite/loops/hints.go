package loops

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Hint returns the property of a loop that has a name, after "llvm.loop.", or nil.
func Hint(ed *edit.Editor, loop *cfg.Loop, name string) *ssa.Node {
	if !loop.HasOwnLatch() {
		return nil
	}
	hints := ed.Attachment(loop.Latch().Term(), ssa.MDLoop)
	for i := 1; i < hints.Len(); i++ {
		hint := hints.Node(i)
		if rest, ok := strings.CutPrefix(hint.Text(0), "llvm.loop."); ok && rest == name {
			return hint
		}
	}
	return nil
}

// NoUnrolling is the hint that forbids unrolling.
var NoUnrolling = []string{`!"llvm.loop.unroll.disable"`}

// Rehinted returns new hints for a loop: the old ones, but for those whose names start in some ways after "llvm.loop.",
// and then some more, each as the texts of its operands.
func Rehinted(old *ssa.Node, dropped []string, added ...[]string) *ssa.Metadata {
	node := &ssa.Node{Distinct: true}
	ref := ssa.NewMetadata(node)
	node.Operands = append(node.Operands, ssa.NodeOperand{Ref: ref})
	for i := 1; i < old.Len(); i++ {
		if !slices.ContainsFunc(dropped, func(start string) bool { return strings.HasPrefix(old.Node(i).Text(0), "llvm.loop."+start) }) {
			node.Operands = append(node.Operands, old.Operand(i))
		}
	}
	for _, texts := range added {
		hint := new(ssa.Node)
		for _, text := range texts {
			hint.Operands = append(hint.Operands, ssa.NodeOperand{Text: text})
		}
		node.Operands = append(node.Operands, ssa.NodeOperand{Ref: ssa.NewMetadata(hint)})
	}
	return ref
}

// MustProgress reports whether it is undefined behaviour for a loop to run forever without an effect.
func MustProgress(ed *edit.Editor, loop *cfg.Loop) bool {
	return ed.Attrs.Has(ssa.AttrMustProgress|ssa.AttrWillReturn) || Hint(ed, loop, "mustprogress") != nil
}
