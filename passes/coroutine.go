package passes

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

const coroutinePrefix = "llvm.coro."

// coroutineWarning returns one warning if the output of a level still has intrinsics of coroutines.
// Each level of opt lowers those, and llc crashes on them.
func coroutineWarning(m *text.Module, output []string) []Remark {
	if !slices.ContainsFunc(output, hasCoroutineCall) {
		return nil
	}
	funcs := m.Funcs
	i := slices.IndexFunc(funcs, func(g *ssa.Global) bool { return g.Attrs.Has(ssa.AttrCoroutine) })
	if i < 0 { // The module may only resume a coroutine of another.
		i = slices.IndexFunc(funcs, func(g *ssa.Global) bool { return callsCoroutineIntrinsic(m, g) })
	}
	if i < 0 {
		return nil
	}
	const message = "llopt does not lower coroutines, and llc cannot compile them: run 'opt -O0 -S' on the input or the output"
	return []Remark{remarkOn(m, funcs[i], message)}
}

func hasCoroutineCall(piece string) bool {
	if !strings.Contains(piece, "@"+coroutinePrefix) {
		return false
	}
	for line := range strings.Lines(piece) {
		if strings.Contains(line, "@"+coroutinePrefix) && !strings.HasPrefix(line, "declare ") {
			return true
		}
	}
	return false
}

func callsCoroutineIntrinsic(m *text.Module, g *ssa.Global) bool {
	for reference := range m.Loader.References(g) {
		if strings.HasPrefix(reference.To.Name, coroutinePrefix) {
			return true
		}
	}
	return false
}
