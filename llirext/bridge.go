package llirext

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/llopt/llopt/llirext/slab"
)

// node is an instruction or terminator of llir.
type node = value.User

// Shape is what is left of an instruction when its operands, flags, attributes and
// attachments are blanked. llir parses each shape once.
type Shape struct {
	// Pred is a compare's predicate.
	Pred     Pred
	Ordering Ordering
	// Volatile marks a volatile access, and an alloca that is inalloca or swifterror.
	Volatile bool
	// Scoped marks an atomic access that synchronizes with less than the whole system.
	Scoped  bool
	unwinds bool // a catchswitch or cleanupret that names where it unwinds to
	// Elem is the element type of a getelementptr or an alloca, or a call's signature if that is written.
	Elem *Type
	// Indices are those of an extractvalue or insertvalue.
	Indices []uint64

	op       Op
	result   *Type
	operands []*Type // without a phi's edges and a switch's cases
	template node
	sibling  *Shape // with the same hash
}

var noShape Shape

// bridge is a reader's cache of shapes, and the memory of its llir nodes.
type bridge struct {
	shapes    map[uint64]*Shape
	pools     [numOps]interface{ Reset() }
	operands  slab.Slab[value.Value]
	incomings slab.Slab[ir.Incoming]
	phiEdges  slab.Slab[*ir.Incoming]
}

func (b *bridge) reset() {
	for _, pool := range b.pools {
		if pool != nil {
			pool.Reset()
		}
	}
	b.operands.Reset()
	b.incomings.Reset()
	b.phiEdges.Reset()
}

// shapeOperands returns those of v's operands whose types are part of its shape.
func shapeOperands(v *Value) []Use {
	switch v.Op {
	case OpPhi:
		return nil
	case OpSwitch:
		return v.ops[:1]
	}
	return v.ops
}

// instantiate gives v its shape, which is like the one given, and its own llir node.
func (r *Reader) instantiate(v *Value, like *Shape, targets int) {
	operands := shapeOperands(v)
	mix := func(h, x uint64) uint64 { return (h ^ x) * 0x9E3779B97F4A7C15 }
	hash := mix(uint64(v.Op)<<8|uint64(like.Pred)<<4|uint64(like.Ordering), uint64(v.Type.ID)<<16)
	if like.Elem != nil {
		hash = mix(hash, uint64(like.Elem.ID))
	}
	for i := range operands {
		if t := operands[i].def.Type; t != nil && (i > 0 || v.Call == nil) {
			hash = mix(hash, uint64(t.ID))
		}
	}
	for _, index := range like.Indices {
		hash = mix(hash, index)
	}
	shape := r.bridge.shapes[hash]
	for shape != nil && !shape.describes(v, like) {
		shape = shape.sibling
	}
	if shape == nil {
		shape = r.newShape(v, like)
		if r.bridge.shapes == nil {
			r.bridge.shapes = map[uint64]*Shape{}
		}
		shape.sibling, r.bridge.shapes[hash] = r.bridge.shapes[hash], shape
	}
	v.Shape = shape
	v.node = ops[v.Op].clone(&r.bridge, v, targets)
	v.ll, _ = v.node.(value.Value)
}

func (s *Shape) describes(v *Value, like *Shape) bool {
	operands := shapeOperands(v)
	if s.op != v.Op || s.result != v.Type || s.Elem != like.Elem || s.Pred != like.Pred || s.Ordering != like.Ordering ||
		s.Volatile != like.Volatile || s.Scoped != like.Scoped || s.unwinds != like.unwinds ||
		len(s.operands) != len(operands) || !slices.Equal(s.Indices, like.Indices) {
		return false
	}
	for i, t := range s.operands {
		if t != operands[i].def.Type && (i > 0 || v.Call == nil) {
			return false
		}
	}
	return true
}

func (r *Reader) newShape(v *Value, like *Shape) *Shape {
	s := *like
	s.op, s.result, s.Indices, s.operands = v.Op, v.Type, slices.Clone(like.Indices), nil
	for _, u := range shapeOperands(v) {
		s.operands = append(s.operands, u.def.Type)
	}
	if v.Call != nil {
		s.operands[0] = r.types.ptr
	}
	if problem := s.illTyped(); problem != "" {
		r.failAt(int32(v.Offset()), "%s", problem)
	}
	parsed, err := r.m.templates.parse(s.skeleton())
	if err != nil {
		r.failAt(int32(v.Offset()), "llir cannot represent this instruction: %v", err)
	}
	s.template = s.repair(parsed)
	return &s
}

// repair returns a copy of llir's node with the real types in place of the skeleton's stand-ins.
func (s *Shape) repair(parsed node) node {
	fields := reflect.New(reflect.TypeOf(parsed).Elem()).Elem()
	fields.Set(reflect.ValueOf(parsed).Elem())
	for i := range fields.NumField() {
		t := s.result
		switch fields.Type().Field(i).Name {
		case "ElemType":
			if s.op != OpLoad {
				t = s.Elem
			}
		case "Typ", "To", "ResultType", "ArgType":
		case "Callee", "Invokee": // it stands for the signature; the real callee is the first argument
			signature := types.NewFunc(s.result.LL, lowerAll(s.operands)...)
			fields.Field(i).Set(reflect.ValueOf(constant.NewUndef(types.NewPointer(signature))))
			continue
		case "Successors":
			fields.Field(i).SetZero()
			continue
		default:
			continue
		}
		fields.Field(i).Set(reflect.ValueOf(t.LL))
	}
	return fields.Addr().Interface().(node)
}

