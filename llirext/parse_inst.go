package llirext

import (
	"math/bits"
	"slices"
)

// instruction reads one instruction onto the end of b.
func (r *Reader) instruction(b *Block) {
	in := &r.inst
	*in = Value{}
	r.shape = Shape{Indices: r.shape.Indices[:0]}
	r.operands, r.targets = r.operands[:0], r.targets[:0]
	in.lead = r.cursor
	if r.kind == tokLocal {
		in.name = r.span
		r.next()
		r.expect('=')
	}
	in.body.start = r.start
	tail := r.tailMarker()
	if r.kind == tokWord {
		in.Op = opByName[r.text()]
	}
	if in.Op == 0 || tail != "" && in.Op != OpCall {
		r.expected("an instruction")
	}
	r.next()
	r.flags()
	in.Type = r.types.Void
	switch ops[in.Op].form {
	case formBinary:
		r.binary()
	case formCast:
		r.typed()
		r.expectWord("to")
		in.Type = r.typ()
	case formTyped:
		r.typedList()
	case formCall:
		if !r.call(tail) {
			return
		}
	default:
		r.ownForm()
	}
	if in.alignAt.end == 0 {
		in.alignAt = span{r.prevEnd, r.prevEnd}
	}
	r.attachmentList()
	r.commit(b)
}

func (r *Reader) tailMarker() string {
	if r.is("tail") || r.is("musttail") || r.is("notail") {
		return r.take(tokWord, "")
	}
	return ""
}

func (r *Reader) flags() {
	in := &r.inst
	in.flagsAt = span{r.prevEnd, r.prevEnd}
	for allowed := ops[in.Op].flags; allowed != 0 && r.kind == tokWord; r.next() {
		flag := flagNamed(r.text())
		if flag == 0 || flag&^allowed != 0 {
			break
		}
		in.Flags |= flag
		in.flagsAt.end = r.end
	}
	in.oldFlags = in.Flags
}

// commit gives the instruction that was read its record, its name and its node.
func (r *Reader) commit(b *Block) {
	in := &r.inst
	in.body.end = r.prevEnd
	r.cursor = r.trailingComment()
	in.tail, in.number = r.cursor, -1
	var v *Value
	switch named := in.name.end != 0; {
	case in.Type.Kind == VoidType && named:
		r.failAt(in.name.start, "this instruction has no result to name")
	case in.Type.Kind == VoidType:
		v = r.f.newValue(in.Op, in.Type)
	case named:
		v, in.number = r.define(r.src[in.name.start+1:in.name.end], in.name.start, in.Type)
	default:
		v, in.number = r.define("", in.body.start, in.Type)
	}
	in.ID, in.Block, in.prev = v.ID, b, b.last
	in.notes, r.pending = r.pending, notes{}
	in.ops = r.uses.Copy(r.operands)
	*v = *in
	if b.last == nil {
		b.first = v
	} else {
		b.last.next = v
	}
	if b.last = v; len(r.targets) > 0 {
		b.Succs = r.edges.Copy(r.targets)
	}
	r.instantiate(v, &r.shape, len(r.targets))
}

// value reads an operand of type t. Only a callee or a parent pad has no written type.
func (r *Reader) value(t *Type) {
	u := Use{span: r.span}
	if r.kind == tokLocal {
		if u.def = r.use(t); t == r.types.label {
			r.f.blockOf(u.def).AddressTaken = true
		}
	} else {
		u.def = r.f.constant(r.constant(t))
		u.end = r.prevEnd
	}
	r.operands = append(r.operands, u)
}

// operandType reads the type of an operand.
func (r *Reader) operandType() *Type {
	at := r.start
	t := r.typ()
	if t.Kind == VoidType || t.Kind == FuncType {
		r.failAt(at, "a value cannot have type %s", t)
	}
	return t
}

// typed reads a type and an operand.
func (r *Reader) typed() *Type {
	t := r.operandType()
	r.value(t)
	return t
}

func (r *Reader) label() *Block {
	if r.kind != tokLocal {
		r.expected("a label")
	}
	return r.f.blockOf(r.use(r.types.label))
}

// target reads "label %x".
func (r *Reader) target() {
	r.expectWord("label")
	at := r.span
	r.targets = append(r.targets, Edge{Block: r.label(), span: at})
}

// more moves past a comma, unless it starts the attachments.
func (r *Reader) more() bool {
	if r.kind != ',' {
		return false
	}
	if i := run(r.src, int(r.end), classSpace); r.at(i) == '!' || classes[r.at(i)]&classStop != 0 && r.followedBy(tokMeta) {
		return false
	}
	r.next()
	return true
}

