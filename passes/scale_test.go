package passes_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
)

var (
	scalePasses = flag.String("scale.passes", "mem2reg,default", "the pipeline of the scale tests and benchmarks")
	scaleShrink = flag.Int("scale.shrink", 50, "how many times smaller than the benchmarks' large size the shapes are when they are run")
)

func scaleOptions(t testing.TB) passes.Options {
	pipeline, err := passes.ParsePipeline(*scalePasses)
	if err != nil {
		t.Fatal(err)
	}
	return passes.Options{Pipeline: pipeline}
}

func scaleOptimize(t testing.TB, src []byte, opts passes.Options) *passes.Result {
	result, err := passes.Optimize(t.Context(), src, opts)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Warnings) > 0 {
		t.Fatalf("warning on valid input: %+v", result.Warnings[0])
	}
	return result
}

// BenchmarkScale optimizes each shape at a size, and at ten times that size. The larger
// also reports how many times the time, the bytes allocated and the peak memory it took,
// which should be near ten.
func BenchmarkScale(b *testing.B) {
	opts := scaleOptions(b)
	for _, shape := range scaleShapes {
		b.Run(shape.name, func(b *testing.B) {
			var small scaleCost
			for _, n := range []int{shape.large / 10, shape.large} {
				b.Run(fmt.Sprint(n), func(b *testing.B) {
					cost := scaleMeasure(b, []byte(shape.module(n)), opts)
					b.ReportMetric(cost.peak/1e6, "peak-MB")
					if n < shape.large {
						small = cost
					} else if small.seconds > 0 {
						b.ReportMetric(cost.seconds/small.seconds, "x-time")
						b.ReportMetric(cost.allocated/small.allocated, "x-bytes")
						b.ReportMetric(cost.peak/small.peak, "x-peak")
					}
				})
			}
		})
	}
}

// scaleCost is that of one run. The peak is of the heap and stacks, input included.
type scaleCost struct{ seconds, allocated, peak float64 }

func scaleMeasure(b *testing.B, src []byte, opts passes.Options) scaleCost {
	b.ReportAllocs()
	b.SetBytes(int64(len(src)))
	runtime.GC()
	done, peak := make(chan struct{}), make(chan float64, 1)
	go func() {
		most := 0.0
		for tick := time.Tick(time.Millisecond); ; {
			most = max(most, scaleMetric("/memory/classes/heap/objects:bytes")+scaleMetric("/memory/classes/heap/stacks:bytes"))
			select {
			case <-tick:
			case <-done:
				peak <- most
				return
			}
		}
	}()
	const allocated = "/gc/heap/allocs:bytes"
	out, before := bufio.NewWriter(io.Discard), scaleMetric(allocated)
	func() {
		defer close(done)
		for b.Loop() {
			if _, err := scaleOptimize(b, src, opts).WriteTo(out); err != nil {
				b.Fatal(err)
			}
		}
	}()
	runs := float64(b.N)
	return scaleCost{b.Elapsed().Seconds() / runs, (scaleMetric(allocated) - before) / runs, <-peak}
}

func scaleMetric(name string) float64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}

// scaleMain calls @f, with pointers that alias and that do not, and prints the results.
const scaleMain = `
@a = global [%[1]d x i32] zeroinitializer
@b = global [%[1]d x i32] zeroinitializer
@format = constant [4 x i8] c"%%u\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  br label %%round
round:
  %%x = phi i32 [ 0, %%entry ], [ %%next, %%round ]
  %%seed = mul i32 %%x, -1640531535
  %%at = getelementptr i32, ptr @a, i32 %%x
  store i32 %%seed, ptr %%at
  %%odd = trunc i32 %%x to i1
  %%q = select i1 %%odd, ptr @a, ptr @b
  store i32 %%seed, ptr @a
  %%r = call i32 @f(ptr @a, ptr %%q, i32 %%x)
  %%n = call i32 (ptr, ...) @printf(ptr @format, i32 %%r)
  %%next = add i32 %%x, 1
  %%more = icmp ult i32 %%next, 12
  br i1 %%more, label %%round, label %%done
done:
  ret i32 0
}
`

// The slots that do not fit mem2reg's budget stay in memory, and the function is still right.
func TestPhisStayWithinTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a function large enough to use up the budget")
	}
	const n = 700
	in := scaleShape{write: scaleVariablesByCases}.module(n)
	out := string(optimize(t, in, "mem2reg").Text())
	if left := strings.Count(out, "= alloca"); left == 0 || left >= n {
		t.Errorf("%d of %d slots are left, want some but not all", left, n)
	}
	scaleCompare(t, in, out)
}

// scaleCompare runs a shape before and after.
func scaleCompare(t *testing.T, in, out string) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the shapes have the data layout of x86-64 Linux")
	}
	run := func(module string) string {
		bitcode := llvmtest.Run(t, "opt-22", module+fmt.Sprintf(scaleMain, scaleWords), "-passes=globaldce")
		prints, err := llvmtest.JIT(t.Context(), llvmtest.Tool(t, "lli-22"), bitcode)
		if err != nil {
			t.Fatal(err)
		}
		return prints
	}
	if got, want := run(out), run(in); got != want || want == "" {
		t.Errorf("prints\n%swant\n%s", got, want)
	}
}

// Huge functions are where a walk runs out of budget, and what it leaves must still be right.
func TestScaleShapesStayRight(t *testing.T) {
	llvmtest.SkipIfShort(t)
	for _, shape := range scaleShapes {
		t.Run(shape.name, func(t *testing.T) {
			t.Parallel()
			in := shape.module(shape.large / *scaleShrink)
			scaleCompare(t, in, string(scaleOptimize(t, []byte(in), scaleOptions(t)).Text()))
		})
	}
}
