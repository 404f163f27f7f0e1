package pointer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
)

// parameter returns %p of a function with some lines, which are parted by semicolons.
func parameter(t *testing.T, lines string) *ssa.Value {
	t.Helper()
	return llvmtest.Func(t, `declare void @any(ptr)
declare ptr @pass(ptr)
declare void @look(ptr) memory(read) nounwind willreturn
declare void @free(ptr)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @llvm.launder.invariant.group.p0(ptr)
define ptr @f(ptr %p, ptr %q, i1 %c) {
  `+strings.ReplaceAll(lines, ";", "\n")+`
  ret ptr null
}`).Args[0]
}

func TestEffects(t *testing.T) {
	const unknownCall = Calls | Reads | Writes | Reveals | Escapes
	for lines, want := range map[string]Effect{
		"load i8, ptr %p":                                    Reads,
		"load volatile i8, ptr %p":                           Reads | Volatile | Reveals | Escapes,
		"store atomic i8 0, ptr %p release, align 1":         Writes | Atomic,
		"store ptr %p, ptr %q":                               Anything,
		"atomicrmw add ptr %p, i8 1 monotonic":               Reads | Writes | Atomic,
		"atomicrmw xchg ptr %q, ptr %p monotonic":            Anything,
		"cmpxchg ptr %q, ptr null, ptr %p monotonic acquire": Anything,
		"icmp eq ptr %p, %q":                                 Compares | Reveals,
		"ptrtoint ptr %p to i64":                             Anything,
		"ptrtoaddr ptr %p to i64":                            Reveals,
		"va_arg ptr %p, i32":                                 Reads | Writes | Odd,
		"ret ptr %p; dead:":                                  Anything | Returns,

		"%x = getelementptr i8, ptr %p, i64 1; load i8, ptr %x":                       Offsets | Reads,
		"getelementptr i8, ptr %p, <2 x i64> zeroinitializer":                         Anything,
		"%x = addrspacecast ptr %p to ptr addrspace(1); load i8, ptr addrspace(1) %x": ChangesSpace | Reads,
		"%x = select i1 %c, ptr %p, ptr %q; store i8 0, ptr %x":                       Merges | Writes,
		"%x = call ptr @llvm.launder.invariant.group.p0(ptr %p); load i8, ptr %x":     Forwards | Reads,

		"call void %p()":                                   Anything,
		"call void @any(ptr %p)":                           unknownCall,
		"call void @free(ptr %p)":                          unknownCall | Frees,
		"call void @any(ptr nocapture readonly %p)":        Calls | Reads,
		"call void @any(ptr captures(address) %p)":         unknownCall &^ Escapes,
		"call void @any(ptr byval(i8) %p)":                 Calls | Copies | Reads,
		"call void @look(ptr %p)":                          Calls | Reads | Reveals,
		`call void @any(ptr %q) ["deopt"(ptr %p)]`:         Anything,
		"call ptr @pass(ptr %p) memory(none) nounwind":     Calls | Reveals | Escapes,
		"call void @llvm.lifetime.start.p0(i64 1, ptr %p)": Marks,

		"%x = call ptr @pass(ptr returned nocapture readonly %p); store i8 0, ptr %x": Calls | Forwards | Reads | Writes,
		`call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]`:                         Hints,
		"call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)":           Transfers | Writes,
		"call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 true)":            Transfers | Reads | Volatile | Reveals | Escapes,
	} {
		if got := new(Walker).Effects(parameter(t, lines), 0); got != want {
			t.Errorf("%s: got %#x, want %#x", lines, got, want)
		}
	}
}

func TestWalkYieldsEachUseOfACycleOnce(t *testing.T) {
	var w Walker
	w.Effects(parameter(t, `br label %loop; loop:
		%x = phi ptr [%p, %0], [%y, %loop]
		%y = getelementptr i8, ptr %x, i64 1
		br i1 %c, label %loop, label %exit; exit:`), 0)
	if w.Steps != 3 {
		t.Errorf("it takes %d steps for 3 uses", w.Steps)
	}
}

func TestWalkGivesUpOnManyMerges(t *testing.T) {
	for count, want := range map[int]Effect{10: Merges, 1000: Merges | Anything} {
		lines := "%x0 = select i1 %c, ptr %p, ptr %p"
		for i := range count {
			lines += fmt.Sprintf("; %%x%d = select i1 %%c, ptr %%x%d, ptr %%x%[2]d", i+1, i)
		}
		if got := new(Walker).Effects(parameter(t, lines), 0); got != want {
			t.Errorf("%d selects: got %#x, want %#x", count, got, want)
		}
	}
}

func TestOnlyMarks(t *testing.T) {
	const marked = "%x = getelementptr i8, ptr %p, i64 0; call void @llvm.lifetime.start.p0(i64 1, ptr %x)"
	for _, c := range []struct {
		lines   string
		offsets int
		want    bool
	}{{marked, 1, true}, {marked, 0, false}, {marked + "; load i8, ptr %x", 1, false}} {
		for u := range parameter(t, c.lines).Uses() {
			if OnlyMarks(u, c.offsets) != c.want {
				t.Errorf("%s, through %d offsets: want %v", c.lines, c.offsets, c.want)
			}
		}
	}
}
