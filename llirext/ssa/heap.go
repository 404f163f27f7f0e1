package ssa

import "strings"

// libraryName returns the name of the function that a call may be taken to mean, or "".
func (v *Value) libraryName() string {
	c := v.Call
	if c == nil || c.Callee == nil || c.Callee.Defined || c.Bundled || c.Attrs.Has(AttrNoBuiltin) && !c.Attrs.Has(AttrBuiltin) {
		return ""
	}
	return c.Callee.Name
}

// allocationKind returns what the callee's allockind says, or "".
func (c *Call) allocationKind() string {
	kind, _ := c.Callee.Written.Func.Find("allockind")
	return kind.Value
}

// Freed returns the pointer that v frees, if it is a call that does only that, or else nil.
func (v *Value) Freed() *Value {
	if v.Type.Kind != VoidType || v.Call == nil || v.Call.Intrinsic != NotIntrinsic || v.Call.NumArgs == 0 || v.Operand(1).Type.Kind != PointerType {
		return nil
	}
	switch name := v.libraryName(); name {
	case "":
		return nil
	case "free", "_ZdlPv", "_ZdlPvm", "_ZdlPvj", "_ZdaPv", "_ZdaPvm", "_ZdaPvj":
		return v.Operand(1)
	}
	if _, isFirst := v.Call.Callee.Written.Param(0).Find("allocptr"); isFirst && strings.Contains(v.Call.allocationKind(), "free") {
		return v.Operand(1)
	}
	return nil
}

// Allocates reports whether v is a call that only returns new memory, and that need not run if the memory is not needed.
func (v *Value) Allocates() bool {
	if v.Type.Kind != PointerType {
		return false
	}
	switch name := v.libraryName(); name {
	case "":
		return false
	case "malloc", "calloc":
		return true
	case "_Znwm", "_Znwj", "_Znam", "_Znaj":
		return v.Call.Attrs.Has(AttrBuiltin)
	}
	return v.Call.Attrs.Has(AttrAllocFresh | AttrAllocZeroed)
}
