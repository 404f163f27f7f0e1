package slab_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/slab"
)

func Example() {
	var s slab.Slab[int]
	fmt.Println(s.Copy([]int{1, 2}))
	s.Reset()
	fmt.Println(s.Make(3))
	// Output:
	// [1 2]
	// [0 0 0]
}

func TestMemoryIsZeroedAndNotShared(t *testing.T) {
	var s slab.Slab[int]
	for round := range 3 {
		for n := 1; n < 3000; n += 97 + round {
			got := s.Make(n)
			if slices.Max(got) != 0 || cap(got) != n {
				t.Fatalf("round %d: %d elements are not fresh", round, n)
			}
			for i := range got {
				got[i] = 1
			}
		}
		s.Reset()
	}
}
