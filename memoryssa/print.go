package memoryssa

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// Describer returns a function that spells the access of an instruction, or the phi of a
// label's block, as opt does. It returns "" for any other value. A use is shown with its clobber.
func (s *SSA) Describer() func(v *ssa.Value) string {
	names := map[*Access]string{s.entry: "liveOnEntry"}
	number := func(a *Access) { names[a] = strconv.Itoa(len(names)) }
	for v := range s.F.Instructions() {
		if a := s.Of(v); a != nil && a.Kind == Def {
			number(a)
		}
	}
	for b := range s.F.Blocks() {
		if phi := s.Phi(b); phi != nil {
			number(phi)
		}
	}
	return func(v *ssa.Value) string {
		switch a := s.Of(v); {
		case v.Op == ssa.OpLabel && s.Phi(v.Block) != nil:
			return s.describePhi(s.Phi(v.Block), names)
		case a == nil:
			return ""
		case a.Kind == Use:
			return "MemoryUse(" + names[s.Clobber(a)] + ")"
		default:
			return names[a] + " = MemoryDef(" + names[a.Defining()] + ")"
		}
	}
}

func (s *SSA) describePhi(phi *Access, names map[*Access]string) string {
	inputs := make([]string, len(phi.inputs))
	for i, e := range phi.Block.Preds {
		from, input := s.F.Spell(e.Block.Label()), phi.Input(i)
		if _, err := strconv.Atoi(from[1:]); err != nil { // only a number keeps its %
			from = from[1:]
		}
		if input == nil {
			input = s.entry
		}
		inputs[i] = fmt.Sprintf("{%s,%s}", strings.NewReplacer("\n", `\0A`, "\r", `\0D`).Replace(from), names[input])
	}
	return names[phi] + " = MemoryPhi(" + strings.Join(inputs, ",") + ")"
}

// String returns the function's text with a comment for each access.
func (s *SSA) String() string { return text.Annotated(s.F, s.Describer()) }
