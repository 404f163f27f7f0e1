package costcmd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

func TestFolders(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	a, b := readFile(t, "a.ll"), readFile(t, "b.ll")
	writeFiles(t, map[string]string{
		"old/x.ll": a, "new/x.ll": b, "old/sub/y.ll": reload, "new/sub/y.ll": reload,
		"old/gone.ll": a, "new/fresh.ll": a, "new/notes.txt": "no module",
	})
	out, _ := cost(t, cli.ExitOK, "old", "./new/../new/", "--html", "report.html")
	wantInOrder(t, out, "\nfile ", "\nx.ll ", " -35 ", "fresh.ll (only in ./new/../new/)", "gone.ll (only in old)", "\nsub/y.ll ", "(total)", " -35 ")
	wantInOrder(t, readFile(t, "report.html"), `"files":[`, `"file":"x.ll"`)

	all, x, y := costJSON(t, "old", "new"), costJSON(t, "a.ll", "b.ll"), costJSON(t, "in.ll", "in.ll")
	if len(all.Files) != 4 || *all.Files[3].Total != x.Total || all.Total.After.Bytes != x.Total.After.Bytes+y.Total.After.Bytes {
		t.Errorf("%+v, in total %+v", all.Files, all.Total)
	}
	_, errs := cost(t, cli.ExitFailure, "old", "new", "--fail-on-regression")
	wantInOrder(t, errs, "regression", " of x.ll")
}

// nested returns a function with some calls in four loops, whose estimate dwarfs any other.
func nested(n int) string {
	const depth = 4
	text := "declare i1 @more()\ndeclare void @g()\ndefine void @deep() {\n  br label %head0\n"
	for i := range depth {
		text += fmt.Sprintf("head%d:\n  call void @g()\n  br label %%head%d\n", i, i+1)
	}
	text += fmt.Sprintf("head%d:\n%s  br label %%tail%[1]d\n", depth, strings.Repeat("  call void @g()\n", n))
	for i := depth; i > 0; i-- {
		text += fmt.Sprintf("tail%d:\n  %%c%[1]d = call i1 @more()\n  br i1 %%c%[1]d, label %%head%d, label %%tail%[2]d\n", i, i-1)
	}
	return text + "tail0:\n  ret void\n}\n"
}

func TestOneGuessDoesNotRuleAFolder(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	flat := func(n int) string { return calls("a", n) + calls("b", n) + calls("c", n) + "declare void @g()\n" }
	writeFiles(t, map[string]string{"old/deep.ll": nested(8), "new/deep.ll": nested(6), "old/flat.ll": flat(4), "new/flat.ll": flat(5)})
	r := costJSON(t, "old", "new")
	deep, rest := r.Files[0].Total, r.Files[1].Total
	if deep.After.Cycles+rest.After.Cycles >= deep.Before.Cycles+rest.Before.Cycles {
		t.Fatalf("the sum is no gain: %+v, %+v", deep, rest)
	}
	if total := r.Total.After; total.Cycles+total.Uops+total.Throughput != 0 || min(r.CycleRatio, r.UopRatio, r.ThroughputRatio) <= 1 {
		t.Errorf("%+v, with ratios %v, %v and %v", total, r.CycleRatio, r.UopRatio, r.ThroughputRatio)
	}
	out, errs := cost(t, cli.ExitFailure, "old", "new", "--metric=cycles", "--fail-on-regression")
	wantInOrder(t, out, "(total)", "mean", x86check.Percent(1, r.CycleRatio), "not summed")
	wantInOrder(t, errs, "and the mean function")
}

func TestAFileThatFailsStopsNoOther(t *testing.T) {
	workspace(t)
	writeFiles(t, map[string]string{"src/bad.ll": "nonsense", "src/good.ll": reload, "empty/notes.txt": ""})
	out, errs := cost(t, cli.ExitFailure, "src")
	wantInOrder(t, out, "src -> llopt's output", "bad.ll (failed)", "\ngood.ll ", "1 improved")
	wantInOrder(t, errs, "bad.ll:1:", "1 of 2 files could not be measured")
	out, _ = cost(t, cli.ExitFailure, "src", "--json")
	wantInOrder(t, out, `"omitted": "failed"`, `"reason": `, "bad.ll:1:")

	out, errs = cost(t, cli.ExitFailure, "empty")
	if out != "" || !strings.Contains(errs, "no .ll file under empty") {
		t.Errorf("%s%s", out, errs)
	}
}
