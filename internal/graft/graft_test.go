package graft_test

import (
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/llopt/llopt/internal/graft"
)

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := asm.ParseString("", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// rewrite takes m through replacements in its text, and checks that it then says what the text does.
func rewrite(t *testing.T, m *ir.Module, oldNew ...string) {
	t.Helper()
	edit, err := graft.Begin(m)
	if err != nil {
		t.Fatal(err)
	}
	text := edit.Text
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("no %q in\n%s", oldNew[i], text)
		}
		text = strings.ReplaceAll(text, oldNew[i], oldNew[i+1])
	}
	edit.Apply(text, parse(t, text))
	got, err := graft.Print(m)
	if err != nil {
		t.Fatal(err)
	}
	if want := parse(t, text).String(); !strings.Contains(text, "llopt.") && parse(t, got).String() != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func built() *ir.Module {
	m := ir.NewModule()
	m.NewGlobalDef("", constant.NewInt(types.I32, 0))
	m.NewGlobalDef("", constant.NewInt(types.I32, 1))
	m.MetadataDefs = append(m.MetadataDefs, &metadata.Tuple{MetadataID: -1})
	f := m.NewFunc("f", types.I32, ir.NewParam("", types.I32), ir.NewParam("", types.I32))
	b := f.NewBlock("")
	b.NewRet(b.NewAdd(f.Params[1], b.NewLoad(types.I32, m.Globals[1])))
	return m
}

func TestPrintChangesNothing(t *testing.T) {
	m, want := built(), built().String()
	var printers sync.WaitGroup
	for range 8 {
		printers.Go(func() {
			if got, err := graft.Print(m); got != want {
				t.Errorf("got %v and\n%s", err, got)
			}
		})
	}
	printers.Wait()
	if _, err := graft.Begin(m); err != nil || !reflect.DeepEqual(m, built()) {
		t.Errorf("the module changed, or %v", err)
	}
}

func TestPrintAfterAnInsertion(t *testing.T) {
	m := built()
	_ = m.String() // numbers the values
	b := m.Funcs[0].Blocks[0]
	b.Insts = append([]ir.Instruction{ir.NewAlloca(types.I8)}, b.Insts...)
	if got, err := graft.Print(m); !strings.Contains(got, "%3 = alloca i8\n\t%4 = load") {
		t.Errorf("got %v and\n%s", err, got)
	}
	b.Term = nil
	if _, err := graft.Print(m); err == nil || !strings.Contains(err.Error(), "missing terminator") {
		t.Errorf("got %v", err)
	}
}

// doubled is a front end's own kind of instruction.
type doubled struct {
	ir.Instruction
	ir.LocalIdent
	x value.Value
}

func (d *doubled) Type() types.Type { return d.x.Type() }
func (d *doubled) String() string   { return d.Type().String() + " " + d.Ident() }
func (d *doubled) LLString() string { return d.Ident() + " = shl " + d.x.String() + ", 1" }

