package main

import (
	"strings"
	"testing"
)

func TestDowngrade(t *testing.T) {
	const want = `define i32 @twice(i8* %p) {
0:
  %a.part = bitcast i8* %p to i32*
  %a = load i32, i32* %a.part
  %sum = mul i32 %a, %a
  ret i32 %sum
}
`
	f := newFolder(t, files{"a.ll": before, "done.ll": after})
	f.llopt("--downgrade", "a.ll").succeeds().prints(want)
	contains(t, f.llopt("--downgrade", "-passes=verify", "a.ll").succeeds().stdout, "%b = load i32, i32* %a.part")
	f.llopt("--downgrade", "--check", "done.ll").exits(1)
	f.llopt("--downgrade", "--in-place", ".").succeeds()
	f.llopt("--downgrade", "--check", ".").succeeds()
	f.holds(files{"a.ll": want, "done.ll": want})
}

// unsayable has, on its line 2, what cannot be downgraded.
const unsayable = "define void @brain(ptr %p) {\n  store bfloat 0xR0000, ptr %p\n  ret void\n}\n"

func TestDowngradeNamesTheLineOfTheInput(t *testing.T) {
	content := files{"in.ll": before + unsayable, "out.ll": "precious"}
	f := newFolder(t, content)
	f.llopt("--downgrade", "in.ll", "-o", "out.ll").exits(1).complains("in.ll:8:3: cannot downgrade the type bfloat", "store bfloat")
	f.holds(content)
}

func TestASTIsTrue(t *testing.T) {
	const atomics = `define void @atomics(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 acquire
  %pair = cmpxchg weak ptr %p, i32 0, i32 1 release monotonic
  %same = icmp eq i32 %old, 0
  ret void
}
`
	f := newFolder(t, files{"in.ll": unsayable + atomics + before})
	got := f.llopt("--dump-ast", "--function", "atomics", "in.ll").succeeds().stdout
	contains(t, got, "Op: add", "Weak: true", "SuccessOrdering: release, FailureOrdering: monotonic", "Typ: { i32, i1 }", "Pred: eq")
	lacks(t, got, "brain", "twice")
	f.llopt("--dump-ast", "in.ll").exits(1).complains("in.ll:2:3: cannot downgrade")

	// Each print<ast> shows its own point of the pipeline.
	both := f.pipe(before, "-passes=print<ast>,gvn,print<ast>").exits(0).prints(after).stderr
	if strings.Count(both, "*ir.Func @twice") != 2 || strings.Count(both, "ir.InstLoad") != 3 {
		t.Errorf("got\n%s", both)
	}
}
