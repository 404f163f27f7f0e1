package inline

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// This file is function specialization. A function that calls through a parameter is copied for each small function that is
// passed there, which the late inliner then takes in. So a sort gets its comparison inlined, although it is recursive or large.

// The budgets: the instructions of a function that is copied, and its copies.
const maxSpecialized, maxCopies = 1000, 4

// Specializer is the module pass that makes the copies.
type Specializer struct {
	program *program.Program
	// users says, by the function's index, whether it may have calls to specialize.
	// copiable says whether it may be copied.
	users, copiable []bool
	names           map[string]bool
	cloner          ssa.Cloner
}

var (
	_ program.Summarizer = (*Specializer)(nil)
	_ program.Barrier    = (*Specializer)(nil)
)

// Prepare gives the pass its program.
func (s *Specializer) Prepare(p *program.Program, _ program.Reader) {
	s.program, s.names = p, map[string]bool{}
	s.users, s.copiable = make([]bool, len(p.Module.Globals)), make([]bool, len(p.Module.Globals))
}

// Summarize tells the callers through which parameters a function calls.
func (s *Specializer) Summarize(f *ssa.Func, _ program.Analyses, summary *program.Summary, _ func() *ssa.Func) {
	if len(f.Args) > program.MaxParams {
		return
	}
	for i, param := range f.Args {
		if param.Type.Kind == ssa.PointerType && !program.IsSpecial(f.ParamAttrs(param).Set) && s.isCalled(f, param) {
			summary.Called = append(summary.Called, i)
		}
	}
}

func (s *Specializer) isCalled(f *ssa.Func, param *ssa.Value) bool {
	for u := range param.Uses() {
		if call := u.User(); call.Call != nil && (u.Is(0) || slices.Contains(s.calledBy(f, call), u.Index()-1)) {
			return true
		}
	}
	return false
}

// calledBy returns the arguments that the callee of an instruction calls.
func (s *Specializer) calledBy(f *ssa.Func, v *ssa.Value) []int {
	if v.Call != nil && v.Call.Callee != nil && v.Call.Callee.Defined {
		if summary := s.program.Summary(f.Global, v.Call.Callee); summary != nil {
			return summary.Called
		}
	}
	return nil
}

// Arrive holds the functions that call what they are passed, and their callers.
func (s *Specializer) Arrive(f *ssa.Func, _ program.Analyses) bool {
	for v := range f.Instructions() {
		if v.Call != nil && (v.Operand(0).Op == ssa.OpParam || s.calledBy(f, v) != nil) {
			s.users[f.Index], s.copiable[f.Index] = true, canBeCopied(f)
			return true
		}
	}
	return false
}

// Resolve makes the copies that the held functions need, and those that the copies need in turn.
func (s *Specializer) Resolve(live []*ssa.Global) {
	for _, g := range live {
		if held := s.program.Node(g).Held; held != nil && s.users[g.Index] {
			s.specializeCallees(held)
		}
	}
	for i := 0; i < len(s.program.Added); i++ {
		s.specializeCallees(s.program.Node(s.program.Added[i]).Held)
	}
}

// specializeCallees makes the copies that the calls of one function need.
func (s *Specializer) specializeCallees(caller *ssa.Func) {
	if s.program.Small || caller.Attrs.Has(ssa.AttrOptSize|ssa.AttrCold) {
		return
	}
	constants := s.program.Node(caller.Global).ConstantArgs
	for v := range caller.Instructions() {
		for _, i := range s.calledBy(caller, v) {
			arg := v.Operand(i + 1)
			passed := arg.Const
			if arg.Op == ssa.OpParam && constants != nil {
				passed = constants[arg.ParamIndex()]
			}
			if s.specialize(v.Call.Callee, i, passed) {
				break
			}
		}
	}
}

