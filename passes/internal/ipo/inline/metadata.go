package inline

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// metadataMap makes the metadata of one inlined copy its own. Its locations say where it was inlined. Its alias scopes
// are new, since they hold within one call, and so are the identities of its loops and assignments.
type metadataMap struct {
	caller *ssa.Func
	// at is the location of the call, or nil if the caller has no debug info.
	at *ssa.Metadata
	// located is set if the callee has debug info.
	located bool
	// site is a distinct copy of at, which tells this call from another in the same place.
	site      *ssa.Metadata
	locations map[*ssa.Metadata]inlinedLocation
	nodes     map[*ssa.Node]*ssa.Metadata
	lists     map[*ssa.Attachments]*ssa.Attachments
}

// inlinedLocation is one of the callee's locations as inlined, and how many calls were inlined on the way to it.
type inlinedLocation struct {
	loc   *ssa.Metadata
	depth int
}

// maxInlinedDepth bounds the inlined frames that debug info tells apart. Deeper code counts as the call that led there.
// Each function of a chain of wrappers would otherwise hold the variables of all below it.
const maxInlinedDepth = 100

// start begins a copy of a callee at a location, which may be nil.
func (m *metadataMap) start(caller *ssa.Func, at *ssa.Metadata, callee *ssa.Func) {
	m.caller, m.at, m.located, m.site = caller, at, callee.Subprogram() != nil, nil
	if m.at == nil || caller.Subprogram() == nil || caller.Module.Node(m.at) == nil {
		m.at = caller.NoLine()
	}
	m.locations, m.nodes, m.lists = slab.Emptied(m.locations), slab.Emptied(m.nodes), slab.Emptied(m.lists)
}

func (m *metadataMap) adjust(v *ssa.Value) {
	f := m.caller
	if m.located {
		f.SetLoc(v, m.location(v.Loc))
	} else {
		f.SetLoc(v, m.at)
	}
	if v.Call != nil && v.Loc == nil { // it may yet be inlined itself
		f.SetLoc(v, m.at)
	}
	f.SetAttachments(v, m.attachments(v.Attachments))
	if v.Is(ssa.IntrinsicScopeDecl) && v.Operand(1).Const.Metadata.Node != nil {
		f.SetOperand(v, 1, f.Const(ssa.NewMetadataConst(v.Operand(1).Type, m.scopes(v.Operand(1).Const.Metadata.Node, 0))))
	}
}

func (m *metadataMap) adjustNote(n *ssa.Note) {
	inlined := m.inlined(n.Loc, false)
	n.Loc = inlined.loc
	if n.Loc == nil || inlined.depth > maxInlinedDepth {
		m.caller.DropNote(n)
	}
	if n.Kind != "assign" {
		return
	}
	args := n.Args()
	for i, arg := range args {
		if node := m.caller.Module.Node(arg.Node); node != nil && node.Kind == "DIAssignID" {
			args[i].Node = m.assignment(node)
		}
	}
	m.caller.SetArgs(n, args)
}

// location returns one of the callee's locations as inlined here, or nil.
func (m *metadataMap) location(loc *ssa.Metadata) *ssa.Metadata { return m.inlined(loc, false).loc }

// inlined is [metadataMap.location] with the depth. A link in a chain of inlinedAt is distinct.
func (m *metadataMap) inlined(loc *ssa.Metadata, isLink bool) inlinedLocation {
	if loc == nil || m.at == nil {
		return inlinedLocation{}
	}
	if known, ok := m.locations[loc]; ok {
		return known
	}
	old := m.caller.Module.Node(loc)
	if old == nil || old.Kind != "DILocation" {
		return inlinedLocation{}
	}
	if isLink { // ends a chain that leads back to itself
		m.locations[loc] = inlinedLocation{loc: m.at}
	}
	fields, link := splitLocation(old)
	result := m.inlined(link, true)
	if result.loc == nil {
		result.loc = m.callSite()
	}
	result.depth++
	if result.depth <= maxInlinedDepth {
		result.loc = ssa.NewMetadata(&ssa.Node{Kind: old.Kind, Distinct: isLink, Operands: fields, InlinedAt: result.loc})
	}
	m.locations[loc] = result
	return result
}

