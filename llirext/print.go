package llirext

import (
	"slices"
	"strconv"
)

func (s *splicer) typed(v *Value) {
	s.write(v.Type.String(), " ")
	s.name(v)
}

func (s *splicer) target(separator string, e Edge) {
	s.write(separator, "label ")
	s.name(e.Block.label)
}

func alignment(v *Value) string { return ", align " + strconv.FormatInt(v.Align(), 10) }

// print writes an instruction that a pass made, from its opcode on.
func (s *splicer) print(v *Value) {
	s.write(v.Op.String(), v.Flags.String())
	switch succs := v.Block.Succs; {
	case v.Op.IsBinary():
		if v.Op == OpICmp || v.Op == OpFCmp {
			s.write(" ", predNames(v.Op)[v.Pred])
		}
		s.write(" ")
		s.typed(v.Operand(0))
		s.write(", ")
		s.name(v.Operand(1))
	case v.Op == OpPhi:
		s.write(" ", v.Type.String(), s.phiEdges(v))
	case v.Op == OpLoad:
		s.write(" ", v.Type.String(), ", ")
		s.typed(v.Operand(0))
		s.write(alignment(v))
	case v.Op == OpSwitch:
		s.write(" ")
		s.typed(v.Operand(0))
		s.target(", ", succs[0])
		s.write(" [")
		for i := 1; i < len(succs); i++ {
			s.newLine()
			s.write("  ")
			s.typed(v.Operand(i))
			s.target(", ", succs[i])
		}
		s.newLine()
		s.write("]")
	default:
		s.printList(v)
	}
	for i := range v.attached {
		switch a := &v.attached[i]; {
		case a.dropped:
		case a.made != "" && a.kind == MDProf:
			s.write(", !prof ", a.made)
		default:
			s.write(", ", s.f.attachmentText(&attachment{span: span{a.start, a.nodeAt}}))
			if a.made != "" {
				s.write(a.made)
			} else {
				s.copy(a.nodeAt, a.end)
			}
		}
	}
}

// printList writes the operands of an instruction that lists each with its type.
func (s *splicer) printList(v *Value) {
	separator := " "
	for i := range v.ops {
		s.write(separator)
		s.typed(v.Operand(i))
		separator = ", "
	}
	for _, index := range v.Indices {
		s.write(", ", strconv.FormatUint(index, 10))
	}
	if v.Op.IsCast() {
		s.write(" to ", v.Type.String())
	}
	if v.Op.IsTerminator() {
		for _, e := range v.Block.Succs {
			s.target(separator, e)
			separator = ", "
		}
	}
}

// phiEdges spells the list of a phi's edges: those of the input in their old order, then the new ones.
func (s *splicer) phiEdges(phi *Value) string {
	order := make([]int, len(phi.ops))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(uint32(phi.ops[a].start-1)) - int(uint32(phi.ops[b].start-1)) })
	var text []byte
	for n, i := range order {
		if n > 0 {
			text = append(text, ',')
		}
		text = append(text, " [ "...)
		if u := &phi.ops[i]; u.def.Const != nil && u.end != 0 && !u.changed {
			text = append(text, s.src[u.start:u.end]...)
		} else {
			text = s.f.appendName(text, u.def)
		}
		text = s.f.appendName(append(text, ", "...), phi.Block.Preds[i].Block.label)
		text = append(text, " ]"...)
	}
	return string(text)
}
