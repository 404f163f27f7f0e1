// Package htmlreport writes an [x86check.Report] as one self-contained page: a chart of gains and
// losses, a sortable table, and each function's IR and assembly side by side.
//
// The page is fixed text and one block of JSON, from which its script builds text nodes. Nothing
// from the user's module is ever read as markup.
package htmlreport

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"

	"github.com/llopt/llopt/x86check"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// data is what page.js reads.
type data struct {
	*x86check.Report
	Setup     string            `json:"setup"`
	Summary   string            `json:"summary"`
	Columns   []x86check.Column `json:"columns"`
	Functions []function        `json:"functions"`
}

type function struct {
	Name         string            `json:"name"`
	Demangled    string            `json:"demangled,omitempty"`
	File         string            `json:"file,omitempty"`
	Status       x86check.Status   `json:"status"`
	StatusWords  string            `json:"statusWords"`
	Incomparable string            `json:"incomparable,omitempty"`
	Before       *x86check.Figures `json:"before"`
	After        *x86check.Figures `json:"after"`
	Against      *x86check.Figures `json:"against,omitempty"`
	IR           comparison        `json:"ir"`
	Assembly     comparison        `json:"assembly"`
	// Heat has the blocks that ran, before and after, by their labels.
	Heat [2]map[string]heat `json:"heat"`
}

// heat is what a block did in a run.
type heat struct {
	Count    uint64 `json:"count"`
	Executed uint64 `json:"executed"`
}

func heatOf(code *x86check.Code) map[string]heat {
	blocks := map[string]heat{}
	for _, block := range code.Blocks {
		if block.Count > 0 {
			blocks[block.Label] = heat{block.Count, block.Executed}
		}
	}
	return blocks
}

// Write writes the page.
func Write(w io.Writer, r *x86check.Report) error {
	d := data{Report: r, Setup: r.Setup(), Summary: r.Summary(), Columns: r.Columns(), Functions: []function{}}
	for _, fn := range r.Functions {
		before, after := orEmpty(fn.Before), orEmpty(fn.After)
		d.Functions = append(d.Functions, function{
			Name: fn.Name, Demangled: fn.Demangled, File: fn.File,
			Status: fn.Status, StatusWords: fn.Status.Words(), Incomparable: fn.Incomparable,
			Before: figures(fn.Before), After: figures(fn.After), Against: figures(fn.Against),
			IR: compare(before.IR, after.IR, llvmIR), Assembly: compare(before.Assembly, after.Assembly, assembly),
			Heat: [2]map[string]heat{heatOf(before), heatOf(after)},
		})
	}
	// Marshal escapes every <, so no string can end the script element that holds it.
	encoded, err := json.Marshal(d)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, page, style, encoded, script)
	return err
}

func orEmpty(code *x86check.Code) *x86check.Code {
	if code == nil {
		return new(x86check.Code)
	}
	return code
}

func figures(code *x86check.Code) *x86check.Figures {
	if code == nil {
		return nil
	}
	return &code.Figures
}
