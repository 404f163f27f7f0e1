package cfg

import (
	"fmt"
	"strings"
)

// String draws the tree as opt does: a line for each block, indented and tagged with its level.
func (t *Tree) String() string {
	var text strings.Builder
	top := 1
	if t.post {
		text.WriteString("  [1]  <<exit node>>\n")
		top++
	}
	const deepestIndent = 100 // keeps the text linear in the number of blocks
	for _, b := range t.order {
		level := top + t.Depth(b)
		fmt.Fprintf(&text, "%*s[%d] %s\n", 2*min(level, deepestIndent), "", level, t.f.Spell(b.Label()))
	}
	return text.String()
}
