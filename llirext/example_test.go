package llirext_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/llopt/llopt/llirext"
)

// An edit shows in llir's AST at once, and in the text when it is spliced.
func Example() {
	m, err := llirext.Parse("in.ll", []byte(`define i32 @f(i32 %0) {
  %2 = or disjoint i32 %0, 0
  %3 = mul nsw i32 %2, 7 ; scaled
  ret i32 %3
}`))
	if err != nil {
		log.Fatal(err)
	}
	f, err := m.NewReader(nil).Read(m.Funcs[0])
	if err != nil {
		log.Fatal(err)
	}
	idle := f.Lookup("2")
	f.ReplaceUses(idle, idle.Operand(0))
	f.Remove(idle)

	fmt.Printf("%T\n", f.IR().Blocks[0].Insts[0])
	fmt.Println(strings.Join(m.Assemble([]*llirext.Edit{f.Splice()}), ""))
	// Output:
	// *ir.InstMul
	// define i32 @f(i32 %0) {
	//   %2 = mul nsw i32 %0, 7 ; scaled
	//   ret i32 %2
	// }
}