func (r *Reader) attachmentList() {
	in := &r.inst
	r.attached = r.attached[:0]
	for r.kind == ',' {
		a := attachment{span: span{start: r.prevEnd}}
		r.next()
		a.kind = mdKindOf(r.take(tokMeta, "a metadata attachment"))
		a.nodeAt = r.start
		r.skipNode(nil)
		a.end = r.prevEnd
		in.mdKinds |= 1 << a.kind
		r.attached = append(r.attached, a)
	}
	in.attached = r.attachments.Copy(r.attached)
}

func (r *Reader) binary() {
	in := &r.inst
	compares := in.Op == OpICmp || in.Op == OpFCmp
	if compares {
		pred := slices.Index(predNames(in.Op)[:], r.text())
		if pred < 0 || r.kind != tokWord {
			r.failAt(r.start, "expected a predicate of %s, found '%.40s'", in.Op, r.text())
		}
		r.shape.Pred = Pred(pred)
		r.next()
	}
	in.Type = r.typed()
	r.expect(',')
	if r.value(in.Type); compares {
		in.Type = r.types.shaped(in.Type, r.types.Bool)
	}
}

func (r *Reader) typedList() {
	in := &r.inst
	var t [3]*Type
	for i := range ops[in.Op].arity {
		if i > 0 {
			r.expect(',')
		}
		t[i] = r.typed()
	}
	switch in.Op {
	case OpFNeg, OpFreeze, OpInsertElement:
		in.Type = t[0]
	case OpSelect:
		in.Type = t[1]
	case OpExtractElement:
		in.Type = t[0].Scalar()
	case OpShuffleVector:
		in.Type = r.types.shaped(t[2], t[0].Scalar())
	case OpExtractValue:
		in.Type = r.indexList(t[0])
	case OpInsertValue:
		if in.Type = t[0]; !r.indexList(t[0]).Matches(t[1]) {
			r.failAt(r.operands[1].start, "this value does not have the type of the field that it is put in")
		}
	}
}

// indexList reads the indices of an extractvalue or insertvalue, and returns the type that they lead to.
func (r *Reader) indexList(t *Type) *Type {
	for r.more() {
		at, outer := r.start, t
		index := r.count()
		if t = t.Member(index); t == nil || !outer.IsAggregate() {
			r.failAt(at, "%s has no member %d", outer, index)
		}
		r.shape.Indices = append(r.shape.Indices, index)
	}
	if len(r.shape.Indices) == 0 {
		r.expected("an index")
	}
	return t
}

func (r *Reader) ownForm() {
	in := &r.inst
	switch in.Op {
	case OpGEP:
		r.gep()
	case OpPhi:
		r.phi()
	case OpAlloca:
		r.alloca()
	case OpLoad, OpStore, OpCmpXchg, OpAtomicRMW:
		r.access()
	case OpFence:
		r.shape.Ordering = r.ordering()
	case OpVAArg:
		r.typed()
		r.expect(',')
		in.Type = r.operandType()
	case OpRet:
		at := r.start
		t := r.typ()
		if !t.Matches(r.f.Type.Elem) {
			r.failAt(at, "the function returns %s, not %s", r.f.Type.Elem, t)
		}
		if t.Kind != VoidType {
			r.value(t)
		}
	case OpBr:
		if !r.is("label") {
			in.Op = OpCondBr
			r.typed()
			r.expect(',')
			r.target()
			r.expect(',')
		}
		r.target()
	case OpSwitch:
		r.switchCases()
	case OpIndirectBr:
		r.typed()
		r.expect(',')
		r.expect('[')
		r.list(']', r.target)
	default:
		r.exceptionForm()
	}
}

func (r *Reader) gep() {
	r.shape.Elem = r.typ()
	r.expect(',')
	base := r.typed()
	lanes, walk := base, NewIndexWalk(r.shape.Elem)
	for r.more() {
		if t := r.typed(); t.Kind == VectorType {
			lanes = t
		}
		index := &r.operands[len(r.operands)-1]
		if walk.Step(index.def.Const); walk.Type == nil {
			r.failAt(index.start, "this index does not fit %s", r.shape.Elem)
		}
	}
	r.inst.Type = r.types.shaped(lanes, r.types.Pointer(walk.Type, base.Scalar().AddrSpace))
}

func (r *Reader) phi() {
	in := &r.inst
	in.Type, in.order = r.operandType(), int64(len(r.phiLabels))
	in.alignAt.start = r.prevEnd
	for more := r.kind == '['; more; more = r.more() {
		r.expect('[')
		r.value(in.Type)
		r.expect(',')
		r.operands[len(r.operands)-1].labelAt = r.start
		r.phiLabels = append(r.phiLabels, r.label())
		r.expect(']')
	}
	in.alignAt.end = r.prevEnd
}

