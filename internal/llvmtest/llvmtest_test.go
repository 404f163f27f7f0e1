package llvmtest_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

const (
	valid       = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n"
	undominated = "define i32 @f() {\n  %y = add i32 %x, 1\n  %x = add i32 1, 1\n  ret i32 %y\n}\n"
)

func TestCheckTellsValidFromBroken(t *testing.T) {
	llvmtest.Verify(t, valid)
	llvmtest.Verify14(t, valid)
	for _, opt := range []string{"opt-22", "opt-14"} {
		if err := llvmtest.Check(t, opt, undominated); err == nil || !strings.Contains(err.Error(), "dominate") {
			t.Errorf("%s on a use before its definition: got %v", opt, err)
		}
	}
}

func TestRunReturnsTheOutput(t *testing.T) {
	if out := llvmtest.Run(t, "opt-22", valid, "-S", "-passes=instsimplify"); !strings.Contains(out, "ret i32 %x") {
		t.Errorf("got:\n%s", out)
	}
}

func TestJITReturnsOutputAndFailure(t *testing.T) {
	const fails = "declare i64 @write(i32, ptr, i64)\n@s = constant i8 104\n" +
		"define i32 @main() {\n  call i64 @write(i32 1, ptr @s, i64 1)\n  ret i32 3\n}\n"
	out, err := llvmtest.JIT(t.Context(), llvmtest.Tool(t, "lli-22"), fails)
	if out != "h" || err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Errorf("got %q, %v", out, err)
	}
}

func Example() {
	// In a test:
	_ = func(t *testing.T) {
		llvmtest.Verify(t, "define void @f() {\n  ret void\n}\n")
	}
}
