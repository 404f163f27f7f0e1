package prepare

import "testing"

func TestModule(t *testing.T) {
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
		if got := Module(c.in, "cpu", "tune"); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.in, got, c.want)
		}
	}
}

func TestNamesComeBack(t *testing.T) {
	symbol := Module(`@"a\0A\\b"`, "", "")[1:]
	if got := Name(symbol); got != "a\n\\b" {
		t.Errorf("Name(%s) = %q", symbol, got)
	}
	if got, want := Reveal("call "+symbol+"@PLT __llopt_x"), `call "a\n\\b"@PLT __llopt_x`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUsual(t *testing.T) {
	const module = `"target-cpu"="rare" "target-cpu"="usual" "target-cpu"="usual" ; "target-cpu"="rare" "target-cpu"="rare"`
	if cpu, tune := UsualCPU(module); cpu != "usual" || tune != "" {
		t.Errorf("cpu %q, tune %q", cpu, tune)
	}
}

func TestNameBlocks(t *testing.T) {
	const module = `%3 = type {}
define void @f() { 0: br label %1  1: br label %2  2: br label %3  3: br label %1 }
define void @g(i32 %1) { store ptr blockaddress(@f, %2), ptr null }`
	const want = `%3 = type {}
define void @f() { 0: br label %llopt.block.1  1: unreachable llopt.block.1: br label %2  2: br label %3  3: br label %llopt.block.1 }
define void @g(i32 %1) { store ptr blockaddress(@f, %2), ptr null }`
	if got := NameBlocks(module); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
