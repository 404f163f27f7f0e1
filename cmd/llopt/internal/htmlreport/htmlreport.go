// Package htmlreport writes an [x86check.Report] as one self-contained page: a chart of gains and
// losses, sortable tables, and each function's IR and assembly side by side.
//
// The page is fixed text and one block of JSON, from which its script builds text nodes. Nothing
// from the user's module is ever read as markup.
package htmlreport

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"

	"github.com/llopt/llopt/x86check"
)

var (
	//go:embed page/page.html
	page string
	//go:embed page/page.css
	style string
	//go:embed page/*.js
	scripts embed.FS
)

// scriptOrder lists the parts of the page's one script. While it loads, each uses only those before it.
var scriptOrder = []string{"dom", "figures", "view", "header", "chart", "table", "lists", "diff", "detail", "main"}

// Write writes the page.
func Write(w io.Writer, r *x86check.Report) error {
	// Marshal escapes every <, so no string can end the script element that holds it.
	encoded, err := json.Marshal(dataOf(r))
	if err != nil {
		return err
	}
	var script []byte
	for _, name := range scriptOrder {
		part, err := scripts.ReadFile("page/" + name + ".js")
		if err != nil {
			return err
		}
		script = append(script, part...)
	}
	_, err = fmt.Fprintf(w, page, style, encoded, script)
	return err
}
