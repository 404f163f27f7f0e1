package irgen_test

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/internal/irgen"
)

var (
	programs = flag.Int("programs", 100, "how many programs to check for undefined behaviour")
	seed     = flag.Uint64("seed", 1, "the first of their seeds")
)

var plain, debug = irgen.Options{}, irgen.Options{Debug: true}

var generators = map[string]func(uint64, int, irgen.Options) string{
	"programs": irgen.Programs, "functions": irgen.Functions,
}

// A program with undefined behaviour, or one that prints an address, is likely to print
// something else once LLVM has optimized it.
func TestProgramsPrintTheSameAfterO2(t *testing.T) {
	const batch = 100
	machine := irgen.NewMachine(t)
	for done := 0; done < *programs; done += batch {
		first := *seed + uint64(done)
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			module := irgen.Programs(first, min(batch, *programs-done), plain)
			oracle, err := machine.Learn(t.Context(), module)
			if err == nil {
				err = oracle.Check(t.Context(), module, irgen.Exploit)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOracleObjectsToWrongCode(t *testing.T) {
	module := irgen.Programs(1, 40, plain)
	oracle, err := irgen.NewMachine(t).Learn(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range []struct{ from, to, want string }{
		{"= xor ", "= or ", "prints"},
		{"ret i64", "ret i32", "opt-22"},
		{"call void @emit(", "call void null(", "lli-22"},
	} {
		err := oracle.Check(t.Context(), strings.ReplaceAll(module, fault.from, fault.to), irgen.Verify)
		if err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("%q for %q: got %v, want an error with %q", fault.to, fault.from, err, fault.want)
		}
	}
}

func TestChecksumDependsOnTheSeedAlone(t *testing.T) {
	machine := irgen.NewMachine(t)
	batch, err := machine.Run(t.Context(), irgen.Programs(1, 10, plain), irgen.Verify)
	if err != nil {
		t.Fatal(err)
	}
	alone, err := machine.Run(t.Context(), irgen.Programs(7, 1, debug), irgen.Verify)
	if err != nil || !strings.HasPrefix(alone, "7 ") || !strings.Contains(batch, "\n"+alone) {
		t.Errorf("alone: %q, %v; in a batch:\n%s", alone, err, batch)
	}
}

func TestCodeDependsOnTheSeedAlone(t *testing.T) {
	for name, generate := range generators {
		batch := withoutDebug(generate(1, 60, plain))
		if halves := withoutDebug(generate(1, 25, plain) + generate(26, 35, plain)); halves != batch {
			t.Errorf("%s differ between one batch and two", name)
		}
		if described := generate(1, 60, debug); !strings.Contains(described, "#dbg_value") || withoutDebug(described) != batch {
			t.Errorf("%s with debug info are not the same code plus records", name)
		}
	}
}

func TestBothFormsAreValid(t *testing.T) {
	llvmtest.SkipIfShort(t)
	for name, generate := range generators {
		llvmtest.Verify(t, generate(1, 500, plain))
		// LLVM drops debug info that is invalid, and only warns.
		if !strings.Contains(llvmtest.Run(t, "opt-22", generate(1, 100, debug), "-S"), "#dbg_declare") {
			t.Errorf("LLVM dropped the debug info of %s", name)
		}
	}
}

func TestThereIsMuchToRemove(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := irgen.Programs(1, 100, plain)
	loads := func(passes string) int {
		return strings.Count(llvmtest.Run(t, "opt-22", module, "-S", "-passes="+passes), " = load ")
	}
	if before, after := loads("dce"), loads("dce,gvn,gvn-hoist"); after > before*4/5 || after < before/4 {
		t.Errorf("of %d live loads LLVM leaves %d; many should go, and many stay", before, after)
	}
}

var location = regexp.MustCompile(`,? !dbg !\d+`)

// withoutDebug returns the function definitions of a module, less their debug records and
// locations.
func withoutDebug(module string) string {
	var text strings.Builder
	inside := false
	for line := range strings.Lines(module) {
		inside = inside || strings.HasPrefix(line, "define ")
		if inside && !strings.HasPrefix(strings.TrimSpace(line), "#dbg_") {
			text.WriteString(location.ReplaceAllString(line, ""))
		}
		inside = inside && line != "}\n"
	}
	return text.String()
}
