package costcmd

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

func TestFolders(t *testing.T) {
	slow(t)
	workspace(t)
	a, b := readFile(t, "a.ll"), readFile(t, "b.ll")
	writeFiles(t, map[string]string{
		"old/x.ll": a, "new/x.ll": b, "old/sub/y.ll": reload, "new/sub/y.ll": reload,
		"old/gone.ll": a, "new/fresh.ll": a, "new/notes.txt": "no module",
	})
	out, _ := cost(t, cli.ExitOK, "old", "./new/../new/", "--html", "report.html")
	wantInOrder(t, out, "file\n", "fresh.ll (only in ./new/../new/)", "gone.ll (only in old)", "sub/y.ll\n", " -35 ", "x.ll\n", " -35 ", "(total)\n")
	wantInOrder(t, readFile(t, "report.html"), `"files":[`, `"file":"x.ll"`)

	all, x, y := costJSON(t, "old", "new"), costJSON(t, "a.ll", "b.ll"), costJSON(t, "in.ll", "in.ll")
	if len(all.Files) != 4 || *all.Files[3].Total != x.Total || all.Total.After.Bytes != x.Total.After.Bytes+y.Total.After.Bytes {
		t.Errorf("%+v, in total %+v", all.Files, all.Total)
	}
	_, errs := cost(t, cli.ExitFailure, "old", "new", "--fail-on-regression")
	wantInOrder(t, errs, "regression", " of x.ll")
}

func TestAFileThatFailsStopsNoOther(t *testing.T) {
	workspace(t)
	writeFiles(t, map[string]string{"src/bad.ll": "nonsense", "src/good.ll": reload, "empty/notes.txt": ""})
	out, errs := cost(t, cli.ExitFailure, "src")
	wantInOrder(t, out, "src -> llopt's output", "bad.ll (failed)", "good.ll\n", "1 improved")
	wantInOrder(t, errs, "bad.ll:1:", "1 of 2 files could not be measured")

	out, errs = cost(t, cli.ExitFailure, "empty")
	if out != "" || !strings.Contains(errs, "no .ll file under empty") {
		t.Errorf("%s%s", out, errs)
	}
}
