package x86check_test

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

func running(t *testing.T, run x86check.Run) x86check.Options {
	t.Helper()
	llvmtest.Tool(t, "cc")
	return x86check.Options{LLVMBin: binOf(t, "22"), Run: &run}
}

// callgrind returns the instructions that the functions of a report execute in a module's program.
func callgrind(t *testing.T, module x86check.File, report *x86check.Report, link []string) (executed float64) {
	t.Helper()
	dir := t.TempDir()
	object, program, counts := filepath.Join(dir, "p.o"), filepath.Join(dir, "p"), filepath.Join(dir, "counts")
	llvmtest.Run(t, "llc-22", string(module.Text), "-relocation-model=pic", "-filetype=obj", "-o", object)
	llvmtest.Run(t, "cc", "", append([]string{object, "-o", program}, link...)...)
	llvmtest.Run(t, "valgrind", "", "-q", "--tool=callgrind", "--demangle=no", "--skip-plt=no", "--separate-recs=1",
		"--compress-strings=no", "--callgrind-out-file="+counts, program)
	text, err := os.ReadFile(counts)
	if err != nil {
		t.Fatal(err)
	}
	own := map[string]bool{}
	for _, fn := range report.Functions {
		own[fn.Name] = true
	}
	var inProgram, inOwn, isCallee bool
	for line := range strings.SplitSeq(string(text), "\n") {
		key, value, _ := strings.Cut(line, "=")
		_, cost, _ := strings.Cut(line, " ")
		n, err := strconv.ParseFloat(cost, 64)
		switch {
		case key == "ob":
			inProgram = value == program
		case key == "fn":
			inOwn = own[value]
		case err == nil && inProgram && inOwn && !isCallee && !strings.ContainsAny(line, "=:"):
			executed += n
		}
		isCallee = key == "calls"
	}
	return executed
}

func TestExecutedIsWhatCallgrindCounts(t *testing.T) {
	llvmtest.SkipIfShort(t)
	programs := map[string]func(t *testing.T) (x86check.File, []string){
		"C": func(t *testing.T) (x86check.File, []string) {
			return clang(t, "c", `#include <setjmp.h>
static jmp_buf back; static volatile int sink;
static void step(int i) { switch (i % 7) { case 0: sink++; break; case 1: sink *= 3; break; case 2: sink ^= i; break; case 3: longjmp(back, 1); case 4: sink = 0; } }
int main(void) { for (volatile int i = 0; i < 5000; i++) if (!setjmp(back)) { step(i); for (int j = 0; j < i % 3; j++) sink += j * 0.5 != i; } }`), nil
		},
		"C++": func(t *testing.T) (x86check.File, []string) {
			return clang(t, "c++", `#include <vector>
int main() { std::vector<int> v; for (int i = 0; i < 3000; i++) try { v.push_back(v.at(i / 50 * 49)); } catch (...) { v.push_back(i); } }`), []string{"-lstdc++"}
		},
		"Rust": func(t *testing.T) (x86check.File, []string) {
			dir := strings.TrimSpace(llvmtest.Run(t, "rustc", "", "--print", "target-libdir"))
			libraries, _ := filepath.Glob(filepath.Join(dir, "libstd-*.so"))
			const source = `fn main() { let mut v: Vec<u32> = (0..3000u32).map(|i| i * 7919 % 5003).collect(); v.sort(); println!("{}", v[9]); }`
			return file(llvmtest.Run(t, "rustc", source, "-", "--emit=llvm-ir=-", "--out-dir", t.TempDir(),
				"-Copt-level=2", "-Ccodegen-units=1", "-Cprefer-dynamic", "-Cno-prepopulate-passes")), append(libraries, "-Wl,-rpath,"+dir)
		},
	}
	for name, build := range programs {
		t.Run(name, func(t *testing.T) {
			raw, link := build(t)
			optimized := opt(t, raw, "-O2")
			opts := running(t, x86check.Run{Link: link})
			opts.PIC = true
			report := compare(t, raw, optimized, opts)
			for module, got := range map[*x86check.File]uint64{&raw: report.Total.Before.Executed, &optimized: report.Total.After.Executed} {
				if want := callgrind(t, *module, report, link); math.Abs(float64(got)/want-1) > 0.01 {
					t.Errorf("%s executes %d instructions, but callgrind counts %.0f", module.Name, got, want)
				}
			}
			if report.Difference != "" || cycleRatio(report) >= 1 {
				t.Errorf("%q, %+v", report.Difference, report.Total)
			}
		})
	}
}

