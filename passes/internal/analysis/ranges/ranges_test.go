package ranges_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/interpret"
)

var operations = []string{
	"add", "add nuw", "add nsw", "add nuw nsw", "sub", "sub nuw", "sub nsw", "sub nuw nsw", "mul", "mul nuw", "mul nsw",
	"shl", "shl nuw", "shl nsw", "lshr", "ashr", "udiv", "sdiv", "urem", "srem", "and", "or", "xor",
}

func predicates() (all []ssa.Pred) {
	for _, word := range []string{"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"} {
		pred, _ := ssa.PredNamed(ssa.OpICmp, word)
		all = append(all, pred)
	}
	return all
}

// function returns one of %x and %y, which have a width, that computes %v. iN stands for their type.
func function(t *testing.T, width int64, body string) (*ssa.Func, *ssa.Value) {
	t.Helper()
	text := "define void @f(iN %x, iN %y) {\nentry:\n" + body + "\nret void\n}"
	f := llvmtest.Func(t, strings.ReplaceAll(text, "iN", fmt.Sprint("i", width)))
	return f, f.Lookup("v")
}

func integer(t *testing.T, width int64) *ssa.Type {
	f, _ := function(t, width, "")
	return f.Args[0].Type
}

// set is some numbers, and a range that has them.
type set struct {
	ranges.Range
	members []uint64
}

func setOf(typ *ssa.Type, members ...uint64) set {
	r := ranges.Exactly(members[0], typ)
	for _, n := range members {
		r = r.Union(ranges.Exactly(n, typ))
	}
	return set{r, members}
}

// sets returns, for a narrow type, every run of numbers and every pattern of known bits.
func sets(typ *ssa.Type) (all []set) {
	seen := map[ranges.Range]bool{}
	add := func(has func(n uint64) bool) {
		var members []uint64
		for n := range typ.Mask() + 1 {
			if has(n) {
				members = append(members, n)
			}
		}
		if s := setOf(typ, members...); !seen[s.Range] {
			seen[s.Range], all = true, append(all, s)
		}
	}
	for a := range typ.Mask() + 1 {
		for b := range typ.Mask() + 1 {
			add(func(n uint64) bool { return n&a == b&a })
			add(func(n uint64) bool { return (n-a)&typ.Mask() <= b })
		}
	}
	return all
}

func widths() []int64 {
	if testing.Short() {
		return []int64{1, 2, 3}
	}
	return []int64{1, 2, 3, 4}
}

// results runs an operation on all operands. Undefined behaviour counts as poison.
func results(f *ssa.Func, v *ssa.Value) (table [16][16]interpret.Number) {
	m := interpret.Machine{F: f}
	for x := range interpret.Number(1 << v.Type.Bits) {
		for y := range interpret.Number(1 << v.Type.Bits) {
			if table[x][y] = interpret.Poison; !m.Run([]interpret.Number{x, y}).Undefined {
				table[x][y] = m.Value(v)
			}
		}
	}
	return table
}

func TestBinaryAndNeverWrapsOnAllNarrowRanges(t *testing.T) {
	for _, operation := range operations {
		asked, narrowed := 0, 0
		for _, width := range widths() {
			f, v := function(t, width, "%v = "+operation+" iN %x, %y")
			table, all := results(f, v), sets(v.Type)
			for _, x := range all {
				for _, y := range all {
					r := ranges.Binary(v.Op, v.Flags, x.Range, y.Range, v.Type)
					if asked++; r != ranges.Full(v.Type) {
						narrowed++
					}
					keepsFlags := v.Flags != 0 && v.Flags&^ranges.NeverWraps(v.Op, x.Range, y.Range, v.Type) == 0
					for _, m := range x.members {
						for _, n := range y.members {
							if got := table[m][n]; got == interpret.Poison && keepsFlags || got != interpret.Poison && !r.Has(uint64(got), v.Type) {
								t.Fatalf("%s i%d %d, %d is %d, but %+v and %+v give %+v, never poison: %v", operation, width, m, n, got, x, y, r, keepsFlags)
							}
						}
					}
				}
			}
		}
		if narrowed < asked/100 {
			t.Errorf("%s bounds only %d of %d results", operation, narrowed, asked)
		}
	}
}

// At 64 bits the analysis's own arithmetic can overflow, which no narrow type shows.
func TestArithmeticAtTheEndsOf64Bits(t *testing.T) {
	typ, random := integer(t, 64), rand.New(rand.NewPCG(1, 1))
	number := func() uint64 {
		return []uint64{0, 0, 1 << 31, 1 << 32, 1 << 62, 1 << 63, 3 << 62}[random.IntN(7)] + random.Uint64N(5) - 2
	}
	exact := map[ssa.Op]func(z, x, y *big.Int) *big.Int{ssa.OpAdd: (*big.Int).Add, ssa.OpSub: (*big.Int).Sub, ssa.OpMul: (*big.Int).Mul}
	for range 5000 {
		x, y := setOf(typ, number(), number()), setOf(typ, number(), number())
		m, n := x.members[0], y.members[0]
		for op, apply := range exact {
			unsigned, signed := new(big.Int).SetUint64(m), big.NewInt(int64(m))
			var kept ssa.Flags
			if apply(unsigned, unsigned, new(big.Int).SetUint64(n)).IsUint64() {
				kept |= ssa.FlagNUW
			}
			if apply(signed, signed, big.NewInt(int64(n))).IsInt64() {
				kept |= ssa.FlagNSW
			}
			wrapped := unsigned.And(unsigned, new(big.Int).SetUint64(typ.Mask())).Uint64()
			flags, r := ranges.NeverWraps(op, x.Range, y.Range, typ), ranges.Binary(op, kept, x.Range, y.Range, typ)
			if flags&^kept != 0 || !r.Has(wrapped, typ) {
				t.Fatalf("%v %v of %#x and %#x is %#x, but %+v and %+v give %v and %+v", op, kept, m, n, wrapped, x, y, flags, r)
			}
		}
	}
}

