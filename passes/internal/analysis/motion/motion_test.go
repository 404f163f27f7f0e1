package motion_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
)

// function returns one with some attributes and some lines, which are parted by semicolons, and the last of those.
func function(t *testing.T, attrs, lines string) (*edit.Editor, *ssa.Value) {
	t.Helper()
	ed := edit.New(llvmtest.Func(t, `declare void @any()
declare void @quiet() memory(none) nounwind willreturn
declare void @throws() memory(none) willreturn
declare void @spins() memory(none) nounwind
declare void @reads() memory(read) nounwind willreturn
declare i32 @llvm.ctpop.i32(i32)
define void @f(ptr %p, ptr %q, ptr dereferenceable(4) align 4 %known, i32 %x) `+attrs+` {
  %slot = alloca i32
  `+strings.ReplaceAll(lines, ";", "\n")+`
  ret void
}`))
	return ed, ed.Entry().Term().Prev()
}

func TestCanSpeculate(t *testing.T) {
	for _, c := range []struct {
		attrs, lines string
		want         bool
	}{
		{"", "add nsw i32 %x, 1", true},
		{"", "udiv i32 %x, -1", true},
		{"", "sdiv i32 %x, -1", false},
		{"", "urem i32 1, %x", false},
		{"", "call i32 @llvm.ctpop.i32(i32 %x)", true},
		{"", "call void @quiet()", false},
		{"", "store i32 0, ptr %slot", false},
		{"", "fdiv float 1.0, 0.0", true},
		{"strictfp", "fdiv float 1.0, 0.0", false},
		{"", "load i32, ptr %slot", true},
		{"sanitize_address", "load i32, ptr %slot", false},
		{"", "load volatile i32, ptr %slot", false},
		{"nofree nosync", "load i32, ptr %known, align 4", true},
		{"nofree nosync", "load i32, ptr %known, align 8", false},
		{"nofree nosync", "load i64, ptr %known, align 4", false},
		{"", "load i32, ptr %p, align 4", false},
		{"", "store i32 0, ptr %p, align 4; store i32 0, ptr %q; call void @reads(); load i32, ptr %p, align 4", true},
		{"", "store i32 0, ptr %p, align 1; load i32, ptr %p, align 4", false},
		{"", "store i16 0, ptr %p, align 4; load i32, ptr %p, align 4", false},
		{"", "store i32 0, ptr %p, align 4; call void @any(); load i32, ptr %p, align 4", false},
		{"", "store i32 0, ptr %p, align 4; fence release; load i32, ptr %p, align 4", false},
	} {
		if ed, v := function(t, c.attrs, c.lines); ed.Motion().CanSpeculate(v, v) != c.want {
			t.Errorf("%s %s: want %v", c.attrs, c.lines, c.want)
		}
	}
}

// Each row says what may pass an instruction: r and R are a read that goes up and down, and w and W a write.
func TestMovesPast(t *testing.T) {
	for _, c := range []struct{ past, ofArgument, ofSlot string }{
		{"call void @quiet()", "rRwW", "rRwW"},
		{"load i32, ptr %q", "rR", "rRwW"},
		{"store i32 0, ptr %q", "", "rRwW"},
		{"load i32, ptr %slot", "rRwW", "rR"},
		{"call void @reads()", "rR", "rRwW"},
		{"call void @any()", "", "rRwW"},
		{"call void @throws()", "rR", "rRwW"},
		{"call void @spins()", "rR", "rRwW"},
		{"fence acquire", "", "rRwW"},
		{"fence release", "r", "rRwW"},
		{"store ptr %slot, ptr %q; fence seq_cst", "", ""},
	} {
		ed, past := function(t, "", c.past)
		for address, want := range map[*ssa.Value]string{ed.Args[0]: c.ofArgument, ed.Entry().First(): c.ofSlot} {
			loc, moves, got := ed.Alias().At(address, 4), ed.Motion(), ""
			read, write := motion.Access{Loc: &loc}, motion.Access{Loc: &loc, Writes: true, Owned: address.Op == ssa.OpAlloca}
			for i, passes := range []bool{moves.MovesUp(read, past), moves.MovesDown(read, past), moves.MovesUp(write, past), moves.MovesDown(write, past)} {
				if passes {
					got += "rRwW"[i : i+1]
				}
			}
			if got != want {
				t.Errorf("%s past %s: got %q, want %q", ed.Spell(address), c.past, got, want)
			}
		}
	}
}
