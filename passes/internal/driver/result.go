package driver

import (
	"errors"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/verify"
)

// Result is what [Run] made of a module. Package passes documents the fields that its result shares.
type Result struct {
	// Module is the input, and Pieces the optimized text.
	Module *text.Module
	Pieces []string

	Changed            bool
	Printed            []byte
	Warnings, Remarks  []Remark
	Stats              []Stats
	Functions, Optnone int
}

// Remark is a message about one line of the input.
type Remark struct {
	Line              int
	Function, Message string
	File              string
}

// NewRemark returns one about a global, at a line of some input. It names that only if the module was linked.
func NewRemark(m *text.Module, file string, line int, g *ssa.Global, message string) Remark {
	if file == m.Name {
		file = ""
	}
	return Remark{line, g.Name, message, file}
}

// RemarkAt is [NewRemark] for an offset in the module.
func RemarkAt(m *text.Module, offset int, g *ssa.Global, message string) Remark {
	file, line := m.Place(offset)
	return NewRemark(m, file, line, g, message)
}

// allTasks yields those of the file's functions, in order, and then those of the added ones.
func (j *Job) allTasks(yield func(*task) bool) {
	for i := range j.tasks {
		if !yield(&j.tasks[i]) {
			return
		}
	}
	for i := 0; j.across != nil && i < len(j.across.Added); i++ {
		if !yield(j.across.added[j.across.Added[i]]) {
			return
		}
	}
}

// result gathers the tasks in the input's order, and assembles the text.
func (j *Job) result() (*Result, error) {
	r := &Result{Module: j.Module, Stats: j.stats}
	for i, name := range j.Pipeline.Counted {
		r.Stats[i].Pass = name
	}
	var changes text.Changes
	for t := range j.allTasks {
		if !t.chosen {
			continue
		}
		if fault, ok := errors.AsType[*llirext.Error](t.err); ok && j.IsWarning(fault) {
			r.Warnings = append(r.Warnings, NewRemark(j.Module, fault.File, fault.Line, t.g, fault.Message+"; the function is copied unchanged"))
		} else if t.err != nil {
			return nil, t.err
		}
		if t.g.Index >= 0 {
			r.Functions++
		}
		if j.skips(t.g) && len(j.Pipeline.Counted) > 0 {
			r.Optnone++
		}
		changes.Edits = append(changes.Edits, t.edit)
		r.Printed, r.Remarks = append(r.Printed, t.printed...), append(r.Remarks, t.remarks...)
	}
	err := guard(&llirext.Error{File: j.Module.Name, Message: "internal error while splicing"}, func() error {
		changes.Declared = j.Module.Declared()
		if len(j.Module.Source()) >= leastForHelper {
			changes.Both = j.both
		}
		if j.across != nil {
			r.Remarks = append(r.Remarks, j.finishAcross(&changes)...)
		}
		pieces, retargeted, err := j.Module.WithTarget(j.Module.Assemble(changes))
		if err != nil {
			return err
		}
		r.Changed, r.Pieces = changes.Any() || j.Module.WasCompleted || retargeted, pieces
		return j.checkDeleted(changes.Deleted)
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// checkDeleted keeps a deletion from hiding a fault. The bodies of functions have been checked as they were read.
func (j *Job) checkDeleted(deleted []*ssa.Global) error {
	for _, g := range deleted {
		if err := verify.Global(j.Module.Module, g); err != nil && !j.IsWarning(err) {
			return err
		}
	}
	return nil
}