func TestGivenAndUnionKeepTheirMembers(t *testing.T) {
	for _, width := range widths()[:3] {
		typ := integer(t, width)
		all := sets(typ)
		for _, pred := range predicates() {
			narrowed := false
			for _, x := range all {
				for _, y := range all {
					given, union := x.Given(pred, y.Range).Tightened(typ), x.Union(y.Range).Tightened(typ)
					for _, m := range x.members {
						passes := slices.ContainsFunc(y.members, func(n uint64) bool {
							return interpret.Compare(pred, interpret.Number(m), interpret.Number(n), width)
						})
						narrowed = narrowed || !given.Has(m, typ)
						if passes && !given.Has(m, typ) || !union.Has(m, typ) {
							t.Fatalf("i%d %+v %s %+v: %d is missing from %+v or %+v", width, x, pred.Name(ssa.OpICmp), y, m, given, union)
						}
					}
				}
			}
			if !narrowed {
				t.Errorf("%s narrows no range of i%d", pred.Name(ssa.OpICmp), width)
			}
		}
	}
}

func TestCastKeepsItsMembers(t *testing.T) {
	from := integer(t, 4)
	for _, width := range []int64{1, 2, 3, 5, 63, 64} {
		to, ops := integer(t, width), []ssa.Op{ssa.OpZExt, ssa.OpSExt}
		if width < from.Bits {
			ops = []ssa.Op{ssa.OpTrunc}
		}
		for _, op := range ops {
			for _, x := range sets(from) {
				r := ranges.Cast(op, x.Range, from, to).Tightened(to)
				for _, n := range x.members {
					if op == ssa.OpSExt {
						n = uint64(interpret.Number(n).Signed(from.Bits))
					}
					if n &= to.Mask(); !r.Has(n, to) || len(x.members) == 1 && r != ranges.Exactly(n, to) {
						t.Fatalf("%v of %+v to i%d gives %+v, for %d", op, x, width, r, n)
					}
				}
			}
		}
	}
}

func TestRangeOfAValue(t *testing.T) {
	counter := func(flag string) string {
		return "br label %loop\nloop:\n%v = phi iN [2, %entry], [%next, %loop]\n%next = add " + flag + " iN %v, 1\n" +
			"%c = icmp ne iN %next, %x\nbr i1 %c, label %loop, label %done\ndone:"
	}
	for body, want := range map[string]string{
		"%v = call iN @llvm.ctpop.iN(iN %x)":                            "0..8 0..8",
		"%v = call iN @llvm.abs.iN(iN %x, i1 false)":                    "0..128 -128..127",
		"%v = call iN @llvm.abs.iN(iN %x, i1 true)":                     "0..127 0..127",
		"%v = call iN @llvm.umin.iN(iN %x, iN 9)":                       "0..9 0..9",
		"%v = call iN @llvm.smax.iN(iN %x, iN -3)":                      "0..255 -3..127",
		"%v = call range(iN -2, 5) iN @g()":                             "0..255 -2..4",
		"%v = call range(iN 120, -120) iN @g()":                         "120..135 -128..127",
		"%c = icmp eq iN %x, %y\n%v = select i1 %c, iN 3, iN 12":        "3..12 3..12",
		"%a = and iN %x, 7\n%b = add nuw iN %a, %y\n%v = lshr iN %b, 6": "0..3 0..3",
		"%a = add nuw iN %x, 200\n%v = freeze iN %a":                    "0..255 -128..127",
		counter("nsw"): "2..127 2..127",
		counter(""):    "0..255 -128..127",
	} {
		const declarations = "\nret void\n}\ndeclare iN @g()\ndeclare iN @llvm.ctpop.iN(iN)\ndeclare iN @llvm.abs.iN(iN, i1)\n" +
			"declare iN @llvm.umin.iN(iN, iN)\ndeclare iN @llvm.smax.iN(iN, iN)\ndefine void @last() {"
		f, v := function(t, 8, body+declarations)
		a := ranges.Analysis{Thorough: true}
		a.Reset(f, nil)
		r := a.Range(v)
		if got := fmt.Sprintf("%d..%d %d..%d", r.UMin, r.UMax, r.SMin, r.SMax); got != want {
			t.Errorf("the range is %s, want %s, after:\n%s", got, want, body)
		}
	}
}
