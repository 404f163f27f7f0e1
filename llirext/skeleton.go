package llirext

import (
	"fmt"
	"strings"
)

// standIn spells a type for llir. Only its class matters to llir's parser, and repair puts the real
// type in its place, so shapes that differ in a width or a length share one parse.
func standIn(t *Type) string {
	switch t.Kind {
	case VoidType, TokenType:
		return t.name
	case IntType:
		return "i1"
	case FloatType:
		return "float"
	case PointerType:
		return "i8*"
	case VectorType:
		return "<1 x " + standIn(t.Elem) + ">"
	}
	return "{}"
}

// skeleton returns a module for llir to parse, whose first instruction has this shape.
// It holds only words that llir knows, since llir silently skips the others.
func (s *Shape) skeleton() string {
	typed := make([]string, len(s.operands))
	for i, t := range s.operands {
		typed[i] = standIn(t) + " undef"
	}
	text, blocks := s.lower(typed), ""
	switch s.op {
	case OpCatchPad:
		blocks = "p: %s = catchswitch within none [label %b] unwind to caller"
	case OpCatchRet:
		blocks = "p: %s = catchswitch within none [label %b] unwind to caller q: %c = catchpad within %s [] unreachable"
	case OpCleanupRet:
		blocks = "p: %c = cleanuppad within none [] unreachable"
	}
	if !s.op.IsTerminator() {
		text += "\nunreachable"
	}
	return "define void @f() {\nb: " + text + "\n" + blocks + "}"
}

// lower writes the instruction, given its operands with their types.
func (s *Shape) lower(typed []string) string {
	info, result, list := &ops[s.op], standIn(s.result), strings.Join(typed, ", ")
	switch info.form {
	case formBinary:
		pred := ""
		if s.op == OpICmp || s.op == OpFCmp {
			pred = predNames(s.op)[s.Pred]
		}
		return fmt.Sprint(info.name, " ", pred, " ", typed[0], ", undef")
	case formCast:
		return fmt.Sprint(strings.Replace(info.name, "ptrtoaddr", "ptrtoint", 1), " ", list, " to ", result)
	case formCall:
		call := fmt.Sprint(info.name, " ", result, " undef()") // the arguments go into the clone
		return call + map[Op]string{OpInvoke: " to label %b unwind label %b", OpCallBr: " to label %b []"}[s.op]
	case formTyped:
		if len(s.Indices) == 0 {
			return info.name + " " + list
		}
		aggregate, indices := "{}", ""
		for _, index := range s.Indices {
			aggregate, indices = "[0 x "+aggregate+"]", fmt.Sprint(indices, ", ", index)
		}
		typed[0] = aggregate + " undef"
		return fmt.Sprint(info.name, " ", strings.Join(typed, ", "), indices)
	}
	return s.lowerOwn(info.name, result, typed)
}

func (s *Shape) lowerOwn(name, result string, typed []string) string {
	list, ordering := strings.Join(typed, ", "), " "+orderingNames[s.Ordering]
	if (s.op == OpLoad || s.op == OpStore) && s.Ordering != NotAtomic {
		name += " atomic"
	}
	if s.Volatile && s.op != OpAlloca {
		name += " volatile"
	}
	unwind := " unwind to caller"
	if s.unwinds {
		unwind = " unwind label %b"
	}
	switch s.op {
	case OpGEP: // the indices go into the clone; llir would panic on some
		return name + " i8, i8* undef"
	case OpPhi:
		return name + " " + result + " [undef, %b]"
	case OpAlloca:
		return strings.Join(append([]string{name + " i8"}, typed...), ", ")
	case OpLoad:
		return name + " " + result + ", " + list + ordering
	case OpCmpXchg:
		return name + " " + list + ordering + " monotonic"
	case OpAtomicRMW:
		return name + " xchg " + list + ordering
	case OpVAArg:
		return name + " " + list + ", " + result
	case OpLandingPad:
		text := name + " " + result + " cleanup"
		for i, clause := range typed {
			text += map[bool]string{true: " filter ", false: " catch "}[s.operands[i].Kind == ArrayType] + clause
		}
		return text
	case OpCatchPad:
		return name + " within %s []"
	case OpCleanupPad:
		return name + " within none []"
	case OpCatchSwitch:
		return name + " within none [label %b]" + unwind
	case OpCatchRet:
		return name + " from %c to label %b"
	case OpCleanupRet:
		return name + " from %c" + unwind
	case OpBr:
		return name + " label %b"
	case OpCondBr:
		return name + " " + list + ", label %b, label %b"
	case OpSwitch:
		return name + " " + list + ", label %b []"
	case OpIndirectBr:
		return name + " " + list + ", []"
	case OpRet:
		if list == "" {
			return name + " void"
		}
	}
	return name + " " + list + ordering // ret, store, fence
}
