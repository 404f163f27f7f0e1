package facts_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
)

// build returns the facts of a function with a body. A line such as "given ult i8 %x, %y" assumes that compare.
func build(t *testing.T, layout, params, body string) (*ssa.Func, *facts.Analysis) {
	t.Helper()
	var text strings.Builder
	text.WriteString("target datalayout = \"" + layout + "\"\ndefine void @f(" + params + ") {\nentry:\n")
	for i, line := range strings.Split(body, "\n") {
		if compare, ok := strings.CutPrefix(line, "given "); ok {
			name := "%given" + strings.Repeat("_", i)
			line = name + " = icmp " + compare + "\ncall void @llvm.assume(i1 " + name + ")"
		}
		text.WriteString(line + "\n")
	}
	f := llvmtest.Func(t, text.String()+"ret void\n}\ndeclare void @llvm.assume(i1)\ndeclare void @g()\n"+
		"@one = global i8 0\n@other = global i8 0\n@weak = extern_weak global i8")
	a := new(facts.Analysis)
	a.Build(f, cfg.Dominators(f))
	return f, a
}

// proves reports whether the compare %v is found to hold.
func proves(f *ssa.Func, a *facts.Analysis) bool {
	v := f.Lookup("v")
	return a.Holds(v, v.Pred, v.Operand(0), v.Operand(1))
}

// countUp is a loop in which %i counts until it is about to equal a limit.
func countUp(start, limit, body string) string {
	return "br label %loop\nloop:\n%i = phi i64 [" + start + ", %entry], [%next, %loop]\n" + body +
		"\n%next = add i64 %i, 1\n%more = icmp ne i64 %next, " + limit + "\nbr i1 %more, label %loop, label %done\ndone:"
}

// TestProofs has what the interpreter cannot run, and the proofs that a share of answers would not miss.
// Each that is not to be found is false in some run.
func TestProofs(t *testing.T) {
	const (
		params    = "i64 %x, i64 %y, i64 %z, i65 %a, i65 %b, i128 %w, ptr %p, ptr %q"
		addresses = "%m = ptrtoint ptr %p to i64\n%n = ptrtoint ptr %q to i64\ngiven ult ptr %p, %q\n%v = icmp ult i64 %m, %n"
	)
	for name, c := range map[string]struct {
		layout, body string
		want         bool
	}{
		"a chain":                       {"", "given ult i64 %x, %y\ngiven ule i64 %y, %z\n%v = icmp ult i64 %x, %z", true},
		"a chain of mixed signs":        {"", "given slt i64 %x, %y\ngiven ule i64 %y, %z\n%v = icmp slt i64 %x, %z", false},
		"a later assumption":            {"", "%v = icmp ult i64 %x, %y\ncall void @g()\ngiven ult i64 %x, %y", false},
		"a step that cannot wrap":       {"", "given ult i64 %x, %y\n%s = add i64 %x, 1\n%v = icmp ule i64 %s, %y", true},
		"a step that may wrap":          {"", "given ult i64 %x, %y\n%s = add i64 %x, 2\n%v = icmp ugt i64 %s, %x", false},
		"the least factor":              {"", "%s = mul nsw i64 %x, -9223372036854775808\n%v = icmp sge i64 %s, %x", false},
		"the greatest shift":            {"", "%s = shl nuw i64 %x, 63\n%v = icmp ule i64 %s, %x", false},
		"65 bits":                       {"", "given ult i65 %a, %b\n%s = add i65 %a, 1\n%v = icmp ule i65 %s, %b", true},
		"a constant of 65 bits":         {"", "given ult i65 %a, 18446744073709551617\n%v = icmp ult i65 %a, 2", false},
		"128 bits":                      {"", "%s = trunc i128 %w to i64\n%t = zext i64 %s to i128\n%v = icmp uge i128 %t, %w", false},
		"an offset that cannot wrap":    {"", "given sgt i64 %x, 0\n%s = getelementptr inbounds i32, ptr %p, i64 %x\n%v = icmp ugt ptr %s, %p", true},
		"an offset that may wrap":       {"", "given sgt i64 %x, 0\n%s = getelementptr i32, ptr %p, i64 %x\n%v = icmp ugt ptr %s, %p", false},
		"pointers as signed":            {"", "%s = getelementptr inbounds i32, ptr %p, i64 1\n%v = icmp sgt ptr %s, %p", false},
		"a slot and null":               {"", "%s = alloca i8\n%t = getelementptr inbounds i8, ptr %s, i64 %x\n%v = icmp ne ptr %t, null", true},
		"an offset that may reach null": {"", "given ne ptr %p, null\n%s = getelementptr i8, ptr %p, i64 1\n%v = icmp ne ptr %s, null", false},
		"a weak global and null":        {"", "%v = icmp ne ptr @weak, null", false},
		"two globals":                   {"", "%v = icmp ne ptr @one, @other", true},
		"the end of a global":           {"", "%v = icmp ne ptr getelementptr (i8, ptr @one, i64 1), @other", false},
		"addresses":                     {"", addresses, true},
		"bits beside the address":       {"p:64:64:64:32", addresses, false},
		"a counter below its limit":     {"", "given ne i64 %x, 0\n" + countUp("0", "%x", "%v = icmp ult i64 %i, %x"), true},
		"a counter that starts at it":   {"", countUp("0", "%x", "%v = icmp ult i64 %i, %x"), false},
		"a limit tested at once":        {"", "%n = add nuw i64 %x, 1\n" + countUp("%x", "%n", "%v = icmp ult i64 %i, -1"), true},
		"a limit that may be poison":    {"", "%n = add nuw i64 %x, 1\n" + countUp("%x", "%n", "%v = icmp ult i64 %i, -1\ncall void @g()"), false},
		"a phi one iteration behind":    {"", countUp("0", "%x", "%j = phi i64 [-1, %entry], [%i, %loop]\n%v = icmp uge i64 %j, %i"), false},
		"a case of this iteration only": {"", countUp("0", "%x", "%j = phi i64 [0, %entry], [%k, %loop]\n%c = load volatile i1, ptr %p\n"+
			"%k = zext i1 %c to i64\n%s = select i1 %c, i64 0, i64 %j\n%v = icmp ule i64 %s, 0"), false},
		"both sides of one assumption": {"", "%above = icmp ugt i64 %x, 3\n%below = icmp ult i64 %x, 9\n%both = and i1 %above, %below\n" +
			"call void @llvm.assume(i1 %both)\n%v = icmp ugt i64 %x, 2", true},
	} {
		if got := proves(build(t, c.layout, params, c.body)); got != c.want {
			t.Errorf("%s: Holds is %v", name, got)
		}
	}
}

// A pass may keep its facts while it replaces values, and a loop is only examined at the first question about it.
func TestALimitThatWasReplaced(t *testing.T) {
	f, a := build(t, "", "i64 %x", "%n = add i64 %x, 0\n"+countUp("0", "%n", "given ne i64 %i, %n\n%v = icmp ult i64 %i, 7"))
	f.ReplaceUses(f.Lookup("n"), f.Args[0])
	f.Remove(f.Lookup("n"))
	if proves(f, a) {
		t.Error("the counter is said to stay below 7")
	}
}
