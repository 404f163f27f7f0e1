package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// record spells out the JSON form, so that a renamed field fails a test.
type record struct {
	File               string
	Changed            bool
	Functions, Optnone int
	Nanoseconds        int64
	Passes             []struct {
		Pass                                            string
		Removed, LoadsRemoved, Inserted, Hoisted, Split int
		Nanoseconds                                     int64
	}
	Warnings, Remarks []struct {
		Line              int
		Function, Message string
	}
	Unsettled bool
	Printed   string
	Error     *struct {
		Line, Column int
		Message      string
	}
}

func records(o outcome) []record {
	o.t.Helper()
	var all []record
	for line := range strings.Lines(o.stdout) {
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.DisallowUnknownFields()
		var r record
		if err := decoder.Decode(&r); err != nil {
			o.t.Fatalf("%v in %s", err, line)
		}
		all = append(all, r)
	}
	return all
}

// clobbered has a load on line 4 that must stay because of the call on line 3.
const clobbered = `define i32 @kept(ptr %p) {
  %a = load i32, ptr %p
  call void @unknown()
  %b = load i32, ptr %p
  %sum = mul i32 %a, %b
  ret i32 %sum
}
declare void @unknown()
`

func TestStatsTable(t *testing.T) {
	f := newFolder(t, files{"a.ll": before, "b.ll": before + named(before, "g")})
	table := f.llopt("--stats", "-passes=gvn", "--out-dir", "out", "a.ll", "b.ll").succeeds().stdout
	got := regexp.MustCompile(` +`).ReplaceAllString(regexp.MustCompile(`\d+\.\d\dms`).ReplaceAllString(table, "T"), " ")
	const want = `file pass removed loads inserted hoisted split time
a.ll gvn 1 1 0 0 0 T
b.ll gvn 2 2 0 0 0 T
total gvn 3 3 0 0 0 T
total all 3 3 0 0 0 T
`
	if got != want {
		t.Errorf("got\n%s", table)
	}
}

func TestJSON(t *testing.T) {
	f := newFolder(t, files{"a.ll": before, "b.ll": broken, "c.ll": after})
	run := f.llopt("--stats", "--json", "--explain", "-passes=gvn,print<domtree>", "--out-dir", "out", ".").exits(1).complains("b.ll:2:")
	lacks(t, run.stdout, "null")
	got := records(run)
	if len(got) != 3 {
		t.Fatalf("got %+v", got)
	}
	if a := got[0]; a.File != "a.ll" || !a.Changed || a.Functions != 1 || a.Error != nil || !strings.Contains(a.Printed, "twice") ||
		len(a.Passes) != 1 || a.Passes[0].Pass != "gvn" || a.Passes[0].LoadsRemoved != 1 || len(a.Remarks) == 0 || a.Remarks[0].Function != "twice" {
		t.Errorf("got %+v", a)
	}
	if b := got[1]; b.File != "b.ll" || b.Changed || b.Error == nil || b.Error.Line != 2 || b.Error.Column == 0 || b.Error.Message == "" {
		t.Errorf("got %+v", b)
	}
	if c := got[2]; c.File != "c.ll" || c.Changed || c.Error != nil {
		t.Errorf("got %+v", c)
	}
}

func TestExplain(t *testing.T) {
	f := newFolder(t, files{"in.ll": clobbered + before})
	const kept, removed = "in.ll:4: load kept: may be overwritten by the call at line 3\n", "in.ll:11: "
	contains(t, f.llopt("--explain", "in.ll", "-o", "out.ll").succeeds().stdout, kept, removed)

	narrowed := f.llopt("--explain", "--function", "kept", "-disable-output", "in.ll").succeeds().stdout
	contains(t, narrowed, kept)
	lacks(t, narrowed, removed)
}

func TestReportsMakeWayForTheModule(t *testing.T) {
	newFolder(t, nil).pipe(before, "--explain", "--stats", "-passes=gvn,print<domtree>").exits(0).prints(after).complains("<stdin>:3: ", "removed", "twice")
}

