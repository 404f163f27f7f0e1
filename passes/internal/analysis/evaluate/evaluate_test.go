package evaluate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
)

// function returns one with some lines, which are parted by semicolons.
func function(t *testing.T, lines string) *ssa.Func {
	t.Helper()
	return llvmtest.Func(t, "define void @f(i8 %three, i8 %x, ptr %p) {\n"+strings.ReplaceAll(lines, ";", "\n")+"\nret void\n}")
}

// last runs the entry block with its first argument bound to 3, and says what its last instruction is.
func last(e *Evaluator, host, body *ssa.Func) string {
	e.Start(host, body, nil)
	e.Bind(body.Args[0], Known{Base: host.Number(body.Args[0].Type, 3)})
	for v := range body.Entry().Instructions() {
		e.Execute(v)
	}
	v := body.Entry().Term().Prev()
	switch k := e.Lookup(v); {
	case k.Base == v:
		return "?"
	case k.Offset != 0:
		return fmt.Sprintf("%s%+d", host.Spell(k.Base), k.Offset)
	default:
		return host.Spell(k.Base)
	}
}

func TestExecute(t *testing.T) {
	const twoPointers = "%%a = getelementptr %s i8, ptr %%p, i8 %%three; %%b = getelementptr %[1]s i32, ptr %%p, i64 1; icmp %s ptr %%a, %%b"
	var e Evaluator // one for all, so that it must forget
	for _, c := range []struct{ lines, want, symbolic string }{
		{"%a = mul i8 %three, 5; sub i8 %a, 1", "14", "14"},
		{"%a = sub i8 %three, 3; or i8 %x, %a", "%x", "%x"},
		{"%a = add i8 %x, 5; sub i8 %a, 1", "?", "%x+4"},
		{"%a = add i8 %x, 5; %b = add i8 %a, 1; %c = add i8 %x, 6; icmp eq i8 %b, %c", "?", "true"},
		{"%a = add i8 %x, 100; %b = add i8 %a, 100; %c = add i8 %b, 56; icmp ne i8 %c, %x", "?", "?"},
		{"%a = add i8 %x, 5; %b = add i8 %a, 1; icmp ult i8 %x, %b", "?", "?"},
		{"getelementptr i16, ptr %p, i8 %three", "?", "%p+6"},
		{fmt.Sprintf(twoPointers, "inbounds", "ult"), "true", "true"},
		{fmt.Sprintf(twoPointers, "inbounds", "slt"), "?", "?"},
		{fmt.Sprintf(twoPointers, "", "ult"), "?", "?"},
		{"load i8, ptr %p", "?", "?"},
		{"%a = add i8 %three, 1; freeze i8 %a", "4", "4"},
		{"%a = add nsw i8 %three, 127; freeze i8 %a", "?", "?"},
		{"%a = sub i8 %x, %x; %b = add i8 %a, %three; freeze i8 %b", "?", "?"},
	} {
		f := function(t, c.lines)
		for i, want := range []string{c.want, c.symbolic} {
			e.Symbolic = i == 1
			if got := last(&e, f, f); got != want {
				t.Errorf("%s (symbolic: %v): got %s, want %s", c.lines, e.Symbolic, got, want)
			}
		}
	}
}

func TestAnotherBodyIsOnlyRead(t *testing.T) {
	m, err := llirext.Parse("in.ll", []byte(`define void @caller() { ret void }
define i8 @callee(i8 %three) { %a = mul i8 %three, 5  %b = sub i8 %a, 1  ret i8 %b }`))
	if err != nil {
		t.Fatal(err)
	}
	host, _ := m.NewReader(nil).Read(m.Funcs[0])
	body, _ := m.NewReader(nil).Read(m.Funcs[1])
	values := body.NumValues()
	if got := last(new(Evaluator), host, body); got != "14" || body.NumValues() != values {
		t.Errorf("got %s, and %d values were added", got, body.NumValues()-values)
	}
}

func TestTaken(t *testing.T) {
	for branch, want := range map[string]int{
		"%c = icmp ugt i8 %three, 3; br i1 %c, label %a, label %b":                      1,
		"%c = icmp ugt i8 %x, 3; br i1 %c, label %a, label %b":                          -1,
		"%n = add i8 %three, 1; switch i8 %n, label %a [i8 3, label %a i8 4, label %b]": 2,
		"%n = add i8 %three, 2; switch i8 %n, label %a [i8 3, label %a i8 4, label %b]": 0,
	} {
		f, e := function(t, branch+"; a: ret void; b:"), new(Evaluator)
		last(e, f, f)
		if got := e.Taken(f.Entry()); got != want {
			t.Errorf("%s: got edge %d, want %d", branch, got, want)
		}
	}
}
