package x86check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// folded stands for the arguments of a template.
const folded = "…"

// maxDemangled limits a name to 2^12 bytes, since a short symbol can unfold exponentially.
var maxDemangled = demangle.MaxLength(12)

// nameFunctions sets [Function.Demangled] and [Function.Short] in the functions of one module.
func nameFunctions(functions []Function) {
	namesakes := map[string][]*Function{}
	for i := range functions {
		fn := &functions[i]
		fn.Demangled, _ = demangle.ToString(fn.Name, maxDemangled) // It is empty for a plain name.
		fn.Short = cmp.Or(shortName(fn.Name, fn.Demangled), fn.Name)
		namesakes[fn.Short] = append(namesakes[fn.Short], fn)
	}
	for _, group := range namesakes {
		for i, fn := range group {
			if len(group) > 1 {
				fn.Short += fmt.Sprintf(" #%d", i+1)
			}
		}
	}
}

// shortName returns a mangled function's own name, and nothing for any other.
func shortName(symbol, demangled string) string {
	if demangled == "" {
		return ""
	}
	// Rust's older symbols read as C++ too, but then keep their hash.
	tree, err := demangle.ToAST(symbol)
	if err == nil && demangle.ASTToString(tree, maxDemangled) == demangled {
		return demangle.ASTToString(ownName(tree), maxDemangled)
	}
	return foldGenerics(demangle.Filter(symbol, demangle.NoTemplateParams, maxDemangled))
}

// ownName returns a C++ name without types. It changes no node, since the library shares some between its trees.
func ownName(tree demangle.AST) demangle.AST {
	switch node := tree.(type) {
	case *demangle.Typed:
		return ownName(node.Name)
	case *demangle.MethodWithQualifiers:
		return ownName(node.Method)
	case *demangle.TaggedName:
		return ownName(node.Name)
	case *demangle.EnableIf:
		return ownName(node.Type)
	case *demangle.Constraint:
		return ownName(node.Name)
	case *demangle.Template:
		return &demangle.Template{Name: ownName(node.Name), Args: []demangle.AST{&demangle.Name{Name: folded}}}
	case *demangle.Qualified:
		return &demangle.Qualified{Scope: ownName(node.Scope), Name: ownName(node.Name)}
	case *demangle.Closure:
		return &demangle.Name{Name: fmt.Sprintf("{lambda#%d}", node.Num+1)}
	case *demangle.Cast:
		return &demangle.Cast{To: ownName(node.To)}
	case *demangle.Special:
		return &demangle.Special{Prefix: node.Prefix, Val: ownName(node.Val)}
	case *demangle.Clone:
		return &demangle.Clone{Base: ownName(node.Base), Suffix: node.Suffix}
	}
	return tree
}

// foldGenerics folds the generic arguments in a Rust path. The library gives no tree for one, and in Rust's
// older symbols they are part of an identifier. A < that follows no name opens a qualified path, as in <T as Trait>::f.
func foldGenerics(path string) string {
	var short strings.Builder
	depth, last := 0, ' '
	for _, c := range strings.ReplaceAll(path, "::<>", "<>") {
		switch {
		case c == '<' && depth > 0:
			depth++
		case c == '<' && !strings.ContainsRune(" :<&([", last):
			depth++
			short.WriteString("<" + folded + ">")
		case depth == 0:
			short.WriteRune(c)
		case c == '>' && last != '-' && last != '.': // not the arrow of a function's type, which older symbols write as .>
			depth--
		}
		last = c
	}
	return short.String()
}
