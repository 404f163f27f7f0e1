package htmlreport

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

const (
	functionNames = "#functions tbody button"
	fileNames     = "#files td.name"
	markedLines   = "#code .removed, #code .added"
)

func heading(table, column string) string { return table + ` [data-column="` + column + `"] button` }
func row(table, n string) string          { return table + " tbody tr:nth-child(" + n + ")" }

// measure compares two modules with LLVM's own programs.
func measure(t *testing.T, before, after string) *x86check.Report {
	t.Helper()
	llvmtest.Tool(t, "llvm-mca-22")
	read := func(name string) x86check.File {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return x86check.File{Name: name, Text: text}
	}
	report, err := x86check.Compare(t.Context(), read(before), read(after), x86check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestPageShowsNamesAsText(t *testing.T) {
	p := open(t, hostile())
	p.click(row("#files", "1"))
	p.click(row("#functions", "2"))
	p.do(chromedp.Reload()) // The names of the file and the function pass through the URL.
	p.want("img")
	p.want("title:not(svg *)", "llopt cost: "+markup)
	p.want("#difference, #demangled, #symbol, .chosen button", markup, markup, markup, markup, markup)
	p.want("#code td", markup, markup)
	p.want(".reason", "failed: "+markup)
}

func TestPageShowsAFunctionsOwnNameWhole(t *testing.T) {
	const short = "std::_Hashtable<…>::_M_insert_unique_node"
	report := x86check.Merge("old", "new", []x86check.Part{{Name: "dir/names.ll", Report: measure(t, "names.ll", "names.ll")}})
	p := open(t, report)
	p.want(row("#functions", "1")+" .name", short, "dir/names.ll")
	p.wantTrue(`document.querySelector("#functions tbody button").offsetHeight < 30`) // one line
	for _, width := range []int64{1280, 700} {
		p.do(chromedp.EmulateViewport(width, 720))
		p.wantTrue(`[...document.querySelectorAll("html, .name, .name button")].every((node) => node.scrollWidth <= node.clientWidth)`)
	}
	p.want("#demangled", report.Functions[0].Demangled)
	p.click("#filter")
	p.press("unsigned long") // which only the full name has
	p.want(functionNames, short)
}

func TestPageOpensOnWhatIsHot(t *testing.T) {
	p := open(t, program())
	p.want(functionNames, "hottest", "shrunk", "main", "inlined")
	p.wantInView(".chosen")
	p.want("#opened", "hottest no figure changed")
	p.click("#changed")
	p.want(functionNames, "shrunk", "main", "inlined")
	p.want("#count", "3 of 4")

	estimated := program()
	estimated.Frequencies = x86check.Estimated
	open(t, estimated).want(functionNames, "main", "shrunk", "inlined", "hottest")
}

func TestPageSortsByValueAndByChange(t *testing.T) {
	p := open(t, program())
	for _, c := range []struct{ column, order string }{
		{"bytes", "shrunk main hottest inlined"},
		{"bytes", "hottest main shrunk inlined"},
		{"bytes.change", "main hottest inlined shrunk"},
		{"bytes.change", "shrunk inlined hottest main"},
		{"function", "hottest inlined main shrunk"},
	} {
		p.click(heading("#functions", c.column))
		p.want(functionNames, strings.Fields(c.order)...)
	}
	p.want("#functions [aria-sort=ascending]", "function")
	p.click("#functions th.group")
	p.want(functionNames, "shrunk", "main", "hottest", "inlined")
}

func TestPageSortsFromTheTop(t *testing.T) {
	p := open(t, crowd())
	p.press("f" + kb.End)
	p.wantTrue(`$("functions").parentElement.scrollTop > 0`)
	p.click(heading("#functions", "bytes"))
	p.want(row("#functions", "1")+" button", "f59")
	p.wantInView(row("#functions", "1"))
}

func TestPageSaysByWhichFigure(t *testing.T) {
	p := open(t, program())
	p.click("#chart rect:last-of-type")
	p.want("#opened", "main regressed in bytes")
	p.want("#costs div:has(.loss)", "bytes +50.0% 100 → 150")
	p.want("#costs div:has(.gain)", "executed -93.0% 1,000 → 70", "cycles -93.0% 1K → 70", "own -93.0% 1K → 70")
}

func TestPageMarksSwapsAndConstants(t *testing.T) {
	p := open(t, measure(t, "swapped-before.ll", "swapped-after.ll"))
	p.click("#changed") // No figure tells them apart.
	p.want(functionNames, "br", "k", "pick")
	p.click(row("#functions", "2"))
	p.want(markedLines, ".quad\t0x4008000000000000\t# double 3", ".quad\t0x4014000000000000\t# double 5")
	p.click("#show-ir")
	p.click(row("#functions", "1"))
	p.want(markedLines, "br i1 %3, label %4, label %5", "br i1 %3, label %5, label %4")
	p.click(row("#functions", "3"))
	p.want(markedLines, "%3 = sub i32 %0, %1", "%3 = sub i32 %1, %0")
	p.want("#place", "1 change")
}

func TestPageIgnoresARenaming(t *testing.T) {
	f := fn("f", x86check.Unchanged, code(1, 1), code(1, 1))
	f.Before.IR, f.After.IR = "%3 = freeze i8 0\nret i8 %3", "%2 = freeze i8 0\nret i8 %2"
	p := open(t, run(f))
	p.want("#place", "no difference")
	p.press("i")
	p.want("#place", "differs only in numbered names")
	p.want(markedLines)
}

func TestPageBringsCodeIntoView(t *testing.T) {
	p := open(t, run(longFunction()))
	p.click(row("#functions", "1"))
	p.wantTrue(`document.activeElement.id === "opened"`)
	p.wantInView("#opened")
	p.wantInView("#code .change")

	for _, c := range []struct{ button, place, line string }{
		{"#next-change", "change 1 of 50", "newer 1"},
		{"#next-change", "change 2 of 50", "newer 3"},
		{"#next-hot", "hot block 1 of 2", "hot: 50.0% of executed, ×50.LBB0_40:"},
		{"#next-change", "change 21 of 50", "newer 41"},
		{"#previous-change", "change 20 of 50", "newer 39"},
		{"#next-hot", "hot block 1 of 2", "hot: 50.0% of executed, ×50.LBB0_40:"},
		{"#next-hot", "hot block 2 of 2", "hot: 50.0% of executed, ×50.LBB0_80:"},
		{"#next-hot", "hot block 1 of 2", "hot: 50.0% of executed, ×50.LBB0_40:"},
	} {
		p.wantInView(c.button)
		p.click(c.button)
		p.want("#place", c.place)
		p.want(".current td:last-child", c.line)
		p.wantInView(".current")
	}
	// Once the reader has scrolled elsewhere, a step starts from there.
	p.do(chromedp.ScrollIntoView(chromedp.CSS("#costs")))
	p.press("n")
	p.want("#place", "change 1 of 50")
	p.press("p")
	p.want("#place", "change 50 of 50")
	p.wantInView(".current")

	p.wantInView("#show-ir")
	p.click("#show-ir")
	p.want(markedLines, "ir of 3 bytes", "ir of 5 bytes")
	p.wantInView("#code .change")
}

func TestPageWorksByKeyboard(t *testing.T) {
	p := open(t, crowd())
	p.do(chromedp.Focus(chromedp.CSS(heading("#functions", "ownCycles.change")))) // the last heading
	p.press(kb.Tab + kb.End + kb.ArrowUp + kb.Enter)
	p.want("#opened:focus", "f58 improved in bytes")
	p.press("i")
	p.want(markedLines, "ir of 118 bytes", "ir of 59 bytes")
	p.press("f")
	p.want(":focus", "f58")
	p.wantInView(":focus")
	p.press(kb.Tab) // The table is one stop.
	p.wantTrue(`document.activeElement.closest("#toolbar") !== null`)

	p.click("#filter")
	p.press("f59") // Here f is a letter.
	p.want(functionNames, "f59")
}

func TestPageUnfoldsEqualLines(t *testing.T) {
	p := open(t, run(longFunction()))
	p.click(row("#functions", "1"))
	const rows = `$("code").querySelectorAll("tr").length`
	folded := eval[int](p, rows)
	p.wantTrue(`document.querySelector(".fold").textContent === "show 13 equal lines"`)
	p.click(".fold button")
	if got := eval[int](p, rows) - folded; got != 12 {
		t.Errorf("%d more rows, want 13 in place of one", got)
	}
}

func TestPageKeepsTheViewInTheURL(t *testing.T) {
	p := open(t, program())
	p.do(chromedp.Focus(chromedp.CSS("#figure")))
	p.press("cy")
	p.click("#filter")
	p.press("in")
	p.click("#all")
	p.click(heading("#functions", "function"))
	wantList := func() {
		t.Helper()
		p.want("#figure :checked", "cycles")
		p.want("#chart title", "main: -930 cycles")
		p.wantTrue(`$("filter").value === "in" && $("all").checked`)
		p.want(functionNames, "inlined", "main")
		p.want(heading("#functions", "uops"), "after")
	}
	wantCode := func() {
		t.Helper()
		wantList()
		p.want(markedLines, "ir of 100 bytes", "ir of 150 bytes")
		p.wantInView("#code .change")
	}
	p.click(row("#functions", "2"))
	p.click("#show-ir")
	wantCode()

	p.travel(-1)
	wantList()
	p.want(":focus", "main")
	p.wantInView(":focus")
	p.travel(1)
	wantCode()

	p.do(chromedp.Reload())
	wantCode()
	link := eval[string](p, "location.href")
	p.do(chromedp.Navigate("about:blank"))
	p.do(chromedp.NavigateBack())
	wantCode()

	// A link from another report falls back to the first view.
	page, _, _ := strings.Cut(link, "#")
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(page+"#chart=x&file=x&sort=x&fn=x&code=x"))
	p.want("#figure :checked", "executed")
	p.want(markedLines, "assembly of 100 bytes", "assembly of 150 bytes")
}

func TestPageListsFiles(t *testing.T) {
	p := open(t, folder())
	p.want(row("#files", "1")+" td", "bad.ll", "failed: bad.ll:1:17: expected a type")
	p.want(row("#files", "2")+" td", "large.ll", "1,900", "-100", "-5.0%", "0", "", "", "11", "-30", "-73.2%")
	p.want("#totals div:has(.gain)", "bytes -5.4% 2,020 → 1,910", "cycles -20.6% the mean function")

	p.click(heading("#files", "bytes.change"))
	p.want(fileNames, "small.ll", "large.ll", "bad.ll", "lone.ll")
	p.click(heading("#files", "bytes.percent"))
	p.want(fileNames, "large.ll", "small.ll", "bad.ll", "lone.ll")

	p.click(row("#files", "2"))
	p.want("#functions td.name", "f", "small.ll")
	p.want("#file :checked", "small.ll")
	p.wantInView(":focus")
	p.press(kb.Enter)
	p.want("#opened", "f improved in bytes · small.ll")
	p.travel(-2)
	p.want("#functions td.file", "large.ll", "small.ll", "large.ll")
}

func TestPageRoundsAsTheTerminalDoes(t *testing.T) {
	// Rounded twice, -16.846% would become -16.85%, and then -16.9%.
	p := open(t, run(fn("f", x86check.Improved, code(100_000, 1), code(83_154, 1))))
	want := x86check.Percent(100_000, 83_154)
	p.want("#totals .gain, #costs .gain", want, want)
}

func TestPageExplainsItsFigures(t *testing.T) {
	report := program()
	report.Flat, report.Against, report.Total.Against = true, "opt", new(x86check.Figures)
	p := open(t, report)
	p.click("#all")
	terms := []string{"after, change"}
	for _, column := range report.Columns() {
		terms = append(terms, column.Title)
	}
	p.want("#legend dt", append(terms, "against")...)
	p.wantTrue(`[...document.querySelectorAll("#legend dd")].every((meaning) => meaning.textContent.endsWith("."))`)
	p.want(heading("#functions", "ownCycles")+", "+heading("#functions", "ownCycles.change"), "after", "change")
}
