// Package dump prints llir's AST with kr/pretty, a node on each line.
//
// An operand, a type or a piece of metadata is shown by its name. Followed in full, it would print
// the whole function again for each instruction.
package dump

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kr/pretty"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// AppendFunc appends a function, whose unnamed values must have their numbers.
func AppendFunc(buf []byte, f *ir.Func) []byte {
	buf = fmt.Appendf(buf, "%T %s %s\n", f, f.Ident(), f.Sig)
	for _, param := range f.Params {
		buf = fmt.Appendf(buf, "  %s\n", node(reflect.ValueOf(param)))
	}
	for _, b := range f.Blocks {
		buf = fmt.Appendf(buf, "  %T %s\n", b, b.Ident())
		for _, inst := range b.Insts {
			buf = fmt.Appendf(buf, "    %s\n", node(reflect.ValueOf(inst)))
		}
		buf = fmt.Appendf(buf, "    %s\n", node(reflect.ValueOf(b.Term)))
	}
	return buf
}

// node shows the fields that are set of what a pointer leads to.
func node(pointer reflect.Value) string {
	var fields []string
	n := pointer.Elem()
	for i := range n.NumField() {
		v, name := n.Field(i), n.Type().Field(i).Name
		isEmpty := v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0
		// The zero of these is a predicate, or %0.
		if !isEmpty || name == "Pred" || name == "LocalIdent" && hasResult(pointer) {
			fields = append(fields, name+": "+field(v))
		}
	}
	return "&" + n.Type().String() + "{" + strings.Join(fields, ", ") + "}"
}

func hasResult(pointer reflect.Value) bool {
	v, ok := pointer.Interface().(value.Value)
	return ok && !types.IsVoid(v.Type())
}

func field(v reflect.Value) string {
	switch x := v.Interface().(type) {
	case *ir.Arg:
		return node(reflect.ValueOf(x))
	case ir.LocalIdent:
		return pretty.Sprint(x)
	case value.Value:
		return x.Ident()
	case fmt.Stringer: // a type, an attribute, an attachment or an enumeration
		return x.String()
	}
	switch v.Kind() {
	case reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = field(v.Index(i))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case reflect.Pointer:
		return node(v)
	}
	return fmt.Sprint(v.Interface())
}
