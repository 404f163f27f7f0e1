package link_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/llirext/link"
)

func ExampleTexts() {
	program := `
@step = internal constant i32 1
@total = external global i32
@parts = global [2 x i32*] [i32* @step, i32* @total]`
	runtime := `
@step = internal constant i32 2
@total = global i32 0
@next = global ptr @step`
	inputs := []link.Input{{Name: "program.ll", Text: []byte(program)}, {Name: "runtime.ll", Text: []byte(runtime)}}
	linked, err := link.Texts(context.Background(), inputs, link.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(linked.Text)
	// Output:
	// @step = internal constant i32 1
	// @parts = global [2 x ptr] [ptr @step, ptr @total]
	// @step.1 = internal constant i32 2
	// @total = global i32 0
	// @next = global ptr @step.1
}

func ExampleInto() {
	m := ir.NewModule()
	twice := m.NewFunc("twice", types.I32, ir.NewParam("", types.I32)) // only declared
	entry := m.NewFunc("main", types.I32).NewBlock("")
	entry.NewRet(entry.NewCall(twice, constant.NewInt(types.I32, 21)))

	runtime := `
define i32 @twice(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}`
	if _, err := link.Into(context.Background(), m, link.Input{Name: "runtime.ll", Text: []byte(runtime)}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(twice.Blocks[0].Insts[0].LLString())
	// Output: %sum = add i32 %n, %n
}
