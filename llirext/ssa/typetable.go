package ssa

import (
	"encoding/binary"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/llopt/llopt/llirext/token"
)

// MaxIntBits is the width of the widest integer type, which is also LLVM's.
const MaxIntBits = 1 << 23

// Types interns the types of one module. Once it is sealed, it is safe for concurrent use.
type Types struct {
	// The types that most instructions need.
	Void, Bool, I8, I32, I64, Label, Metadata, Token *Type
	// Typed is set if the module's pointers name what they point to.
	Typed bool

	ptr    *Type
	layout *Layout                   // nil until it is sealed
	ints   [129]atomic.Pointer[Type] // by width
	named  map[token.Name]*Type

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

// NewTypes returns an empty table, for typed or for opaque pointers.
func NewTypes(typed bool) *Types {
	ts := &Types{Typed: typed, named: map[token.Name]*Type{}, interned: map[typeKey]*Type{}}
	ts.Void, ts.Label = ts.Leaf(VoidType, "void", 0), ts.Leaf(LabelType, "label", 0)
	ts.Metadata, ts.Token = ts.Leaf(MetadataType, "metadata", 0), ts.Leaf(TokenType, "token", 0)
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
	if ts.interned[key] == nil {
		ts.interned[key] = ts.add(build())
	}
	return ts.interned[key]
}

func (ts *Types) add(t *Type) *Type {
	t.ID = uint32(len(ts.all))
	ts.all = append(ts.all, t)
	if ts.layout != nil {
		ts.layout.measure(t, 0) // its parts are measured, so it cannot contain itself
	}
	return t
}

// Leaf returns a type without parts.
func (ts *Types) Leaf(kind TypeKind, spelling string, bits int64) *Type {
	return ts.intern(typeKey{kind: kind, rest: spelling}, func() *Type { return &Type{Kind: kind, name: spelling, Bits: bits} })
}

// Int returns the integer type of a width.
func (ts *Types) Int(bits int64) *Type {
	small := bits < int64(len(ts.ints))
	if small {
		if t := ts.ints[bits].Load(); t != nil {
			return t
		}
	}
	t := ts.Leaf(IntType, "i"+strconv.FormatInt(bits, 10), bits)
	if small {
		ts.ints[bits].Store(t)
	}
	return t
}

// Pointer returns the type of a pointer to elem: ptr, or elem* in a module with typed pointers.
func (ts *Types) Pointer(elem *Type, space uint32) *Type {
	switch {
	case elem == nil && space == 0, !ts.Typed && space == 0:
		return ts.ptr
	case elem == nil, !ts.Typed:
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
		return &Type{Kind: PointerType, Elem: elem, AddrSpace: space}
	})
}

// Vector returns the type of a fixed vector.
func (ts *Types) Vector(lanes int64, elem *Type) *Type { return ts.vector(lanes, elem, false) }

// ScalableVector returns the type of a vector of vscale times some lanes.
func (ts *Types) ScalableVector(lanes int64, elem *Type) *Type { return ts.vector(lanes, elem, true) }

func (ts *Types) vector(lanes int64, elem *Type, scalable bool) *Type {
	return ts.intern(typeKey{kind: VectorType, flag: scalable, n: lanes, elem: elem}, func() *Type {
		return &Type{Kind: VectorType, Len: lanes, Elem: elem, Scalable: scalable}
	})
}

// Shaped returns elem, as a vector of the same length if like is one.
func (ts *Types) Shaped(like, elem *Type) *Type {
	if like.Kind != VectorType {
		return elem
	}
	return ts.vector(like.Len, elem, like.Scalable)
}

// Array returns the type of an array.
func (ts *Types) Array(n int64, elem *Type) *Type {
	return ts.intern(typeKey{kind: ArrayType, n: n, elem: elem}, func() *Type { return &Type{Kind: ArrayType, Len: n, Elem: elem} })
}

func listKey(list []*Type) string {
	key := make([]byte, 0, 64)
	for _, t := range list {
		key = binary.LittleEndian.AppendUint32(key, t.ID)
	}
	return string(key)
}

// Struct returns the type of a struct that has no name.
func (ts *Types) Struct(fields []*Type, packed bool) *Type {
	return ts.intern(typeKey{kind: StructType, flag: packed, rest: listKey(fields)}, func() *Type {
		return &Type{Kind: StructType, Fields: slices.Clone(fields), Packed: packed}
	})
}

// Function returns the type of a function.
func (ts *Types) Function(result *Type, params []*Type, variadic bool) *Type {
	return ts.intern(typeKey{kind: FuncType, flag: variadic, elem: result, rest: listKey(params)}, func() *Type {
		return &Type{Kind: FuncType, Elem: result, Fields: slices.Clone(params), Variadic: variadic}
	})
}

// Named returns the type that a name stands for, or nil.
func (ts *Types) Named(name token.Name) *Type { return ts.named[name] }

// Structs returns the named structs, in the order in which they were first named.
func (ts *Types) Structs() []*Type {
	ts.mu.RLock()
	defer ts.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(ts.all), func(t *Type) bool { return !t.IsNamed() })
}

// Forward makes a struct that is named, at an offset, before it is defined.
func (ts *Types) Forward(spelling string, at int32) *Type {
	t := ts.add(&Type{Kind: StructType, name: spelling, opaque: true, firstAt: at})
	ts.named[token.NameOf(spelling[1:])] = t
	return t
}

// Alias gives a type that is no struct a name.
func (ts *Types) Alias(name token.Name, t *Type) { ts.named[name] = t }

// IsForward reports whether t is a struct that has been named but not yet defined.
func (t *Type) IsForward() bool { return t.opaque && !t.defined }

// DefineOpaque defines a struct from [Types.Forward] as having no body.
func (t *Type) DefineOpaque(at int32) { t.defined, t.firstAt = true, at }

// Define gives a struct from [Types.Forward] its body.
func (t *Type) Define(at int32, fields []*Type, packed bool) {
	t.DefineOpaque(at)
	t.Fields, t.Packed, t.opaque = slices.Clone(fields), packed, false
}

// IsSealed reports whether all structs are defined and laid out.
func (ts *Types) IsSealed() bool { return ts.layout != nil }

// Seal lays out the types, once all structs are defined. A fault is placed in a file.
func (ts *Types) Seal(layout *Layout, file *token.File) error {
	for _, t := range ts.all {
		if t.IsForward() {
			return file.Errorf(int(t.firstAt), "use of undefined type %s", t.name)
		}
	}
	for _, t := range ts.all {
		bad := layout.measure(t, 0)
		if bad == nil {
			continue
		}
		for bad.depth < 0 && bad.Kind != StructType && bad.Elem != nil {
			bad = bad.Elem
		}
		at := int(max(bad.firstAt, t.firstAt))
		if bad.depth < 0 {
			return file.Errorf(at, "type %s contains itself", bad)
		}
		return file.Errorf(at, "types nest deeper than the limit of %d", token.MaxNesting)
	}
	ts.layout = layout
	return nil
}
