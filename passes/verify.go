package passes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/driver"
)

// inputCheck is the checks that come before any pass.
type inputCheck struct {
	verifies, fromLLIR bool
	warnings           []Remark
}

func (c *inputCheck) run(ctx context.Context, j *driver.Job) error {
	switch {
	case c.verifies:
		return c.verifyModule(ctx, j)
	case c.fromLLIR:
		// On the way back to llir, a cast would hide such a fault.
		faults := make([]error, len(j.Module.Globals))
		c.checkPointees(j.Module, j.Module.Globals, faults)
		return joinInOrder(slices.DeleteFunc(faults, j.IsWarning))
	}
	return nil
}

// verifyModule returns the first fault of each global and the first of the metadata, joined in the order of the text.
func (c *inputCheck) verifyModule(ctx context.Context, j *driver.Job) error {
	m := j.Module
	chosen := slices.DeleteFunc(slices.Clone(m.Globals), func(g *ssa.Global) bool { return !j.IsChosen(g) })
	faults := j.CheckEach(ctx, chosen, func(g *ssa.Global, body *ssa.Func) error {
		if body == nil {
			return verify.Global(m.Module, g)
		}
		return verify.DebugInfo(body)
	})
	if j.Only == nil {
		faults = append(faults, verify.Metadata(m.Module, m.Nodes))
	}
	if ctx.Err() == nil && (c.fromLLIR || m.MayBeLLVM14()) {
		c.checkPointees(m, chosen, faults)
	}
	return cmp.Or(ctx.Err(), joinInOrder(faults))
}

// checkPointees holds calls and typed pointers to LLVM 14's rules, in the globals that have no other fault. Later releases accept what
// breaks them. So that is an error only in a front end's own work, which no LLVM has checked yet. It is a warning in a text
// that an LLVM has printed, or that has no pointer to show which release it is meant for.
func (c *inputCheck) checkPointees(m *llirext.Module, globals []*ssa.Global, faults []error) {
	printedByLLVM := strings.HasPrefix(m.Source(), "; ModuleID = ")
	if printedByLLVM && !c.fromLLIR && !m.HasTypedPointer() { // if it breaks the rules, a later release printed it
		return
	}
	isError := c.fromLLIR || !printedByLLVM && m.HasTypedPointer()
	reader := m.NewReader(nil)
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
			c.warnings = append(c.warnings, Remark(driver.NewRemark(m, fault.File, fault.Line, g, fault.Message+"; LLVM 14 and llir refuse this")))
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

// verifyEdited checks a function again where verify stands in the pipeline. A fault there is one of the passes before.
func verifyEdited(ed *edit.Editor) (printed string) {
	if ed.Edits.All == 0 {
		return ""
	}
	ed.Refresh()
	if err := verify.Func(ed.Func, ed.Dom()); err != nil {
		panic(fmt.Sprintf("before verify: %v", err))
	}
	return ""
}
