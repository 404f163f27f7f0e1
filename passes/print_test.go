package passes_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/llopt/llopt/internal/llvmtest"
)

// printedByBoth runs a printer of llopt and of opt on each golden input, as opt spells that.
func printedByBoth(t *testing.T, printer string, skip *regexp.Regexp, normalize func(string) string) {
	llvmtest.SkipIfShort(t)
	opt := llvmtest.Tool(t, "opt-22")
	for _, g := range goldens(t) {
		if g.setting("LLVM") != "" || strings.HasPrefix(g.name(), "syntax/") || skip.MatchString(g.name()) {
			continue
		}
		t.Run(g.name(), func(t *testing.T) {
			t.Parallel()
			text := llvmtest.Run(t, "opt-22", g.text, "-S")
			cmd := exec.CommandContext(t.Context(), opt, "-disable-output", "-passes="+printer)
			cmd.Stdin = strings.NewReader(text)
			theirs, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatal(err)
			}
			want, got := normalize(string(theirs)), normalize(string(optimize(t, text, printer).Printed))
			if got != want || got == "" {
				t.Error(udiff.Unified("opt", "llopt", want, got))
			}
		})
	}
}

// parents lists the edges of printed trees, since the order of siblings is free.
func parents(printed string) string {
	var edges, path []string
	function := ""
	for _, m := range regexp.MustCompile(`for function: (.*)|\[(\d+)\] +(<<exit node>>|\S+)`).FindAllStringSubmatch(printed, -1) {
		if m[1] != "" {
			function = m[1]
			continue
		}
		var level int
		_, _ = fmt.Sscan(m[2], &level) // the pattern has only digits
		path = append(path[:level-1], m[3])
		edges = append(edges, fmt.Sprintln(function, path[max(level-2, 0):]))
	}
	slices.Sort(edges)
	return strings.Join(edges, "")
}

func TestDomTreeAsOptPrintsIt(t *testing.T) {
	printedByBoth(t, "print<domtree>", regexp.MustCompile(`^$`), parents)
}

func TestPostDomTreeAsOptPrintsIt(t *testing.T) {
	// Any block of a cycle that never ends may be its root.
	printedByBoth(t, "print<postdomtree>", regexp.MustCompile(`^licm/irreducible`), parents)
}

// accesses lists the printed defs and phis, and the uses if asked. Each state is named for its place,
// since the numbers of phis and the order of their inputs are free.
func accesses(printed string, withUses bool) string {
	var out strings.Builder
	for function := range strings.SplitSeq(printed, "MemorySSA for function: ") {
		found := regexp.MustCompile(`; (?:(\d+) = )?Memory(\w+)\((.*?)\)`).FindAllStringSubmatch(function, -1)
		names := map[string]string{"liveOnEntry": "entry"}
		for i, m := range found {
			names[m[1]] = fmt.Sprint("#", i)
		}
		for _, m := range found {
			var inputs []string
			for _, input := range regexp.MustCompile(`(?:\{([^,]*),)?(\w+)`).FindAllStringSubmatch(m[3], -1) {
				inputs = append(inputs, input[1]+names[input[2]])
			}
			if slices.Sort(inputs); m[2] != "Use" || withUses {
				fmt.Fprintln(&out, m[2], inputs)
			}
		}
		out.WriteString("end\n")
	}
	return out.String()
}

func TestMemorySSAAsOptPrintsIt(t *testing.T) {
	// llopt has no accesses for code that cannot be reached.
	printedByBoth(t, "print<memoryssa>", regexp.MustCompile(`unreachable-self-reference|^clean-cfg/`), func(printed string) string { return accesses(printed, false) })
}

func TestClobbersAsOptPrintsThem(t *testing.T) {
	// A scope that is declared in a loop holds within one iteration, but opt's printer relies on it across them.
	// And opt lets a release clobber a slot that no other thread knows. It also sees that two phis which swap their arrays always differ.
	// It takes any int for errno.
	printedByBoth(t, "print<memoryssa>", regexp.MustCompile(`^traps/|^loop-unroll/full|^clean-cfg/|before-release|swapped-arrays|may-not-return`), func(printed string) string { return accesses(printed, true) })
}

func TestRemarksGiveReasons(t *testing.T) {
	result := optimize(t, `declare void @g()
declare void @use(i32, i32)
define i32 @f(ptr %p, i32 %op, i32 %x) {
  store i32 1, ptr %p
  call void @g()
  %kept = load i32, ptr %p
  switch i32 %op, label %d [i32 0, label %a  i32 1, label %b  i32 2, label %c]
a:
  %xa = xor i32 %x, %kept
  call void @use(i32 0, i32 %xa)
  ret i32 0
b:
  %xb = xor i32 %x, %kept
  call void @use(i32 1, i32 %xb)
  ret i32 1
c:
  ret i32 2
d:
  ret i32 3
}`, "default")
	got := fmt.Sprint(result.Remarks)
	for _, want := range []string{`{6 f load kept: may be overwritten by the call at line 5 }`, `{7 f switch not split: .* adds about \d+ bytes }`} {
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
