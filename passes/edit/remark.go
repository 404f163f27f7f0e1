package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Remark says what was done, or not done, at an offset in the module's source.
type Remark struct {
	Offset  int
	Message string
}

// Remarkf notes something about an instruction. An argument that is an instruction is shown as its line number.
func (e *Editor) Remarkf(at *ssa.Value, format string, about ...*ssa.Value) {
	if e.Explain {
		e.remarks = append(e.remarks, e.newRemark(at, format, about))
	}
}

// Removal notes why an instruction goes.
func (e *Editor) Removal(v *ssa.Value, why string, about ...*ssa.Value) {
	if e.Explain {
		e.Remarkf(v, v.Op.String()+" removed: "+why, about...)
	}
}

// Kept notes why an instruction stays. The last such remark counts, and only if it stays to the end.
func (e *Editor) Kept(v *ssa.Value, why string, about ...*ssa.Value) {
	if !e.Explain {
		return
	}
	if e.kept == nil {
		e.kept = map[*ssa.Value]Remark{}
	}
	e.kept[v] = e.newRemark(v, v.Op.String()+" kept: "+why, about)
}

// ForgetKept takes back what [Editor.Kept] said about one kind of instruction.
func (e *Editor) ForgetKept(op ssa.Op) {
	maps.DeleteFunc(e.kept, func(v *ssa.Value, _ Remark) bool { return v.Op == op })
}

func (e *Editor) newRemark(at *ssa.Value, format string, about []*ssa.Value) Remark {
	described := make([]any, len(about))
	for i, v := range about {
		described[i] = e.describe(v, at)
	}
	return Remark{at.Offset(), fmt.Sprintf(format, described...)}
}

// describe names a value in a remark about another.
func (e *Editor) describe(v, at *ssa.Value) string {
	what := v.Op.String()
	if v.Op == ssa.OpLabel {
		what = "block"
	} else if !v.IsInstruction() {
		return e.Spell(v)
	}
	file, line := e.Module.Place(v.Offset())
	if here, _ := e.Module.Place(at.Offset()); file != here {
		return fmt.Sprintf("the %s at %s:%d", what, file, line)
	}
	return fmt.Sprintf("the %s at line %d", what, line)
}

// Remarks returns the remarks on the function, in the order of the source.
func (e *Editor) Remarks() []Remark {
	remarks := slices.Clone(e.remarks)
	for _, v := range slices.SortedFunc(maps.Keys(e.kept), func(a, b *ssa.Value) int { return cmp.Compare(a.ID, b.ID) }) {
		if v.Block != nil {
			remarks = append(remarks, e.kept[v])
		}
	}
	slices.SortStableFunc(remarks, func(a, b Remark) int { return a.Offset - b.Offset })
	return slices.Compact(remarks)
}
