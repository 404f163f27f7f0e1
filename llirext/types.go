package llirext

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/llir/llvm/ir/types"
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
	// LL is the type in llir's AST, where every pointer is an i8* and a type that llir lacks is an opaque struct.
	LL types.Type

	// Size is the number of bytes that a store writes, and Stride the distance between two
	// array elements. Both are -1 when that is not a known constant.
	Size, Stride int64
	// Align is the ABI alignment, in bytes.
	Align int64
	// Offsets has the byte offset of each field of a struct whose Size is known.
	Offsets []int64
	extents

	name    string // the spelling of a named struct or of a type without parts
	depth   int32  // of nesting, once laid out; -1 while being laid out
	opaque  bool   // a named struct without a body
	defined bool
	firstAt int32
	pointer atomic.Pointer[Type] // to this type, in address space 0
}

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
		for index+1 < int64(len(t.Fields)) && t.Offsets[index+1] <= offset {
			index++
		}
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

// Types interns the types of one module. It is safe for concurrent use.
type Types struct {
	// The types that most instructions need.
	Void, Bool, I8, I32, I64 *Type

	ptr, label, metadata, token *Type
	typed                       bool                      // the module's pointers name what they point to
	layout                      *Layout                   // nil until the module is indexed
	ints                        [129]atomic.Pointer[Type] // by width
	named                       map[name]*Type

	mu       sync.RWMutex
	interned map[typeKey]*Type
	all      []*Type
}

type typeKey struct {
	kind TypeKind
	flag bool
	n    int64
	elem *Type
	rest string
}

func newTypes(typed bool) *Types {
	ts := &Types{typed: typed, named: map[name]*Type{}, interned: map[typeKey]*Type{}}
	ts.Void, ts.label = ts.leaf(VoidType, "void", 0, types.Void), ts.leaf(LabelType, "label", 0, types.Label)
	ts.metadata, ts.token = ts.leaf(MetadataType, "metadata", 0, types.Metadata), ts.leaf(TokenType, "token", 0, types.Token)
	ts.Bool, ts.I8, ts.I32, ts.I64 = ts.Int(1), ts.Int(8), ts.Int(32), ts.Int(64)
	ts.ptr = ts.pointerType(nil, 0)
	return ts
}

func (ts *Types) intern(key typeKey, build func() *Type) *Type {
	ts.mu.RLock()
	t := ts.interned[key]
	ts.mu.RUnlock()
	if t != nil {
		return t
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if t = ts.interned[key]; t == nil {
		t = ts.add(build())
		ts.interned[key] = t
	}
	return t
}

func (ts *Types) add(t *Type) *Type {
	t.ID = uint32(len(ts.all))
	ts.all = append(ts.all, t)
	if ts.layout != nil {
		ts.layout.measure(t, 0) // its parts are measured, so it cannot contain itself
	}
	return t
}

// leaf interns a type without parts. A nil ll stands for a type that llir lacks.
func (ts *Types) leaf(kind TypeKind, spelling string, bits int64, ll types.Type) *Type {
	return ts.intern(typeKey{kind: kind, rest: spelling}, func() *Type {
		if ll == nil {
			ll = &types.StructType{TypeName: spelling, Opaque: true}
		}
		return &Type{Kind: kind, name: spelling, Bits: bits, LL: ll}
	})
}

// Int returns the integer type of a width.
func (ts *Types) Int(bits int64) *Type {
	small := bits < int64(len(ts.ints))
	if small {
		if t := ts.ints[bits].Load(); t != nil {
			return t
		}
	}
	t := ts.leaf(IntType, "i"+strconv.FormatInt(bits, 10), bits, types.NewInt(uint64(bits)))
	if small {
		ts.ints[bits].Store(t)
	}
	return t
}

// Pointer returns the type of a pointer to elem: ptr, or elem* in a module with typed pointers.
func (ts *Types) Pointer(elem *Type, space uint32) *Type {
	switch {
	case elem == nil && space == 0, !ts.typed && space == 0:
		return ts.ptr
	case elem == nil, !ts.typed:
		return ts.pointerType(nil, space)
	case space != 0:
		return ts.pointerType(elem, space)
	}
	t := elem.pointer.Load()
	if t == nil {
		t = ts.pointerType(elem, 0)
		elem.pointer.Store(t)
	}
	return t
}

func (ts *Types) pointerType(elem *Type, space uint32) *Type {
	return ts.intern(typeKey{kind: PointerType, n: int64(space), elem: elem}, func() *Type {
		ll := &types.PointerType{ElemType: types.I8, AddrSpace: types.AddrSpace(space)}
		return &Type{Kind: PointerType, Elem: elem, AddrSpace: space, LL: ll}
	})
}

// Vector returns the type of a fixed vector.
func (ts *Types) Vector(lanes int64, elem *Type) *Type { return ts.vector(lanes, elem, false) }

func (ts *Types) vector(lanes int64, elem *Type, scalable bool) *Type {
	return ts.intern(typeKey{kind: VectorType, flag: scalable, n: lanes, elem: elem}, func() *Type {
		ll := &types.VectorType{Len: uint64(lanes), ElemType: elem.LL, Scalable: scalable}
		return &Type{Kind: VectorType, Len: lanes, Elem: elem, Scalable: scalable, LL: ll}
	})
}

// shaped returns elem, as a vector of the same length if like is one.
func (ts *Types) shaped(like, elem *Type) *Type {
	if like.Kind != VectorType {
		return elem
	}
	return ts.vector(like.Len, elem, like.Scalable)
}

func (ts *Types) array(n int64, elem *Type) *Type {
	return ts.intern(typeKey{kind: ArrayType, n: n, elem: elem}, func() *Type {
		return &Type{Kind: ArrayType, Len: n, Elem: elem, LL: types.NewArray(uint64(n), elem.LL)}
	})
}

func listKey(list []*Type) string {
	key := make([]byte, 0, 64)
	for _, t := range list {
		key = binary.LittleEndian.AppendUint32(key, t.ID)
	}
	return string(key)
}

func lowerAll(list []*Type) []types.Type {
	lowered := make([]types.Type, len(list))
	for i, t := range list {
		lowered[i] = t.LL
	}
	return lowered
}

func (ts *Types) structure(fields []*Type, packed bool) *Type {
	return ts.intern(typeKey{kind: StructType, flag: packed, rest: listKey(fields)}, func() *Type {
		ll := &types.StructType{Fields: lowerAll(fields), Packed: packed}
		return &Type{Kind: StructType, Fields: append([]*Type(nil), fields...), Packed: packed, LL: ll}
	})
}

func (ts *Types) function(result *Type, params []*Type, variadic bool) *Type {
	return ts.intern(typeKey{kind: FuncType, flag: variadic, elem: result, rest: listKey(params)}, func() *Type {
		ll := &types.FuncType{RetType: result.LL, Params: lowerAll(params), Variadic: variadic}
		return &Type{Kind: FuncType, Elem: result, Fields: append([]*Type(nil), params...), Variadic: variadic, LL: ll}
	})
}