// splitLocation returns a location's inlinedAt, and its other fields.
func splitLocation(loc *ssa.Node) (fields []ssa.NodeOperand, inlinedAt *ssa.Metadata) {
	i := slices.IndexFunc(loc.Operands, func(op ssa.NodeOperand) bool { return op.Field == "inlinedAt" })
	if i < 0 {
		return loc.Operands, loc.InlinedAt
	}
	return slices.Concat(loc.Operands[:i], loc.Operands[i+1:]), loc.Operands[i].Ref
}

func (m *metadataMap) callSite() *ssa.Metadata {
	if m.site == nil {
		at := *m.caller.Module.Node(m.at)
		at.Distinct = true
		m.site = ssa.NewMetadata(&at)
	}
	return m.site
}

func (m *metadataMap) attachments(old *ssa.Attachments) *ssa.Attachments {
	isLocal := func(a ssa.Attachment) bool {
		return a.Kind == ssa.MDScope || a.Kind == ssa.MDNoAlias || a.Kind == ssa.MDLoop || a.Kind == ssa.MDAssignID
	}
	if !slices.ContainsFunc(old.List(), isLocal) {
		return old
	}
	if known, ok := m.lists[old]; ok {
		return known
	}
	list := slices.Clone(old.List())
	for i := range list {
		a := &list[i]
		switch node := m.caller.Module.Node(a.Node); {
		case !isLocal(*a):
		case node == nil:
			a.Node = nil
		case a.Kind == ssa.MDLoop:
			a.Node = m.loop(a.Node, node)
		case a.Kind == ssa.MDAssignID:
			a.Node = m.assignment(node)
		default:
			a.Node = m.scopes(a.Node, 0)
		}
	}
	m.lists[old] = ssa.NewAttachments(slices.DeleteFunc(list, func(a ssa.Attachment) bool { return a.Node == nil })...)
	return m.lists[old]
}

func (m *metadataMap) assignment(id *ssa.Node) *ssa.Metadata {
	if m.nodes[id] == nil {
		m.nodes[id] = ssa.NewMetadata(&ssa.Node{Kind: id.Kind, Distinct: true})
	}
	return m.nodes[id]
}

// loop returns a loop's hints with their locations as inlined here. Hints that have none can be shared.
func (m *metadataMap) loop(ref *ssa.Metadata, old *ssa.Node) *ssa.Metadata {
	isLocation := func(i int) bool { return old.Node(i) != nil && old.Node(i).Kind == "DILocation" }
	located := false
	for i := range old.Len() {
		located = located || isLocation(i)
	}
	if !located {
		return ref
	}
	if m.nodes[old] != nil {
		return m.nodes[old]
	}
	hints := &ssa.Node{Distinct: true}
	m.nodes[old] = ssa.NewMetadata(hints)
	hints.Operands = []ssa.NodeOperand{{Ref: m.nodes[old]}}
	for i := 1; i < old.Len(); i++ {
		if !isLocation(i) {
			hints.Operands = append(hints.Operands, old.Operands[i])
		} else if loc := m.location(old.Operands[i].Ref); loc != nil {
			hints.Operands = append(hints.Operands, ssa.NodeOperand{Ref: loc})
		}
	}
	return m.nodes[old]
}

// scopes copies a list of scopes at level 0, a scope at level 1, or a domain at level 2. The latter two name themselves first.
func (m *metadataMap) scopes(ref *ssa.Metadata, level int) *ssa.Metadata {
	const domainLevel = 2
	old := m.caller.Module.Node(ref)
	if old == nil || level > domainLevel {
		return ref
	}
	if m.nodes[old] != nil {
		return m.nodes[old]
	}
	copied := &ssa.Node{Distinct: level > 0, Operands: slices.Clone(old.Operands)}
	m.nodes[old] = ssa.NewNumberedMetadata(copied)
	for i, op := range copied.Operands {
		if i == 0 && level > 0 {
			copied.Operands[i] = ssa.NodeOperand{Ref: m.nodes[old]}
		} else if op.Ref != nil {
			copied.Operands[i] = ssa.NodeOperand{Ref: m.scopes(op.Ref, level+1)}
		}
	}
	return m.nodes[old]
}
