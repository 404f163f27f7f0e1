package text

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// instruction writes an instruction from its name to its last attachment.
func (p *printer) instruction(v *ssa.Value) {
	if v.Type.Kind != ssa.VoidType {
		p.name(v)
		p.write(" = ")
	}
	if v.Call != nil {
		p.tailMarker(&v.Call.Site)
	}
	p.write(v.Op.String())
	if v.Flags != 0 {
		p.write(v.Flags.String())
	}
	switch v.Op.Form() {
	case ssa.FormBinary:
		p.wordIf(v.Op.IsCompare(), v.Pred.Name(v.Op))
		p.operands(" ", v, 0, 1)
		p.write(", ")
		p.operand(v, 1)
	case ssa.FormCast:
		p.operands(" ", v, 0, 1)
		p.write(" to ", v.Type.String())
	case ssa.FormTyped:
		p.operands(" ", v, 0, v.NumOperands())
		for _, index := range v.Indices {
			p.write(", ")
			p.number(index)
		}
	case ssa.FormCall:
		p.call(v)
	default:
		p.ownForm(v)
	}
	p.location(v.Loc)
	p.attachments(", ", v.Attachments.List())
}

// operand writes operand i of v, without its type.
func (p *printer) operand(v *ssa.Value, i int) {
	x := v.Operand(i)
	at, changed := v.Use(i).Source()
	if p.keepsSpelling && x.Const != nil && x.Const.Metadata == nil && at.End != 0 && !changed {
		p.write(p.m.Text[at.Start:at.End])
	} else {
		p.name(x)
	}
}

// operands writes some of v's operands with their types, the first after a separator and the others after commas.
func (p *printer) operands(separator string, v *ssa.Value, from, to int) {
	for i := from; i < to; i++ {
		p.write(separator)
		p.write(v.Operand(i).Type.String(), " ")
		p.operand(v, i)
		separator = ", "
	}
}

// targets is [printer.operands] for edges.
func (p *printer) targets(separator string, edges ...ssa.Edge) {
	for _, e := range edges {
		p.write(separator, "label ")
		p.name(e.Block.Label())
		separator = ", "
	}
}

func (p *printer) targetList(edges []ssa.Edge) {
	p.write(" [")
	p.targets("", edges...)
	p.write("]")
}

func (p *printer) ownForm(v *ssa.Value) {
	switch succs := v.Block.Succs; v.Op {
	case ssa.OpGEP:
		p.word(v.Elem.String())
		p.operands(", ", v, 0, v.NumOperands())
	case ssa.OpPhi:
		p.phi(v)
	case ssa.OpAlloca:
		p.alloca(v)
	case ssa.OpLoad, ssa.OpStore, ssa.OpCmpXchg, ssa.OpAtomicRMW:
		p.access(v)
	case ssa.OpFence:
		p.orderings(v)
	case ssa.OpVAArg:
		p.operands(" ", v, 0, 1)
		p.write(", ", v.Type.String())
	case ssa.OpRet:
		p.wordIf(v.NumOperands() == 0, "void")
		p.operands(" ", v, 0, v.NumOperands())
	case ssa.OpBr:
		p.targets(" ", succs...)
	case ssa.OpCondBr:
		p.operands(" ", v, 0, 1)
		p.targets(", ", succs...)
	case ssa.OpSwitch:
		p.switchCases(v)
	case ssa.OpIndirectBr:
		p.operands(" ", v, 0, 1)
		p.write(",")
		p.targetList(succs)
	case ssa.OpLandingPad:
		p.landingPad(v)
	default:
		p.funclet(v)
	}
}

// phi writes the edges of the input in their old order, and then the new ones.
func (p *printer) phi(phi *ssa.Value) {
	var room [8]int
	order := room[:0]
	for i := range phi.NumOperands() {
		order = append(order, i)
	}
	place := func(i int) int {
		at, _ := phi.Use(i).Source()
		return int(uint32(at.Start - 1)) // a new edge has offset 0, which wraps round to the greatest
	}
	slices.SortStableFunc(order, func(a, b int) int { return place(a) - place(b) })
	p.word(phi.Type.String())
	for n, i := range order {
		if n > 0 {
			p.write(",")
		}
		p.write(" [ ")
		p.operand(phi, i)
		p.write(", ")
		p.name(phi.Block.Preds[i].Block.Label())
		p.write(" ]")
	}
}

func (p *printer) alignment(v *ssa.Value) {
	if v.StatesAlign() {
		p.write(", align ")
		p.number(uint64(v.Align()))
	}
}

func (p *printer) alloca(v *ssa.Value) {
	p.wordIf(v.InAlloca, "inalloca")
	p.wordIf(v.SwiftError, "swifterror")
	p.word(v.Elem.String())
	p.operands(", ", v, 0, v.NumOperands())
	p.alignment(v)
	if v.Type.AddrSpace != 0 {
		p.write(",")
		p.addrSpace(v.Type.AddrSpace)
	}
}