func (r *Reader) switchCases() {
	t := r.typed()
	r.expect(',')
	r.target()
	for r.expect('['); !r.accept(']'); {
		if at := r.start; r.typed() != t {
			r.failAt(at, "this case does not have the selector's type, %s", t)
		}
		r.expect(',')
		r.target()
	}
}

func (r *Reader) alloca() {
	in := &r.inst
	for r.acceptWord("inalloca") || r.acceptWord("swifterror") {
		r.shape.Volatile = true
	}
	r.shape.Elem = r.operandType()
	r.setAlign(r.shape.Elem.Align)
	space := uint32(0)
	for r.more() {
		switch {
		case r.is("align"):
			r.alignment()
		case r.is("addrspace"):
			space = r.addrSpace(0)
		default:
			r.typed()
		}
	}
	in.Type = r.types.Pointer(r.shape.Elem, space)
}

func (r *Reader) setAlign(bytes int64) { r.inst.alignLog = uint8(bits.TrailingZeros64(uint64(bytes))) }

func (r *Reader) alignment() {
	r.expectWord("align")
	at := r.start
	n := r.count()
	if bits.OnesCount64(n) != 1 || n > 1<<32 {
		r.failAt(at, "an alignment is a power of two up to 2^32")
	}
	r.setAlign(int64(n))
}

var rmwOperations = wordSet(`xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum
	fmaximumnum fminimumnum uinc_wrap udec_wrap usub_cond usub_sat`)

// access reads a load, a store, a cmpxchg or an atomicrmw.
func (r *Reader) access() {
	in, shape := &r.inst, &r.shape
	atomic := in.Op == OpCmpXchg || in.Op == OpAtomicRMW || r.acceptWord("atomic")
	if in.Op == OpCmpXchg {
		r.acceptWord("weak")
	}
	shape.Volatile = r.acceptWord("volatile")
	if atomic && r.acceptWord("elementwise") {
		shape.Volatile = true // not understood, so never touched
	}
	var accessed *Type
	switch in.Op {
	case OpLoad:
		in.Type = r.operandType()
		accessed = in.Type
	case OpAtomicRMW:
		if !rmwOperations[r.text()] {
			r.expected("an atomic operation")
		}
		r.next()
		fallthrough
	default:
		accessed = r.typed()
	}
	r.expect(',')
	second := r.typed()
	switch in.Op {
	case OpAtomicRMW:
		in.Type = second
	case OpCmpXchg:
		r.expect(',')
		r.typed()
		in.Type = r.types.structure([]*Type{second, r.types.Bool}, false)
	}
	if atomic {
		if shape.Ordering = r.ordering(); in.Op == OpCmpXchg {
			if failure := r.ordering(); failure >= Acquire { // it may acquire, too
				shape.Ordering = max(shape.Ordering, AcqRel)
			}
		}
	}
	r.setAlign(accessed.Align)
	if at := r.prevEnd; r.more() {
		r.alignment()
		in.alignAt = span{at, r.prevEnd}
	}
}

func (r *Reader) ordering() Ordering {
	if r.acceptWord("syncscope") {
		r.expect('(')
		r.shape.Scoped = r.take(tokString, "a scope") != `""`
		r.expect(')')
	}
	ordering := slices.Index(orderingNames[:], r.text())
	if ordering <= 0 {
		r.expected("an ordering")
	}
	r.next()
	return Ordering(ordering)
}

func (r *Reader) exceptionForm() {
	in, token := &r.inst, r.types.token
	unwind := func() {
		if r.expectWord("unwind"); r.acceptWord("to") {
			r.expectWord("caller")
		} else {
			r.shape.unwinds = true
			r.target()
		}
	}
	switch in.Op {
	case OpLandingPad:
		in.Type = r.operandType()
		r.acceptWord("cleanup")
		for r.acceptWord("catch") || r.acceptWord("filter") {
			r.typed()
		}
	case OpCatchRet:
		r.expectWord("from")
		r.value(token)
		r.expectWord("to")
		r.target()
	case OpCleanupRet:
		r.expectWord("from")
		r.value(token)
		unwind()
	default:
		in.Type = token
		r.expectWord("within")
		r.value(token)
		if r.expect('['); in.Op == OpCatchSwitch {
			r.list(']', r.target)
			unwind()
		} else {
			r.list(']', func() { r.argument(r.operandType()) })
		}
	}
}
