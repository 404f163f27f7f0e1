package passes

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/passes/edit"
)

type faultyPass struct{}

func (faultyPass) Run(ed *edit.Editor) {
	if ed.Name == "bad" {
		ed.Entry().Term().Operand(3)
	}
}

func TestInternalFaultNamesTheFunction(t *testing.T) {
	faulty, err := ParsePipeline("faulty", Pass{Info{Name: "faulty"}, func([]string) edit.Pass { return faultyPass{} }})
	if err != nil {
		t.Fatal(err)
	}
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

func TestVerifyAndALevelShareAPoolAcrossModules(t *testing.T) {
	pipeline, err := ParsePipeline("verify,default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	const text = "define internal i32 @one() {\n  ret i32 1\n}\ndefine i32 @f() {\n  %r = call i32 @one()\n  ret i32 %r\n}\n"
	opts := Options{Pipeline: pipeline, Pool: NewPool(1)}
	for i := range 2 {
		result, err := Optimize(t.Context(), []byte(text), opts)
		if err != nil {
			t.Fatalf("module %d: %v", i, err)
		}
		if got := string(result.Text()); strings.Contains(got, "@one") {
			t.Errorf("module %d is not inlined:\n%s", i, got)
		}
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
