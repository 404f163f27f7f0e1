package passes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// On these shapes the work could grow much faster than the input. Each test counts what comes out, and measures no time.

// lines returns a text with one formatted line for each number from 1 to n. The arguments are it and the one before.
func lines(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func TestTypeThatDoublesAtEachLevel(t *testing.T) {
	text := "%T0 = type {i32}\n" + lines(50, "%%T%d = type {%%T%d, %%T%[2]d}") +
		"define void @f(ptr %p) {\n store %T50 zeroinitializer, ptr %p\n ret void\n}"
	if got := string(optimize(t, text, "default<O2>").Text()); !strings.Contains(got, "memset") {
		t.Errorf("the store is no memset:\n%s", got)
	}
}

func TestLongChainOfAddressesInAnUnreadSlot(t *testing.T) {
	text := "define void @f(i32 %n) {\n %p0 = alloca [64 x i8]\n" +
		lines(200, " %%p%d = getelementptr i8, ptr %%p%d, i32 %%n\n store i8 1, ptr %%p%[1]d") + " ret void\n}"
	if got := string(optimize(t, text, "dce").Text()); strings.Contains(got, "store") {
		t.Errorf("%d stores are left", strings.Count(got, "store"))
	}
}

func TestDebugInfoOfAChainOfWrappersIsBounded(t *testing.T) {
	locations := func(n int) int {
		source := "void ext(int); static inline int f0(int x) { ext(x); return x; }\n" +
			lines(n, "static inline int f%d(int x) { int y = x; return f%d(y); }") + fmt.Sprintf("int top(int x) { return f%d(x); }", n)
		return strings.Count(string(optimize(t, rawIR(t, source, "-g"), "default<O2>").Text()), "inlinedAt")
	}
	if short, long := locations(150), locations(600); short == 0 || long > short {
		t.Errorf("%d inlined locations for 150 wrappers, and %d for 600", short, long)
	}
}

func TestRecursionThroughTablesSettles(t *testing.T) {
	source := `struct N { int (*f)(const struct N *, int); const struct N *a, *b; };
static int leaf(const struct N *n, int x) { return x * 3 + 1; }
static int both(const struct N *n, int x) { return n->b->f(n->b, n->a->f(n->a, x)); }
static const struct N n0 = {leaf};
` + lines(30, "static const struct N n%d = {both, &n%d, &n%[2]d}; int e%[1]d(int x) { return n%[1]d.f(&n%[1]d, x); }")
	once := string(optimize(t, rawIR(t, source), "default<O2>").Text())
	if twice := string(optimize(t, once, "default<O2>").Text()); strings.Count(twice, " call ") > strings.Count(once, " call ") {
		t.Errorf("a second run makes %d calls of %d", strings.Count(twice, " call "), strings.Count(once, " call "))
	}
}

// rawIR returns what clang's front end makes of some C.
func rawIR(t *testing.T, source string, flags ...string) string {
	t.Helper()
	return llvmtest.Run(t, "clang-22", source, append(flags, "-xc", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-")...)
}
