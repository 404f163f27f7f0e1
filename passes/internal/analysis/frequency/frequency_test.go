package frequency_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/frequency"
)

// The name of each block starts with the level that it should get.
var levels = map[frequency.Level]string{
	frequency.Unreachable: "%dead", frequency.Cold: "%cold", frequency.Rare: "%rare", frequency.Warm: "%warm", frequency.Hot: "%hot",
}

func TestLevels(t *testing.T) {
	var guess frequency.Guess // one serves all, as in a pass
	for name, body := range map[string]string{
		"a way to unreachable": `
			warm: br i1 %c, label %cold1, label %warm1
			cold1: br label %cold2
			cold2: unreachable
			dead: br label %warm1
			warm1: ret void`,
		"a function that never returns": `
			warm: br label %warm1
			warm1: unreachable`,
		"unwinding": `
			warm: invoke void @g() to label %warm1 unwind label %cold
			cold: landingpad i32 cleanup
			      br label %warm1
			warm1: ret void`,
		"weights": `
			warm: br i1 %c, label %warm1, label %warm2, !prof !{!"branch_weights", i32 1, i32 50}
			warm1: br i1 %c, label %cold, label %warm2, !prof !{!"branch_weights", i32 1, i32 51}
			cold: br label %warm2
			warm2: ret void`,
		"each branch halves the share": `
			warm: br i1 %c, label %warm1, label %warm6
			warm1: br i1 %c, label %warm2, label %warm6
			warm2: br i1 %c, label %warm3, label %warm6
			warm3: br i1 %c, label %warm4, label %warm6
			warm4: br i1 %c, label %warm5, label %warm6
			warm5: br i1 %c, label %rare, label %warm6
			rare: br label %warm6
			warm6: ret void`,
		"an exit and a failure take none of an iteration": `
			warm: br label %hot
			hot: br i1 %c, label %warm2, label %hot1
			hot1: br i1 %c, label %cold, label %hot2
			hot2: br i1 %c, label %hot3, label %hot5
			hot3: br i1 %c, label %hot4, label %hot5
			hot4: br i1 %c, label %warm1, label %hot5
			warm1: br label %hot5
			hot5: br label %hot
			cold: unreachable
			warm2: ret void`,
	} {
		ed := edit.New(llvmtest.Func(t, "declare void @g()\ndefine void @f(i1 %c) personality ptr @g {"+body+"\n}"))
		guess.Estimate(ed.Func, ed.Dom())
		for b := range ed.Blocks() {
			if label, got := ed.Spell(b.Label()), levels[guess.Of(b)]; !strings.HasPrefix(label, got) {
				t.Errorf("%s: %s is %s", name, label, got[1:])
			}
		}
	}
}
