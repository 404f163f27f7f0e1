package memoryssa_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	irtext "github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/memoryssa"
)

const neighbours = `define i32 @f(ptr %p, i1 %c) {
entry:
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p
  store i32 2, ptr %p
  br i1 %c, label %side, label %join
side:
  store i32 3, ptr %q
  br label %join
join:
  %v = load i32, ptr %p
  store i32 4, ptr %p
  ret i32 %v
}`

// The load's clobber is found through the phi, past the store to the neighbouring word.
func Example() {
	m, err := llirext.Parse("in.ll", []byte(neighbours))
	if err != nil {
		log.Fatal(err)
	}
	f, err := m.NewReader(nil).Read(m.Funcs[0])
	if err != nil {
		log.Fatal(err)
	}
	s := memoryssa.New(f)
	use := s.Of(f.Lookup("v"))
	fmt.Println(use.Defining().Kind == memoryssa.Phi)
	fmt.Println(irtext.Instruction(f, s.Clobber(use).Inst))
	// Output:
	// true
	// store i32 2, ptr %p
}

func stores(f *ssa.Func) []*ssa.Value {
	return slices.DeleteFunc(slices.Collect(f.Instructions()), func(v *ssa.Value) bool { return v.Op != ssa.OpStore })
}

func TestClobberIsRememberedUntilItLapses(t *testing.T) {
	f := llvmtest.Func(t, neighbours)
	s, load, store := memoryssa.New(f), f.Lookup("v"), stores(f)
	ask := func(when string, want *ssa.Value, walks bool) {
		t.Helper()
		before := s.Steps
		if got := s.Clobber(s.Of(load)).Inst; got != want || (s.Steps > before) != walks {
			t.Errorf("%s: got %v after %d steps", when, got, s.Steps-before)
		}
	}
	s.OptimizeUses()
	ask("after optimizing in bulk", store[1], false)
	s.Remove(store[1])
	f.Remove(store[1])
	ask("once the clobber is removed", store[0], true)
	ask("asked again", store[0], false)
	f.SetOperand(load, 0, f.Lookup("q"))
	ask("with another address", nil, true)
	ask("asked again", nil, false)
	added := f.InsertCopy(store[2], load, []*ssa.Value{store[2].Operand(0), f.Lookup("q")})
	s.Insert(added)
	ask("below a new def", added, true)
}

func TestStoreSkipsItself(t *testing.T) {
	f := llvmtest.Func(t, neighbours)
	s, store := memoryssa.New(f), stores(f)
	if last := s.Of(store[3]); s.Clobber(last) != last || s.ClobberAbove(last).Inst != store[1] {
		t.Errorf("got %v", s.ClobberAbove(last).Inst)
	}
}

func TestPhiWithOneValueFolds(t *testing.T) {
	f := llvmtest.Func(t, neighbours)
	s, store := memoryssa.New(f), stores(f)
	s.Remove(store[2])
	f.Remove(store[2])
	if load := f.Lookup("v"); s.Phi(load.Block) != nil || s.Of(load).Defining().Inst != store[1] {
		t.Errorf("got:\n%s", s)
	}
}

func TestWhatALoadMayPass(t *testing.T) {
	for between, want := range map[string]string{
		"call void @g()\n%v = load i32, ptr %p, !invariant.load !{}":           "entry",
		"call void @g()\n%v = load i32, ptr @table":                            "entry",
		"fence release\n%v = load i32, ptr %p":                                 "entry",
		"store atomic i32 0, ptr %q release, align 4\n%v = load i32, ptr %p":   "entry",
		"load atomic i32, ptr %q monotonic, align 4\n%v = load i32, ptr %p":    "entry",
		"store volatile i32 0, ptr %q\n%v = load i32, ptr %p":                  "entry",
		"fence acquire\n%v = load i32, ptr %p":                                 "def",
		"load atomic i32, ptr %q acquire, align 4\n%v = load i32, ptr %p":      "def",
		"cmpxchg ptr %q, i32 0, i32 1 release acquire\n%v = load i32, ptr %p":  "def",
		"store volatile i32 0, ptr %q\n%v = load volatile i32, ptr %p":         "def",
		"store i32 0, ptr %q\n%v = load atomic i32, ptr %p monotonic, align 4": "def",
	} {
		f := llvmtest.Func(t, "@table = external constant i32\ndeclare void @g()\ndefine void @f(ptr %p, ptr noalias %q) {\n"+between+"\nret void\n}")
		s := memoryssa.New(f)
		if got := s.ClobberAbove(s.Of(f.Lookup("v"))); (got == s.Entry()) != (want == "entry") {
			t.Errorf("want the %s as the clobber in:\n%s", want, between)
		}
	}
}

