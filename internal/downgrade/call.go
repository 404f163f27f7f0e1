package downgrade

import (
	"strings"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
)

// newerBundles would be read by LLVM 14, and then ignored or not compiled.
var newerBundles = words.Of(`"kcfi" "ptrauth" "convergencectrl" "deactivation-symbol"`)

// directCallee returns the global that a call names as it is, or nil.
func directCallee(v *ssa.Value) *ssa.Global {
	if c := v.Operand(0).Const; c != nil && c.Kind == ssa.ConstAddress && c.Expr == nil {
		return c.Global
	}
	return nil
}

func arguments(v *ssa.Value) []*ssa.Value { return v.Operands()[1 : 1+v.Call.NumArgs] }

func (f *function) call(v *ssa.Value) {
	d, site, callee := f.d, &v.Call.Site, v.Operand(0)
	for _, bundle := range site.Bundles {
		if newerBundles.Has(bundle.Tag) {
			d.refuse("the operand bundle %s", bundle.Tag)
		}
	}
	if site.PassesOn {
		d.refuse("a musttail call that passes on variable arguments")
	}
	if v.Op == ssa.OpCallBr && (!callee.IsConst(ssa.ConstAsm) || strings.Contains(callee.Const.Ident(), "!i")) {
		d.refuse("this form of callbr")
	}
	if g := directCallee(v); g != nil && d.isTranslated(g) {
		f.intrinsic(v, g)
	}
}

// callSignature returns the type that a call's own text gives its callee.
func (f *function) callSignature(v *ssa.Value) *ssa.Type {
	if v.Elem != nil {
		return v.Elem
	}
	params := make([]*ssa.Type, v.Call.NumArgs)
	for i := range params {
		params[i] = v.Operand(i + 1).Type
	}
	return f.d.types.Function(v.Type, params, false)
}

// fits reports whether a call can use its callee's own type, with no cast of the callee.
func (f *function) fits(callee, written *ssa.Type, attrs *ssa.AttrList) bool {
	if callee.Kind != ssa.FuncType || callee.Elem != written.Elem || callee.Variadic != written.Variadic || !callee.Matches(written) {
		return false
	}
	for i, param := range callee.Fields {
		if f.d.parameter(param, attrs.Param(i)) != param {
			return false
		}
	}
	return true
}

func (f *function) castArguments(v *ssa.Value) {
	d, site, callee := f.d, &v.Call.Site, v.Operand(0)
	signature := d.signature(f.callSignature(v), &site.Attrs)
	if !callee.IsConst(ssa.ConstAsm) {
		own := f.typeOf(callee)
		if f.fits(own.Elem, signature, &site.Attrs) {
			signature = own.Elem
		}
		d.checkCodeSpace(own.AddrSpace)
		site.AddrSpace, site.HasAddrSpace = own.AddrSpace, own.AddrSpace != 0
	}
	f.castOperand(v, 0, d.types.Pointer(signature, site.AddrSpace))
	for i := 1; i < v.NumOperands(); i++ {
		x := v.Operand(i)
		switch {
		case i <= len(signature.Fields):
			f.castOperand(v, i, signature.Fields[i-1])
		case i <= int(v.Call.NumArgs):
			f.castOperand(v, i, d.parameter(f.typeOf(x), site.Attrs.Param(i-1)))
		default:
			f.castOperand(v, i, f.typeOf(x))
		}
	}
	v.Elem = nil
	if signature.Variadic {
		v.Elem = signature
	}
	site.Convention, site.Attrs = d.convention(site.Convention), d.attributes(site.Attrs)
}
