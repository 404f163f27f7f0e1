package graft

import (
	"math/big"
	"reflect"

	"github.com/llir/llvm/ir/types"
)

// node is a pointer to one of llir's structs: a value, a type, a piece of metadata.
type node = reflect.Value

// rebinder turns the references of parsed nodes to the caller's nodes. It goes by reflection,
// since llir has some 200 kinds of node and no way to list what one refers to.
type rebinder struct {
	// twins has the caller's node for each parsed one that has a twin, and each other node that
	// was reached for itself.
	twins   map[any]node
	pending []node
}

// pair makes references to parsed lead to own.
func (r *rebinder) pair(parsed, own any) { r.twins[parsed] = reflect.ValueOf(own) }

// rebind turns the references in a parsed node, and in all that it leads to.
func (r *rebinder) rebind(n node) {
	r.pending = append(r.pending, n)
	for len(r.pending) > 0 {
		last := len(r.pending) - 1
		next := r.pending[last]
		r.pending = r.pending[:last]
		r.field(next.Elem())
	}
}

func (r *rebinder) field(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		r.turn(v, v)
	case reflect.Interface:
		switch held := v.Elem(); held.Kind() {
		case reflect.Pointer:
			r.turn(v, held)
		case reflect.Struct: // such as byval(%T), which cannot be changed where it is
			changed := reflect.New(held.Type()).Elem()
			changed.Set(held)
			r.field(changed)
			v.Set(changed)
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		for i := range v.Len() {
			r.field(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				r.field(field)
			}
		}
	}
}

// turn sets a field that refers to n. It writes only what changes, since all of llir's users
// share some nodes, such as constant.True.
func (r *rebinder) turn(field reflect.Value, n node) {
	if n.IsNil() {
		return
	}
	if target := r.target(n); target.Pointer() != n.Pointer() {
		field.Set(target)
	}
}

// target returns what a reference to n must become.
func (r *rebinder) target(n node) node {
	key := n.Interface()
	if twin, ok := r.twins[key]; ok {
		return twin
	}
	switch leaf := key.(type) {
	case *big.Int, *big.Float:
		return n
	case *types.IntType, *types.FloatType, *types.VoidType:
		return reflect.ValueOf(sharedType(leaf.(types.Type)))
	}
	n = reflect.ValueOf(key) // not the field that held it, which may be set again
	r.twins[key] = n
	r.pending = append(r.pending, n)
	return n
}

var sharedTypes = []types.Type{
	types.I32, types.I64, types.I8, types.I1, types.I16, types.I128, types.Void,
	types.Half, types.Float, types.Double, types.X86_FP80, types.FP128, types.PPC_FP128,
}

// sharedType returns llir's own variable for a type, since front ends compare with those by ==.
func sharedType(t types.Type) types.Type {
	for _, shared := range sharedTypes {
		if shared.Equal(t) && shared.Name() == t.Name() {
			return shared
		}
	}
	return t
}

// assign copies the exported fields of one node to another of its type.
func assign[T any](own, parsed T) {
	to, from := reflect.ValueOf(own).Elem(), reflect.ValueOf(parsed).Elem()
	for i := range to.NumField() {
		if field := to.Field(i); field.CanSet() {
			field.Set(from.Field(i))
		}
	}
}
