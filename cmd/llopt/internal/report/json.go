package report

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/passes"
)

type jsonFile struct {
	File
	Printed string     `json:"printed,omitempty"`
	Error   *jsonError `json:"error,omitempty"`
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
	if source, ok := errors.AsType[*llirext.Error](file.Err); ok {
		record.Error = &jsonError{source.Line, source.Column, source.Message}
	} else if file.Err != nil {
		record.Error = &jsonError{Message: file.Err.Error()}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(record)
}
