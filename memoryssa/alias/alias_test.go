package alias_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/memoryssa/alias"
)

func Example() {
	m, err := llirext.Parse("in.ll", []byte(`define void @f(ptr %p, i64 %i, i64 %j) {
  %x = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 0
  %y = getelementptr { i32, i32 }, ptr %p, i64 %j, i32 1
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	f, err := m.NewReader(nil).Read(m.Funcs[0])
	if err != nil {
		log.Fatal(err)
	}
	aa := alias.New(f, cfg.Dominators(f))
	x, y, wide := aa.At(f.Lookup("x"), 4), aa.At(f.Lookup("y"), 4), aa.At(f.Lookup("x"), 8)
	fmt.Println(aa.MayAlias(&x, &y), aa.MayAlias(&wide, &y))
	// Output: false true
}

const surroundings = `
@g = global [4 x i32] zeroinitializer
@h = global i32 0
@byte = global i8 0
@same = alias i32, ptr @h
declare void @any(...)
declare ptr @get()
declare noalias ptr @fresh()
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!4, !2, i64 0}
!8 = !{!4, !2, i64 4}
!9 = distinct !{!9}
!10 = distinct !{!10, !9}
!11 = !{!10}
`

// Each case ends with a writer and then a load, and says whether the one may change what the other reads.
func TestMayWrite(t *testing.T) {
	const may, not = true, false
	for _, c := range []struct {
		want bool
		text string
	}{
		{may, "store i32 0, ptr %p; load i32, ptr %q"},
		{not, "store i32 0, ptr @g; load i32, ptr @h"},
		{may, "store i32 0, ptr @same; load i32, ptr @h"},
		{not, "store i32 0, ptr %own; load i32, ptr %q"},
		{not, "store i32 0, ptr %p; load i8, ptr @byte"},
		{may, "store i8 0, ptr %p; load i8, ptr @byte"},
		{not, "%a = call ptr @fresh(); store i32 0, ptr %a; load i32, ptr %p"},
		{may, "%a = call ptr @get(); store i32 0, ptr %a; load i32, ptr %p"},

		{not, "%a = getelementptr i8, ptr %p, i64 4; store i32 0, ptr %a; load i32, ptr %p"},
		{may, "%a = getelementptr i8, ptr %p, i64 3; store i32 0, ptr %a; load i32, ptr %p"},
		{may, "%a = getelementptr i8, ptr %p, i64 -3; store i32 0, ptr %a; load i32, ptr %p"},
		{not, "%a = getelementptr inbounds [3 x i32], ptr %p, i64 %i, i64 1; store i32 0, ptr %a; load i32, ptr %p"},
		{may, "%a = getelementptr [3 x i32], ptr %p, i64 %i, i64 1; store i32 0, ptr %a; load i32, ptr %p"},
		{not, "%a = getelementptr inbounds nuw { i32, [9 x i32] }, ptr %p, i64 0, i32 1, i64 %i; store i32 0, ptr %a; load i32, ptr %p"},
		{may, "%a = getelementptr inbounds { i32, [9 x i32] }, ptr %p, i64 0, i32 1, i64 %i; store i32 0, ptr %a; load i32, ptr %p"},
		{not, "%k = add nsw i8 %n, 1; %a = getelementptr i8, ptr %p, i8 %k; %b = getelementptr i8, ptr %p, i8 %n; store i8 0, ptr %a; load i8, ptr %b"},
		{may, "%k = add nuw i8 %n, 1; %a = getelementptr i8, ptr %p, i8 %k; %b = getelementptr i8, ptr %p, i8 %n; store i8 0, ptr %a; load i8, ptr %b"},

		{not, "%a = select i1 %c, ptr @g, ptr %slot; store i32 0, ptr %a; load i32, ptr @h"},
		{may, "%a = select i1 %c, ptr @h, ptr %slot; store i32 0, ptr %a; load i32, ptr @h"},
		{not, "br label %l; l: %a = phi ptr [@g, %0], [%b, %l]; %b = getelementptr i8, ptr %a, i64 1; br i1 %c, label %l, label %e; e: store i8 0, ptr %a; load i32, ptr @h"},

		{not, "call void (...) @any(); load i32, ptr %slot"},
		{not, "call void (...) @any(ptr captures(none) %slot); call void (...) @any(); load i32, ptr %slot"},
		{not, "call void (...) @any(ptr captures(address) %slot); call void (...) @any(); load i32, ptr %slot"},
		{may, "call void (...) @any(ptr %slot); call void (...) @any(); load i32, ptr %slot"},
		{may, "store ptr %slot, ptr %p; %a = load ptr, ptr %q; store i32 0, ptr %a; load i32, ptr %slot"},
		{not, "%a = load ptr, ptr %q; store ptr %slot, ptr %p; store i32 0, ptr %a; load i32, ptr %slot"},
		{may, "%a = call ptr @get(ptr captures(ret: address, provenance) %slot); store i32 0, ptr %a; load i32, ptr %slot"},

		{not, "store float 0.0, ptr %p, !tbaa !6; load i32, ptr %q, !tbaa !5"},
		{not, "store i32 0, ptr %p, !tbaa !7; load i32, ptr %q, !tbaa !8"},
		{may, "store i32 0, ptr %p, !tbaa !5; load i32, ptr %q, !tbaa !8"},
		{may, "store float 0.0, ptr %p, !tbaa !6; load i32, ptr %p, !tbaa !5"},
		{not, "store i32 0, ptr %p, !noalias !11; load i32, ptr %q, !alias.scope !11"},
		{may, "store i32 0, ptr %p, !alias.scope !11; load i32, ptr %q, !alias.scope !11"},

		{not, "call void (...) @any() memory(read, inaccessiblemem: write); load i32, ptr %p"},
		{not, "call void (...) @any(ptr %own) argmemonly; load i32, ptr %p"},
		{may, "call void (...) @any(ptr %q) inaccessiblemem_or_argmemonly; load i32, ptr %p"},
		{not, "call void (...) @any(ptr readonly %p) memory(argmem: readwrite); load i32, ptr %p"},
		{may, "call void (...) @any() memory(errnomem: write); load i32, ptr %p"},
		{not, "call void (...) @any() memory(errnomem: write); load i64, ptr %p"},
		{not, "%a = getelementptr i8, ptr %p, i64 8; call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false); load i32, ptr %a"},
		{may, "%a = getelementptr i8, ptr %p, i64 8; call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %i, i1 false); load i32, ptr %a"},
		{not, "call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %p, i64 %i, i1 false); load i32, ptr %p"},
	} {
		f := llvmtest.Func(t, "define void @f(ptr %p, ptr %q, ptr noalias %own, i64 %i, i8 %n, i1 %c) {\n%slot = alloca i32\n"+
			strings.ReplaceAll(c.text, ";", "\n")+"\nbr label %end\nend: ret void\n}"+surroundings)
		aa, load := alias.New(f, cfg.Dominators(f)), f.Lookup("end").Block.Preds[0].Block.Term().Prev()
		if got := aa.MayWrite(load.Prev(), aa.Of(load)); got != c.want {
			t.Errorf("got %v for %s", got, c.text)
		}
	}
}
