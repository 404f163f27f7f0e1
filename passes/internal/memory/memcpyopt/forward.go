package memcpyopt

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/coerce"
)

// forward rewrites a copy by what last wrote its source.
func (p *Pass) forward(v *ssa.Value) {
	if strings.Contains(v.Call.Callee.Name, ".inline") { // it must not become a call of the library
		return
	}
	memory := p.ed.Memory()
	source := memory.Alias.Source(v)
	source.DropTypeTag()
	writer := memory.Walk(memory.Of(v).Defining(), memoryssa.Query{Loc: &source}, nil)
	piece, known := p.provided(writer, &source)
	b := p.ed.Before(v)
	switch {
	case !known:
	case piece.Kind == coerce.Undefined:
		p.ed.Removal(v, "nothing has written what it copies")
		removeCopy(p.ed, v)
		return
	case piece.Kind == coerce.Filled:
		if p.replace(v, b.MemSet(v.Operand(dst), v.ArgAlign(dst), piece.Value, v.Operand(length))) {
			return
		}
	case piece.Kind == coerce.Copied:
		if p.copyOriginal(v, writer, piece.From, source.Size) {
			return
		}
	}
	if isMove(v) && p.areApart(v, &source) {
		p.replace(v, b.MemCopy(v.Operand(dst), v.ArgAlign(dst), v.Operand(src), v.ArgAlign(src), v.Operand(length)))
	}
}

func isMove(copy *ssa.Value) bool { return strings.HasPrefix(copy.Call.Callee.Name, "llvm.memmove") }

// provided returns what a state of memory is known to have in all of a location.
func (p *Pass) provided(state *memoryssa.Access, loc *alias.Location) (coerce.Piece, bool) {
	base := loc.Object.Value
	switch {
	case loc.Size <= 0:
	case state.Kind == memoryssa.Def:
		piece, ok := coerce.Provides(p.ed.Func, p.ed.Alias(), state.Inst, loc)
		return piece, ok && piece.Size == loc.Size
	case state.Kind == memoryssa.Entry && base != nil && base.Op == ssa.OpAlloca:
		return coerce.Fresh(p.ed.Func, base, loc)
	case loc.Object.Global != nil && loc.Object.Global.Constant && p.ed.Module.IsZeroInitialized(loc.Object.Global):
		return coerce.Piece{Kind: coerce.Filled, Value: p.ed.Zero(p.ed.Module.Types.I8)}, true
	}
	return coerce.Piece{}, false
}

// copyOriginal makes a copy read what an earlier one read, from an offset on, if that is still there. It reports whether it did.
func (p *Pass) copyOriginal(v *ssa.Value, earlier *memoryssa.Access, offset, size int64) bool {
	memory, first := p.ed.Memory(), earlier.Inst
	whole := memory.Alias.At(first.Operand(src), size)
	original := whole.Part(offset, size)
	before := earlier
	if isMove(first) { // it may itself overwrite its source
		before = earlier.Defining()
	}
	if first.Call.Bundled || memory.Walk(memory.Of(v).Defining(), memoryssa.Query{Loc: &original, Down: true}, before) != before {
		return false
	}
	if original.Address == memory.Alias.Of(v).Address {
		p.ed.Removal(v, "it copies back what %s copied", first)
		removeCopy(p.ed, v)
		return true
	}
	b := p.ed.Before(v)
	copy := b.MemMove
	if p.areApart(v, &original) {
		copy = b.MemCopy
	} else if size > maxInlineMove {
		return false
	}
	from := b.Offset(ssa.FlagsForwards, first.Operand(src), offset)
	return p.replace(v, copy(v.Operand(dst), v.ArgAlign(dst), from, ssa.AlignAt(first.ArgAlign(src), offset), v.Operand(length)))
}

// maxInlineMove is the most bytes of a memmove that llc does without a call.
const maxInlineMove = 128

// areApart reports whether what a copy writes cannot overlap a source. Its own tags speak of both ends at once, so they do not count.
func (p *Pass) areApart(copy *ssa.Value, source *alias.Location) bool {
	aa := p.ed.Alias()
	to := aa.At(copy.Operand(dst), source.Size)
	return source.Unchanging || !aa.MayAlias(&to, source)
}

// replace removes a copy for another transfer, unless that is nil, and reports whether it did.
func (p *Pass) replace(old, made *ssa.Value) bool {
	if made == nil {
		return false
	}
	p.ed.Remarkf(old, "call replaced by a cheaper or more direct one")
	removeCopy(p.ed, old)
	return true
}
