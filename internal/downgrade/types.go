package downgrade

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// typeMemo remembers what has been worked out about types.
type typeMemo struct {
	rewritten, realigned map[*ssa.Type]*ssa.Type
	wide, shifts         map[*ssa.Type]bool
}

func newTypeMemo() typeMemo {
	return typeMemo{map[*ssa.Type]*ssa.Type{}, map[*ssa.Type]*ssa.Type{}, map[*ssa.Type]bool{}, map[*ssa.Type]bool{}}
}

func memoized[V any](memo map[*ssa.Type]V, t *ssa.Type, compute func(*ssa.Type) V) V {
	v, known := memo[t]
	if !known {
		v = compute(t)
		memo[t] = v
	}
	return v
}

// typ returns a type of the input as the dialect has it: with i8* for each ptr.
func (d *downgrader) typ(t *ssa.Type) *ssa.Type {
	if t.Kind == ssa.IntType || t.Kind == ssa.VoidType || t.IsNamed() {
		return t
	}
	return memoized(d.typeMemo.rewritten, t, d.rewriteType)
}

func (d *downgrader) rewriteType(t *ssa.Type) *ssa.Type {
	switch {
	case t.Kind == ssa.PointerType && d.wasTyped:
		return d.types.Pointer(d.typ(t.Elem), t.AddrSpace)
	case t.Kind == ssa.PointerType:
		return d.types.Pointer(d.types.I8, t.AddrSpace)
	case t.String() == "bfloat", t.Kind == ssa.OtherType && t.String() != "x86_mmx":
		d.refuse("the type %s", t)
	}
	return d.mapParts(t, d.typ)
}

// mapParts returns a type of the same shape, with no name, whose parts are what change makes of t's.
func (d *downgrader) mapParts(t *ssa.Type, change func(*ssa.Type) *ssa.Type) *ssa.Type {
	fields := make([]*ssa.Type, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = change(field)
	}
	switch t.Kind {
	case ssa.VectorType:
		return d.types.Shaped(t, change(t.Elem))
	case ssa.ArrayType:
		return d.types.Array(t.Len, change(t.Elem))
	case ssa.StructType:
		return d.types.Struct(fields, t.Packed)
	case ssa.FuncType:
		return d.types.Function(change(t.Elem), fields, t.Variadic)
	}
	return t
}

// structs rewrites the fields of the named structs, and returns their definitions.
func (d *downgrader) structs() (lines []string) {
	for _, t := range d.types.Structs() {
		d.at = t.Offset()
		if quoted, ok := strings.CutPrefix(t.String(), `%"`); ok && isNumeric(strings.TrimSuffix(quoted, `"`)) {
			d.refuse("the name %s", t)
		}
		for i, field := range t.Fields {
			t.Fields[i] = d.typ(field)
		}
		body := "opaque"
		if !t.IsOpaque() {
			body = t.Structure()
		}
		lines = append(lines, t.String()+" = type "+body)
	}
	return lines
}

// signature rewrites a function type. A parameter with byval(T) or the like must point to T.
func (d *downgrader) signature(t *ssa.Type, attrs *ssa.AttrList) *ssa.Type {
	params := make([]*ssa.Type, len(t.Fields))
	for i, param := range t.Fields {
		params[i] = d.parameter(d.typ(param), attrs.Param(i))
	}
	return d.types.Function(d.typ(t.Elem), params, t.Variadic)
}

// parameter returns the type that some attributes demand in place of t, which is rewritten already.
func (d *downgrader) parameter(t *ssa.Type, attrs *ssa.AttrSet) *ssa.Type {
	if t.Kind != ssa.PointerType || d.wasTyped {
		return t
	}
	for _, a := range attrs.List() {
		if a.Type != nil {
			return d.types.Pointer(d.inMemory(a.Type), t.AddrSpace)
		}
		if a.Name == "swifterror" {
			return d.types.Pointer(d.types.Pointer(d.types.I8, 0), t.AddrSpace)
		}
	}
	return t
}

// pointee returns what a getelementptr's indices lead to, and the first that picks a lane of a
// vector, or -1. An index that is no constant is nil.
func pointee(elem *ssa.Type, indices []*ssa.Const) (t *ssa.Type, intoVector int) {
	walk := ssa.NewIndexWalk(elem)
	for i, index := range indices {
		if i > 0 && walk.Type.Kind == ssa.VectorType {
			return walk.Type.Elem, i
		}
		walk.Step(index)
	}
	return walk.Type, -1
}
