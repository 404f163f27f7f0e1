package linear_test

import (
	"fmt"
	"testing"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
)

const width = 4

// read returns the low bits of a number, extended.
func read(n, bits int64, extend linear.Extension) int64 {
	if extend == linear.Unsigned {
		return n & (1<<bits - 1)
	}
	return n << (64 - bits) >> (64 - bits)
}

// operation is an instruction on %x and one more operand, and what it computes in whole numbers.
type operation struct {
	text  string
	flags []string
	whole func(x, y int64) int64
}

var (
	wrapFlags  = []string{"", "nuw", "nsw", "nuw nsw"}
	operations = []operation{
		{"add %s i4 %%x, %s", wrapFlags, func(x, y int64) int64 { return x + y }},
		{"add %s i4 %s, %%x", wrapFlags, func(x, y int64) int64 { return x + y }},
		{"sub %s i4 %%x, %s", wrapFlags, func(x, y int64) int64 { return x - y }},
		{"sub %s i4 %s, %%x", wrapFlags, func(x, y int64) int64 { return y - x }},
		{"mul %s i4 %%x, %s", wrapFlags, func(x, y int64) int64 { return x * y }},
		{"shl %s i4 %%x, %s", wrapFlags, func(x, y int64) int64 { return x << (y & 15) }},
		{"or %s i4 %%x, %s", []string{"", "disjoint"}, func(x, y int64) int64 { return x | y }},
		{"xor %s i4 %%x, %s", []string{""}, func(x, y int64) int64 { return x ^ y }},
		{"trunc %s i4 %%x to i2 ; %s", wrapFlags, func(x, _ int64) int64 { return x }},
		{"zext %s i4 %%x to i6 ; %s", []string{"", "nneg"}, func(x, _ int64) int64 { return read(x, width, linear.Unsigned) }},
		{"sext %s i4 %%x to i6 ; %s", []string{""}, func(x, _ int64) int64 { return read(x, width, linear.Signed) }},
	}
)

// run is what the values of a function are, in one call for which %v is not poison.
type run map[*ssa.Value]int64

func (r run) read(v *ssa.Value, extend linear.Extension) int64 {
	if n, constant := v.Int(); constant {
		return read(int64(n), v.Type.Bits, extend)
	}
	return read(r[v], v.Type.Bits, extend)
}

func (r run) term(t linear.Term) int64 {
	if t.Value == nil {
		return 0
	}
	return t.Scale * r.read(t.Value, t.Extend)
}

func (o operation) isPoison(v *ssa.Value, x, y int64) bool {
	for _, sense := range []linear.Extension{linear.Signed, linear.Unsigned} {
		if whole := o.whole(read(x, width, sense), read(y, width, sense)); v.Flags&sense.Flag() != 0 && read(whole, v.Type.Bits, sense) != whole {
			return true
		}
	}
	return v.Flags&ssa.FlagDisjoint != 0 && x&y != 0 || v.Flags&ssa.FlagNNeg != 0 && x >= 1<<(width-1) || v.Op == ssa.OpShl && y >= width
}

// forAll visits each operation with each of its flags, on a variable and on each constant.
func forAll(t *testing.T, visit func(text string, v *ssa.Value, runs []run)) {
	const variable = 1 << width
	for _, o := range operations {
		for _, flags := range o.flags {
			for operand := range int64(variable + 1) {
				text := fmt.Sprintf(o.text, flags, fmt.Sprint(operand))
				if operand == variable {
					text = fmt.Sprintf(o.text, flags, "%y")
				}
				f := llvmtest.Func(t, "define void @f(i4 %x, i4 %y) {\n%v = "+text+"\nret void\n}")
				v := f.Lookup("v")
				var runs []run
				for both := range int64(1 << (2 * width)) {
					if x, y := both>>width, both%(1<<width); (operand == variable || y == operand) && !o.isPoison(v, x, y) {
						runs = append(runs, run{f.Args[0]: x, f.Args[1]: y, v: o.whole(x, y)})
					}
				}
				visit(text, v, runs)
			}
		}
	}
}

