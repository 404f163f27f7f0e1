package ranges_test

import (
	"math/bits"
	"testing"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/interpret"
)

// where returns a set with a bit for each number up to a mask that passes a test.
func where(mask uint64, test func(n uint64) bool) (set uint64) {
	for n := range mask + 1 {
		if test(n) {
			set |= 1 << n
		}
	}
	return set
}

// members counts from one end to the other.
func members(r ranges.Interval) uint64 {
	set := uint64(1) << r.Last
	for n := r.First; n != r.Last; n = (n + 1) & r.Mask {
		set |= 1 << n
	}
	return set
}

func passing(pred ssa.Pred, n uint64, typ *ssa.Type) uint64 {
	return where(typ.Mask(), func(x uint64) bool {
		return interpret.Compare(pred, interpret.Number(x), interpret.Number(n), typ.Bits)
	})
}

func everything(typ *ssa.Type) uint64 { return 1<<(typ.Mask()+1) - 1 }

func intervals(typ *ssa.Type) (all []ranges.Interval) {
	for first := range typ.Mask() + 1 {
		for span := range typ.Mask() {
			all = append(all, ranges.Interval{First: first, Last: (first + span) & typ.Mask(), Mask: typ.Mask()})
		}
	}
	return all
}

func TestIntervalsAndComparesAreTheSameSets(t *testing.T) {
	for _, width := range widths() {
		typ, tested := integer(t, width), map[uint64]bool{}
		for _, pred := range predicates() {
			for n := range typ.Mask() + 1 {
				want := passing(pred, n, typ)
				tested[want] = true
				if r, ok := ranges.IntervalOf(pred, n, typ); ok != (want != 0 && want != everything(typ)) || ok && members(r) != want {
					t.Errorf("%s i%d %d gives %v, %v", pred.Name(ssa.OpICmp), width, n, r, ok)
				}
			}
		}
		for _, r := range intervals(typ) {
			set := members(r)
			if pred, n, ok := r.AsCompare(); ok != tested[set] || ok && passing(pred, n, typ) != set {
				t.Errorf("%v gives %s %d, %v", r, pred.Name(ssa.OpICmp), n, ok)
			}
			if where(r.Mask, r.Has) != set || members(r.Complement()) != everything(typ)&^set || int(r.Span())+1 != bits.OnesCount64(set) {
				t.Errorf("Has, Complement or Span is wrong for %v", r)
			}
			if members(r.Plus(3)) != where(r.Mask, func(n uint64) bool { return r.Has((n - 3) & r.Mask) }) {
				t.Errorf("%v plus 3 gives %v", r, r.Plus(3))
			}
		}
	}
}

func TestPairsOfIntervals(t *testing.T) {
	for _, width := range widths() {
		typ, isInterval := integer(t, width), map[uint64]bool{}
		for _, r := range intervals(typ) {
			isInterval[members(r)] = true
		}
		flips := 0
		for _, r := range intervals(typ) {
			for _, s := range intervals(typ) {
				both := members(r) | members(s)
				if r.Contains(s) != (both == members(r)) {
					t.Fatalf("%v contains %v: %v", r, s, r.Contains(s))
				}
				if joined, all, ok := r.Union(s); all != (both == everything(typ)) || ok != (all || isInterval[both]) || ok && !all && members(joined) != both {
					t.Fatalf("the union of %v and %v is %v, %v, %v", r, s, joined, all, ok)
				}
				if r.DiffersInOneBit(s) {
					flips++
					if members(s) != where(r.Mask, func(n uint64) bool { return r.Has(n ^ r.First ^ s.First) }) {
						t.Fatalf("%v and %v differ in more than one bit", r, s)
					}
				}
			}
		}
		if flips == 0 {
			t.Errorf("no intervals of i%d differ in one bit", width)
		}
	}
}