func TestAddressOfTheNextIterationIsNotSkipped(t *testing.T) {
	f := llvmtest.Func(t, `define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %v = load i32, ptr %at
  %next = getelementptr inbounds i32, ptr %at, i64 1
  store i32 0, ptr %next
  br label %loop
}`)
	s := memoryssa.New(f)
	if got := s.Clobber(s.Of(f.Lookup("v"))); got.Kind != memoryssa.Phi {
		t.Errorf("got:\n%s", s)
	}
}

// reachingDefs returns the defs that may be the last to run before an access, with nil for none. Phis
// that change nothing do not show in it, so two forms of one function must agree on it.
func reachingDefs(a *memoryssa.Access) map[*ssa.Value]bool {
	defs, seen := map[*ssa.Value]bool{}, map[*memoryssa.Access]bool{nil: true}
	for work := []*memoryssa.Access{a.Defining()}; len(work) > 0; work = work[1:] {
		switch state := work[0]; {
		case seen[state]:
		case state.Kind == memoryssa.Phi:
			seen[state] = true
			for i := range state.Block.Preds {
				work = append(work, state.Input(i))
			}
		default:
			defs[state.Inst] = true
		}
	}
	return defs
}

func editAtRandom(r *rand.Rand, s *memoryssa.SSA) {
	f := s.F
	all := slices.DeleteFunc(slices.Collect(f.Instructions()), func(v *ssa.Value) bool { return !s.Dom.Has(v.Block) })
	v, before := all[r.IntN(len(all))], all[r.IntN(len(all))]
	switch kind := r.IntN(3); {
	case s.Of(v) == nil:
		if len(v.Block.Succs) == 0 {
			return
		}
		if e := v.Block.Succs[r.IntN(len(v.Block.Succs))]; s.Dom.CanAddEdgeBlock(v.Block, e.Block) {
			mid := f.SplitEdge(e.Block, int(e.Index))
			s.Dom.AddEdgeBlock(mid)
			s.AddEdgeBlock(mid)
		}
	case kind == 0:
		s.Remove(v)
		f.Remove(v)
	case kind == 1 && v != before:
		f.Move(v, before)
		s.Move(v)
	default:
		s.Insert(f.InsertCopy(v, before, v.Operands()))
	}
}

func TestRandomEditsMatchAFreshBuild(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		f := llvmtest.Func(t, llvmtest.RandomGraph(r, func(int) string {
			return []string{"", "", "  store i32 %x, ptr %p\n", "  load i32, ptr %p\n", "  store i8 0, ptr %p\n  load i8, ptr %p\n"}[r.IntN(5)]
		}))
		s := memoryssa.New(f)
		for step := range 25 {
			editAtRandom(r, s)
			if err := s.Verify(); err != nil {
				t.Fatalf("seed %d, step %d: %v in:\n%s", seed, step, err, s)
			}
			fresh := memoryssa.New(f)
			for v := range f.Instructions() {
				if a := s.Of(v); a != nil && fmt.Sprint(reachingDefs(a)) != fmt.Sprint(reachingDefs(fresh.Of(v))) {
					t.Fatalf("seed %d, step %d: other defs reach %s in:\n%s\nthan in:\n%s", seed, step, irtext.Instruction(f, v), s, fresh)
				}
			}
		}
	}
}
