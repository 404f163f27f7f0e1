package passes_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/passes"
)

func ExampleOptimize() {
	src := []byte(`define i32 @f(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}`)
	result, err := passes.Optimize(context.Background(), src, passes.Options{Explain: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\nline %d: %s\n", result.Text(), result.Remarks[0].Line, result.Remarks[0].Message)
	// Output:
	// define i32 @f(ptr %p, i32 %x) {
	//   store i32 %x, ptr %p
	//   ret i32 %x
	// }
	// line 3: load removed: it equals %x
}

// A front end that keeps every variable in a stack slot.
func ExampleOptimizeModule() {
	m := ir.NewModule()
	x := ir.NewParam("x", types.I32)
	entry := m.NewFunc("square", types.I32, x).NewBlock("entry")
	slot := entry.NewAlloca(types.I32)
	entry.NewStore(x, slot)
	entry.NewRet(entry.NewMul(entry.NewLoad(types.I32, slot), entry.NewLoad(types.I32, slot)))

	pipeline, err := passes.ParsePipeline("mem2reg,default")
	if err != nil {
		log.Fatal(err)
	}
	result, err := passes.OptimizeModule(context.Background(), m, passes.Options{Pipeline: pipeline})
	if err != nil {
		log.Fatal(err)
	}
	optimized, err := asm.ParseBytes("", result.Text())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(optimized.Funcs[0].Blocks[0].Insts[0].LLString())
	// Output: %0 = mul i32 %x, %x
}
