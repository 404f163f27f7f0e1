package scoped_test

import (
	"math/rand/v2"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/scoped"
)

const keys = 3

// pushed is an entry that holds after an instruction.
type pushed struct {
	key   int32
	after *ssa.Value
}

// check holds a table against a search of all its entries, for each key and place.
func check(t *testing.T, table *scoped.Table[int], dom *cfg.Tree, all []pushed, text string) {
	t.Helper()
	for key := range int32(keys) {
		count := 0
		for _, p := range all {
			if p.key == key {
				count++
			}
		}
		if table.Has(key) != (count > 0) || (table.Only(key) != nil) != (count == 1) {
			t.Fatalf("Has or Only is wrong of a key with %d entries in:\n%s", count, text)
		}
		for _, b := range dom.Order() {
			for at := range b.Instructions() {
				want := 0
				for i, p := range all {
					if p.key == key && dom.Available(p.after, at) {
						want = i + 1
					}
				}
				if got := table.At(table.Find(key, at)).Item; got != want {
					t.Fatalf("key %d in block %d: got entry %d, want %d, in:\n%s", key, b.ID, got, want, text)
				}
			}
		}
	}
}

func TestFindsTheLastEntryThatDominates(t *testing.T) {
	var table scoped.Table[int] // one serves all, as in a pass
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		text := llvmtest.RandomGraph(r, func(int) string { return "  add i32 %x, 1\n  add i32 %x, 2\n" })
		dom := edit.New(llvmtest.Func(t, text)).Dom()
		table.Reset(dom, 0)
		var all []pushed
		marks := []int32{table.Mark()} // by the number of entries
		for _, b := range dom.Order() {
			for v := b.First(); v != b.Term(); v = v.Next() {
				key := r.Int32N(keys)
				all = append(all, pushed{key, v})
				table.Push(key, table.Find(key, v.Next()), b, v, len(all))
				marks = append(marks, table.Mark())
			}
		}
		check(t, &table, dom, all, text)
		kept := r.IntN(len(marks))
		table.Rewind(marks[kept])
		check(t, &table, dom, all[:kept], text)
	}
}