func TestPrintAFrontEndsOwnInstruction(t *testing.T) {
	m := built()
	b := m.Funcs[0].Blocks[0]
	b.Insts = append(b.Insts, &doubled{x: b.Insts[1].(value.Value)})
	if got, err := graft.Print(m); !strings.Contains(got, "%5 = shl i32 %4, 1") {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestPrintNamesWhatLLIRPanicsOn(t *testing.T) {
	m := built()
	m.Funcs[0].Blocks[0].Insts[1].(*ir.InstAdd).Y = nil
	if _, err := graft.Print(m); err == nil || !strings.HasSuffix(err.Error(), "in @f, at Insts[1] of block %2 (*ir.InstAdd)") {
		t.Errorf("got %v", err)
	}
}

const module = `%"pair@x" = type { i32, %"pair@x"* }
$c = comdat any
@"a = b" = internal global %"pair@x" zeroinitializer
@unused = internal global i32 0
declare i32 @personality(...)
define %"pair@x"* @changed(%"pair@x"* %p, i32) #0 comdat($c) {
entry:
  %1 = add i32 %0, 0
  call void @same(%"pair@x"* byval(%"pair@x") @"a = b"), !tag !0
  br label %exit
exit:
  ret %"pair@x"* %p
}
define void @same(%"pair@x"* byval(%"pair@x") %q) {
  %1 = call %"pair@x"* @changed(%"pair@x"* %q, i32 1)
  ret void
}
define internal void @dead() {
  ret void
}
attributes #0 = { nounwind }
!list = !{!0}
!0 = !{!"tag"}
!1 = !{i32* @unused}
`

func TestChangedBodyRefersToTheCallersNodes(t *testing.T) {
	m := parse(t, module)
	pair, global, tag := m.TypeDefs[0], m.Globals[0], m.MetadataDefs[0]
	changed, same := m.Funcs[1], m.Funcs[2]
	p, number, exit, kept := changed.Params[0], changed.Params[1], changed.Blocks[1], same.Blocks[0].Insts[0]
	rewrite(t, m, "add i32 %0, 0", "mul i32 %0, 3")

	mul := changed.Blocks[0].Insts[0].(*ir.InstMul)
	call := changed.Blocks[0].Insts[1].(*ir.InstCall)
	arg := call.Args[0].(*ir.Arg)
	for name, holds := range map[string]bool{
		"function":        m.Funcs[1] == changed && changed.Parent == m && call.Callee == same,
		"parameter":       mul.X == number && exit.Term.(*ir.TermRet).X == p,
		"block":           changed.Blocks[1] == exit && exit.Parent == changed && changed.Blocks[0].Term.Succs()[0] == exit,
		"global":          arg.Value == global,
		"named type":      arg.Attrs[0].(ir.Byval).Typ == pair && len(m.TypeDefs) == 1,
		"integer type":    mul.Type() == types.I32,
		"metadata":        call.Metadata[0].Node == tag.(metadata.MDNode),
		"other function":  same.Blocks[0].Insts[0] == kept,
		"lack of numbers": mul.ID() == 0,
	} {
		if !holds {
			t.Errorf("the %s is not the caller's", name)
		}
	}
}

func TestChangesAcrossTheModule(t *testing.T) {
	m := parse(t, module)
	global, personality, same, group, node := m.Globals[0], m.Funcs[0], m.Funcs[2], m.AttrGroupDefs[0], m.MetadataDefs[1]
	q, sig, kept := same.Params[0], same.Sig, same.Blocks[0].Insts[0]
	rewrite(t, m,
		`internal global %"pair@x"`, `internal unnamed_addr constant %"pair@x"`,
		"@unused = internal global i32 0\n", "",
		"!1 = !{i32* @unused}\n", "!1 = !{null}\n!2 = distinct !{!2, !0}\n!more = !{!2}\nattributes #1 = { readnone }\n",
		"!list = !{!0}", "!list = !{!0, !2}",
		"define internal void @dead() {\n0:\n\tret void\n}\n", "declare void @added(%\"pair@x\"*) #0\n",
		" %q) {", " nocapture %q) #1 personality i32 (...)* @personality {",
	)
	added := m.Funcs[3]
	for name, holds := range map[string]bool{
		"constant":    len(m.Globals) == 1 && m.Globals[0] == global && global.Immutable && global.ContentType == m.TypeDefs[0],
		"header":      m.Funcs[2] == same && same.Personality == personality && same.FuncAttrs[0] == m.AttrGroupDefs[1] && same.Sig == sig,
		"parameter":   same.Params[0] == q && len(q.Attrs) == 2,
		"body":        same.Blocks[0].Insts[0] == kept,
		"declaration": added.Name() == "added" && added.Parent == m && added.FuncAttrs[0] == group,
		"metadata":    m.MetadataDefs[1] == node && node.LLString() == "!{null}",
	} {
		if !holds {
			t.Errorf("the %s is wrong", name)
		}
	}
}

func TestDeletedParameter(t *testing.T) {
	m := parse(t, "define i32 @f(i8 %dead, i32 %x) {\n  ret i32 %x\n}\n")
	f, x := m.Funcs[0], m.Funcs[0].Params[1]
	rewrite(t, m, "i8 %dead, ", "")
	if f.Params[0] != x || f.Blocks[0].Term.(*ir.TermRet).X != x || f.Type().String() != "i32 (i32)*" {
		t.Errorf("got %s", f.LLString())
	}
}

func TestUnnamedGlobalAfterADeletedOne(t *testing.T) {
	m := built()
	_ = m.String()
	second := m.Globals[1]
	rewrite(t, m, "@llopt.unnamed.0 = global i32 0\n", "", "add", "sub")
	if load := m.Funcs[0].Blocks[0].Insts[0].(*ir.InstLoad); load.Src != second || !strings.HasPrefix(m.String(), "@0 = global i32 1\n") {
		t.Errorf("got\n%s", m)
	}
}

func TestAddressOfAnUnnamedBlock(t *testing.T) {
	m := parse(t, `@target = global i8* blockaddress(@f, %2)
define void @f() {
  %1 = add i32 1, 1
  indirectbr i8* blockaddress(@f, %2), [label %2]
2:
  ret void
}`)
	if got, err := graft.Print(m); strings.Count(got, "blockaddress(@f, %2)") != 2 {
		t.Errorf("got %v and\n%s", err, got)
	}
	rewrite(t, m, "\t%llopt.unnamed.1 = add i32 1, 1\n", "")
	if got := m.String(); strings.Count(got, "blockaddress(@f, %1)") != 2 || m.Globals[0].Init.(*constant.BlockAddress).Block != m.Funcs[0].Blocks[1] {
		t.Errorf("got\n%s", got)
	}
}
