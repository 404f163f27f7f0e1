package downgrade

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// isNumeric reports whether a name starts as a number does. llir takes it for one, quoted or not.
func isNumeric(name string) bool {
	name = strings.TrimLeft(name, "+-")
	return name != "" && token.IsDigit(name[0])
}

func (d *downgrader) checkGlobalName(g *ssa.Global) {
	if !g.Numbered && isNumeric(g.Name) {
		d.refuse("the name %s", g.Ident())
	}
}

// localName spells the name of a local so that llir reads it, in a label too.
func localName(name string) string {
	switch {
	case isNumeric(name):
		name = "llopt." + name
	case isDebugField(name): // To llir's lexer, "flags:" is a keyword.
		return token.Quote(name)
	}
	return token.Name{Text: name}.String()
}

// addressedName spells the name of a block whose address is taken. Its number would not do: casts
// change that, and llir prints it wrongly in a variable.
func addressedName(name token.Name) string {
	if name.Numbered {
		return "llopt.block." + name.Text
	}
	return localName(name.Text)
}

func (f *function) rename(v *ssa.Value) {
	if !v.HasName() {
		return
	}
	f.buf = v.AppendBareName(f.buf[:0])
	if first := f.buf[0]; v.Op == ssa.OpLabel || first == '"' || first == '-' || token.IsDigit(first) {
		f.Rename(v, localName(token.NameOf(string(f.buf)).Text))
	}
}
