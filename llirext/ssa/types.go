package ssa

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// TypeKind is the class of a [Type].
type TypeKind uint8

// The kinds of type.
const (
	VoidType TypeKind = iota
	IntType
	FloatType
	PointerType
	VectorType
	ArrayType
	StructType
	FuncType
	LabelType
	MetadataType
	TokenType
	// OtherType is a type whose values llopt only copies: bN, x86_amx, x86_mmx, target(...).
	OtherType
)

// Type is an interned type: within a module, two types are the same exactly when their
// pointers are equal.
type Type struct {
	Kind TypeKind
	// Scalable marks a vector of vscale x Len lanes.
	Scalable bool
	// Packed marks a struct without padding, and Variadic a function type with "...".
	Packed, Variadic bool
	// ID is distinct for each type of the module. It varies between runs: hash it, never order by it.
	ID uint32
	// Bits is the width of an integer, a float, a pointer or a fixed vector, else 0.
	Bits      int64
	AddrSpace uint32
	// Len counts the elements of a vector or an array.
	Len int64
	// Elem is the element of a vector or array, the result of a function, or what a typed pointer points to.
	Elem *Type
	// Fields are a struct's fields or a function's parameters.
	Fields []*Type

	// Size is the number of bytes that a store writes, and Stride the distance between two
	// array elements. Both are -1 when that is not a known constant.
	Size, Stride int64
	// Align is the ABI alignment, in bytes.
	Align int64
	// Offsets has the byte offset of each field of a struct whose Size is known.
	Offsets []int64
	extents

	name                string // the spelling of a named struct or of a type without parts
	depth               int32  // of nesting, once laid out; -1 while being laid out
	opaque              bool   // a named struct without a body
	defined             bool
	firstAt             int32
	pointer             atomic.Pointer[Type] // to this type, in address space 0
	spelled             atomic.Pointer[string]
	undef, poison, zero constCell
}

type constCell = atomic.Pointer[Const]

// IsInt reports whether t is an integer of at most 64 bits, the ones that fold in a uint64.
func (t *Type) IsInt() bool { return t.Kind == IntType && t.Bits <= 64 }

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.Kind == StructType || t.Kind == ArrayType }

// Scalar returns the lane of a vector, and any other type as it is.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorType {
		return t.Elem
	}
	return t
}

// Mask has the bits of an integer type of at most 64 bits set.
func (t *Type) Mask() uint64 { return ^uint64(0) >> (64 - min(t.Bits, 64)) }

// Member returns the type at an index of a struct, array or vector, or nil if there is none.
func (t *Type) Member(index uint64) *Type {
	switch {
	case t.Kind == StructType && index < uint64(len(t.Fields)):
		return t.Fields[index]
	case (t.Kind == ArrayType || t.Kind == VectorType) && index < uint64(t.Len):
		return t.Elem
	}
	return nil
}

// MemberAt returns the member of a struct or array that holds a byte, with its index and
// offset. It returns nil for a byte of padding.
func (t *Type) MemberAt(offset int64) (member *Type, index, start int64) {
	switch {
	case offset < 0 || offset >= t.Size:
		return nil, 0, 0
	case t.Kind == ArrayType:
		member, index = t.Elem, offset/t.Elem.Stride
		start = index * member.Stride
	case t.Kind == StructType:
		after, _ := slices.BinarySearch(t.Offsets, offset+1)
		index = int64(after - 1)
		member, start = t.Fields[index], t.Offsets[index]
	}
	if member == nil || offset >= start+member.Size {
		return nil, 0, 0
	}
	return member, index, start
}

// Matches reports whether a value of type u may stand where t is written. Typed pointers
// match whatever they point to, since LLVM 16 and later read them all as ptr.
func (t *Type) Matches(u *Type) bool {
	if t == u {
		return true
	}
	if t.Kind != u.Kind || t.AddrSpace != u.AddrSpace {
		return false
	}
	if t.Kind == PointerType {
		return true
	}
	if t.name != "" || u.name != "" || t.Len != u.Len || t.Scalable != u.Scalable || t.Packed != u.Packed ||
		len(t.Fields) != len(u.Fields) || t.Elem != nil && !t.Elem.Matches(u.Elem) {
		return false
	}
	for i, field := range t.Fields {
		if !field.Matches(u.Fields[i]) {
			return false
		}
	}
	return true
}

// String spells the type in the module's dialect.
func (t *Type) String() string {
	if t.name != "" {
		return t.name
	}
	if known := t.spelled.Load(); known != nil {
		return *known
	}
	spelling := t.Structure()
	t.spelled.Store(&spelling)
	return spelling
}

// IsNamed reports whether t is a struct that is known by its name.
func (t *Type) IsNamed() bool { return t.Kind == StructType && t.name != "" }

// Offset returns where a named struct is defined in the module's source.
func (t *Type) Offset() int { return int(t.firstAt) }

// IsOpaque reports whether t is a named struct without a body.
func (t *Type) IsOpaque() bool { return t.opaque }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.Kind == IntType && t.Bits == 1 }

// CanBePhi reports whether a phi may have type t.
func (t *Type) CanBePhi() bool {
	switch t.Kind {
	case IntType, FloatType, PointerType, VectorType, ArrayType, StructType:
		return true
	}
	return t.Kind == OtherType && t.Size > 0
}

// Structure spells a type that has parts by those parts, even if it has a name.
func (t *Type) Structure() string {
	fields := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = field.String()
	}
	switch t.Kind {
	case PointerType:
		space := ""
		if t.AddrSpace != 0 {
			space = fmt.Sprintf(" addrspace(%d)", t.AddrSpace)
		}
		if t.Elem == nil {
			return "ptr" + space
		}
		return t.Elem.String() + space + "*"
	case VectorType:
		if t.Scalable {
			return fmt.Sprintf("<vscale x %d x %s>", t.Len, t.Elem)
		}
		return fmt.Sprintf("<%d x %s>", t.Len, t.Elem)
	case ArrayType:
		return fmt.Sprintf("[%d x %s]", uint64(t.Len), t.Elem)
	case FuncType:
		if t.Variadic {
			fields = append(fields, "...")
		}
		return fmt.Sprintf("%s (%s)", t.Elem, strings.Join(fields, ", "))
	}
	body := "{}"
	if len(fields) > 0 {
		body = "{ " + strings.Join(fields, ", ") + " }"
	}
	if t.Packed {
		return "<" + body + ">"
	}
	return body
}

// HasConstants reports whether a constant of type t, if only undef, may be any operand.
func (t *Type) HasConstants() bool { return t.Kind != OtherType || t.name != "x86_amx" }
