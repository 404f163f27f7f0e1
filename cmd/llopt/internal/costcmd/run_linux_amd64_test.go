package costcmd

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/internal/llvmtest"
)

// touches returns a program that makes the folder named by its first argument, and exits with a status.
func touches(status int) string {
	return fmt.Sprintf(`declare i32 @mkdir(ptr, i32)
define i32 @main(i32 %%argc, ptr %%argv) {
  %%at = getelementptr ptr, ptr %%argv, i64 1
  %%name = load ptr, ptr %%at
  call i32 @mkdir(ptr %%name, i32 448)
  ret i32 %d
}`, status)
}

func TestRun(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	llvmtest.Tool(t, "cc")
	writeFiles(t, map[string]string{"zero.ll": touches(0), "three.ll": touches(3)})

	if r := costJSON(t, "zero.ll"); r.Total.Before.Executed != 0 {
		t.Errorf("without --run: %+v", r.Total)
	}
	out, _ := cost(t, cli.ExitOK, "zero.ll", "--run", "--link", "m", "--", "-O3")
	wantInOrder(t, out, "counted", "executed", "whole run")
	if _, err := os.Stat("-O3"); err != nil {
		t.Errorf("the program did not get its argument: %v", err)
	}

	const difference = "zero.ll and three.ll behave differently: exit status 0 against exit status 3"
	out, errs := cost(t, cli.ExitFailure, "zero.ll", "three.ll", "--run", "--", "made")
	if !strings.HasPrefix(out, difference) || !strings.Contains(errs, difference) {
		t.Errorf("%s%s", out, errs)
	}
}

// printsItsID prints something else in each run, and exits with a status.
func printsItsID(status int) string {
	return fmt.Sprintf(`@format = constant [3 x i8] c"%%d\00"
declare i32 @printf(ptr, ...)
declare i32 @getpid()
define i32 @main() {
  %%id = call i32 @getpid()
  call i32 (ptr, ...) @printf(ptr @format, i32 %%id)
  ret i32 %d
}`, status)
}

func TestIgnoreOutput(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	llvmtest.Tool(t, "cc")
	writeFiles(t, map[string]string{"zero.ll": printsItsID(0), "three.ll": printsItsID(3)})

	_, errs := cost(t, cli.ExitFailure, "zero.ll", "--run")
	wantInOrder(t, errs, "standard output has", "--ignore-output")
	out, _ := cost(t, cli.ExitOK, "zero.ll", "--run", "--ignore-output")
	wantInOrder(t, out, "different output, which was ignored")
	_, errs = cost(t, cli.ExitFailure, "zero.ll", "three.ll", "--run", "--ignore-output")
	if !strings.HasSuffix(errs, "exit status 0 against exit status 3\n") {
		t.Error(errs)
	}
}

func TestMetricExecuted(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	llvmtest.Tool(t, "cc")
	loop := func(rounds int) string {
		return fmt.Sprintf(`define i32 @main() {
entry:
  br label %%loop
loop:
  %%i = phi i32 [0, %%entry], [%%next, %%loop]
  call void asm sideeffect "", ""()
  %%next = add i32 %%i, 1
  %%more = icmp ne i32 %%next, %d
  br i1 %%more, label %%loop, label %%end
end:
  ret i32 0
}`, rounds)
	}
	writeFiles(t, map[string]string{"short.ll": loop(1000), "long.ll": loop(2000)})
	cost(t, cli.ExitOK, "short.ll", "long.ll", "--run", "--fail-on-regression")
	_, errs := cost(t, cli.ExitFailure, "short.ll", "long.ll", "--run", "--fail-on-regression=50", "--metric=executed")
	wantInOrder(t, errs, "executed grew by more than 50% in main and the total")
}

func TestWholeProgram(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	llvmtest.Tool(t, "cc")
	writeFiles(t, map[string]string{
		"lib/raw.ll": rawCall,
		"main.ll":    "declare i32 @f(i32)\ndefine i32 @main() {\n  %r = call i32 @f(i32 0)\n  ret i32 %r\n}\n",
	})
	_, errs := cost(t, cli.ExitFailure, "lib", "--run")
	wantInOrder(t, errs, "has no main", "--whole-program")
	_, errs = cost(t, cli.ExitFailure, "main.ll", "--run")
	wantInOrder(t, errs, "undefined", "--whole-program")

	r := costJSON(t, "--whole-program", "-O2", "main.ll", "lib", "--run")
	if !r.WholeProgram || len(r.Functions) != 3 || r.Total.After.Executed == 0 || r.Total.After.Executed >= r.Total.Before.Executed {
		t.Errorf("%+v", r)
	}
	for _, fn := range r.Functions {
		if (fn.After != nil) != (fn.Name == "main") {
			t.Errorf("%s is %s", fn.Name, fn.Status)
		}
	}
	out, _ := cost(t, cli.ExitOK, "--whole-program", "-O2", "main.ll", "lib", "--export", "f")
	wantInOrder(t, out, "main.ll and 1 more, linked -> ", "default<O2>, on the whole program", "1 inlined or removed", "2 entry points")
	_, errs = cost(t, cli.ExitFailure, "--whole-program", "main.ll", "lib", "--export", "absent")
	wantInOrder(t, errs, "--export absent: no such")
}

func TestOneWorkerRunsOneToolAtATime(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	writeFiles(t, map[string]string{"src/a.ll": reload, "src/b.ll": rawCall})
	for _, name := range []string{"llc", "llvm-mc", "llvm-mca"} {
		// Asked for their versions, the tools may overlap.
		script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" = --version ] && exec %[1]q \"$@\"\n"+
			"mkdir busy || exit 1\n%[1]q \"$@\"\nstatus=$?\nrmdir busy\nexit $status\n", llvmtest.Tool(t, name+"-22"))
		if err := os.WriteFile(name, []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cost(t, cli.ExitOK, "src", "--llvm-bin", ".", "-j1")
}
