package verify

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

func (c *funcChecker) call(v *ssa.Value) {
	callee, site := v.Operand(0), &v.Call.Site
	if callee.Type.Kind != ssa.PointerType {
		c.failf("expected a pointer to call, but %s has type %s", c.f.Spell(callee), callee.Type)
	}
	isAsm := callee.IsConst(ssa.ConstAsm)
	isIntrinsic := callee.IsConst(ssa.ConstAddress) && callee.Const.Expr == nil && callee.Const.Global.Intrinsic != ssa.NotIntrinsic
	args := int(v.Call.NumArgs)
	argType := func(i int) *ssa.Type { return v.Operand(i + 1).Type }
	c.attributes(&site.Attrs, signature{result: v.Type, count: args, param: argType, isCall: true, isIntrinsicOrAsm: isIntrinsic || isAsm})
	switch {
	case isIntrinsic:
		c.intrinsic(v, callee.Const.Global)
	case isAsm:
		c.constraints(v, callee.Const)
	default:
		c.ordinaryCall(v)
	}
	if site.Tail == ssa.TailMust {
		c.mustTail(v)
	} else if site.PassesOn {
		c.failf("only a musttail call can pass on '...'")
	}
	if len(site.Bundles) > 0 {
		c.bundles(v)
	}
}

func (c *funcChecker) ordinaryCall(v *ssa.Value) {
	callee, site := v.Operand(0), &v.Call.Site
	fitsAnySpace := callee.IsConst(ssa.ConstZero) || isUndefOrPoison(callee)
	if space := callee.Type.AddrSpace; site.HasAddrSpace && space != site.AddrSpace && !fitsAnySpace {
		c.failf("expected a callee in address space %d, found one in %d", site.AddrSpace, space)
	}
	for i := 1; i <= int(v.Call.NumArgs); i++ {
		if t := v.Operand(i).Type; isMetadataOrToken(t) {
			c.failf("only an intrinsic takes an argument of type %s", t)
		}
	}
}

func isUndefOrPoison(v *ssa.Value) bool {
	return v.IsConst(ssa.ConstUndef) || v.IsConst(ssa.ConstPoison)
}

func (c *funcChecker) mustTail(v *ssa.Value) {
	result, next := v, v.Next()
	if next.Op == ssa.OpBitCast && next.Operand(0) == v {
		result, next = next, next.Next()
	}
	returnsOther := next.NumOperands() > 0 && next.Operand(0) != result && !isUndefOrPoison(next.Operand(0))
	if next.Op != ssa.OpRet || returnsOther {
		c.failf("a musttail call must be followed by a ret of its result")
	}
	convention := v.Call.Site.Convention
	if v.Call.Intrinsic != ssa.NotIntrinsic || convention == "tailcc" || convention == "swifttailcc" {
		return
	}
	if called := v.Signature(c.m.Types); !called.Matches(c.f.Type) || called.Variadic != c.f.Type.Variadic {
		c.failf("a musttail call has its function's type: expected %s, found %s", c.f.Type, called)
	}
}

func (c *funcChecker) bundles(v *ssa.Value) {
	first := 1 + int(v.Call.NumArgs)
	for _, b := range v.Call.Site.Bundles {
		if b.Tag == `"funclet"` && (b.NumOperands != 1 || v.Operand(first).Op != ssa.OpCatchPad && v.Operand(first).Op != ssa.OpCleanupPad) {
			c.failf("a funclet bundle holds one catchpad or cleanuppad")
		}
		first += int(b.NumOperands)
	}
}

// constraints checks that inline assembly has a constraint for each argument and each result.
func (c *funcChecker) constraints(v *ssa.Value, asm *ssa.Const) {
	quoted := strings.Split(asm.Ident(), `"`)
	inputs, outputs := 0, 0
	for constraint := range strings.SplitSeq(token.Unquote(quoted[len(quoted)-2]), ",") {
		switch {
		case constraint == "", constraint[0] == '~', constraint[0] == '!':
		case constraint[0] == '=' && !strings.HasPrefix(constraint, "=*"):
			outputs++
		default:
			inputs++
		}
	}
	results := 1
	switch v.Type.Kind {
	case ssa.VoidType:
		results = 0
	case ssa.StructType:
		results = len(v.Type.Fields)
	}
	if inputs != int(v.Call.NumArgs) || outputs != results {
		c.failf("the constraints are for %d arguments and %d results, but the call has %d and %d", inputs, outputs, v.Call.NumArgs, results)
	}
}
