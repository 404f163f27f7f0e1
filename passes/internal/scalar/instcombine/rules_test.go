package instcombine

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/interpret"
)

var (
	instances = flag.Int("instances", 300, "how many functions to make of each pattern")
	keep      = flag.String("keep", "", "a folder for the functions that a rule changed, to give to Alive2")
)

// rewriteAll runs the pass, checks that it came to rest, and returns the rules that it used.
func rewriteAll(t *testing.T, f *ssa.Func, source string) map[string]bool {
	t.Helper()
	defer func() {
		if problem := recover(); problem != nil {
			t.Fatalf("%v on:\n%s", problem, source)
		}
	}()
	used := map[string]bool{}
	p := Pass{fired: func(r *rule) { used[r.name] = true }}
	ed := edit.New(f)
	p.Run(ed)
	if p.budget <= 0 {
		t.Fatalf("some of %v undo each other on:\n%s", used, source)
	}
	if err := ed.Verify(); err != nil {
		t.Fatalf("%v after %v on:\n%s", err, used, source)
	}
	return used
}

// differingInput tries all arguments, poison included, and returns some for which after does what before may not.
func differingInput(before, after *ssa.Func) ([]interpret.Number, bool) {
	want, got := interpret.Machine{F: before}, interpret.Machine{F: after}
	for args := range interpret.Arguments(before) {
		if !want.Run(args).Allows(got.Run(args)) {
			return args, true
		}
	}
	return nil, false
}

type example struct{ rule, pattern string }

func examples(t *testing.T) (all []example) {
	text, err := os.ReadFile("testdata/patterns.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if name, pattern, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			all = append(all, example{name, pattern})
		}
	}
	return all
}

func TestRulesOnAllValues(t *testing.T) {
	for line, e := range examples(t) {
		t.Run(e.rule, func(t *testing.T) {
			t.Parallel()
			pattern, random := parsePattern(e.pattern), rand.New(rand.NewPCG(1, uint64(line)))
			const enoughIfShort = 5
			uses := 0
			for i := 0; i < *instances && (uses < enoughIfShort || !testing.Short()); i++ {
				source := instantiate(pattern, random)
				after := llvmtest.Func(t, source)
				used := rewriteAll(t, after, source)
				if args, differs := differingInput(llvmtest.Func(t, source), after); differs {
					t.Fatalf("%v change the result for %v, where -1 is poison:\n%s", used, args, source)
				}
				if used[e.rule] || e.rule == "simplify" && after.Edits.All > 0 {
					uses++
					keepFunction(t, fmt.Sprintf("%s.%d.%d.ll", e.rule, line, uses), source)
				}
			}
			if uses == 0 {
				t.Errorf("the rule never applies to %s", e.pattern)
			}
		})
	}
}

func keepFunction(t *testing.T, name, source string) {
	if *keep == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(*keep, name), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
}

// The rules on pointers, memory and calls are beyond the interpreter, and have golden tests instead.
func TestEveryRuleHasATest(t *testing.T) {
	tested := map[string]bool{}
	for _, e := range examples(t) {
		tested[e.rule] = true
	}
	paths, _ := filepath.Glob("../../../../testdata/ll/instcombine/*.ll")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		m, err := llirext.Parse(path, text)
		if err != nil {
			t.Fatal(err)
		}
		for _, g := range m.Funcs {
			f, err := m.NewReader(nil).Read(g)
			if err != nil {
				t.Fatal(err)
			}
			maps.Copy(tested, rewriteAll(t, f, g.Ident()))
		}
	}
	for _, r := range rules {
		if !tested[r.name] {
			t.Errorf("nothing tests %s", r.name)
		}
	}
}