func TestBlocksAreCounted(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := clang(t, "c", `#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static volatile int sink;
void tick(void) { sink++; }
void perByte(void) { sink++; }
static void *work(void *n) { for (long i = 0; i < (long)n; i++) tick(); return 0; }
int main(int argc, char **argv) {
  pthread_t other;
  pthread_create(&other, 0, work, (void *)atol(argv[1]));
  work((void *)atol(argv[1]));
  pthread_join(other, 0);
  while (getchar() != '.') perByte();
  abort();
}`)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	open, keepOpen := io.Pipe()
	defer keepOpen.Close() //nolint:errcheck // It never fails.
	opts := running(t, x86check.Run{Args: []string{"100000"}, Stdin: io.MultiReader(strings.NewReader("input."), open), Link: []string{"-pthread"}})
	report, err := x86check.Optimize(t.Context(), module, passes.Options{}, opts)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]uint64{"tick": 200000, "perByte": 5} {
		fn := function(t, report, name)
		for _, code := range []*x86check.Code{fn.Before, fn.After} {
			if block := code.Blocks[0]; block.Count != want || code.Executed != want*uint64(block.Instructions) || code.Cycles != float64(want)*block.Cycles {
				t.Errorf("@%s: %+v, want %d calls", name, code, want)
			}
		}
	}
	if work, tick := function(t, report, "work").Before, function(t, report, "tick").Before; math.Abs(work.Cycles-work.OwnCycles-tick.Cycles) > 0.1 {
		t.Errorf("%+v does not include %+v", work.Figures, tick.Figures)
	}
	if !strings.Contains(strings.Join(report.Notes, " "), "ended with signal: aborted") {
		t.Errorf("notes: %q", report.Notes)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestADifferenceIsReported(t *testing.T) {
	llvmtest.SkipIfShort(t)
	prints := func(stream, text string) x86check.File {
		return clang(t, "c", "#include <stdio.h>\nint main(int c, char **v) { puts(v[0]); fputs(\""+text+"\", "+stream+"); }")
	}
	for _, c := range []struct{ stream, text, want string }{
		{"stdout", "a", ""},
		{"stdout", "b", `standard output has "a" against "b" in line 2`},
		{"stderr", "a", `standard error has "" against "a" in line 1`},
	} {
		got := compare(t, prints("stdout", "a"), prints(c.stream, c.text), running(t, x86check.Run{})).Difference
		if !strings.HasSuffix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestAnInlineOnlyFunctionLinks(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file(`define available_externally i32 @only() #0 { ret i32 0 }
define i32 @main() { %r = call i32 @only()  ret i32 %r }
attributes #0 = { alwaysinline }`)
	if only := function(t, compare(t, module, module, running(t, x86check.Run{})), "only"); only.Before.Executed != 2 {
		t.Errorf("%+v", only.Before)
	}
}

func TestRunErrors(t *testing.T) {
	llvmtest.SkipIfShort(t)
	good := named(file("define i32 @main() { ret i32 0 }"), "good.ll")
	for _, c := range []struct {
		after x86check.File
		want  []string
	}{
		{file(calls("f", 0)), []string{"in.ll has no main"}},
		{file(calls("main", 1), declareG), []string{"cannot run in.ll", "--link"}},
		{file("declare ptr @_Znwm(i64)\ndefine void @main() { call ptr @_Znwm(i64 1)  ret void }"), []string{"--link -lstdc++"}},
		{file("declare void @pause()\ndefine void @main() { call void @pause()  ret void }"), []string{"cannot run in.ll", "stopped after 2s"}},
	} {
		opts := running(t, x86check.Run{})
		if strings.Contains(string(c.after.Text), "pause") {
			opts.Timeout = 2 * time.Second
		}
		_, err := x86check.Compare(t.Context(), good, c.after, opts)
		wantError(t, err, c.want...)
	}
	_, err := x86check.Compare(t.Context(), withTriple(good, "x86_64-apple-macosx11"), good, running(t, x86check.Run{}))
	wantError(t, err, "needs a module for x86-64 Linux")
}

func TestASilentLLCIsAnError(t *testing.T) {
	real, bin := binOf(t, "22"), t.TempDir()
	script := "#!/bin/sh\n[ \"$1\" = --version ] && exec '" + real + "/llc' --version\nexit 0\n"
	if err := os.WriteFile(filepath.Join(bin, "llc"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"llvm-mc", "llvm-mca"} {
		if err := os.Symlink(filepath.Join(real, name), filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	_, err := x86check.Optimize(t.Context(), file(calls("f", 0)), passes.Options{}, x86check.Options{LLVMBin: bin})
	wantError(t, err, "llc printed no code for in.ll")
}
