package passes_test

// The constant folder is tested against LLVM's. A function applies one operation to many constants and passes each scalar
// of each result to @use. After opt's instsimplify, the arguments must be the same whether or not llopt went first.

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// foldingPasses are those that fold constants wherever they find them.
var foldingPasses = []string{"gvn", "instcombine"}

// foldGroup is the instructions that apply one operation, at one type, to constants.
type foldGroup struct {
	name         string
	result       foldType
	instructions []string
	// declaration is that of the intrinsic that they call, if any.
	declaration string
	// mustFold is set if llopt has to fold the ordinary ones. Otherwise it only has to be right about those that it does fold.
	mustFold bool
	// anyNaN is set for arithmetic, which may give a NaN either sign.
	anyNaN bool
}

// foldProbe is one call of @use: the group and the instruction whose result it is given.
type foldProbe struct {
	group       *foldGroup
	instruction string
}

// foldModule writes a function for each group, and lists the calls of @use in order.
func foldModule(groups []*foldGroup) (string, []foldProbe) {
	var text strings.Builder
	var probes []foldProbe
	declared := map[string]bool{}
	text.WriteString("declare void @use(...)\n")
	for n, group := range groups {
		if !declared[group.declaration] {
			declared[group.declaration] = true
			text.WriteString(group.declaration + "\n")
		}
		fmt.Fprintf(&text, "define void @f%d() {\n", n)
		for i, instruction := range group.instructions {
			name := fmt.Sprint("%r", i)
			fmt.Fprintf(&text, "  %s = %s\n", name, instruction)
			for range writeUses(&text, group.result, name) {
				probes = append(probes, foldProbe{group, instruction})
			}
		}
		text.WriteString("  ret void\n}\n")
	}
	return text.String(), probes
}

// writeUses passes each scalar in a value to @use, and returns how many there are.
func writeUses(text *strings.Builder, t foldType, name string) (count int) {
	if t.members == nil {
		fmt.Fprintf(text, "  call void (...) @use(%s %s)\n", t.name, name)
		return 1
	}
	for i, member := range t.members {
		part := fmt.Sprint(name, ".", i)
		if t.isVector() {
			fmt.Fprintf(text, "  %s = extractelement %s %s, i32 %d\n", part, t.name, name, i)
		} else {
			fmt.Fprintf(text, "  %s = extractvalue %s %s, %d\n", part, t.name, name, i)
		}
		count += writeUses(text, member, part)
	}
	return count
}

var useCall = regexp.MustCompile(`(?m)call void \(\.\.\.\) @use\(\S+ (.*)\)$`)

// usedValues returns the argument of each call of @use, without its type.
func usedValues(t *testing.T, module string, count int) []string {
	t.Helper()
	var values []string
	for _, match := range useCall.FindAllStringSubmatch(module, -1) {
		values = append(values, match[1])
	}
	if len(values) != count {
		t.Fatalf("%d calls of @use, not %d", len(values), count)
	}
	return values
}

func isConstant(value string) bool { return !strings.HasPrefix(value, "%") }

func isNaN(value string) bool { return value == quietNaN || value == negativeQuietNaN }

func TestFoldingAgreesWithLLVM(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module, probes := foldModule(foldGroups())
	foldedByLLVM := func(t *testing.T, module string) []string {
		return usedValues(t, llvmtest.Run(t, "opt-22", module, "-S", "-passes=instsimplify"), len(probes))
	}
	want := foldedByLLVM(t, module)
	for _, pass := range foldingPasses {
		t.Run(pass, func(t *testing.T) {
			t.Parallel()
			output, err := soakOptimize(t.Context(), pass, module, 1)
			if err != nil {
				t.Fatal(err)
			}
			checkFoldsAreRight(t, probes, foldedByLLVM(t, output), want)
			checkEnoughIsFolded(t, probes, usedValues(t, output, len(probes)), want)
		})
	}
}

// checkFoldsAreRight reports the first wrong result of each group. Any value may stand for poison.
func checkFoldsAreRight(t *testing.T, probes []foldProbe, got, want []string) {
	reported := map[*foldGroup]bool{}
	for i, probe := range probes {
		bothNaN := probe.group.anyNaN && isNaN(got[i]) && isNaN(want[i])
		isRight := isConstant(want[i]) && (got[i] == want[i] || want[i] == "poison" || bothNaN)
		if !isRight && !reported[probe.group] {
			reported[probe.group] = true
			t.Errorf("%s gives %s, and LLVM says %s", probe.instruction, got[i], want[i])
		}
	}
}

// checkEnoughIsFolded keeps a folder that does nothing from passing. llopt leaves NaNs and subnormal numbers to the
// target, so it has to fold only a third of a group's results, and poison does not count.
func checkEnoughIsFolded(t *testing.T, probes []foldProbe, got, want []string) {
	total, folded := map[*foldGroup]int{}, map[*foldGroup]int{}
	for i, probe := range probes {
		if !probe.group.mustFold || want[i] == "poison" {
			continue
		}
		total[probe.group]++
		if isConstant(got[i]) {
			folded[probe.group]++
		}
	}
	for group, count := range total {
		if 3*folded[group] < count {
			t.Errorf("%s: only %d of %d results are folded", group.name, folded[group], count)
		}
	}
}
