package passes_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/memoryssa/query"
	"github.com/llopt/llopt/passes"
)

// Today's text becomes a module of llir's, which is asked about, optimized where it is, and printed.
func ExampleOptimizeInPlace() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	m, err := llirext.ParseLLIR("in.ll", []byte(`define i8 @f(ptr captures(none) %p, i8 %x) {
entry:
  store i8 %x, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}`))
	must(err)
	f := m.Funcs[0]
	entry := f.Blocks[0]

	picture, err := query.New(m)
	must(err)
	facts, err := picture.Func(f)
	must(err)
	clobber, _ := facts.Clobber(entry.Insts[1])
	fmt.Println(facts.Dominates(entry, entry), clobber.Inst.LLString())

	_, err = passes.OptimizeInPlace(context.Background(), m, passes.Options{})
	must(err)
	fmt.Println(f.LLString())
	// Output:
	// true store i8 %x, i8* %p
	// define i8 @f(i8* nocapture %p, i8 %x) {
	// entry:
	// 	store i8 %x, i8* %p
	// 	ret i8 %x
	// }
}
