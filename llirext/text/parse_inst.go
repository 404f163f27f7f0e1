package text

import (
	"math/bits"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// instruction reads one instruction onto the end of the last block.
func (r *Reader) instruction() {
	in := &r.spec
	*in = ssa.Spec{Type: r.types.Void, Indices: in.Indices[:0]}
	r.operands, r.targets = r.operands[:0], r.targets[:0]
	start, spelling := r.Start, ""
	if r.Kind == token.Local {
		spelling = r.Src[r.Start+1 : r.End]
		r.Next()
		r.Expect('=')
	}
	tail := r.tailMarker()
	op, known := ssa.OpNamed(r.Text())
	if !known || r.Kind != token.Word || tail != ssa.TailNone && op != ssa.OpCall {
		r.Expected("an instruction")
	}
	in.Op = op
	r.Next()
	r.flags()
	switch op.Form() {
	case ssa.FormBinary:
		r.binary()
	case ssa.FormCast:
		from := r.typed()
		r.ExpectWord("to")
		in.Type = r.castResult(in.Op, from)
	case ssa.FormTyped:
		r.typedList()
	case ssa.FormCall:
		if !r.call(tail) {
			return
		}
	default:
		r.ownForm()
	}
	in.Loc, in.Attachments = r.attachmentList()
	r.commit(start, spelling)
}

func (r *Reader) flags() {
	for allowed := r.spec.Op.Flags(); allowed != 0 && r.Kind == token.Word; r.Next() {
		flag := ssa.FlagNamed(r.Text())
		isRepeat := flag&r.spec.Flags != 0 && flag&ssa.FlagFastMath == 0 && r.spec.Op != ssa.OpGEP
		if flag == 0 || flag&^allowed != 0 || isRepeat {
			break
		}
		r.spec.Flags |= flag
	}
}

// commit defines the instruction that was read, which starts at an offset.
func (r *Reader) commit(start int32, spelling string) {
	in := &r.spec
	at := ssa.Source{Lead: r.cursor, Start: start, End: r.PrevEnd, Tail: r.trailingComment()}
	r.cursor = at.Tail
	var v *ssa.Value
	switch {
	case in.Type.Kind != ssa.VoidType:
		v = r.define(spelling, start, in.Type)
	case spelling != "":
		r.Failf(start, "this instruction has no result to name")
	default:
		v = r.f.Forward(in.Type, start)
	}
	r.f.Append(v, in, r.operands, r.targets, at)
	if problem := v.TypeError(); problem != "" {
		r.Failf(start, "%s", problem)
	}
	if in.Op == ssa.OpPhi {
		r.phis = append(r.phis, pendingPhi{v, len(r.phiEdges) - len(r.operands)})
	}
}

// details returns those of the instruction being read, to be filled in.
func (r *Reader) details() *ssa.Details {
	if r.spec.Details == nil {
		r.spec.Details = new(ssa.Details)
	}
	return r.spec.Details
}

// value reads an operand of type t. Only a callee has no written type.
func (r *Reader) value(t *ssa.Type) {
	x := ssa.Operand{Span: r.Span}
	if r.Kind == token.Local {
		x.Value = r.use(t)
		if t == r.types.Label {
			r.f.BlockOf(x.Value).AddressTaken = true
		}
	} else if n, ok := r.smallInt(t); ok {
		x.Value = r.f.Number(t, n)
		r.Next()
	} else {
		x.Value = r.f.Const(r.constant(t))
		x.End = r.PrevEnd
	}
	r.operands = append(r.operands, x)
}

// typed reads a type and an operand.
func (r *Reader) typed() *ssa.Type {
	t := r.valueType()
	r.value(t)
	return t
}

func (r *Reader) label() *ssa.Block {
	if r.Kind != token.Local {
		r.Expected("a label")
	}
	return r.f.BlockOf(r.use(r.types.Label))
}

// target reads "label %x".
func (r *Reader) target() {
	r.ExpectWord("label")
	at := r.Start
	r.targets = append(r.targets, ssa.EdgeTo(r.label(), at))
}

// more moves past a comma, unless it starts the attachments.
func (r *Reader) more() bool {
	if r.Kind != ',' {
		return false
	}
	i := int(r.End)
	for i < len(r.Src) && token.IsSpace(r.Src[i]) {
		i++
	}
	if c := r.ByteAt(i); c == '!' || (c == ';' || c == '/') && r.FollowedBy(token.Meta) {
		return false
	}
	r.Next()
	return true
}

// attachmentList reads an instruction's attachments, of which its location is kept apart.
func (r *Reader) attachmentList() (loc *ssa.Metadata, rest *ssa.Attachments) {
	var room [6]ssa.Attachment
	list, first, shared := room[:0], int32(0), true
	for r.Accept(',') {
		start := r.Start
		name := r.Take(token.Meta, "a metadata attachment")[1:]
		if name == "dbg" {
			loc, shared = r.nodeRef(), len(list) == 0
			continue
		}
		if len(list) == 0 {
			first = start
		}
		list = append(list, ssa.Attachment{Name: name, Node: r.nodeRef()})
	}
	if len(list) == 0 {
		return loc, nil
	}
	if known := r.attachments[r.since(first)]; known != nil {
		return loc, known
	}
	kept := make([]ssa.Attachment, len(list))
	for i, a := range list {
		kept[i] = ssa.NewAttachment(a.Name, a.Node)
	}
	rest = ssa.NewAttachments(kept...)
	if shared {
		r.attachments.put(r.since(first), rest)
	}
	return loc, rest
}

func (r *Reader) binary() {
	in := &r.spec
	if in.Op.IsCompare() {
		pred, ok := ssa.PredNamed(in.Op, r.Text())
		if !ok {
			r.Failf(r.Start, "expected a predicate of %s, found '%.40s'", in.Op, r.Text())
		}
		in.Pred = pred
		r.Next()
	}
	in.Type = r.typed()
	r.Expect(',')
	r.value(in.Type)
	if in.Op.IsCompare() {
		in.Type = r.types.Shaped(in.Type, r.types.Bool)
	}
}

func (r *Reader) typedList() {
	in := &r.spec
	var t [3]*ssa.Type
	for i := range in.Op.Arity() {
		if i > 0 {
			r.Expect(',')
		}
		t[i] = r.typed()
	}
	switch in.Op {
	case ssa.OpFNeg, ssa.OpFreeze, ssa.OpInsertElement:
		in.Type = t[0]
	case ssa.OpSelect:
		in.Type = t[1]
	case ssa.OpExtractElement:
		in.Type = t[0].Scalar()
	case ssa.OpShuffleVector:
		in.Type = r.types.Shaped(t[2], t[0].Scalar())
	case ssa.OpExtractValue:
		in.Type = r.indexList(t[0])
	case ssa.OpInsertValue:
		in.Type = t[0]
		field := r.indexList(t[0])
		if !r.matches(field, t[1]) {
			r.Failf(r.operands[1].Start, "expected a value of the field's type, %s, found %s", field, t[1])
		}
	}
}

// indexList reads the indices of an extractvalue or insertvalue, and returns the type that they lead to.
func (r *Reader) indexList(t *ssa.Type) *ssa.Type {
	for r.more() {
		at, outer := r.Start, t
		index := r.Count()
		t = t.Member(index)
		if t == nil || !outer.IsAggregate() {
			r.Failf(at, "%s has no member %d", outer, index)
		}
		r.spec.Indices = append(r.spec.Indices, index)
	}
	if len(r.spec.Indices) == 0 {
		r.Expected("an index")
	}
	return t
}

func (r *Reader) ownForm() {
	in := &r.spec
	switch in.Op {
	case ssa.OpGEP:
		r.gep()
	case ssa.OpPhi:
		r.phi()
	case ssa.OpAlloca:
		r.alloca()
	case ssa.OpLoad, ssa.OpStore, ssa.OpCmpXchg, ssa.OpAtomicRMW:
		r.access()
	case ssa.OpFence:
		in.Ordering = r.ordering()
	case ssa.OpVAArg:
		r.typed()
		r.Expect(',')
		in.Type = r.valueType()
	case ssa.OpRet:
		r.ret()
	case ssa.OpBr:
		if !r.Is("label") {
			in.Op = ssa.OpCondBr
			r.typed()
			r.Expect(',')
			r.target()
			r.Expect(',')
		}
		r.target()
	case ssa.OpSwitch:
		r.switchCases()
	case ssa.OpIndirectBr:
		r.typed()
		r.Expect(',')
		r.Expect('[')
		r.List(']', r.target)
	default:
		r.exceptionForm()
	}
}

func (r *Reader) ret() {
	at := r.Start
	t := r.typ()
	if !r.matches(t, r.f.Type.Elem) {
		r.Failf(at, "the function returns %s, not %s", r.f.Type.Elem, t)
	}
	if t.Kind != ssa.VoidType {
		r.value(t)
	}
}

func (r *Reader) gep() {
	in := &r.spec
	in.Elem = r.typ()
	r.Expect(',')
	base := r.typed()
	lanes, walk := base, ssa.NewIndexWalk(in.Elem)
	for r.more() {
		if t := r.typed(); t.Kind == ssa.VectorType {
			lanes = t
		}
		index := &r.operands[len(r.operands)-1]
		r.step(&walk, index.Value.Const, len(r.operands) == 2, index.Start)
	}
	in.Type = r.types.Shaped(lanes, r.types.Pointer(walk.Type, base.Scalar().AddrSpace))
}

// step follows one index of a getelementptr, which is nil unless it is a constant.
func (p *parser) step(walk *ssa.IndexWalk, index *ssa.Const, isFirst bool, at int32) {
	outer := walk.Type
	isField := !isFirst && outer.Kind == ssa.StructType
	if isField && index == nil {
		p.Failf(at, "the index of a field of %s must be a constant", outer)
	}
	if isField && index.Typ.Scalar() != p.types.I32 {
		p.Failf(at, "the index of a field of %s must be an i32, not %s", outer, index.Typ)
	}
	walk.Step(index)
	switch {
	case walk.Type != nil:
	case isField:
		p.Failf(at, "%s has no field %s", outer, index.Ident())
	default:
		p.Failf(at, "this is one index too many: %s has no members", outer)
	}
}

func (r *Reader) phi() {
	r.spec.Type = r.valueType()
	for more := r.Kind == '['; more; more = r.more() {
		r.Expect('[')
		r.value(r.spec.Type)
		r.Expect(',')
		edge := phiEdge{Operand: r.operands[len(r.operands)-1], at: r.Start}
		edge.from = r.label()
		r.phiEdges = append(r.phiEdges, edge)
		r.Expect(']')
	}
}

func (r *Reader) switchCases() {
	t := r.typed()
	r.Expect(',')
	r.target()
	r.Expect('[')
	for !r.Accept(']') {
		at := r.Start
		if r.typed() != t {
			r.Failf(at, "this case does not have the selector's type, %s", t)
		}
		r.Expect(',')
		r.target()
	}
}

func (r *Reader) alloca() {
	in := &r.spec
	if r.AcceptWord("inalloca") {
		r.details().InAlloca = true
	}
	if r.AcceptWord("swifterror") {
		r.details().SwiftError = true
	}
	in.Elem = r.valueType()
	more := r.more()
	if more && !r.Is("align") && !r.Is("addrspace") {
		r.typed()
		more = r.more()
	}
	if more && !r.Is("addrspace") {
		r.alignment()
		more = r.more()
	}
	if more && !r.Is("addrspace") {
		r.Expected("'addrspace' or an attachment")
	}
	space := r.addrSpace()
	in.Type = r.types.Pointer(in.Elem, space)
}

func (r *Reader) alignment() {
	r.ExpectWord("align")
	r.spec.Align = r.alignmentValue()
}

func (p *parser) alignmentValue() int64 {
	at := p.Start
	n := p.Count()
	if bits.OnesCount64(n) != 1 || n > 1<<32 {
		p.Failf(at, "an alignment is a power of two up to 2^32, not %d", n)
	}
	return int64(n)
}

var rmwOperations = words.Of(`xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum
	fmaximumnum fminimumnum uinc_wrap udec_wrap usub_cond usub_sat`)

// access reads a load, a store, a cmpxchg or an atomicrmw.
func (r *Reader) access() {
	in := &r.spec
	atomic := in.Op == ssa.OpCmpXchg || in.Op == ssa.OpAtomicRMW || r.AcceptWord("atomic")
	if in.Op == ssa.OpCmpXchg {
		r.details().Weak = r.AcceptWord("weak")
	}
	in.Volatile = r.AcceptWord("volatile")
	if atomic && r.AcceptWord("elementwise") {
		r.details().Elementwise, r.details().WrittenVolatile, in.Volatile = true, in.Volatile, true
	}
	if in.Op == ssa.OpAtomicRMW {
		if !rmwOperations.Has(r.Text()) {
			r.Expected("an atomic operation")
		}
		r.details().Operation = r.Take(token.Word, "")
	}
	if in.Op == ssa.OpLoad {
		in.Type = r.valueType()
	} else {
		r.typed()
	}
	r.Expect(',')
	second := r.typed()
	switch in.Op {
	case ssa.OpAtomicRMW:
		in.Type = second
	case ssa.OpCmpXchg:
		r.Expect(',')
		r.typed()
		in.Type = r.types.Struct([]*ssa.Type{second, r.types.Bool}, false)
	}
	if atomic {
		in.Ordering = r.ordering()
	}
	if in.Op == ssa.OpCmpXchg {
		d := r.details()
		d.Success, d.Failure = in.Ordering, r.ordering()
		if d.Failure.Acquires() && in.Ordering != ssa.SeqCst {
			in.Ordering = ssa.AcqRel
		}
	}
	if r.more() {
		r.alignment()
	}
}

func (r *Reader) ordering() ssa.Ordering {
	if r.AcceptWord("syncscope") {
		r.Expect('(')
		if scope := r.Take(token.String, "a scope"); scope != `""` {
			r.details().Scope = scope
		}
		r.Expect(')')
	}
	ordering := ssa.OrderingNamed(r.Text())
	if ordering == ssa.NotAtomic {
		r.Expected("an ordering")
	}
	r.Next()
	return ordering
}

func (r *Reader) exceptionForm() {
	in, pad := &r.spec, r.types.Token
	switch in.Op {
	case ssa.OpLandingPad:
		in.Type = r.valueType()
		r.details().Cleanup = r.AcceptWord("cleanup")
		for r.Is("catch") || r.Is("filter") {
			at, filters := r.Start, r.Take(token.Word, "") == "filter"
			if filters != (r.typed().Kind == ssa.ArrayType) {
				r.Failf(at, "a filter is an array, and a catch is not")
			}
		}
	case ssa.OpCatchRet:
		r.ExpectWord("from")
		r.value(pad)
		r.ExpectWord("to")
		r.target()
	case ssa.OpCleanupRet:
		r.ExpectWord("from")
		r.value(pad)
		r.unwindTarget()
	default:
		in.Type = pad
		r.ExpectWord("within")
		r.value(pad)
		r.Expect('[')
		if in.Op == ssa.OpCatchSwitch {
			r.List(']', r.target)
			r.unwindTarget()
		} else {
			r.List(']', func() { r.argument(r.valueType()) })
		}
	}
}

func (r *Reader) unwindTarget() {
	r.ExpectWord("unwind")
	if r.AcceptWord("to") {
		r.ExpectWord("caller")
		return
	}
	r.details().Unwinds = true
	r.target()
}
