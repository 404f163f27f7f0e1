package irtext

import "testing"

func TestPrepare(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{`#0 = { "target-cpu"="a" "tune-cpu" = "b" "x"="y" }`, `#0 = { "target-cpu"="cpu" "tune-cpu" = "tune" "x"="y" }`},
		{`@"a b" @a-b $"a b" @"\61\20b"`, `@__llopt_612062_ @__llopt_612d62_ $__llopt_612062_ @__llopt_612062_`},
		{`@plain @"quoted$x" @0 @.str @"llvm.a-b" %"a b" %a$-b $a-b:`, ""},
		{`c"@a-b" ; @a-b "target-cpu"="a"`, ""},
		{`!{!"target-cpu", !"a"}`, ""},
		{`"target-cpu"=`, ""},
		{`@ $ "open`, ""},
	} {
		if c.want == "" {
			c.want = c.in
		}
		if got := Prepare(c.in, "cpu", "tune"); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.in, got, c.want)
		}
	}
}

func TestNamesComeBack(t *testing.T) {
	symbol := Prepare(`@"a\0A\\b"`, "", "")[1:]
	if got := Name(symbol); got != "a\n\\b" {
		t.Errorf("Name(%s) = %q", symbol, got)
	}
	if got, want := Reveal("call "+symbol+"@PLT __llopt_x"), `call "a\n\\b"@PLT __llopt_x`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUsual(t *testing.T) {
	const module = `"target-cpu"="rare" "target-cpu"="usual" "target-cpu"="usual" ; "target-cpu"="rare" "target-cpu"="rare"`
	if cpu, tune := Usual(module, TargetCPU), Usual(module, TuneCPU); cpu != "usual" || tune != "" {
		t.Errorf("cpu %q, tune %q", cpu, tune)
	}
}
