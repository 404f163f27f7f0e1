package simplify_test

import (
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// stays is the result for an instruction that must not be simplified.
const stays = ""

// Each case gives what %v simplifies to. Most that stay are a near miss of the one before.
func TestInstruction(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"a sum wraps", "%v = add i8 200, 100", "44"},
		{"a wide product", "%v = mul i128 18446744073709551616, 3", "55340232221128654848"},
		{"a shift by the width", "%v = shl i8 1, 8", "poison"},
		{"a division by zero", "%v = udiv i8 1, 0", stays},
		{"a difference undoes a sum", "%a = add i8 %x, %y\n%v = sub i8 %a, %y", "%x"},
		{"a difference does not commute", "%a = sub i8 %y, %x\n%v = add i8 %a, %y", stays},
		{"a quotient undoes a product", "%a = mul nuw i8 %x, %y\n%v = udiv i8 %a, %y", "%x"},
		{"the product may wrap", "%a = mul nsw i8 %x, %y\n%v = udiv i8 %a, %y", stays},
		{"a mask of known bits", "%a = lshr i8 %x, 4\n%v = and i8 %a, 15", "%a"},
		{"the mask drops a bit", "%a = lshr i8 %x, 4\n%v = and i8 %a, 7", stays},
		{"a compare by ranges", "%a = and i8 %x, 7\n%v = icmp ult i8 %a, 8", "true"},
		{"a trunc undoes an extension", "%a = sext i8 %x to i32\n%v = trunc i32 %a to i8", "%x"},
		{"a pointer through an integer", "%a = ptrtoint ptr %p to i64\n%v = inttoptr i64 %a to ptr", stays},
		{"an arm is poison", "%v = select i1 %c, i8 %x, i8 poison", "%x"},
		{"undef must not become poison", "%v = select i1 %c, i8 %x, i8 undef", stays},
		{"a choice between equal integers", "%a = icmp eq i8 %x, %y\n%v = select i1 %a, i8 %x, i8 %y", "%y"},
		{"equal pointers may reach other objects", "%a = icmp eq ptr %p, %q\n%v = select i1 %a, ptr %p, ptr %q", stays},
		{"adding negative zero", "%v = fadd double %d, -0.0", "%d"},
		{"adding zero changes negative zero", "%v = fadd double %d, 0.0", stays},
		{"a NaN is left to the target", "%v = fdiv double 0.0, 0.0", stays},
		{"a field that was inserted", "%a = insertvalue {i8, i8} poison, i8 %x, 1\n%v = extractvalue {i8, i8} %a, 1", "%x"},
		{"a lane that was inserted", "%a = insertelement <2 x i8> %w, i8 %x, i32 1\n%v = extractelement <2 x i8> %a, i32 1", "%x"},
		{"a shuffle in place", "%v = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 0, i32 1>", "%w"},
		{"a shuffle that swaps", "%v = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 1, i32 0>", stays},
	} {
		t.Run(c.name, func(t *testing.T) {
			const header = "define void @f(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, double %d, <2 x i8> %w) {\n"
			f := llvmtest.Func(t, header+c.body+"\nret void\n}")
			var s simplify.Simplifier
			s.Reset(f, nil)
			got := stays
			if simpler := s.Instruction(f.Lookup("v")); simpler != nil {
				got = f.Spell(simpler)
			}
			if got != c.want {
				t.Errorf("%s\nsimplifies to %q, want %q", c.body, got, c.want)
			}
		})
	}
}
