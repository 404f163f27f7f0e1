package mem2reg_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llopt/llopt/passes"
)

// The pass is run through package passes.
func Example() {
	pipeline, err := passes.ParsePipeline("mem2reg")
	if err != nil {
		log.Fatal(err)
	}
	result, err := passes.Optimize(context.Background(), []byte(`define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}`), passes.Options{Pipeline: pipeline})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Text())
	// Output:
	// define i32 @f(i32 %x) {
	//   ret i32 %x
	// }
}
