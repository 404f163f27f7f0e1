package downgrade

import (
	"slices"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/verify"
)

// function is a function being rewritten.
type function struct {
	*ssa.Func
	d     *downgrader
	casts map[castKey]*ssa.Value
	buf   []byte
}

// function returns the new text of a definition. Its steps are:
//
//  1. Each value gets a type. An alloca or a getelementptr points to what it holds, and any other ptr is an i8*.
//  2. What LLVM 14 lacks is dropped, or built from what it has.
//  3. Each operand is cast to the type that its place demands.
//  4. What llir would give a wrong type passes through a phi.
func (d *downgrader) function(reader *text.Reader, g *ssa.Global) string {
	read, err := reader.Read(g)
	check(err)
	defer read.Release()
	check(verify.Func(read, cfg.Dominators(read)))
	f := &function{Func: read, d: d, casts: map[castKey]*ssa.Value{}}
	f.Edits.All++ // Gaps in the numbers must be closed in any case.
	for _, arg := range f.Args {
		f.rename(arg)
	}
	for b := range f.Blocks() {
		f.rename(b.Label())
	}
	for name, b := range f.Addressed {
		f.Rename(b.Label(), addressedName(name))
	}
	f.forEach(f.retype)
	f.forEach(f.lower)
	f.forEach(f.castOperands)
	f.forEach(f.debugRecords)
	f.hideWrongTypes()
	return text.Print(f.Func).String()
}

// forEach visits the instructions that are there now.
func (f *function) forEach(visit func(*ssa.Value)) {
	for _, v := range slices.Collect(f.Instructions()) {
		f.d.at = v.Offset()
		visit(v)
	}
}

func (f *function) retype(v *ssa.Value) {
	d := f.d
	f.rename(v)
	switch v.Op {
	case ssa.OpAlloca:
		v.Elem = d.inMemory(v.Elem)
		v.Type = d.pointerTo(v.Elem, v.Type)
	case ssa.OpGEP:
		v.Elem = d.inMemory(v.Elem)
		target, _ := pointee(v.Elem, constantIndices(v))
		v.Type = d.pointerTo(target, v.Type)
	default:
		v.Type = d.typ(v.Type)
	}
	v.Flags = d.flags(v.Op, v.Flags)
	if v.Type.Kind == ssa.StructType { // Fast math on a struct of floats is newer.
		v.Flags = 0
	}
	v.Loc, v.Attachments = d.reference(v.Loc), d.attachments(v.Attachments)
}

func constantIndices(gep *ssa.Value) []*ssa.Const {
	indices := make([]*ssa.Const, gep.NumOperands()-1)
	for i := range indices {
		indices[i] = gep.Operand(i + 1).Const
	}
	return indices
}

// replace puts x in the place of an instruction that is no terminator. x is nil if that has no result.
func (f *function) replace(v, x *ssa.Value) {
	if x != nil {
		f.TakeName(x, v)
		f.ReplaceUses(v, x)
	}
	f.Remove(v)
}

func (f *function) lower(v *ssa.Value) {
	if v.Has(ssa.MDRange) && v.Type.Kind != ssa.IntType {
		v.Attachments = v.Attachments.Without(func(a ssa.Attachment) bool { return a.Kind == ssa.MDRange })
	}
	switch v.Op {
	case ssa.OpPtrToAddr:
		v.Op = f.d.castOp(v.Op, v.Operand(0).Type)
	case ssa.OpFreeze: // llir reads none on it.
		v.Loc, v.Attachments = nil, nil
	case ssa.OpPhi:
		if v.NumOperands() == 0 {
			f.replace(v, f.Poison(v.Type))
		}
	case ssa.OpGEP:
		f.gep(v)
	case ssa.OpLoad, ssa.OpStore, ssa.OpCmpXchg, ssa.OpAtomicRMW:
		f.access(v)
	case ssa.OpCall, ssa.OpInvoke, ssa.OpCallBr:
		f.call(v)
	}
}

// gep avoids the indices on which llir panics, and those into a vector, about which it logs.
func (f *function) gep(v *ssa.Value) {
	b, d := f.Before(v), f.d
	for i, index := range constantIndices(v) {
		switch {
		case index == nil || isIntegers(index):
		case index.Kind == ssa.ConstZero && !index.Typ.Scalable:
			f.SetOperand(v, i+1, f.Const(d.constantIndex(index)))
		case index.Kind != ssa.ConstZero:
			f.SetOperand(v, i+1, b.Insert(ssa.Spec{Op: ssa.OpBitCast, Type: index.Typ}, v.Operand(i+1)))
		}
	}
	lane, i := pointee(v.Elem, constantIndices(v))
	if i < 0 {
		return
	}
	if lane.Bits != 8*lane.Stride {
		d.refuse("the address of a lane of type %s", lane)
	}
	all := v.Operands()
	vector := b.GEP(v.Flags, v.Elem, all[0], all[1:i+1]...)
	f.replace(v, b.GEP(v.Flags, lane, vector, all[i+1]))
}

var atomicOperations = words.Of("xchg add sub and nand or xor max min umax umin fadd fsub")

func (f *function) access(v *ssa.Value) {
	d := f.d
	t := d.typ(v.AccessType())
	switch {
	case d.shiftsInside(t):
		d.refuse("an access to all of %s, which llc 14 lays out otherwise", t)
	case v.Ordering != ssa.NotAtomic && t.Kind == ssa.VectorType:
		d.refuse("an atomic access to a vector")
	case v.Op == ssa.OpLoad || v.Op == ssa.OpStore:
	case v.Op == ssa.OpAtomicRMW && !atomicOperations.Has(v.Operation):
		d.refuse("atomicrmw %s", v.Operation)
	case v.StatesAlign() && v.Align() < t.Size: // llir drops the alignment, which is then the size.
		d.refuse("a misaligned %s", v.Op)
	case v.Op == ssa.OpAtomicRMW && t.Kind == ssa.PointerType:
		if t.Bits == 0 || d.m.Layout.NonIntegral(t) {
			d.refuse("atomicrmw on a pointer with no known integer form")
		}
		b, spec := f.Before(v), v.Spec()
		spec.Type = d.types.Int(t.Bits)
		old := b.Insert(spec, v.Address(), b.Cast(ssa.OpPtrToInt, v.Operand(1), spec.Type))
		f.replace(v, b.Cast(ssa.OpIntToPtr, old, t))
	}
}
