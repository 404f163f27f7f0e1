package passes

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

const coroutinePrefix = "llvm.coro."

// coroutineWarning returns one warning if the output of a level still has intrinsics of coroutines.
// Each level of opt lowers those, and llc crashes on them.
func (j *job) coroutineWarning(output []string) []Remark {
	if !j.Pipeline.hasLevel || !slices.ContainsFunc(output, hasCoroutineCall) {
		return nil
	}
	funcs := j.module.Funcs
	i := slices.IndexFunc(funcs, func(g *ssa.Global) bool { return g.Attrs.Has(ssa.AttrCoroutine) })
	if i < 0 { // The module may only resume a coroutine of another.
		i = slices.IndexFunc(funcs, j.callsCoroutineIntrinsic)
	}
	if i < 0 {
		return nil
	}
	const message = "llopt does not lower coroutines, and llc cannot compile them: run 'opt -O0 -S' on the input or the output"
	return []Remark{{j.module.Line(funcs[i].Offset()), funcs[i].Name, message}}
}

func hasCoroutineCall(text string) bool {
	if !strings.Contains(text, "@"+coroutinePrefix) {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.Contains(line, "@"+coroutinePrefix) && !strings.HasPrefix(line, "declare ") {
			return true
		}
	}
	return false
}

func (j *job) callsCoroutineIntrinsic(g *ssa.Global) bool {
	for reference := range j.module.Loader.References(g) {
		if strings.HasPrefix(reference.To.Name, coroutinePrefix) {
			return true
		}
	}
	return false
}
