package query_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/memoryssa/query"
)

const module = `declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @unknown()
declare i32 @personality(...)
define i32 @f(i32* noalias %p, i32* noalias %q, i32* noalias %r, i1 %c) {
entry:
  call void @llvm.dbg.value(metadata i1 %c, metadata !0, metadata !DIExpression())
  store i32 1, i32* %p
  br i1 %c, label %side, label %join
side:
  store i32 2, i32* %q
  br label %join
join:
  %0 = load i32, i32* %p
  %1 = load i32, i32* %q
  %2 = load i32, i32* %r
  store i32 %1, i32* %p
  ret i32 %0
dead:
  %3 = load i32, i32* %p
  br label %join
}
define i32 @g(i32* %p) personality i32 (...)* @personality {
  invoke void @unknown() to label %1 unwind label %3
1:
  %2 = load i32, i32* %p
  ret i32 %2
3:
  %4 = landingpad i32 cleanup
  ret i32 %4
}
!0 = !{}
`

func Example() {
	m, err := asm.ParseString("", module)
	if err != nil {
		log.Fatal(err)
	}
	snapshot, err := query.New(m)
	if err != nil {
		log.Fatal(err)
	}
	f, err := snapshot.Func(m.Funcs[3])
	if err != nil {
		log.Fatal(err)
	}
	join := m.Funcs[3].Blocks[2]
	clobber, _ := f.Clobber(join.Insts[0])
	fmt.Println(f.ImmediateDominator(join).Ident())
	fmt.Println(clobber.Inst.LLString())
	// Output:
	// %entry
	// store i32 1, i32* %p
}

func snapshot(t *testing.T, text string) (*ir.Module, *query.Module) {
	t.Helper()
	m, err := asm.ParseString("", text)
	if err != nil {
		t.Fatal(err)
	}
	q, err := query.New(m)
	if err != nil {
		t.Fatal(err)
	}
	return m, q
}

func TestAnswers(t *testing.T) {
	m, q := snapshot(t, module)
	f, errF := q.Func(m.Funcs[3])
	g, errG := q.Func(m.Funcs[4])
	if errF != nil || errG != nil {
		t.Fatal(errF, errG)
	}
	blocks, other := m.Funcs[3].Blocks, m.Funcs[4].Blocks
	entry, side, join, dead := blocks[0], blocks[1], blocks[2], blocks[3]
	is := func(f *query.Func, inst query.Inst, want query.Clobber) bool {
		got, ok := f.Clobber(inst)
		return ok && got == want
	}
	hasClobber := func(inst query.Inst) bool {
		_, ok := f.Clobber(inst)
		return ok
	}
	for name, holds := range map[string]bool{
		"dominators":       f.Dominates(entry, join) && f.Dominates(join, join) && !f.Dominates(side, join),
		"post-dominators":  f.PostDominates(join, entry) && !f.PostDominates(side, entry),
		"the entry":        f.ImmediateDominator(entry) == nil && f.ImmediateDominator(side) == entry,
		"instructions":     f.InstDominates(join.Insts[0], join.Term) && !f.InstDominates(join.Insts[1], join.Insts[0]) && !f.InstDominates(side.Insts[0], join.Term),
		"a store":          is(f, join.Insts[0], query.Clobber{Inst: entry.Insts[1]}),
		"a join":           is(f, join.Insts[1], query.Clobber{Join: join}),
		"no write":         is(f, join.Insts[2], query.Clobber{}),
		"above a store":    is(f, join.Insts[3], query.Clobber{Inst: entry.Insts[1]}),
		"an invoke":        is(g, other[1].Insts[0], query.Clobber{Inst: other[0].Term}),
		"no access":        !hasClobber(join.Term),
		"a dead block":     !f.Reachable(dead) && !f.Dominates(entry, dead) && !hasClobber(dead.Insts[0]),
		"another function": !f.Dominates(entry, other[1]) && f.Block(other[0].Term) == nil && !hasClobber(other[1].Insts[0]),
	} {
		if !holds {
			t.Errorf("wrong about %s", name)
		}
	}
}

func TestErrors(t *testing.T) {
	m, q := snapshot(t, "declare void @d()\ndefine i32 @f() {\n  %r = add i32 %r, 1\n  ret i32 %r\n}\n")
	for i, want := range []string{"does not define @d", "<llir>: in @f, at '%r = add i32 %r, 1': "} {
		if _, err := q.Func(m.Funcs[i]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
