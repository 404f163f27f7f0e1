package inline

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// The constrained intrinsics, by the operation or the intrinsic that each stands for. Some take a rounding mode.
const (
	rounding = "fadd fsub fmul fdiv frem sitofp uitofp fptrunc acos asin atan atan2 cos cosh exp exp2 fma fmuladd " +
		"log log10 log2 lrint llrint nearbyint pow powi ldexp rint sin sinh sqrt tan tanh"
	exact = "fpext fptosi fptoui fcmp ceil floor lround llround maxnum minnum maximum minimum round roundeven trunc"
)

// constrainAll makes a function that mixes strict and ordinary floating point all strict, as the LangRef demands.
// The ordinary operations say that they assume the default environment.
func constrainAll(ed *edit.Editor) {
	strict := ssa.Attribute{Name: "strictfp"}
	for v := range ed.Instructions() {
		if call := constrained(ed, v); call != nil {
			ed.ReplaceUses(v, call)
			ed.Remove(v)
			v = call
		}
		if v.Call != nil && !v.Call.Site.Attrs.Func.Has(ssa.AttrStrictFP) {
			site := v.Call.Site
			site.Attrs.Func = site.Attrs.Func.With(strict)
			ed.SetCallSite(v, site)
		}
	}
}

// constrained inserts the constrained call that does what v does, or returns nil if there is no such thing.
func constrained(ed *edit.Editor, v *ssa.Value) *ssa.Value {
	name, args := v.Op.String(), v.Operands()
	if v.Op == ssa.OpCall && v.Call.Intrinsic != ssa.NotIntrinsic {
		name = constrainableName(v)
		args = args[1 : 1+v.Call.NumArgs]
	} else if v.Op == ssa.OpTrunc {
		return nil
	}
	isAmong := func(names string) bool { return strings.Contains(" "+names+" ", " "+name+" ") }
	if name == "" || len(args) == 0 || !isAmong(rounding) && !isAmong(exact) {
		return nil
	}
	text := func(s string) *ssa.Value { return ed.Const(ssa.NewMetadataString(ed.Module.Types.Metadata, s)) }
	overloads := []*ssa.Type{v.Type}
	switch {
	case v.Op == ssa.OpFCmp && (v.Pred == 0 || v.Pred.Inverse(v.Op) == 0): // it looks at neither operand
		return nil
	case v.Op == ssa.OpFCmp:
		overloads, args = []*ssa.Type{args[0].Type}, append(args, text(v.Pred.Name(v.Op)))
	case args[0].Type != v.Type:
		overloads = append(overloads, args[0].Type)
	case name == "ldexp":
		overloads = append(overloads, args[1].Type)
	}
	if isAmong(rounding) {
		args = append(args, text("round.tonearest"))
	}
	args = append(args, text("fpexcept.ignore"))
	return ed.Before(v).Intrinsic("experimental.constrained."+name, overloads, v.Type, ssa.AttrList{}, args...)
}

// constrainableName returns the name of an intrinsic without "llvm." and its types, or "" if no constrained one takes those types.
func constrainableName(call *ssa.Value) string {
	name, suffix, _ := strings.Cut(strings.TrimPrefix(call.Call.Callee.Name, "llvm."), ".")
	next, _, _ := strings.Cut(suffix, ".")
	isOtherIntrinsic := !strings.ContainsAny(next, "0123456789") // as fptosi.sat is
	makesIntegers := call.Type.Kind == ssa.VectorType && call.Type.Elem.Kind == ssa.IntType
	if isOtherIntrinsic || makesIntegers || name == "powi" && call.Operand(int(call.Call.NumArgs)).Type.Bits != 32 {
		return ""
	}
	return name
}
