package llvmtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// RandomGraph returns a function @f(i32 %x, ptr %p) whose blocks branch at random, so that some
// loops are irreducible and some blocks cannot be reached. body gives each block's instructions.
func RandomGraph(r *rand.Rand, body func(block int) string) string {
	blocks := 2 + r.IntN(14)
	var text strings.Builder
	text.WriteString("define void @f(i32 %x, ptr %p) {\n")
	for b := range blocks {
		fmt.Fprintf(&text, "b%d:\n%s", b, body(b))
		edges := r.IntN(4)
		if edges == 0 && b > 0 {
			text.WriteString("  ret void\n")
			continue
		}
		fmt.Fprintf(&text, "  switch i32 %%x, label %%b%d [", min(b+1, blocks-1))
		for i := 1; i < edges; i++ {
			fmt.Fprintf(&text, " i32 %d, label %%b%d", i, 1+r.IntN(blocks-1))
		}
		text.WriteString(" ]\n")
	}
	return text.String() + "}\n"
}
