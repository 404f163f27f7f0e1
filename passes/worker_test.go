package passes

import (
	"strings"
	"testing"
)

func TestInternalFaultNamesTheFunction(t *testing.T) {
	faulty := &Pipeline{rows: []string{"faulty"}, steps: []step{{pass: &pass{run: func(w *worker, _ *step) error {
		if w.ed.F.Name == "bad" {
			w.ed.F.Entry().Term().Operand(3)
		}
		return nil
	}}}}}
	const text = "define void @good() {\n  ret void\n}\ndefine void @bad() {\n  ret void\n}\n"
	pool := NewPool(1)
	result, err := Optimize(t.Context(), []byte(text), Options{Name: "in.ll", Pipeline: faulty, Pool: pool})
	if result != nil || err == nil || !strings.HasPrefix(err.Error(), "in.ll:4:1: internal error in function @bad: ") {
		t.Errorf("got %v, %v", result, err)
	}
	if _, err := Optimize(t.Context(), []byte(text), Options{Pool: pool}); err != nil {
		t.Errorf("the pool is of no use afterwards: %v", err)
	}
}

func TestMistypedPipelines(t *testing.T) {
	for spec, want := range map[string]string{
		"gnv":                              "gvn-hoist",
		"gvn,,mem2reg":                     "unknown pass",
		"gvn<nopre>":                       "no-load-pre",
		"mem2reg<x>":                       "no options",
		"gvn-hoist<no-split;always-split>": "both",
	} {
		if _, err := ParsePipeline(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", spec, err, want)
		}
	}
}
