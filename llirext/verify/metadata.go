package verify

import (
	"iter"
	"slices"
	"strings"

	"github.com/llopt/llopt/internal/moduleflag"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Metadata returns the first fault in a module's numbered nodes, which it decodes, or in its named lists.
func Metadata(m *ssa.Module, nodes iter.Seq[*ssa.Metadata]) (err error) {
	defer token.Catch(&err)
	c := newDebugChecker(m)
	for ref := range nodes {
		c.shape(ref)
	}
	for _, named := range m.NamedMetadata {
		c.namedList(named)
	}
	for _, g := range m.Globals {
		c.at = g.Offset()
		for _, a := range g.Attachments.List() {
			c.inlineShape(a.Node)
			if a.Kind == ssa.MDDebug && g.Kind == ssa.GlobalVariable {
				c.expect("the !dbg of a variable", a.Node, "DIGlobalVariableExpression DIGlobalVariable")
			}
		}
	}
	return nil
}

// debugChecker checks specialized nodes.
type debugChecker struct {
	checker
	// hasVersion is set if the module states the version of debug info that LLVM reads, and isCurrent if it also
	// lists its compile units. LLVM drops any other debug info, so then only the grammar of the nodes counts.
	hasVersion, isCurrent bool
}

func newDebugChecker(m *ssa.Module) *debugChecker {
	const currentVersion = 3
	version, _ := m.Flag("Debug Info Version")
	hasVersion := version == currentVersion
	hasUnits := slices.ContainsFunc(m.NamedMetadata, func(named ssa.NamedMetadata) bool { return named.Name == "llvm.dbg.cu" })
	return &debugChecker{checker: checker{m: m}, hasVersion: hasVersion, isCurrent: hasVersion && hasUnits}
}

// expect returns a node, which must be of one of some kinds.
func (c *debugChecker) expect(what string, ref *ssa.Metadata, kinds string) *ssa.Node {
	n := c.node(ref)
	if c.isCurrent && !hasKind(n, kinds) {
		c.failf("%s must be a !%s, found %s", what, strings.ReplaceAll(kinds, " ", " or !"), describeKind(n))
	}
	return n
}

func hasKind(n *ssa.Node, kinds string) bool {
	for kind := range strings.SplitSeq(kinds, " ") {
		if kind == n.Kind || kind == "{}" && n.Kind == "" {
			return true
		}
	}
	return false
}

func describeKind(n *ssa.Node) string {
	if n.Kind == "" {
		return "a tuple"
	}
	return "a !" + n.Kind
}

// inlineShape checks a node that is written in place. Those with a number are checked once, for the module.
func (c *debugChecker) inlineShape(ref *ssa.Metadata) {
	if ref != nil && ref.Form == ssa.MetadataInline {
		outer := c.at
		c.shape(ref)
		c.at = outer
	}
}

func (c *debugChecker) shape(ref *ssa.Metadata) {
	c.at = int(ref.Offset)
	n := c.node(ref)
	switch n.Kind {
	case "":
	case "DIExpression":
		c.expression(n)
	case "DIArgList", "GenericDINode":
		return
	default:
		c.fields(n)
	}
	for i := range n.Operands {
		c.inlineShape(n.Operands[i].Ref)
	}
}

func (c *debugChecker) expression(n *ssa.Node) {
	for _, op := range n.Operands {
		if op.Field != "" || !isUnsigned(op.Text) && !isWord(op.Text, "DW_OP_") && !isWord(op.Text, "DW_ATE_") {
			c.failf("a !DIExpression holds operations and unsigned numbers, found '%.40s'", op.Text)
		}
	}
}

func (c *debugChecker) fields(n *ssa.Node) {
	schema := schemas()[n.Kind]
	if schema == nil {
		c.unknown(n.Kind, "a kind of node")
	}
	var seen uint64
	for i := range n.Operands {
		op := &n.Operands[i]
		field := schema.fields[op.Field]
		switch {
		case op.Field == "":
			c.failf("expected the name of a field of !%s before operand %d", n.Kind, i+1)
		case field == nil:
			c.unknown(op.Field, "a field of !"+n.Kind)
		case seen&field.bit != 0:
			c.failf("this !%s has two fields '%s'", n.Kind, op.Field)
		case op.Ref == nil && (!field.holds(op.Text) || op.Text == "null" && field.bit&schema.notNull != 0):
			c.failf("the field '%s' takes %s, found '%.40s'", op.Field, field.what, op.Text)
		case op.Ref != nil && !field.takesNode:
			c.failf("the field '%s' takes %s, found a node", op.Field, field.what)
		case op.Ref != nil && field.kinds != "":
			c.expect(field.title, op.Ref, field.kinds)
		}
		seen |= field.bit
	}
	for _, name := range schema.required {
		if seen&schema.fields[name].bit == 0 {
			c.failf("a !%s needs the field '%s'", n.Kind, name)
		}
	}
	if n.Kind == "DICompileUnit" && c.hasVersion && !c.isCurrent {
		c.failf("this !DICompileUnit must be listed in !llvm.dbg.cu")
	}
	isDefinition := n.Kind == "DISubprogram" && strings.Contains(n.Field("spFlags").Text, "DISPFlagDefinition")
	if (n.Kind == "DICompileUnit" || isDefinition) && !n.Distinct {
		c.failf("this !%s must be distinct", n.Kind)
	}
}

func (c *debugChecker) namedList(named ssa.NamedMetadata) {
	c.shape(named.List)
	list := c.node(named.List)
	var flags []string
	for i, op := range list.Operands {
		c.at = int(named.List.Offset)
		if op.Ref == nil {
			c.failf("!%s is a list of nodes, and operand %d is none", named.Name, i+1)
		}
		n := c.node(op.Ref)
		switch named.Name {
		case "llvm.dbg.cu":
			c.expect("each operand of !llvm.dbg.cu", op.Ref, "DICompileUnit")
		case "llvm.ident", "llvm.commandline":
			if n.Len() != 1 || !isString(n, 0) {
				c.failf("each operand of !%s holds one string, and operand %d does not", named.Name, i+1)
			}
		case moduleflag.ListName:
			c.at = int(op.Ref.Offset)
			flags = c.moduleFlag(n, flags)
		}
	}
}

// moduleFlag adds the name of a flag to those before it.
func (c *debugChecker) moduleFlag(n *ssa.Node, before []string) []string {
	behaviour, name := moduleflag.BehaviourOf(n), n.Text(moduleflag.NameOperand)
	switch {
	case n.Len() != moduleflag.NumOperands || !behaviour.IsValid() || !isString(n, moduleflag.NameOperand):
		c.failf(`a module flag is !{i32 1 to 8, !"name", value}`)
	case behaviour.TakesNode() && n.Node(moduleflag.ValueOperand) == nil:
		c.failf("the value of the module flag %q must be a node", name)
	case (behaviour.TakesInteger() || name == "wchar_size") && !isInt(n, moduleflag.ValueOperand):
		c.failf("the value of the module flag %q must be an integer", name)
	case behaviour == moduleflag.Require:
		return before
	case slices.Contains(before, name):
		c.failf("the module flag %q is given twice", name)
	}
	return append(before, name)
}
