package verify

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// DebugInfo returns the first fault in f's debug locations and records, or in a node that it writes in place.
func DebugInfo(f *ssa.Func) (err error) {
	defer token.Catch(&err)
	c := locationChecker{debugChecker: newDebugChecker(f.Module), f: f, owners: map[*ssa.Node]*ssa.Node{}}
	c.at = f.Offset()
	if ref := f.Subprogram(); ref != nil {
		c.subprogram = c.expect("the !dbg of a function", ref, "DISubprogram")
		if c.isCurrent && !c.subprogram.Distinct {
			c.failf("the !DISubprogram of a definition must be distinct")
		}
	}
	for v := range f.Instructions() {
		for n := range v.Notes() {
			if n.Kind != "" {
				c.record(n)
			}
		}
		c.at = v.Offset()
		c.instruction(v)
	}
	return nil
}

type locationChecker struct {
	*debugChecker
	f          *ssa.Func
	subprogram *ssa.Node
	// owners has the subprogram of each scope that has been asked about, and of each location that is inlined at.
	owners map[*ssa.Node]*ssa.Node
}

func (c *locationChecker) instruction(v *ssa.Value) {
	for _, a := range v.Attachments.List() {
		c.inlineShape(a.Node)
		if a.Kind == ssa.MDAssignID {
			c.expect("!DIAssignID", a.Node, "DIAssignID")
		}
	}
	if v.Loc != nil {
		c.location(v.Loc)
		return
	}
	if !c.isCurrent || c.subprogram == nil || v.Call == nil {
		return
	}
	if callee := v.Call.Callee; callee != nil && callee.IsExact() && callee.Subprogram() != nil {
		c.failf("a call between functions that have debug info needs a !dbg location")
	}
}

// location checks that a location is in the function, and returns it.
func (c *locationChecker) location(ref *ssa.Metadata) *ssa.Node {
	c.inlineShape(ref)
	loc := c.expect("a debug location", ref, "DILocation")
	if !c.isCurrent || c.subprogram == nil {
		return loc
	}
	if owner := c.subprogramOf(loc, "inlinedAt"); owner != c.subprogram {
		c.failf("this debug location is in the subprogram %s, not in that of %s", owner.Field("name").Text, c.f.Ident())
	}
	return loc
}

// subprogramOf returns the subprogram that a node's scopes end at, or nil. By the field "inlinedAt" a location
// is in the function that it was inlined into, and by "scope" in the one that it was written in.
func (c *locationChecker) subprogramOf(from *ssa.Node, field string) *ssa.Node {
	next := from.Field(field).Ref
	if next == nil {
		next = from.Field("scope").Ref
	}
	if next == nil {
		return nil
	}
	n := c.node(next)
	if n.Kind == "DISubprogram" {
		return n
	}
	owner, known := c.owners[n]
	if !known {
		c.owners[n] = nil // which ends a cycle
		owner = c.subprogramOf(n, "inlinedAt")
		c.owners[n] = owner
	}
	return owner
}

// recordKinds has the kinds of node that follow the value in each debug record.
var recordKinds = map[string][]string{
	"value": {"DILocalVariable", "DIExpression"}, "declare": {"DILocalVariable", "DIExpression"}, "assign": {"DILocalVariable", "DIExpression", "DIAssignID"},
}

func (c *locationChecker) record(n *ssa.Note) {
	c.at = int(n.Span.Start)
	for token.IsSpace(c.m.Text[c.at]) {
		c.at++
	}
	for i := range n.NumArgs() {
		c.inlineShape(n.Arg(i).Node)
	}
	kinds := recordKinds[n.Kind]
	isOldForm := n.Kind == "value" && n.NumArgs() == 4 // with an offset
	if kinds == nil || isOldForm || !c.isCurrent {
		return
	}
	if n.NumArgs() <= len(kinds) || n.Loc == nil {
		c.failf("llvm.dbg.%s takes a value, a variable and an expression, and needs a !dbg location", n.Kind)
	}
	for i, kind := range kinds {
		if n.Arg(i+1).Node == nil {
			c.failf("operand %d of this debug record must be a !%s", i+2, kind)
		}
		c.expect("this operand of a debug record", n.Arg(i+1).Node, kind)
	}
	variable, loc := c.node(n.Arg(1).Node), c.location(n.Loc)
	if home, here := c.subprogramOf(variable, "scope"), c.subprogramOf(loc, "scope"); home != here {
		c.failf("the variable %s is in the subprogram %s, but its record's location is in %s", variable.Field("name").Text, home.Field("name").Text, here.Field("name").Text)
	}
}
