package passes_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
)

const coroutine = `declare ptr @malloc(i64)
define ptr @pause() presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %frame = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %frame)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}
`

const resumer = `declare void @llvm.coro.resume(ptr)
define void @wake(ptr %handle) {
  call void @llvm.coro.resume(ptr %handle)
  ret void
}
`

func TestLevelsWarnOfCoroutines(t *testing.T) {
	for _, text := range []string{coroutine, resumer} {
		for _, list := range []string{"default<O0>", "default<O2>", "verify,default<Os>"} {
			result, err := runList(t, list, text, passes.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if w := result.Warnings; len(w) != 1 || w[0].Line != 2 || !strings.Contains(w[0].Message, "'opt -O0 -S'") {
				t.Errorf("%s: got %+v for\n%s", list, w, text)
			}
		}
	}
}

func TestNoWarningOfCoroutinesThatNobodyExpectsLowered(t *testing.T) {
	for list, text := range map[string]string{
		"default":     coroutine,
		"default<O2>": strings.Replace(resumer, "define", "define internal", 1), // It is deleted.
		"default<O0>": "declare void @llvm.coro.resume(ptr)\n",
	} {
		if result, err := runList(t, list, text, passes.Options{}); err != nil || len(result.Warnings) > 0 {
			t.Errorf("%s: got %v and %+v", list, err, result)
		}
	}
}

func TestTheAdvisedCommandLowersCoroutines(t *testing.T) {
	result, err := runList(t, "default<O2>", coroutine+resumer, passes.Options{})
	if err != nil {
		t.Fatal(err)
	}
	lowered := llvmtest.Run(t, "opt-22", string(result.Text()), "-O0", "-S")
	if assembly := llvmtest.Run(t, "llc-22", lowered); !strings.Contains(assembly, "pause.resume") {
		t.Errorf("got\n%s", assembly)
	}
}