// specialize copies a function for what may be passed as one of its parameters, if that pays, and reports whether there is such a copy.
func (s *Specializer) specialize(callee *ssa.Global, param int, passed *ssa.Const) bool {
	n := s.program.Node(callee)
	if passed == nil || passed.Kind != ssa.ConstAddress || passed.Offset != 0 || passed.Typ != callee.Type.Fields[param] || !s.isSmall(passed.Global) {
		return false
	}
	if slices.ContainsFunc(n.Specializations, func(c program.Specialization) bool { return c.Param == param && c.Passed == passed.Global }) {
		return true
	}
	isAlways := n.ConstantArgs != nil && n.ConstantArgs[param] != nil // then ipsccp replaces it
	if isAlways || n.Held == nil || len(n.Specializations) == maxCopies || !s.copiable[callee.Index] {
		return false
	}
	f := s.cloner.Copy(n.Held, nil)
	copied := callee.Variant()
	copied.Index, copied.Numbered, copied.Comdat = -1, false, nil
	copied.Name = s.freeName(callee.Name + "." + passed.Global.Name)
	copied.SetLinkage(ssa.LinkageInternal)
	copied.Prototype, copied.Attachments = f.With(f.Written), subprogramFor(f)
	copied.Variables = s.program.Summary(callee, callee).Variables
	f.Become(copied, f.Args)
	f.ReplaceUses(f.Args[param], f.Const(passed))
	relocate(f, n.Held)
	s.program.Add(f)
	n.Specializations = append(n.Specializations, program.Specialization{Param: param, Passed: passed.Global, Copy: copied})
	return true
}

// isSmall reports whether the late inliner is likely to take a function in.
func (s *Specializer) isSmall(g *ssa.Global) bool {
	summary := s.program.Summary(g, g)
	if summary == nil || summary.Inline == nil || s.program.Node(g).Held == nil {
		return false
	}
	return summary.Inline.Body != nil && summary.Inline.Objection == "" && summary.Inline.Cost <= hotThreshold
}

func canBeCopied(f *ssa.Func) bool {
	size := 0
	for v := range f.Instructions() {
		size++
		isUnique := v.Call != nil && (v.Call.Attrs.Has(ssa.AttrNoDuplicate) || v.Operand(0).IsConst(ssa.ConstAsm))
		if isUnique || refusal(v) != "" {
			return false
		}
	}
	return size <= maxSpecialized && !f.Replaceable && !f.Attrs.Has(ssa.AttrCoroutine|ssa.AttrOptSize|ssa.AttrNoIPA) && f.Prefix == nil && f.Prologue == nil
}

func (s *Specializer) freeName(name string) string {
	if strings.HasPrefix(name, "llvm.") { // that would be an intrinsic
		name = "_" + name
	}
	for s.names[name] || s.program.Module.Lookup(token.Name{Text: name}) != nil {
		name += "_"
	}
	s.names[name] = true
	return name
}

// subprogramFor returns the attachments of a copy of a function: a subprogram of its own, which has no variables.
func subprogramFor(f *ssa.Func) *ssa.Attachments {
	original := f.Module.Node(f.Subprogram())
	if original == nil {
		return nil
	}
	isOriginals := func(op ssa.NodeOperand) bool {
		return op.Field == "retainedNodes" || op.Field == "linkageName" || op.Field == "declaration"
	}
	own := &ssa.Node{Kind: original.Kind, Distinct: true, Operands: slices.DeleteFunc(slices.Clone(original.Operands), isOriginals)}
	return ssa.NewAttachments(ssa.NewAttachment("dbg", ssa.NewMetadata(own)))
}

// relocate gives the copy of a function the metadata that it would have if the original had been inlined into it.
func relocate(f, original *ssa.Func) {
	var meta metadataMap
	meta.start(f, nil, original)
	for v := range f.Instructions() {
		meta.adjust(v)
		for n := range v.Notes() {
			if n.Kind != "" {
				n.Span, n.Open = token.Span{}, false
				meta.adjustNote(n)
			}
		}
	}
}

// Specialize is the pass that has calls use the copies.
type Specialize struct{ program *program.Program }

// Use gives the pass its program.
func (p *Specialize) Use(of *program.Program) { p.program = of }

// Run optimizes the function that an editor has.
func (p *Specialize) Run(ed *edit.Editor) {
	if len(p.program.Added) == 0 {
		return
	}
	for v := range ed.Instructions() {
		if v.Call == nil || v.Call.Callee == nil || !p.program.IsOriginal(v.Call.Callee) || v.Operand(0).Const.Expr != nil {
			continue
		}
		for _, c := range p.program.Node(v.Call.Callee).Specializations {
			if arg := v.Operand(c.Param + 1); arg.IsConst(ssa.ConstAddress) && arg.Const.Global == c.Passed && arg.Const.Offset == 0 {
				ed.Remarkf(v, "call specialized: it goes to a copy of %s for %s", v.Operand(0), arg)
				ed.SetOperand(v, 0, ed.Const(ed.Module.NewAddress(c.Copy)))
				break
			}
		}
	}
}
