// Package expandstrcmp compares a string with a short constant one byte by byte, in place of strcmp or strncmp.
//
//	%r = call i32 @strcmp(ptr %s, ptr @dash)      r = s[0] - '-'
//	                                              if (r == 0) r = s[1]
//
// It stops at the first difference, so nothing past the end of the string is read.
package expandstrcmp

import (
	"math"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Pass has no state.
type Pass struct{}

// maxBytes bounds the bytes that are compared, the terminator included. Each takes a load and a branch.
const maxBytes = 3

// comparison is a call that compares a string with some bytes.
type comparison struct {
	call, other *ssa.Value
	bytes       string
	// isSwapped is set if the bytes are the first argument.
	isSwapped bool
}

// Run expands the calls of the function that an editor has.
func (*Pass) Run(ed *edit.Editor) {
	if ed.WantsSmall() {
		return
	}
	var found []comparison
	for v := range ed.Instructions() {
		if c, ok := comparisonOf(ed, v); ok {
			found = append(found, c)
		}
	}
	for _, c := range slices.Backward(found) { // so each instruction moves to another block once
		c.expand(ed)
	}
}

func comparisonOf(ed *edit.Editor, v *ssa.Value) (c comparison, ok bool) {
	if v.Op != ssa.OpCall {
		return c, false
	}
	limit, known := uint64(math.MaxUint64), true
	switch ed.LibraryCall(v) {
	case ssa.LibraryStrNCmp:
		limit, known = v.Operand(3).Int()
	case ssa.LibraryStrCmp:
	default:
		return c, false
	}
	c = comparison{call: v, other: v.Operand(1)}
	text, isConstant := ed.Module.ConstantString(v.Operand(2))
	if !isConstant {
		c.other, c.isSwapped = v.Operand(2), true
		text, isConstant = ed.Module.ConstantString(v.Operand(1))
	}
	count := min(uint64(len(text)+1), limit)
	holdsDifference := v.Type.Bits > 8
	if !known || !isConstant || count == 0 || count > maxBytes || !holdsDifference {
		return c, false
	}
	c.bytes = (text + "\x00")[:count]
	return c, true
}

func (c comparison) expand(ed *edit.Editor) {
	ed.Removal(c.call, "its few bytes are compared one by one")
	b, t := c.call.Block, c.call.Type
	ed.KeepInEntry(c.call)
	done := ed.SplitBlock(c.call, "compared")
	result := ed.InsertPhi(done, t, c.call)
	for i := range len(c.bytes) {
		build := ed.Before(b.Term()).For(c.call)
		x := build.Load(ed.Module.Types.I8, build.Offset(0, c.other, int64(i)), 1)
		x, y := build.Cast(ssa.OpZExt, x, t), ed.Number(t, uint64(c.bytes[i]))
		if c.isSwapped {
			x, y = y, x
		}
		difference := build.Binary(ssa.OpSub, ssa.FlagNSW, x, y)
		ed.SetOperand(result, int(b.Succs[0].Index), difference)
		if i == len(c.bytes)-1 {
			break
		}
		next, differs := ed.NewBlock(b, "same"), build.Compare(ssa.PredNE, difference, ed.Zero(t))
		ed.Terminate(next, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(done, func(*ssa.Value) *ssa.Value { return difference })}, c.call)
		ed.Terminate(b, ssa.OpCondBr, []*ssa.Value{differs}, []ssa.Target{ssa.Existing(b, 0), ssa.Into(next)}, c.call)
		b = next
	}
	ed.Replace(c.call, result)
	ed.Remove(c.call)
}
