package passes_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes"
)

func seedWithGoldens(f *testing.F) {
	for _, g := range goldens(f) {
		text, _, _ := strings.Cut(g.text, "define i32 @main(")
		if _, err := llirext.Parse("", []byte(text)); err != nil {
			text = g.text
		}
		f.Add([]byte(text))
	}
}

// FuzzIndex and FuzzReader fail on a panic, which the package passes would catch.
func FuzzIndex(f *testing.F) {
	seedWithGoldens(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		m, err := llirext.Parse("in.ll", src)
		var fault *llirext.Error
		if errors.As(err, &fault) {
			if fault.Line > 0 && !strings.HasSuffix(fault.Excerpt(), "^") {
				t.Errorf("no caret in %q", fault.Excerpt())
			}
		} else if err != nil || strings.Join(m.Assemble(text.Changes{}), "") != m.Source() {
			t.Errorf("the text is not kept, or %v", err)
		}
	})
}

func FuzzReader(f *testing.F) {
	seedWithGoldens(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		m, err := llirext.Parse("in.ll", src)
		if err != nil {
			return
		}
		reader := m.NewReader(nil)
		for _, g := range m.Funcs {
			fn, err := reader.Read(g)
			if err == nil && !strings.Contains(m.Text(g), "uselistorder") && text.Annotated(fn, func(*ssa.Value) string { return "" }) != m.Text(g) {
				t.Errorf("the splice changes a function that was not edited:\n%s", m.Text(g))
			}
		}
	})
}

// FuzzPipeline demands that whatever llopt accepts, it optimizes without a fault into text that it accepts again.
func FuzzPipeline(f *testing.F) {
	seedWithGoldens(f)
	verify, _ := passes.ParsePipeline("verify")
	all, _ := passes.ParsePipeline("load-coerce,gvn-hoist<always-split>,mem2reg,default,print<memoryssa>,print<postdomtree>,print<dot>")
	o2, _ := passes.ParsePipeline("default<O2>")
	pool := passes.NewPool(1)
	f.Fuzz(func(t *testing.T, src []byte) {
		if _, err := passes.Optimize(t.Context(), src, passes.Options{Pipeline: verify, Pool: pool}); err != nil {
			if strings.Contains(err.Error(), "internal error") {
				t.Fatal(err)
			}
			return
		}
		for _, pipeline := range []*passes.Pipeline{nil, all, o2} {
			result, err := passes.Optimize(t.Context(), src, passes.Options{Pipeline: pipeline, Pool: pool, VerifyEach: true, Explain: true})
			if err != nil {
				t.Fatal(err)
			}
			if _, err := passes.Optimize(t.Context(), result.Text(), passes.Options{Pipeline: verify, Pool: pool}); err != nil {
				t.Fatalf("%v in the output:\n%s", err, result.Text())
			}
		}
	})
}
