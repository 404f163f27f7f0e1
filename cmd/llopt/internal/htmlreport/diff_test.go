package htmlreport

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAConsistentRenamingIsIgnored(t *testing.T) {
	// Lines are written with | between them. Marked lines are those of before, then those of after.
	for name, c := range map[string]struct {
		lang          language
		before, after string
		marked        []string
	}{
		"shifted values": {
			llvmIR,
			"%3 = load i32, ptr %0|%4 = load i32, ptr %0, !tbaa !7|br label %5|5:   ; preds = %2|%6 = add i32 %3, 1|call void @f(i32 %6) #1, !dbg !8",
			"%3 = load i32, ptr %0|br label %4|4:|%5 = add i32 %3, 2|call void @f(i32 %5) #4, !dbg !9",
			[]string{"%4 = load i32, ptr %0, !tbaa !7", "%6 = add i32 %3, 1", "%5 = add i32 %3, 2"},
		},
		"the first of lines with one shape goes": {
			llvmIR,
			"define i8 @f(ptr %0, ptr %1) {|%3 = load i8, ptr %0|%4 = load i8, ptr %1|ret i8 %4",
			"define i8 @f(ptr %0, ptr %1) {|%3 = load i8, ptr %1|ret i8 %3",
			[]string{"%3 = load i8, ptr %0"},
		},
		"swapped operands under a new header": {
			llvmIR,
			"define i8 @f(i8 %0, i8 %1) {|%3 = sub i8 %0, %1|ret i8 %3",
			"define i8 @f(i8 %0, i8 %1) #0 {|%3 = sub i8 %1, %0|ret i8 %3",
			[]string{"define i8 @f(i8 %0, i8 %1) {", "%3 = sub i8 %0, %1", "define i8 @f(i8 %0, i8 %1) #0 {", "%3 = sub i8 %1, %0"},
		},
		"swapped targets": {
			llvmIR,
			"br i1 %0, label %2, label %3|2:|ret i8 1|3:|ret i8 2",
			"br i1 %0, label %3, label %2|2:|ret i8 1|3:|ret i8 2",
			[]string{"br i1 %0, label %2, label %3", "br i1 %0, label %3, label %2"},
		},
		"two names become one":  {llvmIR, "add i8 %0, %1", "add i8 %0, %0", []string{"add i8 %0, %1", "add i8 %0, %0"}},
		"one name becomes two":  {llvmIR, "add i8 %0, %0", "add i8 %0, %1", []string{"add i8 %0, %0", "add i8 %0, %1"}},
		"a number in a string":  {llvmIR, `asm "svc #1"`, `asm "svc #2"`, []string{`asm "svc #1"`, `asm "svc #2"`}},
		"a name of the user's":  {llvmIR, "br label %bb.1", "br label %bb.2", []string{"br label %bb.1", "br label %bb.2"}},
		"a callee like a label": {assembly, "call myLBB1", "call myLBB2", []string{"call myLBB1", "call myLBB2"}},
		"shifted labels": {
			assembly,
			"%bb.0:|jmp *.LJTI0_0(,%rax,8)|.LBB0_3:|mulsd .LCPI0_1(%rip)|.LJTI0_0:|.long .LBB0_3-.LJTI0_0",
			"%bb.0:|jmp *.LJTI4_0(,%rax,8)|.LBB4_2:|mulsd .LCPI4_0(%rip)|.LJTI4_0:|.long .LBB4_2-.LJTI4_0",
			nil,
		},
		"another jump target": {
			assembly, "je LBB0_1|LBB0_1:|nop|LBB0_2:|ret", "je LBB0_2|LBB0_1:|nop|LBB0_2:|ret", []string{"je LBB0_1", "je LBB0_2"},
		},
	} {
		before, after := strings.Split(c.before, "|"), strings.Split(c.after, "|")
		var removed, added []string
		for _, edit := range compare(strings.Join(before, "\n"), strings.Join(after, "\n"), c.lang).Edits {
			removed, added = append(removed, before[edit[0]:edit[1]]...), append(added, after[edit[2]:edit[3]]...)
		}
		if got := append(removed, added...); !slices.Equal(got, c.marked) {
			t.Errorf("%s: marked %q, want %q", name, got, c.marked)
		}
	}
}

func TestManyDifferencesStayApart(t *testing.T) {
	var before, after strings.Builder
	const changes = 1000
	for i := range changes {
		fmt.Fprintf(&before, "same %d\nold\n", i)
		fmt.Fprintf(&after, "same %d\nnew\n", i)
	}
	if got := len(compare(before.String(), after.String(), llvmIR).Edits); got != changes {
		t.Errorf("%d edits, want %d", got, changes)
	}
}