func TestOpenOnAllValues(t *testing.T) {
	asked, exact := 0, 0
	forAll(t, func(text string, v *ssa.Value, runs []run) {
		for _, extend := range []linear.Extension{linear.None, linear.Signed, linear.Unsigned} {
			bits := int64(linear.Whole)
			if extend == linear.None {
				bits = v.Type.Bits
			}
			sum, ok := linear.Open(linear.AsWritten{}, v, extend, bits)
			if asked++; !ok {
				continue
			}
			isExact := extend != linear.None && sum.Holds()
			if isExact {
				exact++
			}
			for _, r := range runs {
				// Even a sum that does not hold is right but for wrapping.
				if got, want := r.term(sum.X)+r.term(sum.Y), r.read(v, extend); read(got, v.Type.Bits, extend) != want || isExact && got != want {
					t.Fatalf("%s with extension %d is %d, but its sum is %d", text, extend, want, got)
				}
			}
		}
	})
	if exact < asked/4 {
		t.Errorf("only %d of %d sums are exact", exact, asked)
	}
}

func TestAddendOnAllValues(t *testing.T) {
	split := 0
	forAll(t, func(text string, v *ssa.Value, runs []run) {
		base, n, flags := linear.Addend(linear.AsWritten{}, v)
		if base != v {
			split++
		}
		for _, r := range runs {
			for _, sense := range []linear.Extension{linear.Signed, linear.Unsigned} {
				got, want := r.read(base, sense)+read(n, v.Type.Bits, sense), r.read(v, sense)
				if read(got, v.Type.Bits, sense) != want || flags&sense.Flag() != 0 && got != want {
					t.Fatalf("%s is %d, but adding %d with %v gives %d", text, want, n, flags, got)
				}
			}
		}
	})
	if want := 16 * (3*len(wrapFlags) + 1); split != want { // two adds, a sub and an or, of each constant
		t.Errorf("%d operations are split, want %d", split, want)
	}
}

func TestStrip(t *testing.T) {
	const inner = "%q = getelementptr inbounds i32, ptr %p, i64 3\n"
	for body, want := range map[string]string{
		inner + "%v = getelementptr inbounds {i8, i32}, ptr %q, i64 1, i32 1": "%p+24 true true",
		inner + "%v = getelementptr inbounds i16, ptr %q, i8 255":             "%p+10 true false",
		inner + "%v = getelementptr i8, ptr %q, i64 1":                        "%p+13 false true",
		inner + "%v = getelementptr inbounds i8, ptr %q, i1 true":             "%p+11 true false",
		inner + "%v = getelementptr i8, ptr %q, i64 %i":                       "%v+0 true true",
		inner + "%v = getelementptr i64, ptr %q, i64 2305843009213693952":     "%v+0 true true",
		inner + "%v = getelementptr i8, ptr %q, i128 18446744073709551617":    "%v+0 true true",
		inner + "%v = getelementptr <vscale x 4 x i8>, ptr %q, i64 1":         "%v+0 true true",
		inner + "%v = getelementptr i8, ptr %q, <2 x i64> <i64 1, i64 1>":     "%v+0 true true",
		inner + "%v = addrspacecast ptr %q to ptr addrspace(1)":               "%v+0 true true",
		// Without a data layout, the alignment of an i64 is not known.
		inner + "%v = getelementptr {i8, i64}, ptr %q, i64 1": "%v+0 true true",
	} {
		f := llvmtest.Func(t, "define void @f(ptr %p, i64 %i) {\n"+body+"\nret void\n}")
		s := linear.Strip(linear.AsWritten{}, f.Lookup("v"))
		if got := fmt.Sprintf("%s%+d %v %v", f.Spell(s.Base), s.Offset, s.InBounds, s.Forwards); got != want {
			t.Errorf("got %s, want %s, after:\n%s", got, want, body)
		}
	}
}
