package ssa

import "slices"

// Variant returns a function with the header and the text of g, to be changed before anything names it. While it
// has g's Index it takes g's place in the output. With an Index of -1, and a name of its own, it is added.
func (g *Global) Variant() *Global {
	return &Global{
		Name: g.Name, Numbered: g.Numbered, Kind: g.Kind, Index: g.Index, Type: g.Type, AddrSpace: g.AddrSpace, Linkage: g.Linkage,
		Mergeable: g.Mergeable, Defined: true, Restated: true, Align: g.Align, Comdat: g.Comdat,
		Properties: g.Properties, Prototype: g.Prototype, Attachments: g.Attachments, Params: g.Params, Span: g.Span, Body: g.Body,
	}
}

// VariantAddress returns the address of a [Global.Variant] that takes another function's place. It is spelled like that of the
// other, so its Bits tell the two apart: a call must not rely on what the old header promised.
func (f *Func) VariantAddress(variant *Global) *Value {
	c := f.Module.NewAddress(variant)
	c.Bits = 1
	return f.Const(c)
}

// NewParam makes a parameter for [Func.Become], on behalf of another.
func (f *Func) NewParam(t *Type, behalf *Value) *Value {
	v := f.newValue(OpParam, t)
	v.state, v.Source.Start = made, behalf.Source.Start
	f.nameAfter(v, behalf, "value")
	return v
}

// Become makes f the body of a [Global.Variant], with some parameters. Those of its own that it loses must not be used.
// The caller makes each ret suit the new type.
func (f *Func) Become(g *Global, params []*Value) {
	for _, param := range f.Args {
		if !slices.Contains(params, param) {
			param.state |= dropped
		}
	}
	f.Global, f.Prototype, f.Args, f.noLine = g, g.Prototype, params, nil
	for i, param := range params {
		param.order = int64(i)
	}
	f.Edits.All++
	f.flowChanged() // so that every analysis is built again
}
