package affine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/interpret"
	"github.com/llopt/llopt/passes/internal/irgen"
)

// run is a machine that also counts the iterations that each loop has completed.
type run struct {
	interpret.Machine
	completed map[*cfg.Loop]int64
}

// evaluate computes a form, which is poison if a factor is.
func (r *run) evaluate(f affine.Form) interpret.Number {
	sum := interpret.Number(f.Constant)
	for _, term := range f.Terms {
		product := interpret.Number(term.Scale)
		for _, factor := range term.Used() {
			if factor.Loop != nil {
				product *= choose(r.completed[factor.Loop], int64(factor.Degree))
				continue
			}
			n := r.Value(factor.Value)
			if n == interpret.Poison && !mayBeUnused(term, r.completed) {
				return n
			}
			if factor.Extend == linear.Signed {
				n = n.Signed(factor.Value.Type.Bits)
			}
			product *= n
		}
		sum += product
	}
	return sum.Wrapped(f.Bits)
}

// mayBeUnused reports whether a term is a step that no iteration has taken yet.
func mayBeUnused(term affine.Term, completed map[*cfg.Loop]int64) bool {
	for _, factor := range term.Used() {
		if factor.Loop != nil && completed[factor.Loop] < int64(factor.Degree) {
			return true
		}
	}
	return false
}

func choose(k, degree int64) interpret.Number {
	n := int64(1)
	for i := range degree {
		n = n * (k - i) / (i + 1)
	}
	return interpret.Number(n)
}

// Each value of a random nest has a form in each loop around it, which it must equal at the end of its block.
func TestFormsEqualTheirValues(t *testing.T) {
	type claim struct {
		v    *ssa.Value
		form affine.Form
	}
	nests := uint64(500)
	if testing.Short() {
		nests /= 8
	}
	for seed := range nests {
		source := irgen.Loops(seed)
		ed := edit.New(llvmtest.Func(t, source))
		dom, analysis := ed.Dom(), ed.Recurrences()
		if seed%2 == 0 {
			analysis.Facts = ed.Facts()
		}
		claims := make([][]claim, ed.NumBlocks())
		for _, loop := range dom.Loops() {
			for v := range loop.Instructions() {
				if analysis.HasForm(v.Type) {
					claims[v.Block.ID] = append(claims[v.Block.ID], claim{v, analysis.Of(loop, v)})
				}
			}
		}
		r := run{interpret.Machine{F: ed.Func, MaxBlocks: 100}, map[*cfg.Loop]int64{}}
		var wrong *claim
		r.Visit = func(v *ssa.Value) {
			if v != v.Block.Term() {
				return
			}
			for _, c := range claims[v.Block.ID] {
				if n := r.Value(c.v); n != interpret.Poison && n != r.evaluate(c.form) {
					wrong = &c
				}
			}
			for _, out := range v.Block.Succs {
				if loop := dom.Loop(out.Block); loop != nil && loop.Header == out.Block {
					if r.completed[loop]++; !loop.Contains(v.Block) {
						r.completed[loop] = 0
					}
				}
			}
		}
		for args := range interpret.Arguments(ed.Func) {
			if outcome := r.Run(args); wrong != nil && !outcome.Undefined && (analysis.Facts == nil || !outcome.Unfinished) {
				t.Fatalf("seed %d: for %v, %s is not %s in\n%s", seed, args, ed.Spell(wrong.v), spell(ed.Func, wrong.form), source)
			}
			wrong = nil
		}
	}
}

