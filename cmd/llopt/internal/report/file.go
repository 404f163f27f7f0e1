// Package report tells the user what became of each file: errors, warnings, remarks, diffs
// and statistics, as text or as JSON, and the progress of a batch.
package report

import (
	"strings"
	"time"

	"github.com/llopt/llopt/passes"
)

// File is what became of one input. Its JSON form is that of --json.
type File struct {
	Name      string          `json:"file"`
	Changed   bool            `json:"changed"`
	Functions int             `json:"functions"`
	Optnone   int             `json:"optnone"`
	Time      time.Duration   `json:"nanoseconds"`
	Stats     []passes.Stats  `json:"passes"`
	Warnings  []passes.Remark `json:"warnings"`
	Remarks   []passes.Remark `json:"remarks"`
	// Unsettled is set if the pipeline was repeated, and the text never stopped changing.
	Unsettled bool `json:"unsettled,omitempty"`

	Printed []byte `json:"-"`
	Diff    []byte `json:"-"`
	Err     error  `json:"-"`
}

// Record copies from a result all but the module's text.
func (f *File) Record(r *passes.Result) {
	f.Changed, f.Functions, f.Optnone = r.Changed, r.Functions, r.Optnone
	f.Stats, f.Printed = r.Stats, r.Printed
	f.Warnings, f.Remarks = detach(r.Warnings), detach(r.Remarks)
}

// detach stops a function's name from keeping its whole module in memory.
func detach(remarks []passes.Remark) []passes.Remark {
	for i := range remarks {
		remarks[i].Function = strings.Clone(remarks[i].Function)
	}
	return remarks
}
