package verify

import (
	"sort"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// accessTag checks a !tbaa: the path from the base type, by the offset, must lead to the accessed type.
// A tag in the scalar format, which LLVM upgrades, or in the one with sizes, is checked for its shape alone.
func (c *funcChecker) accessTag(v *ssa.Value, tag *ssa.Node) {
	switch v.Op {
	case ssa.OpLoad, ssa.OpStore, ssa.OpCall, ssa.OpVAArg, ssa.OpAtomicRMW, ssa.OpCmpXchg:
	default:
		c.failf("!tbaa belongs on an access to memory, not on a %s", v.Op)
	}
	if !c.tags.isNew(tag, tag.ID) {
		return
	}
	base, access := tag.Node(0), tag.Node(1)
	offset, hasOffset := tag.Int(2)
	switch {
	case isString(tag, 0) && tag.Len() <= 3 && access != nil: // the scalar format
	case base == nil || access == nil || !hasOffset:
		c.failf("a !tbaa tag is !{base type, accessed type, i64 offset}")
	case access.Len() >= 3 && access.Node(0) != nil: // the format with sizes
	case tag.Len() > 4:
		c.failf("a !tbaa tag has 3 or 4 operands, found %d", tag.Len())
	default:
		if isInt(base, 2) && base.Operands[2].Const.Typ != tag.Operands[2].Const.Typ {
			c.failf("the offset of this !tbaa tag has type %s, but those of its base type have %s", tag.Operands[2].Const.Typ, base.Operands[2].Const.Typ)
		}
		c.constantFlag(tag)
		c.scalarType(access)
		c.accessPath(base, access, offset)
	}
}

func (c *checker) constantFlag(tag *ssa.Node) {
	if tag.Len() == 4 && (!isInt(tag, 3) || tag.Operands[3].Const.Bits > 1) {
		c.failf("operand 4 of a !tbaa tag is 0 or 1")
	}
}

// scalarType checks a type and its ancestors, up to the root, which has at most a name.
func (c *funcChecker) scalarType(t *ssa.Node) {
	first := t
	for depth := 0; (depth == 0 || t.Len() > 1) && c.scalars.isNew(t, t.ID); depth++ {
		offset, hasOffset := t.Int(2)
		if t.Len() > 3 || !isString(t, 0) || t.Node(1) == nil || t.Len() == 3 && (!hasOffset || offset != 0) || depth > token.MaxNesting {
			c.failf(`the accessed type of a !tbaa tag, and each of its ancestors, is !{!"name", parent, i64 0}`)
		}
		t = t.Node(1)
		if t == first {
			c.failf("the type %q of !tbaa is its own ancestor", t.Text(0))
		}
	}
}

func (c *funcChecker) accessPath(t, access *ssa.Node, offset int64) {
	for depth := 0; t != access; depth++ {
		if t.Len() < 2 || depth > token.MaxNesting {
			c.failf("the offset of this !tbaa tag does not lead from its base type to its accessed type, %q", access.Text(0))
		}
		t, offset = c.fieldAt(t, offset)
	}
	if offset != 0 {
		c.failf("this !tbaa tag points %d bytes into its accessed type, not to its start", offset)
	}
}

// fieldAt returns the field of a type that holds an offset, and the offset within that.
func (c *funcChecker) fieldAt(t *ssa.Node, offset int64) (field *ssa.Node, within int64) {
	if t.Len() == 2 {
		return t.Node(1), offset
	}
	if c.structs.isNew(t, t.ID) {
		c.structType(t)
	}
	start := func(field int) int64 { return t.Operands[2+2*field].Const.Signed() }
	after := sort.Search(t.Len()/2, func(field int) bool { return start(field) > offset })
	if after == 0 {
		return nil, 0
	}
	return t.Node(2*after - 1), offset - start(after-1)
}

func (c *checker) structType(t *ssa.Node) {
	previous := int64(0)
	for i := 1; i < t.Len(); i += 2 {
		start, hasStart := t.Int(i + 1)
		if !isString(t, 0) || t.Node(i) == nil || !hasStart || start < previous || t.Operands[i+1].Const.Typ != t.Operands[2].Const.Typ {
			c.failf(`a struct in !tbaa is !{!"name", type, i64 offset, ...} with ascending offsets, and %q is not`, t.Text(0))
		}
		previous = start
	}
}
