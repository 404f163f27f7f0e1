package facts_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/interpret"
)

var functions = flag.Uint64("functions", 400, "how many functions to generate")

func seeds() uint64 {
	if testing.Short() {
		return *functions / 4
	}
	return *functions
}

// claim is an answer of the analysis about a place. It says nothing of a run in which x or y is poison, if it has a y.
type claim struct {
	question string
	detail   any
	x, y     *ssa.Value
	holds    func(x, y interpret.Number) bool
}

// trial puts questions about one function, and then runs it to see whether the answers are true.
type trial struct {
	*rand.Rand
	f      *ssa.Func
	dom    *cfg.Tree
	facts  *facts.Analysis
	claims [][]claim // by the ID of the instruction that they hold before
	// asked and answered count by question, over all functions.
	asked, answered map[string]int
}

func (tr *trial) note(at *ssa.Value, answered bool, c claim) {
	tr.asked[c.question]++
	if answered {
		tr.answered[c.question]++
		tr.claims[at.ID] = append(tr.claims[at.ID], c)
	}
}

// available returns the integers that may be used at an instruction, the latest last.
func (tr *trial) available(at *ssa.Value) []*ssa.Value {
	values := slices.Clone(tr.f.Args)
	for _, b := range tr.dom.Order() {
		for v := b.First(); v != nil && v != at && tr.dom.Dominates(b, at.Block); v = v.Next() {
			if v.Type.IsInt() {
				values = append(values, v)
			}
		}
	}
	return values
}

func (tr *trial) ask(at *ssa.Value) {
	const pairs = 4
	values := tr.available(at)
	for range pairs {
		x := values[max(tr.IntN(len(values)), tr.IntN(len(values)))]
		others := slices.DeleteFunc(slices.Clone(values), func(v *ssa.Value) bool { return v == x || v.Type != x.Type })
		others = append(others, tr.f.Number(x.Type, tr.Uint64()))
		y := others[tr.IntN(len(others))]
		tr.askCompares(at, x, y)
		tr.askWraps(at, x, y)
		tr.note(at, tr.facts.IsDefined(at, x), claim{"IsDefined", "", x, nil, func(n, _ interpret.Number) bool { return n != interpret.Poison }})
		r := tr.facts.Range(at, x)
		tr.note(at, r.UMax-r.UMin != x.Type.Mask(), claim{"Range", r, x, x, func(n, _ interpret.Number) bool { return r.Has(uint64(n), x.Type) }})
	}
}

func (tr *trial) askCompares(at, x, y *ssa.Value) {
	for _, word := range []string{"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"} {
		pred, _ := ssa.PredNamed(ssa.OpICmp, word)
		is := func(want bool) func(m, n interpret.Number) bool {
			return func(m, n interpret.Number) bool { return interpret.Compare(pred, m, n, x.Type.Bits) == want }
		}
		verdict, holds := tr.facts.Decide(at, pred, x, y), tr.facts.Holds(at, pred, x, y)
		tr.note(at, verdict != facts.Undecided, claim{"Decide", word, x, y, is(verdict == facts.TrueUnlessPoison)})
		tr.note(at, holds, claim{"Holds", word, x, y, is(true)})
	}
}

func (tr *trial) askWraps(at, x, y *ssa.Value) {
	width := x.Type.Bits
	for _, op := range []ssa.Op{ssa.OpAdd, ssa.OpSub, ssa.OpMul} {
		for _, sense := range []linear.Extension{linear.Signed, linear.Unsigned} {
			read := func(n interpret.Number) interpret.Number {
				if sense == linear.Signed {
					return n.Signed(width)
				}
				return n.Wrapped(width)
			}
			fits := func(m, n interpret.Number) bool {
				whole := read(m) * read(n)
				switch op {
				case ssa.OpAdd:
					whole = read(m) + read(n)
				case ssa.OpSub:
					whole = read(m) - read(n)
				}
				return read(whole) == whole
			}
			tr.note(at, tr.facts.NeverWraps(at, op, sense, x, y), claim{"NeverWraps", [...]any{op, sense.Flag()}, x, y, fits})
		}
	}
}

// refute describes a run in which a claim is false, if there is one. Undefined behaviour excuses
// what came before it, back to the last call that might not have returned.
func (tr *trial) refute() string {
	const maxBlocks = 60
	var suspect, refuted string
	m := interpret.Machine{F: tr.f, MaxBlocks: maxBlocks}
	m.Visit = func(at *ssa.Value) {
		for i := 0; i < len(tr.claims[at.ID]) && suspect == ""; i++ {
			c := &tr.claims[at.ID][i]
			x, y, other := m.Value(c.x), interpret.Number(0), c.x
			if c.y != nil {
				y, other = m.Value(c.y), c.y
			}
			if (c.y == nil || x != interpret.Poison && y != interpret.Poison) && !c.holds(x, y) {
				suspect = fmt.Sprintf("%s %v is wrong for %s = %d, %s = %d before a %v in %s",
					c.question, c.detail, tr.f.Spell(c.x), x, tr.f.Spell(other), m.Value(other), at.Op, tr.f.Spell(at.Block.Label()))
			}
		}
		if at.Op == ssa.OpRet || at.Is(ssa.NotIntrinsic) && at.Op == ssa.OpCall {
			refuted = suspect
		}
	}
	for args := range interpret.Arguments(tr.f) {
		suspect = ""
		m.Frozen++
		if m.Run(args); refuted != "" {
			return fmt.Sprintf("%s, on the arguments %v, where -1 is poison", refuted, args)
		}
	}
	return ""
}

func TestAnswersHoldInEveryRun(t *testing.T) {
	// One analysis serves all functions, as a worker's does.
	tr := trial{facts: new(facts.Analysis), asked: map[string]int{}, answered: map[string]int{}}
	for seed := range seeds() {
		source := generate(seed)
		tr.Rand, tr.f = rand.New(rand.NewPCG(seed, 1)), llvmtest.Func(t, source)
		tr.dom, tr.claims = cfg.Dominators(tr.f), make([][]claim, tr.f.NumValues())
		tr.facts.Build(tr.f, tr.dom)
		for v := range tr.f.Instructions() {
			if v.Op == ssa.OpCall || v.Op.IsTerminator() {
				tr.ask(v)
			}
		}
		if problem := tr.refute(); problem != "" {
			t.Fatalf("seed %d: %s:\n%s", seed, problem, source)
		}
	}
	for question, percent := range map[string]int{"Decide": 35, "Holds": 18, "NeverWraps": 35, "IsDefined": 55, "Range": 38} {
		if got := 100 * tr.answered[question] / tr.asked[question]; got < percent {
			t.Errorf("%s answers %d%% of its questions, want at least %d%%", question, got, percent)
		}
	}
}
