package graft

import (
	"reflect"
	"sync"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
)

// clone returns a deep copy of m, without the numbers of its unnamed values. It only reads m.
//
// llir's printer writes to what it prints: it numbers values and metadata, caches types, and rounds
// floats. So it is given a copy. Like [rebinder], the cloner goes by reflection.
func clone(m *ir.Module) *ir.Module {
	c := cloner{copies: map[any]node{}}
	root := c.copyOf(reflect.ValueOf(m))
	for len(c.pending) > 0 {
		last := len(c.pending) - 1
		next := c.pending[last]
		c.pending = c.pending[:last]
		c.fill(next.dst.Elem(), next.src.Elem())
	}
	return root.Interface().(*ir.Module)
}

type cloner struct {
	// copies has the copy of each node that was reached, and pending those that are still empty.
	copies  map[any]node
	pending []pendingCopy
}

type pendingCopy struct{ dst, src node }

// copyOf returns the copy of a node, which may be filled in later: a chain of values is too long to recurse on.
func (c *cloner) copyOf(original node) node {
	key := original.Interface()
	if _, isType := key.(types.Type); isType { // The printer only reads those, and they are many.
		return original
	}
	dst, known := c.copies[key]
	if !known {
		dst = reflect.New(original.Type().Elem())
		c.copies[key] = dst
		c.pending = append(c.pending, pendingCopy{dst, original})
	}
	return dst
}

// fill makes dst, which is zero, a deep copy of src.
func (c *cloner) fill(dst, src reflect.Value) {
	switch src.Kind() {
	case reflect.Pointer:
		if !src.IsNil() {
			dst.Set(c.copyOf(src))
		}
	case reflect.Interface:
		if !src.IsNil() {
			dst.Set(c.value(src.Elem()))
		}
	case reflect.Slice:
		c.fillSlice(dst, src)
	case reflect.Map:
		dst.Set(reflect.MakeMapWithSize(src.Type(), src.Len()))
		for key, value := range src.Seq2() {
			dst.SetMapIndex(c.value(key), c.value(value))
		}
	case reflect.Struct:
		c.fillStruct(dst, src)
	default:
		dst.Set(src)
	}
}

// value returns a deep copy of what an interface or a map holds.
func (c *cloner) value(held reflect.Value) reflect.Value {
	if held.Kind() == reflect.Pointer && !held.IsNil() {
		return c.copyOf(held)
	}
	src, dst := reflect.New(held.Type()).Elem(), reflect.New(held.Type()).Elem()
	src.Set(held) // Its fields need addresses.
	c.fill(dst, src)
	return dst
}

func (c *cloner) fillSlice(dst, src reflect.Value) {
	if src.IsNil() {
		return
	}
	if src.Type().Elem().Kind() == reflect.Uint8 { // The bytes of a string constant are only ever read.
		dst.Set(src)
		return
	}
	dst.Grow(src.Len())
	dst.SetLen(src.Len())
	for i := range src.Len() {
		c.fill(dst.Index(i), src.Index(i))
	}
}

func (c *cloner) fillStruct(dst, src reflect.Value) {
	switch t := src.Type(); t {
	case reflect.TypeFor[sync.Mutex]():
	case reflect.TypeFor[ir.LocalIdent](), reflect.TypeFor[ir.GlobalIdent]():
		const name = 0 // The other field is the number.
		dst.Field(name).Set(src.Field(name))
	default:
		for i := range t.NumField() {
			c.fill(exposed(dst.Field(i)), exposed(src.Field(i)))
		}
	}
}

// exposed gives access to a field that may be unexported, as are those of a big.Float, or of a front end's own kind of instruction.
func exposed(field reflect.Value) reflect.Value {
	if field.CanSet() {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
