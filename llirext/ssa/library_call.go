package ssa

import "strings"

// LibraryCall returns the library's function that a call names, if the call may be replaced by other code.
func (f *Func) LibraryCall(v *Value) Library {
	c := v.Call
	if c.Library == NotLibrary || c.Fixed || c.Site.Convention != "" || f.Attrs.Has(AttrSanitized) {
		return NotLibrary
	}
	for i := 1; i < v.NumOperands(); i++ {
		if v.Operand(i).Type.AddrSpace != 0 {
			return NotLibrary
		}
	}
	return c.Library
}

// ConstantBytes returns the bytes from a pointer to the end of the constant string that it points into.
func (m *Module) ConstantBytes(pointer *Value) (string, bool) {
	if !pointer.IsConst(ConstAddress) || !pointer.Const.Global.Constant {
		return "", false
	}
	init, offset := m.Initializer(pointer.Const.Global), pointer.Const.Offset
	switch {
	case init == nil || offset < 0 || offset >= init.Typ.Size:
	case init.Kind == ConstString:
		return init.Data[offset:], true
	case init.Kind == ConstZero && init.Typ.Elem == m.Types.I8:
		return "\x00", true
	}
	return "", false
}

// ConstantString returns the C string that a pointer points to, without its terminator.
func (m *Module) ConstantString(pointer *Value) (string, bool) {
	bytes, _ := m.ConstantBytes(pointer)
	text, _, ends := strings.Cut(bytes, "\x00")
	return text, ends
}