// templates holds what llir made of each skeleton. Shapes that differ only in the types
// that a skeleton has stand-ins for share one.
type templates struct{ parsed sync.Map }

func (t *templates) parse(skeleton string) (n node, err error) {
	if known, ok := t.parsed.Load(skeleton); ok {
		return known.(node), nil
	}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	module, err := asm.ParseString("", skeleton)
	if err != nil {
		return nil, err
	}
	block := module.Funcs[0].Blocks[0]
	if n = block.Term; len(block.Insts) > 0 {
		n = block.Insts[0]
	}
	t.parsed.Store(skeleton, n)
	return n, nil
}

// A cloner copies v's template. Whatever holds an operand is copied deeply.
type cloner func(b *bridge, v *Value, targets int) node

func shallow[T any, P interface {
	*T
	node
}](b *bridge, v *Value) P {
	pool, ok := b.pools[v.Op].(*slab.Slab[T])
	if !ok {
		pool = new(slab.Slab[T])
		b.pools[v.Op] = pool
	}
	n := pool.New()
	*n = *v.template.(P)
	return n
}

func plain[T any, P interface {
	*T
	node
}](b *bridge, v *Value, _ int) node {
	return shallow[T, P](b, v)
}

func cloneGEP(b *bridge, v *Value, _ int) node {
	n := shallow[ir.InstGetElementPtr](b, v)
	n.Indices = b.operands.Make(len(v.ops) - 1)
	return n
}

func clonePhi(b *bridge, v *Value, _ int) node {
	n := shallow[ir.InstPhi](b, v)
	n.Incs = b.phiEdges.Make(len(v.ops))
	for i := range n.Incs {
		n.Incs[i] = b.incomings.New()
	}
	return n
}

func cloneCall(b *bridge, v *Value, _ int) node {
	n := shallow[ir.InstCall](b, v)
	n.Args = b.operands.Make(len(v.ops))
	return n
}

func cloneInvoke(b *bridge, v *Value, _ int) node {
	n := shallow[ir.TermInvoke](b, v)
	n.Args = b.operands.Make(len(v.ops))
	return n
}

func cloneCallBr(b *bridge, v *Value, targets int) node {
	n := shallow[ir.TermCallBr](b, v)
	n.Args, n.OtherRetTargets = b.operands.Make(len(v.ops)), b.operands.Make(targets-1)
	return n
}

func cloneLandingPad(b *bridge, v *Value, _ int) node {
	n := shallow[ir.InstLandingPad](b, v)
	n.Clauses = slices.Clone(n.Clauses)
	for i, clause := range n.Clauses {
		n.Clauses[i] = &ir.Clause{Type: clause.Type}
	}
	return n
}

func cloneCatchPad(b *bridge, v *Value, _ int) node {
	n := shallow[ir.InstCatchPad](b, v)
	n.Args = b.operands.Make(len(v.ops) - 1)
	return n
}

func cloneCleanupPad(b *bridge, v *Value, _ int) node {
	n := shallow[ir.InstCleanupPad](b, v)
	n.Args = b.operands.Make(len(v.ops) - 1)
	return n
}

func cloneCatchSwitch(b *bridge, v *Value, targets int) node {
	n := shallow[ir.TermCatchSwitch](b, v)
	if v.unwinds {
		targets--
	}
	n.Handlers = b.operands.Make(targets)
	return n
}

func cloneSwitch(b *bridge, v *Value, targets int) node {
	n := shallow[ir.TermSwitch](b, v)
	cases := make([]ir.Case, targets-1)
	n.Cases = make([]*ir.Case, len(cases))
	for i := range cases {
		n.Cases[i] = &cases[i]
	}
	return n
}

func cloneIndirectBr(b *bridge, v *Value, targets int) node {
	n := shallow[ir.TermIndirectBr](b, v)
	n.ValidTargets = b.operands.Make(targets)
	return n
}

// bind enters v's operands in the use lists and writes them, and its blocks, into llir's node.
func (f *Func) bind(v *Value) {
	slots := v.node.Operands()
	if v.Call != nil {
		slots = slots[1:] // the skeleton's own callee
	}
	// A phi and a switch alternate values and blocks; the others have the blocks last.
	stride, firstBlock := 1, len(v.ops)
	if v.Op == OpPhi || v.Op == OpSwitch {
		stride, firstBlock = 2, 1
	}
	for i := range v.ops {
		u := &v.ops[i]
		u.user, u.slot = v, slots[i*stride]
		u.link(u.def)
		if *u.slot = u.def.LL(); v.Op == OpPhi {
			*slots[i*stride+1] = &v.Block.Preds[i].Block.ll
		}
	}
	if v.Op.IsTerminator() {
		for i := range v.Block.Succs {
			e := &v.Block.Succs[i]
			e.slot = slots[firstBlock+i*stride]
			*e.slot = &e.Block.ll
		}
	}
}
