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
	slow(t)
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