func TestFunction(t *testing.T) {
	module := func(a, b, c string) string { return named(a, "get") + named(b, "get2") + named(c, `"?odd[] name"`) }
	f := newFolder(t, files{"in.ll": module(before, before, before), "other.ll": before})
	f.llopt("in.ll", "--function", "get").succeeds().prints(module(after, before, before))
	f.llopt("in.ll", "--function", "get*").succeeds().prints(module(after, after, before))
	f.llopt("in.ll", "--function", "@get2", "--function", `@"?odd[] name"`).succeeds().prints(module(before, after, after))
	f.llopt("in.ll", "--function", "got").exits(1).prints("").complains("--function got: no such function")

	// In a batch, one file that has the function is enough.
	f.llopt("--check", "--function", "twice", ".").exits(1).prints("other.ll\n")
	f.llopt("--check", "--function", "got", ".").exits(1).prints("").complains("--function got: no such function")
}

func TestCheck(t *testing.T) {
	content := files{"a.ll": before, "done.ll": after}
	f := newFolder(t, content)
	f.llopt("--check", "done.ll").succeeds().prints("")
	f.llopt("--check", ".").exits(1).prints("a.ll\n")
	f.pipe(before, "--check").exits(1).prints("<stdin>\n")
	f.llopt("--check", "--diff", ".").exits(1).prints(f.llopt("--diff", ".").succeeds().stdout)
	f.holds(content)
}

func TestDiffApplies(t *testing.T) {
	unended := strings.TrimSuffix(before, "\n")
	content := files{"src/a.ll": before, "src/done.ll": after, "src/two words.ll": before, "src/unended.ll": unended}
	f := newFolder(t, content)
	diff := f.llopt("--diff", "src").succeeds().stdout
	contains(t, diff, "+++ src/a.ll", "\n-  %b = load i32, ptr %p\n", "\n+  %sum = mul i32 %a, %a\n")
	lacks(t, diff, "done.ll")
	f.holds(content)

	patch := f.command(llvmtest.Tool(t, "patch"), "-p0", "--batch")
	patch.Stdin = strings.NewReader(diff)
	f.run(patch).exits(0)
	f.holds(content.with(files{"src/a.ll": after, "src/two words.ll": after, "src/unended.ll": strings.TrimSuffix(after, "\n")}))
}

func TestDiffOfManyChangesStaysSmall(t *testing.T) {
	const count = 500
	var module strings.Builder
	for i := range count {
		fmt.Fprintf(&module, "%s%s%s", named(before, fmt.Sprint("f", i)), strings.Repeat("\n", 8), named(after, fmt.Sprint("g", i)))
	}
	diff := newFolder(t, nil).pipe(module.String(), "--diff").succeeds().stdout
	if removed := strings.Count(diff, "\n- "); removed != 2*count {
		t.Errorf("the diff removes %d lines, want %d", removed, 2*count)
	}
}

func TestPrinters(t *testing.T) {
	f := newFolder(t, files{"in.ll": clobbered + before})
	contains(t, f.llopt("-passes=print<memoryssa>", "-disable-output", "in.ll").succeeds().stdout, "MemoryDef(liveOnEntry)", "MemoryUse(1)")
	for _, pass := range []string{"print<domtree>", "print<postdomtree>"} {
		contains(t, f.llopt("-passes="+pass, "-disable-output", "in.ll").succeeds().stdout, "kept", "twice")
	}

	dot := f.llopt("--dot", "--function", "kept", "in.ll").succeeds().stdout
	contains(t, dot, "digraph", "kept", "MemoryDef")
	lacks(t, dot, "twice", "declare")

	// Alone it shows the input, and with -passes their result.
	const second = `LocalName:"b"`
	squeeze := strings.NewReplacer(" ", "").Replace
	contains(t, squeeze(f.llopt("--dump-ast", "--function", "twice", "in.ll").succeeds().stdout), "ir.InstLoad", second)
	optimized := squeeze(f.llopt("--dump-ast", "-passes=gvn", "--function", "twice", "in.ll").succeeds().stdout)
	contains(t, optimized, "ir.InstLoad")
	lacks(t, optimized, second)
}
