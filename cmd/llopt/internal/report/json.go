package report

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/passes"
)

type jsonFile struct {
	File
	Printed string     `json:"printed,omitempty"`
	Error   *jsonError `json:"error,omitempty"`
	// Errors has all of them, if there is more than the one.
	Errors []jsonError `json:"errors,omitempty"`
}

type jsonError struct {
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// writeJSON writes one line, so that a batch can be read as it runs, and the reports of
// several processes can be concatenated.
func writeJSON(w io.Writer, file File) error {
	// An empty list is [], not null.
	file.Stats = append([]passes.Stats{}, file.Stats...)
	file.Warnings = append([]passes.Remark{}, file.Warnings...)
	file.Remarks = append([]passes.Remark{}, file.Remarks...)
	record := jsonFile{File: file, Printed: string(file.Printed)}
	if file.Err != nil {
		all := jsonErrors(file.Err)
		record.Error = &all[0]
		if len(all) > 1 {
			record.Errors = all
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(record)
}

func jsonErrors(err error) (list []jsonError) {
	for _, each := range cli.Errors(err) {
		if source, ok := errors.AsType[*llirext.Error](each); ok {
			list = append(list, jsonError{source.Line, source.Column, source.Message})
		} else {
			list = append(list, jsonError{Message: each.Error()})
		}
	}
	return list
}
