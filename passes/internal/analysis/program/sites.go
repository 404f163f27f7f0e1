package program

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// Site is a use of a function that is only ever called.
type Site struct {
	Caller, Callee *ssa.Global
	// Args has one for each parameter. Nothing is known of them if the use is no plain call, such as one through no_cfi.
	Args []Argument
	// Fixed is set if the call cannot take another signature, and UsesResult if its result is used.
	Fixed, UsesResult bool
}

// Argument is what is known about one of a [Site].
type Argument struct {
	// Const is the argument if it is a constant. Param counts from 1 which of the caller's parameters it is, or is 0.
	Const *ssa.Const
	Param int
	// Bytes is how many lie after it, if it points into a stack slot or a variable.
	Bytes int64
}

// NoteSites finds those of a function at the barrier.
func (p *Program) NoteSites(f *ssa.Func) {
	var sites []Site
	for v := range f.Instructions() {
		for i := range v.NumOperands() {
			c := v.Operand(i).Const
			if c == nil || c.Kind == ssa.ConstInt {
				continue
			}
			c.Globals(func(g *ssa.Global) {
				if !p.OnlyCalled(g) {
					return
				}
				s := unknownSite(f.Global, g)
				if i == 0 && v.Call != nil && v.Call.Callee == g {
					s.describe(f, v)
				}
				sites = append(sites, s)
			})
		}
	}
	p.Node(f.Global).Sites = sites
}

func unknownSite(caller, callee *ssa.Global) Site {
	return Site{Caller: caller, Callee: callee, Args: make([]Argument, len(callee.Params)), Fixed: true}
}

func (s *Site) describe(f *ssa.Func, call *ssa.Value) {
	site := &call.Call.Site
	s.Fixed = call.Op == ssa.OpCallBr || call.Call.Bundled || site.Tail == ssa.TailMust || site.Convention != s.Callee.Convention
	s.Fixed = s.Fixed || DescribesParams(site.Attrs.Func)
	s.UsesResult = call.IsUsed()
	for i := range s.Args {
		arg, attrs := call.Operand(i+1), call.Use(i+1).Attrs()
		s.Fixed = s.Fixed || attrs&ssa.AttrPinned != 0 || (attrs&ssa.AttrByVal != 0) != s.Callee.Written.Param(i).Has(ssa.AttrByVal)
		switch {
		case IsSpecial(attrs) || arg.Type != s.Callee.Type.Fields[i]:
		case arg.Op == ssa.OpParam:
			s.Args[i].Param = arg.ParamIndex() + 1
		default:
			s.Args[i].Const = arg.Const
		}
		if arg.Type.Kind == ssa.PointerType {
			s.Args[i].Bytes = bytesAfter(f, arg)
		}
	}
}

// IsSpecial reports whether a parameter is more than a value that is handed over.
func IsSpecial(a ssa.Attr) bool {
	return a&(ssa.AttrByVal|ssa.AttrPinned|ssa.AttrStructRet|ssa.AttrReturned) != 0
}

// DescribesParams reports whether the attributes of a function or a call give its arguments a meaning, whatever the body does with them.
func DescribesParams(attrs *ssa.AttrSet) bool {
	return slices.ContainsFunc(attrs.List(), func(a ssa.Attribute) bool { return slices.Contains(aboutParams, a.Name) })
}

var aboutParams = []string{"allocsize", "allockind", `"vector-function-abi-variant"`, `"modular-format"`}

func bytesAfter(f *ssa.Func, pointer *ssa.Value) int64 {
	at, size := linear.Strip(linear.AsWritten{}, pointer), int64(0)
	switch base := at.Base; {
	case !at.Forwards || f.Attrs.Has(ssa.AttrSanitized):
	case base.Op == ssa.OpAlloca && base.Block == f.Entry():
		if sizes, known := base.SlotSizes(); known {
			size = sizes.Agreed()
		}
	case base.IsConst(ssa.ConstAddress) && base.Const.Offset >= 0 && base.Const.Global.IsExact() && base.Const.Global.Kind == ssa.GlobalVariable:
		size = base.Const.Global.Type.Size - base.Const.Offset
	}
	return max(size-max(at.Offset, 0), 0)
}

// SitesOf returns, for each function that is only ever called, its uses in some globals.
func (p *Program) SitesOf(live []*ssa.Global) map[*ssa.Global][]Site {
	byCallee := map[*ssa.Global][]Site{}
	for _, g := range live {
		n := p.Node(g)
		for _, s := range n.Sites {
			byCallee[s.Callee] = append(byCallee[s.Callee], s)
		}
		for i := 0; n.Opaque && i < len(n.References); i++ {
			if callee := n.References[i].To; p.OnlyCalled(callee) {
				byCallee[callee] = append(byCallee[callee], unknownSite(g, callee))
			}
		}
	}
	return byCallee
}
