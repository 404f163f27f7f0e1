package verify

import "github.com/llopt/llopt/llirext/ssa"

// attachments checks those that promise something. [DebugInfo] checks the debug location.
func (c *funcChecker) attachments(v *ssa.Value) {
	for _, a := range v.Attachments.List() {
		switch a.Kind {
		case ssa.MDTBAA:
			c.accessTag(v, c.tuple(a))
		case ssa.MDRange:
			c.attachedTo(v, a, v.Op == ssa.OpLoad || v.Call != nil, "a load or a call")
			c.ranges(v.Type.Scalar(), c.tuple(a))
		case ssa.MDNonNull:
			c.attachedTo(v, a, v.Op == ssa.OpLoad && v.Type.Kind == ssa.PointerType, "a load of a pointer")
			if n := c.tuple(a); n.Len() > 0 && !c.mayBeLLVM14() {
				c.failf("!nonnull takes an empty node, found one with %d operands", n.Len())
			}
		case ssa.MDAlign, ssa.MDDereferenceable:
			c.attachedTo(v, a, (v.Op == ssa.OpLoad || v.Op == ssa.OpIntToPtr) && v.Type.Kind == ssa.PointerType, "a load of a pointer")
			c.byteCount(a)
		case ssa.MDInvariantGroup:
			c.attachedTo(v, a, v.Op == ssa.OpLoad || v.Op == ssa.OpStore, "a load or a store")
		case ssa.MDScope, ssa.MDNoAlias:
			c.scopes(a)
		case ssa.MDAccessGroup:
			c.accessGroups(c.tuple(a))
		case ssa.MDProf:
			c.profile(v, c.tuple(a))
		}
	}
}

func (c *funcChecker) attachedTo(v *ssa.Value, a ssa.Attachment, fits bool, what string) {
	if !fits {
		c.failf("!%s belongs on %s, not on this %s of type %s", a.Name, what, v.Op, v.Type)
	}
}

func (c *checker) tuple(a ssa.Attachment) *ssa.Node {
	n := c.node(a.Node)
	if n.Kind != "" {
		c.failf("!%s takes a tuple, found a !%s", a.Name, n.Kind)
	}
	return n
}

func isString(n *ssa.Node, i int) bool {
	text := n.Operand(i).Text
	return text != "" && text[0] == '!'
}

func isInt(n *ssa.Node, i int) bool {
	c := n.Operand(i).Const
	return c != nil && c.Kind == ssa.ConstInt
}

func (c *checker) byteCount(a ssa.Attachment) {
	n := c.tuple(a)
	count, ok := n.Int(0)
	if !ok || n.Len() != 1 || n.Operands[0].Const.Typ != c.m.Types.I64 {
		c.failf("!%s takes one i64", a.Name)
	}
	if a.Kind == ssa.MDAlign && !isAlignment(uint64(count)) {
		c.failf("!align takes a power of two, found %d", count)
	}
}

func (c *checker) ranges(t *ssa.Type, n *ssa.Node) {
	if n.Len() == 0 || n.Len()%2 != 0 {
		c.failf("!range takes pairs of bounds, found %d operands", n.Len())
	}
	for i, op := range n.Operands {
		if !isInt(n, i) || op.Const.Typ != t {
			c.failf("operand %d of !range must be a constant of type %s", i+1, t)
		}
	}
	bound := func(i int) *ssa.Const { return n.Operands[i].Const }
	less := func(i, j int) bool { return bound(i).SignedBig().Cmp(bound(j).SignedBig()) < 0 }
	for i := 0; i < n.Len(); i += 2 {
		if bound(i).Equal(bound(i + 1)) {
			c.failf("the bounds of a !range must differ, but both are %s", bound(i).Ident())
		}
		if i > 0 && (!less(i-2, i) || less(i-2, i-1) && !less(i-1, i)) {
			c.failf("the pairs of a !range must ascend and lie apart, but that from %s does not", bound(i).Ident())
		}
	}
}

func (c *funcChecker) scopes(a ssa.Attachment) {
	list := c.tuple(a)
	if !c.scopeLists.isNew(list, list.ID) {
		return
	}
	const scopeOperands, domainOperands = 2, 1
	for i := range list.Len() {
		if scope := list.Node(i); !isScopeOrDomain(scope, scopeOperands) || !isScopeOrDomain(scope.Node(1), domainOperands) {
			c.failf("!%s takes a list of scopes, each !{itself, its domain}, and operand %d is none", a.Name, i+1)
		}
	}
}

// isScopeOrDomain reports whether a node has so many operands, the first itself or a name, and then perhaps a description.
func isScopeOrDomain(n *ssa.Node, operands int) bool {
	hasLength := n.Len() == operands || n.Len() == operands+1 && isString(n, operands)
	return hasLength && (n.Node(0) == n || isString(n, 0))
}

func (c *checker) accessGroups(n *ssa.Node) {
	for i := range n.Len() {
		if group := n.Node(i); (group == nil || !group.Distinct || group.Len() > 0) && !c.mayBeLLVM14() {
			c.failf("!llvm.access.group takes a distinct !{} or a list of those, and operand %d is none", i+1)
		}
	}
}

func (c *funcChecker) profile(v *ssa.Value, n *ssa.Node) {
	if !isString(n, 0) {
		c.failf(`!prof starts with a string, such as !"branch_weights"`)
	}
	if n.Text(0) != "branch_weights" {
		return
	}
	first := 1
	if isString(n, 1) { // where the weights come from
		first++
	}
	for i := first; i < n.Len(); i++ {
		if !isInt(n, i) {
			c.failf("operand %d of !prof must be an integer", i+1)
		}
	}
	found, want := n.Len()-first, len(v.Block.Succs)
	switch {
	case v.Op == ssa.OpSelect:
		want = 2
	case v.Op == ssa.OpCall, v.Op == ssa.OpInvoke && found == 1:
		want = 1
	case !v.Op.IsTerminator() || want == 0:
		c.failf("a %s has no branch weights", v.Op)
	}
	if found != want {
		c.failf("expected %d branch weights, found %d", want, found)
	}
}
