package ipsccp

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

// promotion is a value that a function loads through a parameter, and that it could be passed instead.
type promotion struct {
	program.Param
	// isSafe is set if any caller may load it. Otherwise each must know the bytes to be there.
	isSafe bool
}

// maxPromoted bounds the values that stand for one pointer.
const maxPromoted = 4

// generalConventions can pass any number of values of any type. Others, such as ghccc, have only certain registers.
var generalConventions = []string{"", "ccc", "fastcc", "coldcc", "tailcc", "swiftcc", "swifttailcc", "preserve_mostcc", "preserve_allcc"}

// findPromotions returns those of the parameters that are only loaded from, at constant offsets, before anything may write there.
func findPromotions(f *ssa.Func, analyses program.Analyses) (all []promotion) {
	if !slices.Contains(generalConventions, f.Convention) {
		return nil
	}
	isClobbered := func(load *ssa.Value) bool {
		memory := analyses.Memory()
		return memory.Of(load) == nil || memory.Clobber(memory.Of(load)) != memory.Entry()
	}
	for i, param := range f.Args {
		if f.ParamAttrs(param).Has(ssa.AttrStructRet) { // it must stay the first or the second
			all = nil
			continue
		}
		loads := loadsThrough(param)
		if f.ParamAttrs(param).Has(ssa.AttrPinned|ssa.AttrReturned) || len(loads) > maxLoads {
			continue
		}
		if own := promotionsOf(f, i, loads); len(own) <= maxPromoted && !slices.ContainsFunc(loads, isClobbered) {
			all = append(all, own...)
		}
	}
	return all
}

// maxLoads bounds the loads through one parameter that are looked at.
const maxLoads = 32

// loadsThrough returns the loads through a parameter, or nil if it has any other use.
func loadsThrough(param *ssa.Value) (loads []*ssa.Value) {
	if param.Type.Kind != ssa.PointerType {
		return nil
	}
	var walker pointer.Walker
	for u := range walker.Uses(param, pointer.Offsets) {
		if u.Effect == pointer.Offsets {
			continue
		}
		load := u.User()
		at := linear.Strip(linear.AsWritten{}, u.Value())
		isScalar := load.Type.IsInt() || load.Type.IsFloat() || load.Type.Kind == ssa.PointerType
		if u.Effect != pointer.Reads || at.Base != param || !at.Forwards || !isScalar {
			return nil
		}
		loads = append(loads, load)
	}
	return loads
}

// loadedBy returns the parameter that stands for a load through parameter i, without its alignment.
func loadedBy(i int, load *ssa.Value) program.Param {
	return program.Param{Index: i, Loaded: load.Type, Offset: linear.Strip(linear.AsWritten{}, load.Address()).Offset}
}

func isSame(a, b program.Param) bool {
	return a.Index == b.Index && a.Loaded == b.Loaded && a.Offset == b.Offset
}

func promotionsOf(f *ssa.Func, i int, loads []*ssa.Value) (own []promotion) {
	attrs := f.ParamAttrs(f.Args[i])
	known := attrs.Dereferenceable
	if copied, isByVal := f.Written.Param(i).Find("byval"); isByVal && copied.Type != nil {
		known = copied.Type.Size
	}
	for _, load := range loads {
		param := loadedBy(i, load)
		at := slices.IndexFunc(own, func(p promotion) bool { return isSame(p.Param, param) })
		if at < 0 {
			param.Align = 1
			at, own = len(own), append(own, promotion{param, load.Type.Size > 0 && param.Offset+load.Type.Size <= known})
		}
		// The alignment of a byval parameter is that of the copy.
		if p := &own[at]; alwaysRuns(f, load) && !attrs.Has(ssa.AttrByVal) {
			p.isSafe, p.Align = true, max(p.Align, load.Align())
		}
	}
	slices.SortStableFunc(own, func(a, b promotion) int { return cmp.Compare(a.Offset, b.Offset) })
	return own
}

// alwaysRuns reports whether each call of a function gets to an instruction.
func alwaysRuns(f *ssa.Func, v *ssa.Value) bool {
	if v.Block != f.Entry() {
		return false
	}
	for before := v.Prev(); before != nil; before = before.Prev() {
		if before.MayNotReturn() {
			return false
		}
	}
	return true
}

// canLoadFor reports whether a load of some type means the same in a caller as in its callee, and whether the two agree on how to pass the value.
func canLoadFor(caller, callee *ssa.Func, t *ssa.Type) bool {
	switch {
	case callee.Attrs.Has(ssa.AttrNullIsValid) && !caller.Attrs.Has(ssa.AttrNullIsValid):
		return false
	case caller.Attrs.Has(ssa.AttrSanitized) || callee.Attrs.Has(ssa.AttrSanitized): // a check would be gained or lost
		return false
	case !t.IsFloat():
		return true
	}
	ours, theirs := target.Of(caller), target.Of(callee)
	return ours.IsLike(&theirs) && !avoidsFloatRegisters(caller) && !avoidsFloatRegisters(callee)
}

func avoidsFloatRegisters(f *ssa.Func) bool {
	return f.Attrs.Has(ssa.AttrNoImplicitFloat) || f.Written.Func.Contains(ssa.Attribute{Name: `"use-soft-float"`, Value: `"true"`})
}

// promoted returns the values that are to stand for parameter i of a function, or nil.
func (s *Signatures) promoted(f *ssa.Func, i int, sites []program.Site) (params []program.Param) {
	for _, p := range s.promotions[f.Index] {
		mayLack := func(site program.Site) bool { return p.Loaded.Size <= 0 || site.Args[i].Bytes < p.Offset+p.Loaded.Size }
		objects := func(site program.Site) bool { return !canLoadFor(s.program.Node(site.Caller).Held, f, p.Loaded) }
		switch {
		case p.Index != i:
		case !p.isSafe && slices.ContainsFunc(sites, mayLack), slices.ContainsFunc(sites, objects):
			return nil
		default:
			params = append(params, p.Param)
		}
	}
	// Each caller gets the loads. That pays if one of them can then do without memory, or if there is but one.
	passesObject := func(site program.Site) bool { return site.Args[i].Bytes > 0 }
	if len(params) > 1 && len(sites) > 1 && !slices.ContainsFunc(sites, passesObject) {
		return nil
	}
	return params
}
