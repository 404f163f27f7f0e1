package verify_test

import (
	"fmt"
	"log"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/verify"
)

func Example() {
	m, err := llirext.Parse("in.ll", []byte(`define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %a, 1
  ret i32 %b
}`))
	if err != nil {
		log.Fatal(err)
	}
	f, err := m.NewReader(nil).Read(m.Funcs[0])
	if err != nil {
		log.Fatal(err)
	}
	f.Move(f.Lookup("b"), f.Lookup("a"))
	fmt.Println(verify.Func(f, cfg.Dominators(f)))
	f.Remove(f.Lookup("a"))
	fmt.Println(verify.Consistency(f))
	// Output:
	// in.ll:3:16: %a is used where its definition, at line 2, does not dominate
	// in.ll:3:3: add: operand 0 was deleted
}
