package hoist_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
)

func run(ctx context.Context, spec, text string) *passes.Result {
	pipeline, err := passes.ParsePipeline(spec)
	if err != nil {
		log.Fatal(err)
	}
	result, err := passes.Optimize(ctx, []byte(text), passes.Options{Pipeline: pipeline, Explain: true, VerifyEach: true})
	if err != nil {
		log.Fatal(err)
	}
	return result
}

func Example() {
	result := run(context.Background(), "gvn-hoist", `define i32 @f(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %left, label %right
left:
  %a = sdiv exact i32 %x, %y
  ret i32 %a
right:
  %b = sdiv i32 %x, %y
  %r = add i32 %b, 1
  ret i32 %r
}`)
	fmt.Println(strings.Split(string(result.Text()), "\n")[1])
	// Output: %a = sdiv i32 %x, %y
}

// work is a chain of operations on %x. In each, V stands for the last result and N for a number of its own.
var work = map[string]string{
	"alu":   "xor i64 V, %y|add i64 V, N|shl i64 V, 3|sub i64 V, %y",
	"mul":   "mul i64 V, 100000N|xor i64 V, 7000N",
	"div":   "sdiv i64 V, %y|add i64 V, N",
	"loads": "getelementptr i8, ptr %p, i64 V|load i64, ptr V",
}

// generated returns a switch whose first cases share work and then call different functions.
func generated(name, kind string, sharing, others, length, step int, attributes string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "define void @%s(i32 %%op, i64 %%x, i64 %%y, ptr %%p) nounwind %s {\nentry:\n  switch i32 %%op, label %%done [\n", name, attributes)
	for c := range sharing + others {
		fmt.Fprintf(&text, "    i32 %d, label %%c%d\n", c*step, c)
	}
	text.WriteString("  ]\n")
	operations := strings.Split(work[kind], "|")
	if kind == "loads" {
		length *= 2
	}
	for c := range sharing + others {
		fmt.Fprintf(&text, "c%d:\n", c)
		last := "%x"
		for i := 0; c < sharing && i < length; i++ {
			next := fmt.Sprintf("%%v%d.%d", c, i)
			fmt.Fprintf(&text, "  %s = %s\n", next, strings.NewReplacer("V", last, "N", strconv.Itoa(i+1)).Replace(operations[i%len(operations)]))
			last = next
		}
		fmt.Fprintf(&text, "  tail call void @use%d(i64 %s)\n  br label %%done\n", c, last)
	}
	return text.String() + "done:\n  ret void\n}\n"
}

// sizes returns the bytes of code and tables that llc makes of each function.
func sizes(t *testing.T, text, model string) map[string]int {
	object := filepath.Join(t.TempDir(), "f.o")
	code := llvmtest.Run(t, "llc-22", text, "-O2", "-function-sections", "-filetype=obj", "-mtriple=x86_64-pc-linux-gnu", "-relocation-model="+model)
	if err := os.WriteFile(object, []byte(code), 0o644); err != nil {
		t.Fatal(err)
	}
	bytes := map[string]int{}
	for _, m := range regexp.MustCompile(`(?m)^\.(?:text|rodata)\.(\S+)\s+(\d+)`).FindAllStringSubmatch(llvmtest.Run(t, "llvm-size-22", "", "-A", object), -1) {
		n, _ := strconv.Atoi(m[2]) // the pattern has only digits
		bytes[m[1]] += n
	}
	return bytes
}

func TestSplitsThatPayDoNotGrowTheCode(t *testing.T) {
	llvmtest.SkipIfShort(t)
	var text strings.Builder
	for c := range 12 {
		fmt.Fprintf(&text, "declare void @use%d(i64)\n", c)
	}
	for kind := range work {
		for _, sharing := range []int{2, 3, 4, 6, 8} {
			for _, others := range []int{1, 2, 4} {
				for _, length := range []int{1, 2, 4, 8} {
					for _, step := range []int{1, 3, 1000} {
						for _, attributes := range []string{"", "optsize"} {
							name := fmt.Sprintf("%s_%d_of_%d_length%d_step%d_%s", kind, sharing, sharing+others, length, step, attributes)
							text.WriteString(generated(name, kind, sharing, others, length, step, attributes))
						}
					}
				}
			}
		}
	}
	result := run(t.Context(), "gvn-hoist", text.String())
	if n := result.Stats[0].Split; n < result.Functions/4 || n == result.Functions {
		t.Errorf("%d of %d switches are split", n, result.Functions)
	}
	for _, model := range []string{"static", "pic"} {
		before, after := sizes(t, text.String(), model), sizes(t, string(result.Text()), model)
		for name, bytes := range before {
			if after[name] > bytes {
				t.Errorf("%s, %s: from %d bytes to %d", name, model, bytes, after[name])
			}
		}
		if len(before) != result.Functions {
			t.Errorf("llc made %d of %d functions", len(before), result.Functions)
		}
	}
}

func TestWhenToSplit(t *testing.T) {
	for _, c := range []struct {
		spec, kind, attributes string
		length, others, want   int
	}{
		{"gvn-hoist", "div", "", 1, 1, 1},
		{"gvn-hoist<no-split>", "div", "", 1, 1, 0},
		{"gvn-hoist", "div", "", 4, 4, 0}, // a jump table would stay
		{"gvn-hoist", "div", "optsize", 4, 4, 1},
		{"gvn-hoist", "alu", "optsize", 1, 4, 0},
		{"gvn-hoist<always-split>", "alu", "", 1, 4, 1},
	} {
		text := generated("f", c.kind, 4, c.others, c.length, 1, c.attributes)
		for i := range 8 {
			text += fmt.Sprintf("declare void @use%d(i64)\n", i)
		}
		if got := run(t.Context(), c.spec, text).Stats[0].Split; got != c.want {
			t.Errorf("%+v: got %d splits", c, got)
		}
	}
}
