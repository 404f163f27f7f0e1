package passes

import (
	"fmt"
	"strings"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/edit"
)

func printMemorySSA(ed *edit.Editor) string {
	return "MemorySSA for function: " + ed.Name + "\n" + ed.Memory().String() + "\n"
}

func printTree(kind string, f *ssa.Func, tree *cfg.Tree) string {
	return kind + " for function: " + f.Name + "\n" + tree.String()
}

// dotText escapes text for a quoted Graphviz label whose lines are flush left.
func dotText(label string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "", "\n", `\l`, "&", "&amp;").Replace(strings.ToValidUTF8(label, "\uFFFD"))
}

func printDot(ed *edit.Editor) string {
	f, describe := ed.Func, ed.Memory().Describer()
	var graph strings.Builder
	fmt.Fprintf(&graph, "digraph {\n  label=\"@%s\";\n  node [shape=box, fontname=monospace];\n", dotText(f.Name))
	for b := range f.Blocks() {
		var lines strings.Builder
		add := func(v *ssa.Value, line string) {
			if access := describe(v); access != "" {
				line += "    ; " + access
			}
			lines.WriteString(line + "\n")
		}
		add(b.Label(), f.Spell(b.Label())[1:]+":")
		for v := range b.Instructions() {
			add(v, "  "+text.Instruction(f, v))
		}
		fmt.Fprintf(&graph, "  b%d [label=\"%s\"];\n", b.ID, dotText(lines.String()))
		for _, e := range b.Succs {
			fmt.Fprintf(&graph, "  b%d -> b%d;\n", b.ID, e.Block.ID)
		}
	}
	return graph.String() + "}\n"
}
