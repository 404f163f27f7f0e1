package llirext_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/text"
)

// An edit shows in the text when it is spliced.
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

	fmt.Println(strings.Join(m.Assemble(text.Changes{Edits: []*text.Edit{text.Splice(f)}}), ""))
	// Output:
	// define i32 @f(i32 %0) {
	//   %2 = mul nsw i32 %0, 7 ; scaled
	//   ret i32 %2
	// }
}
