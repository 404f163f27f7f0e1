package downgrade

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/llopt/llopt/internal/moduleflag"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// metadataTable has the nodes that the output needs. They keep their numbers.
type metadataTable struct {
	rewritten   map[*ssa.Metadata]*ssa.Metadata // nil for one that is dropped
	attachments map[*ssa.Attachments]*ssa.Attachments
	moduleFlags map[*ssa.Node]bool
	needed      []*ssa.Metadata
}

func newMetadataTable() metadataTable {
	return metadataTable{
		rewritten: map[*ssa.Metadata]*ssa.Metadata{}, attachments: map[*ssa.Attachments]*ssa.Attachments{}, moduleFlags: map[*ssa.Node]bool{},
	}
}

func (d *downgrader) decode(ref *ssa.Metadata) *ssa.Node {
	if n := ref.Decoded(); n != nil {
		return n
	}
	n, err := d.m.Loader.Node(ref)
	check(err)
	return n
}

// reference returns what to write for a reference to a node, or nil if the node is dropped.
func (d *downgrader) reference(ref *ssa.Metadata) *ssa.Metadata {
	if ref == nil {
		return nil
	}
	table := &d.metadata
	result, seen := table.rewritten[ref]
	if seen {
		return result
	}
	switch n := d.decode(ref); {
	case n.Kind == "DIAssignID", n.Kind != "" && d.dropsDebugInfo:
	case ref.Form == ssa.MetadataInline:
		result = ssa.NewMetadata(d.node(n))
	default:
		result, table.needed = ref, append(table.needed, ref)
	}
	table.rewritten[ref] = result
	return result
}

func (d *downgrader) node(n *ssa.Node) *ssa.Node {
	if n.Kind != "" {
		return d.debugNode(n)
	}
	result := new(ssa.Node)
	for i, op := range n.Operands {
		switch {
		case op.Ref != nil:
			op.Ref = d.reference(op.Ref)
			if op.Ref == nil {
				continue
			}
		case op.Const != nil:
			op.Const = d.natural(op.Const)
		case i == 1 && n.Text(0) == "branch_weights": // where they come from
			continue
		}
		result.Operands = append(result.Operands, op)
	}
	if d.metadata.moduleFlags[n] {
		d.replaceMin(result)
	}
	return result
}

// replaceMin gives a module flag with the behaviour Min, which LLVM 14 lacks, the one that clang 14 gave it.
func (d *downgrader) replaceMin(flag *ssa.Node) {
	if moduleflag.BehaviourOf(flag) != moduleflag.Min {
		return
	}
	old := moduleflag.Error
	if flag.Text(moduleflag.NameOperand) == "PIC Level" {
		old = moduleflag.Max
	}
	flag.Operands[moduleflag.BehaviourOperand].Const = ssa.NewNumber(d.types.I32, uint64(old))
}

func (d *downgrader) attachments(as *ssa.Attachments) *ssa.Attachments {
	if as == nil {
		return nil
	}
	result, seen := d.metadata.attachments[as]
	if seen {
		return result
	}
	var list []ssa.Attachment
	for _, a := range as.List() {
		if a.Name == "kcfi_type" || a.Name == "pcsections" {
			d.refuse("!%s", a.Name)
		}
		if !d.hasNewerForm(a) {
			a.Node = d.reference(a.Node)
			list = append(list, a)
		}
	}
	result = ssa.NewAttachments(slices.DeleteFunc(list, func(a ssa.Attachment) bool { return a.Node == nil })...)
	d.metadata.attachments[as] = result
	return result
}

// hasNewerForm reports whether LLVM 14 knows an attachment's name, and would refuse what it holds.
func (d *downgrader) hasNewerForm(a ssa.Attachment) bool {
	switch a.Name {
	case "annotation":
		return slices.ContainsFunc(d.decode(a.Node).Operands, func(op ssa.NodeOperand) bool { return op.Ref != nil })
	case "prof":
		return d.decode(a.Node).Text(0) == "unknown"
	}
	return false
}

func (d *downgrader) metadataArg(arg ssa.MetadataArg) ssa.MetadataArg {
	arg.Node = d.reference(arg.Node)
	arg.Values = slices.Clone(arg.Values)
	for i, w := range arg.Values {
		w = w.Current()
		w.Const = d.natural(w.Const)
		arg.Values[i] = w
	}
	return arg
}

func (d *downgrader) namedMetadata() (lines []string) {
	for _, named := range d.m.NamedMetadata {
		d.at = int(named.List.Offset)
		list := d.decode(named.List)
		if named.Name == moduleflag.ListName {
			for i := range list.Len() {
				d.metadata.moduleFlags[list.Node(i)] = true
			}
		}
		if kept := d.node(list); kept.Len() > 0 || list.Len() == 0 {
			lines = append(lines, "!"+named.Name+" = "+text.Node(d.m.Module, kept))
		}
	}
	return lines
}

// numberedMetadata returns the definitions of all nodes that were referred to, and of those that they refer to.
func (d *downgrader) numberedMetadata() []string {
	type definition struct {
		number uint32
		line   string
	}
	var all []definition
	for i := 0; i < len(d.metadata.needed); i++ {
		ref := d.metadata.needed[i]
		d.at = int(ref.Offset)
		n, distinct := d.decode(ref), ""
		if n.Distinct {
			distinct = "distinct "
		}
		all = append(all, definition{ref.Number, "!" + strconv.Itoa(int(ref.Number)) + " = " + distinct + text.Node(d.m.Module, d.node(n))})
	}
	slices.SortFunc(all, func(a, b definition) int { return cmp.Compare(a.number, b.number) })
	lines := make([]string, len(all))
	for i, def := range all {
		lines[i] = def.line
	}
	return lines
}
