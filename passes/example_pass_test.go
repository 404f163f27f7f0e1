package passes_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/passes/edit"
)

// doubler turns x + x into x << 1.
type doubler struct{}

func (doubler) Run(ed *edit.Editor) {
	for v := range ed.Instructions() {
		if v.Op == ssa.OpAdd && v.Operand(0) == v.Operand(1) && v.Type.Kind == ssa.IntType && v.Type.Bits > 1 {
			shift := ed.Before(v).Binary(ssa.OpShl, 0, v.Operand(0), ed.Number(v.Type, 1))
			ed.Replace(v, shift)
			ed.TakeName(shift, v)
			ed.Remove(v)
		}
	}
}

// A pass of your own joins a pipeline under its name. Here GVN first shows it that two loads are one value.
func ExamplePass() {
	own := passes.Pass{
		Info: passes.Info{Name: "double", Summary: "shift in place of adding a value to itself"},
		New:  func([]string) edit.Pass { return doubler{} },
	}
	pipeline, err := passes.ParsePipeline("gvn,double", own)
	if err != nil {
		log.Fatal(err)
	}
	result, err := passes.Optimize(context.Background(), []byte(`define i32 @f(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}`), passes.Options{Pipeline: pipeline})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", result.Text())
	// Output:
	// define i32 @f(ptr %p) {
	//   %a = load i32, ptr %p
	//   %sum = shl i32 %a, 1
	//   ret i32 %sum
	// }
}
