package passes_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/passes"
)

// Whoever names an exported main may call it again, and then finds the variables as the last call left them.
func TestExportedMainKeepsItsVariables(t *testing.T) {
	const module = `@runs = internal global i32 0
define i32 @main() {
  %old = load i32, ptr @runs
  %new = add i32 %old, 1
  store i32 %new, ptr @runs
  ret i32 %old
}`
	pipeline, err := passes.ParsePipeline("internalize,default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	for _, isExported := range []bool{false, true} {
		options := passes.Options{Pipeline: pipeline, Export: func(string) bool { return isExported }}
		result, err := passes.Optimize(t.Context(), []byte(module), options)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(result.Text()); strings.Contains(got, "@runs") != isExported {
			t.Errorf("exported %v: the variable should stay just then:\n%s", isExported, got)
		}
	}
}
