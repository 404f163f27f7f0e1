package main

import (
	"os"
	"strings"
	"testing"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/passes"
)

func TestEditSavedMeanwhileIsKept(t *testing.T) {
	sameSize := strings.ReplaceAll(before, "mul", "add")
	for name, test := range map[string]struct {
		edit func(f folder)
		want files
	}{
		"appended to": {func(f folder) { f.write(files{"a.ll": before + "; more\n"}) }, files{"a.ll": before + "; more\n"}},
		"same size and time": {func(f folder) {
			then := f.stat("a.ll").ModTime()
			f.write(files{"a.ll": sameSize})
			f.must(os.Chtimes(f.path("a.ll"), then, then))
		}, files{"a.ll": sameSize}},
		"renamed over": {func(f folder) {
			f.write(files{"new": sameSize})
			f.must(os.Rename(f.path("new"), f.path("a.ll")))
		}, files{"a.ll": sameSize}},
		"deleted": {func(f folder) { f.must(os.Remove(f.path("a.ll"))) }, files{}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, files{"a.ll": before})
			jobs, err := batch.Plan([]string{f.path("a.ll")}, batch.Destination{File: f.path("a.ll")})
			f.must(err)
			// Functions are chosen between the read and the write.
			o := optimizer{config: &config{options: passes.Options{Only: func(string) bool {
				test.edit(f)
				return true
			}}}}
			got := o.file(t.Context(), jobs[0])
			if got.Err == nil || got.Changed {
				t.Fatalf("got %+v, want an error", got)
			}
			contains(t, got.Err.Error(), "a.ll: it changed while llopt ran")
			f.holds(test.want)
		})
	}
}

// twoRuns has two divisions that gvn-hoist sees to be equal only once mem2reg has run.
const twoRuns = `define i32 @f(i32 %x, i32 %y, i1 %c) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %left, label %right
left:
  %copy = load i32, ptr %slot
  %a = sdiv i32 %copy, %y
  ret i32 %a
right:
  %b = sdiv i32 %x, %y
  %d = add i32 %b, 1
  ret i32 %d
}
`

func TestInPlaceAndDiffRepeatThePipeline(t *testing.T) {
	const pipeline = "-passes=gvn-hoist,mem2reg"
	f := newFolder(t, files{"a.ll": twoRuns, "self.ll": twoRuns})
	once := f.llopt(pipeline, "a.ll").succeeds().stdout
	twice := f.pipe(once, pipeline).succeeds().stdout
	if strings.Count(once, "sdiv") != 2 || strings.Count(twice, "sdiv") != 1 {
		t.Fatalf("the module does not need two runs:\n%s\n%s", once, twice)
	}

	contains(t, f.llopt(pipeline, "--diff", "a.ll").succeeds().stdout, "\n-  %b = sdiv")
	f.llopt(pipeline, "--check", "a.ll").exits(1)
	got := records(f.llopt(pipeline, "--in-place", "--json", "a.ll").succeeds())[0]
	if got.Passes[0].Hoisted == 0 || got.Passes[1].Removed != 3 || !got.Changed || got.Unsettled {
		t.Errorf("got %+v", got)
	}
	f.llopt(pipeline, "--check", "--diff", "a.ll").succeeds().prints("")
	f.llopt(pipeline, "self.ll", "-o", "self.ll").succeeds()
	f.holds(files{"a.ll": twice, "self.ll": once})
}

func TestTextThatNeverSettles(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"cycle":  strings.NewReplacer("mul", "add", "add", "mul").Replace,
		"growth": func(text string) string { return text + strings.Repeat("\n", len(text)) },
	} {
		t.Run(name, func(t *testing.T) {
			first, err := passes.Optimize(t.Context(), []byte(before), passes.Options{})
			if err != nil {
				t.Fatal(err)
			}
			rerun := func(text []byte) (*passes.Result, error) {
				return optimizeAgain(t.Context(), []byte(change(string(text))), passes.Options{})
			}
			got, unsettled, err := settle(len(before), first, rerun)
			if err != nil || !unsettled || !got.Changed || string(got.Text()) != after {
				t.Errorf("unsettled is %t, the error %v", unsettled, err)
			}
			if got, _, err := settle(len(after)-1, first, rerun); err != nil || got.Changed {
				t.Errorf("a larger text would replace the input; the error is %v", err)
			}
		})
	}
}