// spell writes a form such as "%p + 4 + 2*sext(%x)*k1", where k1 is "k choose 1" for any loop.
func spell(f *ssa.Func, form affine.Form) string {
	var parts []string
	if form.Base != nil {
		parts = append(parts, f.Spell(form.Base))
	}
	parts = append(parts, fmt.Sprint(form.Constant))
	for _, term := range form.Terms {
		part := fmt.Sprint(term.Scale)
		for _, factor := range term.Used() {
			switch {
			case factor.Loop != nil:
				part += fmt.Sprint("*k", factor.Degree)
			case factor.Extend != linear.None:
				part += fmt.Sprintf("*%s(%s)", factor.Extend.Op(), f.Spell(factor.Value))
			default:
				part += "*" + f.Spell(factor.Value)
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " + ")
}

// inLoop returns a function whose loop has a counter %i, some lines that are parted by semicolons, and a test of %c.
func inLoop(t *testing.T, lines string) (*edit.Editor, *cfg.Loop) {
	t.Helper()
	if !strings.Contains(lines, "%c =") {
		lines += "; %c = icmp ne i32 %i, %n"
	}
	ed := edit.New(llvmtest.Func(t, `target datalayout = "p:64:64-p1:64:64-ni:1"
define void @f(ptr %p, ptr %end, ptr addrspace(1) %gc, <1 x ptr> %lane, i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  `+strings.ReplaceAll(lines, ";", "\n")+`
  %next = add nsw i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret void
}`))
	return ed, ed.Dom().Loops()[0]
}

func TestForms(t *testing.T) {
	for _, c := range []struct{ lines, want string }{
		{"%v = mul i32 %i, %x", "0 + 1*%x*k1"},
		{"%v = mul i32 %i, %i", "0 + 1*k1 + 2*k2"},
		{"%v = phi i32 [%x, %entry], [%s, %loop]; %s = add i32 %v, %i", "0 + 1*%x + 1*k2"},
		{"%v = phi i32 [1, %entry], [%s, %loop]; %s = add i32 %v, %v", "0 + 1*%v"},
		{"%v = phi i32 [-1, %entry], [%i, %loop]", "-1 + 1*k1"},
		{"%v = phi i32 [0, %entry], [%i, %loop]", "0 + 1*%v"},
		{"%a = add nsw i32 %i, %x; %v = sext i32 %a to i64", "0 + 1*sext(%x) + 1*k1"},
		{"%a = add nuw i32 %i, %x; %v = sext i32 %a to i64", "0 + 1*sext(%a)"},
		{"%v = zext i32 %i to i64", "0 + 1*zext(%i)"},
		{"%w = sext i32 %i to i128; %s = shl i128 %w, 64; %v = trunc i128 %s to i64", "0 + 1*%s"},
		{"%v = getelementptr {i32, i32}, ptr %p, i32 %i, i32 1", "%p + 4 + 8*k1"},
		{"%v = phi ptr [%p, %entry], [%q, %loop]; %q = getelementptr i16, ptr %v, i32 %x", "%p + 0 + 2*sext(%x)*k1"},
		{"%v = phi ptr [%p, %entry], [%q, %loop]; %o = getelementptr i8, ptr %end, i64 1; %q = getelementptr i8, ptr %o, i32 %i", "%v + 0"},
		{"%v = bitcast <1 x ptr> %lane to ptr", "%v + 0"},
	} {
		ed, loop := inLoop(t, c.lines)
		for v := range loop.Instructions() {
			if v.Type.Kind != ssa.VoidType && ed.Spell(v) == "%v" {
				if got := spell(ed.Func, ed.Recurrences().Of(loop, v)); got != c.want {
					t.Errorf("%s: got %s, want %s", c.lines, got, c.want)
				}
			}
		}
	}
}

// The tests of integers are tried on all values in package loops.
func TestWhichTestsOfPointersAreCountable(t *testing.T) {
	const walk = "%%v = phi ptr [%%p, %%entry], [%%q, %%loop]; %%q = getelementptr %s, ptr %%v, i64 %d; %%c = icmp %s ptr %%q, %%end"
	for lines, want := range map[string]bool{
		fmt.Sprintf(walk, "i8", 1, "ne"):             true,
		fmt.Sprintf(walk, "i8", 1, "ult"):            true,
		fmt.Sprintf(walk, "i8", 1, "ule"):            false,
		fmt.Sprintf(walk, "i8", 1, "slt"):            false,
		fmt.Sprintf(walk, "i32", 1, "ne"):            false,
		fmt.Sprintf(walk, "inbounds i32", 1, "ne"):   true,
		fmt.Sprintf(walk, "inbounds i32", 1, "ule"):  true,
		fmt.Sprintf(walk, "inbounds i32", -1, "ugt"): true,
		fmt.Sprintf(walk, "inbounds i32", -1, "ult"): false,

		"%q = getelementptr i8, ptr addrspace(1) %gc, i32 %i; %c = icmp ne ptr addrspace(1) %q, null": false,
	} {
		ed, loop := inLoop(t, lines)
		if _, got := ed.Recurrences().OnlyTest(loop); got != want {
			t.Errorf("%s: countable is %v", lines, got)
		}
	}
}

func TestMostTripsOnAllValues(t *testing.T) {
	const text = `define void @f(i3 %%n) {
entry:
  %%some = %s i3 %%n, 1
  br label %%loop
loop:
  %%i = phi i3 [%d, %%entry], [%%next, %%loop]
  %%next = add %s
  %%c = icmp %s i3 %%i, %s
  br i1 %%c, label %%loop, label %%exit
exit:
  ret void
}`
	limits := [][2]string{{"lshr", "%some"}, {"ashr", "%some"}}
	for n := range 8 {
		limits = append(limits, [2]string{"and", fmt.Sprint(n)})
	}
	bounded := 0
	for first := range 8 {
		for _, step := range []string{"i3 %i, 1", "i3 %i, -1", "nuw i3 %i, 2", "nsw i3 %i, 3", "nsw i3 %i, -2"} {
			for pred := range strings.FieldsSeq("ne ult ule ugt uge slt sle sgt sge") {
				for _, limit := range limits {
					if boundsTrips(t, fmt.Sprintf(text, limit[0], first, step, pred, limit[1])) {
						bounded++
					}
				}
			}
		}
	}
	if bounded < 700 {
		t.Errorf("only %d loops have a bound", bounded)
	}
}

// boundsTrips reports whether a loop of one block has a bound on its trips, and holds that against every run.
func boundsTrips(t *testing.T, source string) bool {
	t.Helper()
	ed := edit.New(llvmtest.Func(t, source))
	test, countable := ed.Recurrences().OnlyTest(ed.Dom().Loops()[0])
	if !countable {
		return false
	}
	most, exact := ed.Recurrences().MostTrips(&test)
	var trips int64
	m := interpret.Machine{F: ed.Func, MaxBlocks: 20, Visit: func(v *ssa.Value) {
		if v == test.Block.Term() {
			trips++
		}
	}}
	for args := range interpret.Arguments(ed.Func) {
		if trips = 0; !m.Run(args).Undefined && (trips > most || exact && trips != most) {
			t.Fatalf("%d trips for %v, but the bound is %d, exact: %v, in\n%s", trips, args, most, exact, source)
		}
	}
	return most < math.MaxInt64
}
