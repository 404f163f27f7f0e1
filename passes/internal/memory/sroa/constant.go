package sroa

import (
	"cmp"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
)

// constantGlobal returns the constant variable that a pointer is a constant address in, or nil.
func constantGlobal(pointer *ssa.Value) *ssa.Global {
	if !pointer.IsConst(ssa.ConstAddress) {
		return nil
	}
	if c := pointer.Const; c.Global.Kind == ssa.GlobalVariable && c.Global.Constant && c.Offset >= 0 && !c.Global.ThreadLocal {
		return c.Global
	}
	return nil
}

// constantAt returns what a load of type t reads at an offset from a pointer into a constant global, or nil.
func (p *Pass) constantAt(pointer *ssa.Value, offset int64, t *ssa.Type) *ssa.Value {
	g := constantGlobal(pointer)
	if g == nil {
		return nil
	}
	return coerce.FromInitializer(p.ed.Func, g, offset+pointer.Const.Offset, t)
}

// replaceByConstant lets a constant global stand for a slot that is only a copy of it, and reports whether it did.
func (p *Pass) replaceByConstant(alloca *ssa.Value) bool {
	fill := p.onlyFill(alloca)
	if fill == nil {
		return false
	}
	source := fill.Operand(2)
	g, offset := constantGlobal(source), source.Const.Offset
	sizes, known := alloca.SlotSizes()
	size, align := sizes.Agreed(), ssa.AlignAt(cmp.Or(g.Align, g.Type.Align), offset)
	if !known || size < 0 || offset+size > g.Type.Size || g.MayBeNull || align < alloca.Align() || source.Type.AddrSpace != alloca.Type.AddrSpace {
		return false
	}
	for _, marker := range p.slot.markers {
		p.ed.Remove(marker)
	}
	p.ed.Remove(fill)
	p.ed.Replace(alloca, p.ed.Before(alloca).Pointer(source, alloca.Type))
	p.ed.Removal(alloca, "it only holds a copy of %s", source)
	p.ed.Remove(alloca)
	return true
}

// onlyFill returns the copy from a constant global that is the only write to a slot whose address nothing
// learns, or nil. It leaves the lifetime markers in p.slot.
func (p *Pass) onlyFill(alloca *ssa.Value) (fill *ssa.Value) {
	const harmless = pointer.Offsets | pointer.Reads | pointer.Transfers | pointer.Calls | pointer.Copies
	p.slot.markers = p.slot.markers[:0]
	for u := range p.walker.Uses(alloca, pointer.Offsets) {
		switch v := u.User(); {
		case u.Only(harmless):
		case u.Has(pointer.Marks):
			p.slot.markers = append(p.slot.markers, v)
		case fill != nil || u.Effect != pointer.Writes|pointer.Transfers || constantGlobal(v.Operand(2)) == nil:
			return nil
		default:
			if to := linear.Strip(linear.AsWritten{}, u.Value()); to.Base != alloca || to.Offset != 0 {
				return nil
			}
			fill = v
		}
	}
	return fill
}
