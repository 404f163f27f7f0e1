package htmlreport

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/llopt/llopt/x86check"
)

const markup = `</script><img src=x onerror="document.title='ran'"><!-- %s &amp; #a=b+c`

// hostile is a report in which every text from the user looks like markup.
func hostile() *x86check.Report {
	side := func(bytes int) *x86check.Code {
		c := code(bytes, 1)
		c.IR, c.Assembly = markup, markup
		return c
	}
	f := fn(markup, x86check.Regressed, side(1), side(2))
	f.Demangled, f.Incomparable = markup, markup
	r := run(fn("first", x86check.Regressed, code(1, 2), code(9, 2)), f)
	r.Against, r.Total.Against, r.Triple, r.Notes, r.Difference = markup, new(x86check.Figures), markup, []string{markup}, markup
	return x86check.Merge(markup, markup, []x86check.Part{{Name: markup, Report: r}, {Name: "bad.ll", Omitted: "failed", Reason: markup}})
}

func TestNamesStayData(t *testing.T) {
	var text bytes.Buffer
	if err := Write(&text, hostile()); err != nil {
		t.Fatal(err)
	}
	page := text.String()
	if strings.Contains(page, "<img") || strings.Contains(page, "<!--") || strings.Count(page, "</script>") != 2 {
		t.Error("a name became markup")
	}
	_, encoded, _ := strings.Cut(page, `type="application/json">`)
	var d struct{ Functions []function }
	if err := json.NewDecoder(strings.NewReader(encoded)).Decode(&d); err != nil || d.Functions[1].Name != markup {
		t.Errorf("%+v: %v", d, err)
	}
}
