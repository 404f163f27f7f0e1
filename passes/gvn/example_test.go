package gvn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llopt/llopt/passes"
)

// The pass is run through package passes.
func Example() {
	pipeline, err := passes.ParsePipeline("gvn")
	if err != nil {
		log.Fatal(err)
	}
	result, err := passes.Optimize(context.Background(), []byte(`define i32 @f(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  %d = sub i32 %v, %x
  ret i32 %d
}`), passes.Options{Pipeline: pipeline})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Text())
	// Output:
	// define i32 @f(ptr %p, i32 %x) {
	//   store i32 %x, ptr %p
	//   ret i32 0
	// }
}