func (p *printer) access(v *ssa.Value) {
	p.wordIf(v.Ordering != ssa.NotAtomic && (v.Op == ssa.OpLoad || v.Op == ssa.OpStore), "atomic")
	p.wordIf(v.Weak, "weak")
	p.wordIf(v.Volatile && !v.Elementwise || v.WrittenVolatile, "volatile")
	p.wordIf(v.Elementwise, "elementwise")
	p.word(v.Operation)
	separator := " "
	if v.Op == ssa.OpLoad {
		p.word(v.Type.String())
		separator = ", "
	}
	p.operands(separator, v, 0, v.NumOperands())
	p.orderings(v)
	p.alignment(v)
}

func (p *printer) orderings(v *ssa.Value) {
	if v.Scope != "" {
		p.write(" syncscope(", v.Scope, ")")
	}
	if v.Op == ssa.OpCmpXchg {
		p.write(" ", v.Success.String(), " ", v.Failure.String())
	} else {
		p.word(v.Ordering.String())
	}
}

func (p *printer) switchCases(v *ssa.Value) {
	succs := v.Block.Succs
	p.operands(" ", v, 0, 1)
	p.targets(", ", succs[0])
	p.write(" [")
	for i := 1; i < len(succs); i++ {
		p.write(p.newline, p.indent)
		p.operands("  ", v, i, i+1)
		p.targets(", ", succs[i])
	}
	p.write(p.newline, p.indent, "]")
}

// continueLine starts the second line of an instruction, as LLVM indents it.
func (p *printer) continueLine() { p.write(p.newline, p.indent, "        ") }

func (p *printer) landingPad(v *ssa.Value) {
	p.word(v.Type.String())
	if v.Cleanup {
		p.continueLine()
		p.write("cleanup")
	}
	for i := range v.NumOperands() {
		clause := "catch "
		if v.Operand(i).Type.Kind == ssa.ArrayType {
			clause = "filter "
		}
		p.continueLine()
		p.operands(clause, v, i, i+1)
	}
}

func (p *printer) funclet(v *ssa.Value) {
	succs := v.Block.Succs
	if v.Op.IsPad() {
		p.write(" within ")
	} else {
		p.write(" from ")
	}
	p.name(v.Operand(0))
	switch v.Op {
	case ssa.OpCatchPad, ssa.OpCleanupPad:
		p.write(" [")
		p.operands("", v, 1, v.NumOperands())
		p.write("]")
		return
	case ssa.OpCatchRet:
		p.targets(" to ", succs...)
		return
	}
	handlers := len(succs)
	if v.Unwinds {
		handlers--
	}
	if v.Op == ssa.OpCatchSwitch {
		p.targetList(succs[:handlers])
	}
	p.targets(" unwind ", succs[handlers:]...)
	p.wordIf(!v.Unwinds, "unwind to caller")
}

func (p *printer) tailMarker(site *ssa.CallSite) {
	if site.Tail != ssa.TailNone {
		p.write(site.Tail.String(), " ")
	}
}

func (p *printer) call(v *ssa.Value) {
	site, args := &v.Call.Site, int(v.Call.NumArgs)
	p.word(site.Convention)
	p.word(site.Attrs.Result.String())
	if site.HasAddrSpace {
		p.addrSpace(site.AddrSpace)
	}
	signature := v.Elem
	if signature == nil {
		signature = v.Type
	}
	p.write(" ", signature.String(), " ")
	p.name(v.Operand(0))
	p.write("(")
	for i := range args {
		if i > 0 {
			p.write(", ")
		}
		p.write(v.Operand(i + 1).Type.String())
		p.word(site.Attrs.Param(i).String())
		p.write(" ")
		p.operand(v, i+1)
	}
	p.dots(site.PassesOn, args)
	p.write(")")
	p.functionAttributes(site.Attrs.Func)
	p.bundles(v, 1+args)
	if v.Op == ssa.OpCall {
		return
	}
	succs := v.Block.Succs
	p.continueLine()
	p.targets("to ", succs[0])
	if v.Op == ssa.OpInvoke {
		p.targets(" unwind ", succs[1])
	} else {
		p.targetList(succs[1:])
	}
}

// bundles writes a call's operand bundles, whose operands start at an index.
func (p *printer) bundles(v *ssa.Value, next int) {
	separator := " [ "
	for _, b := range v.Call.Site.Bundles {
		p.write(separator, b.Tag, "(")
		p.operands("", v, next, next+int(b.NumOperands))
		p.write(")")
		separator, next = ", ", next+int(b.NumOperands)
	}
	p.wordIf(v.Call.Bundled, "]")
}
