package poison_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/interpret"
)

// operations each take two operands, and may ignore the second.
var operations = []string{
	"add i3 %s, %s", "add nsw i3 %s, %s", "sub nuw i3 %s, %s", "mul i3 %s, %s", "and i3 %s, %s", "or disjoint i3 %s, %s",
	"shl i3 %s, %s", "ashr i3 %s, %s", "lshr exact i3 %s, %s", "udiv i3 %s, %s", "sdiv exact i3 %s, %s", "srem i3 %s, %s",
	"select i1 %%c, i3 %s, i3 %s", "freeze i3 %s ; %s",
}

// TestOnAllValues runs every pair of operations.
func TestOnAllValues(t *testing.T) {
	implied, never := 0, 0
	for _, first := range operations {
		for _, second := range operations {
			for _, right := range []string{"%y", "%sound", "1", "3", "poison"} {
				source := fmt.Sprintf("define void @f(i3 %%x, i3 %%y, i3 noundef %%sound, i1 %%c) {\n%%a = %s\n%%b = %s\nret void\n}",
					fmt.Sprintf(first, "%x", right), fmt.Sprintf(second, "%a", right))
				m := interpret.Machine{F: llvmtest.Func(t, source)}
				i, n := checkRuns(t, &m, source)
				implied, never = implied+i, never+n
			}
		}
	}
	if implied < 3000 || never < 100 {
		t.Errorf("only %d implications and %d sound results were found", implied, never)
	}
}

func checkRuns(t *testing.T, m *interpret.Machine, source string) (implied, never int) {
	t.Helper()
	f := m.F
	values := []*ssa.Value{f.Lookup("a"), f.Lookup("b"), f.Lookup("x"), f.Lookup("y")}
	isPoison := func(v *ssa.Value) bool { return m.Value(v) == interpret.Poison }
	var implications [][2]*ssa.Value
	for _, x := range values {
		if poison.Never(f, x) {
			never++
		}
		for _, y := range values {
			if x != y && poison.Implies(f, x, y) {
				implications = append(implications, [2]*ssa.Value{x, y})
			}
		}
	}
	for args := range interpret.Arguments(f) {
		if args[2] != 2 || m.Run(args).Undefined { // one value of %sound is enough
			continue
		}
		for _, pair := range implications {
			if isPoison(pair[0]) && !isPoison(pair[1]) {
				t.Fatalf("on %v, %s is poison and %s is not:\n%s", args, f.Spell(pair[0]), f.Spell(pair[1]), source)
			}
		}
		for _, v := range values[:2] {
			given := slices.ContainsFunc(v.Operands(), isPoison)
			if isPoison(v) && (poison.Never(f, v) || poison.OnlyByFlags(v) && v.Flags == 0 && !given) || !isPoison(v) && given && poison.Passes(v) {
				t.Fatalf("on %v, %s is %d:\n%s", args, f.Spell(v), m.Value(v), source)
			}
		}
	}
	return len(implications), never
}

// TestImpliesBeyondIntegers asks whether %v is poison only if %x is, lane by lane.
func TestImpliesBeyondIntegers(t *testing.T) {
	for _, c := range []struct {
		param, body string
		want        bool
	}{
		{"ptr", "%v = getelementptr i8, ptr %x, i64 1", true},
		{"ptr", "%v = getelementptr inbounds i8, ptr %x, i64 1", false},
		{"ptr", "%v = addrspacecast ptr %x to ptr addrspace(1)", false},
		{"ptr", "%v = load i8, ptr %x", false},
		{"ptr", "%v = load i8, ptr %x, !noundef !{}", true},
		{"float", "%v = fptosi float %x to i8", false},
		{"i8", "%v = icmp ult i8 %x, 3", true},
		{"i8", "%v = icmp samesign ult i8 %x, 3", false},
		{"i8", "%v = add i8 %x, undef", false},
		{"<2 x i1>", "%v = xor <2 x i1> %x, <i1 true, i1 false>", true},
		{"<2 x i1>", "%both = bitcast <2 x i1> %x to i2\n%v = bitcast i2 %both to <2 x i1>", false},
	} {
		f := llvmtest.Func(t, "define void @f("+c.param+" %x) {\n"+c.body+"\nret void\n}")
		if got := poison.Implies(f, f.Lookup("v"), f.Args[0]); got != c.want {
			t.Errorf("Implies is %v after:\n%s", got, c.body)
		}
	}
}
