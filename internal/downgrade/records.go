package downgrade

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// debugArguments has how many arguments each llvm.dbg.* of LLVM 14 takes.
var debugArguments = map[string]int{"value": 3, "declare": 3, "addr": 3, "label": 1}

var plainCall = new(ssa.CallSite)

// debugRecords turns the records before an instruction into calls.
func (f *function) debugRecords(v *ssa.Value) {
	d := f.d
	// No call may come before these.
	hasNoRoom := v.Op == ssa.OpPhi || v.Op.IsPad() || followsMustTail(v)
	for n := range v.Notes() {
		args := n.Args()
		if n.Kind == "assign" && len(args) > debugArguments["value"] {
			n.Kind, args = "value", args[:debugArguments["value"]]
		}
		if d.dropsDebugInfo || hasNoRoom || n.Kind == "" || len(args) != debugArguments[n.Kind] {
			f.DropNote(n)
			continue
		}
		n.Site, n.Loc = plainCall, d.reference(n.Loc)
		for i, arg := range args {
			args[i] = d.metadataArg(arg)
		}
		f.SetArgs(n, args)
		d.declared("llvm.dbg."+n.Kind, d.types.Function(d.types.Void, slices.Repeat([]*ssa.Type{d.types.Metadata}, len(args)), false))
	}
}

func followsMustTail(v *ssa.Value) bool {
	before := v.Prev()
	if before != nil && before.Op == ssa.OpBitCast {
		before = before.Prev()
	}
	return before != nil && before.Call != nil && before.Call.Site.Tail == ssa.TailMust
}
