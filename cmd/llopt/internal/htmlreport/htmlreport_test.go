package htmlreport

import (
	"bytes"
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

const markup = `</script><img src=x onerror="document.title='ran'"><!-- %s &amp;`

// hostilePage is a report in which every text from the user looks like markup.
func hostilePage(t *testing.T) string {
	t.Helper()
	code := func(bytes int, line string) *x86check.Code {
		return &x86check.Code{
			Figures: x86check.Figures{Bytes: bytes}, IR: markup + "\n" + line,
			Assembly: markup + "\n.LBB0_1:\n\tcold\n.LBB0_2:\n\twarm",
			Blocks: []x86check.Block{
				{Label: ".LBB0_1", Count: 1, Figures: x86check.Figures{Executed: 1}},
				{Label: ".LBB0_2", Count: 2500, Figures: x86check.Figures{Executed: 2500}},
			},
		}
	}
	var page bytes.Buffer
	err := Write(&page, &x86check.Report{
		Before: markup, After: markup, Against: markup, Triple: markup, Notes: []string{markup}, Metric: x86check.Bytes,
		Difference: markup, Frequencies: x86check.Counted,
		Total: x86check.Totals{Before: x86check.Figures{Executed: 5000}, After: x86check.Figures{Executed: 10000}, Against: new(x86check.Figures)},
		Functions: []x86check.Function{
			{Name: markup, Status: x86check.Regressed, Before: code(1, "old"), After: code(3, "new"), Incomparable: "why"},
			{Name: "smaller", Status: x86check.Improved, Before: code(9, ""), After: code(2, "")},
			{Name: "fresh", Status: x86check.Added, After: code(1, "")},
			{Name: "same", Status: x86check.Unchanged, Before: code(5, ""), After: code(5, "")},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestNamesStayData(t *testing.T) {
	page := hostilePage(t)
	if strings.Contains(page, "<img") || strings.Contains(page, "<!--") || strings.Count(page, "</script>") != 2 {
		t.Error("a name became markup")
	}
	_, encoded, _ := strings.Cut(page, `type="application/json">`)
	var d struct{ Functions []function }
	if err := json.NewDecoder(strings.NewReader(encoded)).Decode(&d); err != nil || d.Functions[0].Name != markup {
		t.Errorf("%+v: %v", d, err)
	}
}

func TestPageInABrowser(t *testing.T) {
	// After the page's own script, sort by bytes and choose the last row.
	const clicks = `<script>document.querySelectorAll("#functions th")[1].click();
document.querySelector("#functions tbody tr:last-child").click()</script></body>`
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	if err := os.WriteFile(path, []byte(strings.Replace(hostilePage(t), "</body>", clicks, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root without it.
	}
	dom, _, _ := strings.Cut(llvmtest.Run(t, "chromium", "", args...), `<script id="data"`)

	all := func(pattern string) (texts []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(dom, -1) {
			texts = append(texts, html.UnescapeString(match[1]))
		}
		return texts
	}
	for pattern, want := range map[string][]string{
		`<title>(llopt[^<]*)</title>`:                 {"llopt cost: " + markup},
		`<td title="[^"]*"><button>([^<]*)</button>`:  {"smaller", "fresh", markup},
		`<p id="difference" role="alert">([^<]*)</p>`: {markup},
		`</button><small class="quiet">([^<]*)<`:      {"added", "cycles not comparable: why"},
		`<span class="count">([^<]*)<`:                {"×1", "×1", "hot: 50.0% of executed, ×2,500", "hot: 25.0% of executed, ×2,500"},
		`<td class="hot">\t([^<]*)<`:                  {"warm", "warm"},
		`<rect class="(\w+)"`:                         {"loss", "loss", "gain"},
		`<td class="(?:removed|added)">([^<]*)</td>`:  {"old", "new"},
	} {
		if got := all(pattern); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
