package passes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/passes"
)

func passesRun(t *testing.T, list string) (names []string) {
	t.Helper()
	result, err := runList(t, list, "", passes.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range result.Stats {
		names = append(names, row.Pass)
	}
	return names
}

func TestNestedPipelines(t *testing.T) {
	got := passesRun(t, "module(cgscc(devirt<4>(inline)),function<eager-inv>(loop-mssa(licm), dse),function(loop(indvars),gvn<no-pre;no-coerce>))")
	if want := []string{"inline", "licm", "dse", "indvars", "gvn"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for list, want := range map[string]string{
		"function(gvn": "do not match", "gvn)(": "do not match", "fn(gvn)": "may be nested in", "function(gvn)dce": "may be nested in",
		"function()": "unknown pass", "function(scalarizer)": "no pass scalarizer here; run opt", "early-cse<odd>": "runs gvn",
		"require<aa>": "leave it out",
	} {
		if _, err := passes.ParsePipeline(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", list, err, want)
		}
	}
}

func TestEachNameIsOneThing(t *testing.T) {
	seen := map[string]bool{}
	for _, pass := range passes.Catalog() {
		if _, err := passes.ParsePipeline(pass.Name); err != nil || seen[pass.Name] {
			t.Errorf("%s: got %v, or it is listed twice", pass.Name, err)
		}
		seen[pass.Name] = true
	}
	for _, name := range passes.Lacking() {
		_, err := passes.ParsePipeline(name)
		if err == nil {
			t.Fatalf("%s is said to be lacking, but is accepted", name)
		}
		_, advice, _ := strings.Cut(err.Error(), "; try ")
		if _, err := passes.ParsePipeline(advice); err != nil && advice != "" && !strings.HasSuffix(advice, "-O2") {
			t.Errorf("the advice for %s: %v", name, err)
		}
	}
}

// Each case is what the pass of that name in opt is known for.
func TestAliasesDoTheWorkOfTheirNames(t *testing.T) {
	for name, c := range map[string]struct{ body, gone string }{
		"early-cse":    {"%a = load i32, ptr %p\n%b = load i32, ptr %p\n%r = mul i32 %a, %b\nret i32 %r", "%b ="},
		"instsimplify": {"%r = or i32 %x, %x\nret i32 %r", "or i32"},
		"sccp": {`e: br label %l
			l: %i = phi i32 [1, %e], [%j, %l]
			%j = mul i32 %i, %i
			%c = load volatile i1, ptr %p
			br i1 %c, label %l, label %d
			d: ret i32 %j`, "phi"},
		"correlated-propagation": {`%c = icmp ult i32 %x, 5
			br i1 %c, label %a, label %b
			a: %d = icmp ult i32 %x, 9
			%r = zext i1 %d to i32
			ret i32 %r
			b: ret i32 7`, "%d ="},
		"reassociate": {"%a = add i32 %x, 1\n%r = add i32 2, %a\nret i32 %r", "%x, 1"},
		"adce": {`e: %c = icmp eq i32 %x, 0
			br i1 %c, label %a, label %b
			a: %y = udiv i32 9, %x
			br label %b
			b: %z = phi i32 [%y, %a], [0, %e]
			ret i32 0`, "icmp"},
		"unreachableblockelim": {"ret i32 0\ndead: ret i32 1", "dead"},
	} {
		result, err := runList(t, name, inBody(c.body), passes.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := string(result.Text()); strings.Contains(got, c.gone) {
			t.Errorf("%s leaves %q in\n%s", name, c.gone, got)
		}
	}
}

func TestIgnoreOptnoneLetsCalleesBeInlined(t *testing.T) {
	const text = `define internal i32 @small(i32 %x) #0 { ret i32 %x }
define i32 @kept(i32 %x) noinline { ret i32 %x }
define i32 @f(i32 %x) #0 {
  %y = call i32 @small(i32 %x)
  ret i32 %y
}
attributes #0 = { noinline nounwind optnone }
`
	result, err := runList(t, "default<O2>", text, passes.Options{IgnoreOptnone: true})
	if err != nil {
		t.Fatal(err)
	}
	got := string(result.Text())
	if strings.Contains(got, "@small") || strings.Contains(got, "@f(i32 %x) #0") || !strings.Contains(got, "noinline") {
		t.Errorf("got\n%s", got)
	}
	result, err = runList(t, "verify", text, passes.Options{IgnoreOptnone: true})
	if err != nil || result.Changed {
		t.Errorf("verify alone gives %v, %+v", err, result)
	}
}
