package passes

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kr/pretty"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
)

func printMemorySSA(w *worker) string {
	w.ed.Refresh()
	return "MemorySSA for function: " + w.ed.F.Name + "\n" + w.ed.Memory().String() + "\n"
}

func printTree(kind string, f *llirext.Func, tree *cfg.Tree) string {
	return kind + " for function: " + f.Name + "\n" + tree.String()
}

// printAST shows the fields of each of llir's nodes. Operands and types are shown by
// name: followed in full they would print the whole function again for each instruction.
func printAST(w *worker) string {
	var text strings.Builder
	fn := w.ed.F.IR()
	fmt.Fprintf(&text, "// In llir's AST every pointer is an i8*, and what a call calls is the first of its Args.\n*ir.Func %s %s\n", fn.Ident(), fn.Sig)
	for _, param := range fn.Params {
		fmt.Fprintf(&text, "  *ir.Param %s\n", param)
	}
	for b := range w.ed.F.Blocks() {
		fmt.Fprintf(&text, "  *ir.Block %s\n", b.Label().LL().Ident())
		for v := range b.Instructions() {
			fmt.Fprintf(&text, "    %s\n", describeNode(reflect.ValueOf(v.Node())))
		}
	}
	return text.String()
}

func describeNode(node reflect.Value) string {
	var fields []string
	for i := range node.Elem().NumField() {
		if field := node.Elem().Field(i); !field.IsZero() && (field.Kind() != reflect.Slice || field.Len() > 0) {
			fields = append(fields, node.Elem().Type().Field(i).Name+": "+describeField(field))
		}
	}
	return "&" + node.Elem().Type().String() + "{" + strings.Join(fields, ", ") + "}"
}

func describeField(field reflect.Value) string {
	switch x := field.Interface().(type) {
	case value.Value:
		return x.Ident()
	case types.Type:
		return x.String()
	}
	switch field.Kind() {
	case reflect.Slice:
		items := make([]string, field.Len())
		for i := range items {
			items[i] = describeField(field.Index(i))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case reflect.Pointer:
		return describeNode(field)
	case reflect.Struct:
		return strings.Join(strings.Fields(pretty.Sprint(field.Interface())), " ")
	}
	return fmt.Sprint(field.Interface())
}

// dotText escapes text for a quoted Graphviz label whose lines are flush left.
func dotText(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "", "\n", `\l`, "&", "&amp;").Replace(strings.ToValidUTF8(text, "\uFFFD"))
}

func printDot(w *worker) string {
	w.ed.Refresh()
	f, describe := w.ed.F, w.ed.Memory().Describer()
	var text strings.Builder
	fmt.Fprintf(&text, "digraph {\n  label=\"@%s\";\n  node [shape=box, fontname=monospace];\n", dotText(f.Name))
	for b := range f.Blocks() {
		var lines strings.Builder
		add := func(v *llirext.Value, line string) {
			if access := describe(v); access != "" {
				line += "    ; " + access
			}
			lines.WriteString(line + "\n")
		}
		add(b.Label(), f.Spell(b.Label())[1:]+":")
		for v := range b.Instructions() {
			add(v, "  "+f.Text(v))
		}
		fmt.Fprintf(&text, "  b%d [label=\"%s\"];\n", b.ID, dotText(lines.String()))
		for _, e := range b.Succs {
			fmt.Fprintf(&text, "  b%d -> b%d;\n", b.ID, e.Block.ID)
		}
	}
	return text.String() + "}\n"
}
