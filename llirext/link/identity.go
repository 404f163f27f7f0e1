package link

import (
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// identities numbers metadata so that two operands, of any modules, have one number if LLVM takes them for the same.
type identities struct {
	byNode     map[*ssa.Node]int
	byContents map[string]int
	count      int
}

func (ids *identities) of(o operand) int {
	switch {
	case o.Node != nil:
		return ids.ofNode(o)
	case strings.HasPrefix(o.Text, "!"):
		return ids.ofContents("!" + token.Unquote(o.Text[1:]))
	}
	return ids.ofContents(o.unit.translate(o.written()))
}

func (ids *identities) ofNode(o operand) int {
	if id, known := ids.byNode[o.Node]; known {
		return id
	}
	ids.count++
	ids.byNode[o.Node] = ids.count // for good if it is distinct or leads back to itself
	if o.Node.Kind == "" && !o.Node.Distinct {
		contents := []byte{'{'}
		for i := range o.Node.Len() {
			contents = strconv.AppendInt(append(contents, ' '), int64(ids.of(o.member(i))), 10)
		}
		ids.byNode[o.Node] = ids.ofContents(string(contents))
	}
	return ids.byNode[o.Node]
}

func (ids *identities) ofContents(contents string) int {
	if ids.byContents[contents] == 0 {
		ids.count++
		ids.byContents[contents] = ids.count
	}
	return ids.byContents[contents]
}

// distinct returns some operands, each once.
func (ids *identities) distinct(operands []operand) (kept []operand) {
	seen := map[int]bool{}
	for _, o := range operands {
		if id := ids.of(o); !seen[id] {
			seen[id], kept = true, append(kept, o)
		}
	}
	return kept
}
