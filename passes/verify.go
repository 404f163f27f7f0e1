package passes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/verify"
)

// checkInput makes the checks that come before any pass.
func (j *job) checkInput(ctx context.Context, w *worker) error {
	switch {
	case j.Pipeline.traits&verifies != 0:
		return j.verifyInput(ctx, w)
	case j.fromLLIR:
		// On the way back to llir, a cast would hide such a fault.
		faults := make([]error, len(j.module.Globals))
		j.checkPointees(j.module.Globals, faults)
		return joinInOrder(slices.DeleteFunc(faults, j.isWarning))
	}
	return nil
}

// verifyInput checks the whole module, before any pass runs. It returns the first fault of
// each global and the first of the metadata, joined in the order of the text.
func (j *job) verifyInput(ctx context.Context, w *worker) error {
	m := j.module
	var chosen []*ssa.Global
	var queue []*task
	for _, g := range m.Globals {
		if j.Only == nil || g.Kind == ssa.GlobalFunction && g.Defined && j.task(g).chosen {
			chosen = append(chosen, g)
			queue = append(queue, &task{g: g, chosen: true})
		}
	}
	faults := make([]error, len(m.Globals))
	j.share(ctx, w, queue, func(w *worker, _ context.Context, t *task) error {
		faults[t.g.Index] = w.verifyGlobal(t.g)
		return nil
	})
	for _, t := range queue {
		faults[t.g.Index] = cmp.Or(t.err, faults[t.g.Index])
	}
	if j.Only == nil {
		faults = append(faults, verify.Metadata(m.Module, m.Nodes))
	}
	if ctx.Err() == nil && (j.fromLLIR || m.MayBeLLVM14()) {
		j.checkPointees(chosen, faults)
	}
	return cmp.Or(ctx.Err(), joinInOrder(faults))
}

// task returns that of a function's definition.
func (j *job) task(g *ssa.Global) *task {
	i, _ := slices.BinarySearchFunc(j.module.Funcs, g, func(a, b *ssa.Global) int { return cmp.Compare(a.Index, b.Index) })
	return &j.tasks[i]
}

func (w *worker) verifyGlobal(g *ssa.Global) error {
	if g.Kind != ssa.GlobalFunction || !g.Defined {
		return verify.Global(w.job.module.Module, g)
	}
	f, err := w.reader.Read(g)
	if err != nil {
		return err
	}
	defer f.Release()
	w.ed.Start(f)
	if err := verify.Func(f, w.ed.Dom()); err != nil {
		return err
	}
	return verify.DebugInfo(f)
}

// checkPointees holds calls and typed pointers to LLVM 14's rules, in the globals that have no other fault. Later releases accept what
// breaks them. So that is an error only in a front end's own work, which no LLVM has checked yet. It is a warning in a text
// that an LLVM has printed, or that has no pointer to show which release it is meant for.
func (j *job) checkPointees(globals []*ssa.Global, faults []error) {
	printedByLLVM := strings.HasPrefix(j.module.Source(), "; ModuleID = ")
	isError := j.fromLLIR || !printedByLLVM && j.module.HasTypedPointer()
	reader := j.module.NewReader(nil)
	for _, g := range globals {
		if faults[g.Index] != nil {
			continue
		}
		fault, found := errors.AsType[*llirext.Error](reader.CheckPointees(g))
		switch {
		case !found:
		case isError:
			faults[g.Index] = fault
		default:
			j.warnings = append(j.warnings, Remark{fault.Line, g.Name, fault.Message + "; LLVM 14 and llir refuse this"})
		}
	}
}

// joinInOrder joins errors by their place, each once: many functions may come upon one faulty node.
func joinInOrder(errs []error) error {
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	line := func(err error) int {
		if fault, ok := errors.AsType[*llirext.Error](err); ok {
			return fault.Line
		}
		return 0
	}
	slices.SortStableFunc(errs, func(a, b error) int { return line(a) - line(b) })
	errs = slices.CompactFunc(errs, func(a, b error) bool { return a.Error() == b.Error() })
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// checkDeleted keeps a deletion from hiding a fault. The bodies of functions have been checked as they were read.
func (j *job) checkDeleted(deleted []*ssa.Global) error {
	for _, g := range deleted {
		if err := verify.Global(j.module.Module, g); err != nil && !j.isWarning(err) {
			return err
		}
	}
	return nil
}
