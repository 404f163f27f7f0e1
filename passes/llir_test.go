package passes_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/memoryssa/query"
	"github.com/llopt/llopt/passes"
)

// frontEnd builds a module with unnamed values: @twice has a load too many, and @once has not.
func frontEnd() *ir.Module {
	m := ir.NewModule()
	cell := m.NewGlobalDef("", constant.NewInt(types.I32, 7))
	b := m.NewFunc("twice", types.I32, ir.NewParam("", types.I32)).NewBlock("")
	b.NewRet(b.NewAdd(b.NewMul(b.NewLoad(types.I32, cell), b.NewLoad(types.I32, cell)), b.Parent.Params[0]))
	b = m.NewFunc("once", types.I32).NewBlock("")
	b.NewRet(b.NewLoad(types.I32, cell))
	return m
}

func TestOptimizeModuleLeavesTheModuleAlone(t *testing.T) {
	m := frontEnd()
	result, err := passes.OptimizeModule(t.Context(), m, passes.Options{})
	if err != nil || !result.Changed {
		t.Fatal(result, err)
	}
	if !reflect.DeepEqual(m, frontEnd()) {
		t.Error("the module changed")
	}
}

func TestOptimizeInPlace(t *testing.T) {
	m := frontEnd()
	cell, twice, param, kept := m.Globals[0], m.Funcs[0], m.Funcs[0].Params[0], m.Funcs[1].Blocks[0].Insts[0]
	if _, err := passes.OptimizeInPlace(t.Context(), m, passes.Options{}); err != nil {
		t.Fatal(err)
	}
	b := twice.Blocks[0]
	if len(b.Insts) != 3 || b.Insts[0].(*ir.InstLoad).Src != cell || b.Insts[2].(*ir.InstAdd).Y != param || m.Funcs[1].Blocks[0].Insts[0] != kept {
		t.Fatalf("got\n%s", m)
	}
	// It can be edited as one that was built.
	b.Insts = append([]ir.Instruction{ir.NewAlloca(types.I32)}, b.Insts...)
	if got := m.String(); !strings.Contains(got, "%2 = alloca i32\n\t%3 = load i32, i32* @0\n\t%4 = mul i32 %3, %3") {
		t.Errorf("got\n%s", got)
	}
}

func TestOptimizeInPlaceAcrossFunctions(t *testing.T) {
	m := ir.NewModule()
	m.NewGlobalDef("", constant.NewInt(types.I32, 1)).Linkage = enum.LinkageInternal
	cell := m.NewGlobalDef("", constant.NewInt(types.I32, 2))
	helper := m.NewFunc("helper", types.I32, ir.NewParam("", types.I32Ptr))
	helper.Linkage = enum.LinkageInternal
	b := helper.NewBlock("")
	b.NewRet(b.NewLoad(types.I32, helper.Params[0]))
	caller := m.NewFunc("caller", types.I32)
	b = caller.NewBlock("")
	b.NewRet(b.NewCall(helper, cell))
	leaf := m.NewFunc("leaf", types.I32, ir.NewParam("p", types.I32Ptr))
	b = leaf.NewBlock("")
	p, kept := leaf.Params[0], b.NewLoad(types.I32, leaf.Params[0])
	b.NewRet(kept)
	_ = m.String() // numbers the globals

	pipeline, err := passes.ParsePipeline("default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := passes.OptimizeInPlace(t.Context(), m, passes.Options{Pipeline: pipeline}); err != nil {
		t.Fatal(err)
	}
	for name, holds := range map[string]bool{
		"what is unused goes":     slices.Equal(m.Funcs, []*ir.Func{caller, leaf}) && slices.Equal(m.Globals, []*ir.Global{cell}),
		"the call is inlined":     caller.Blocks[0].Insts[0].(*ir.InstLoad).Src == cell,
		"attributes are added":    len(leaf.FuncAttrs) > 0 && leaf.Params[0] == p && len(p.Attrs) > 0,
		"an unchanged body stays": leaf.Blocks[0].Insts[0] == kept,
	} {
		if !holds {
			t.Errorf("it is not so that %s in\n%s", name, m)
		}
	}
	llvmtest.Verify14(t, m.String())
}

func TestOptimizeInPlaceChangesNothingOnAnError(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	m := frontEnd()
	if _, err := passes.OptimizeInPlace(cancelled, m, passes.Options{}); err == nil || !reflect.DeepEqual(m, frontEnd()) {
		t.Errorf("the module changed, or the error is %v", err)
	}
	m.Funcs[1].Blocks[0].Term = nil
	_, err := passes.OptimizeInPlace(t.Context(), m, passes.Options{Name: "built"})
	if err == nil || !strings.HasPrefix(err.Error(), "built: llir cannot print the module: missing terminator") ||
		!strings.HasSuffix(err.Error(), "in @once, at the terminator of block %0") || !m.Globals[0].IsUnnamed() {
		t.Errorf("got %v", err)
	}
}

// entryPoints are the two ways to run a pipeline on a module of llir's.
var entryPoints = map[string]func(context.Context, *ir.Module, passes.Options) (*passes.Result, error){
	"OptimizeModule": passes.OptimizeModule, "OptimizeInPlace": passes.OptimizeInPlace,
}

func TestFaultOfAModuleShowsItsInstruction(t *testing.T) {
	one, wide := constant.NewInt(types.I32, 1), constant.NewInt(types.I64, 5)
	for want, build := range map[string]func(b *ir.Block, callee *ir.Func){
		"at '%1 = call i32 @0(i64 5)': @0 has type i32 (i32), but is called here as i32 (i64)": func(b *ir.Block, callee *ir.Func) {
			b.NewRet(b.NewCall(callee, wide))
		},
		"at '%1 = call i32 @0()': @0 has type i32 (i32), but is called here as i32 ()": func(b *ir.Block, callee *ir.Func) {
			b.NewRet(b.NewCall(callee))
		},
		"at '%2 = load i32, i64* %1': expected a pointer to i32": func(b *ir.Block, _ *ir.Func) {
			b.NewRet(b.NewLoad(types.I32, b.NewAlloca(types.I64)))
		},
		"at 'ret i64 5': ": func(b *ir.Block, _ *ir.Func) { b.NewRet(wide) },
		"at 'switch i32 1, label %1 [ i32 1, label %1 i32 1, label %1 ]': the cases": func(b *ir.Block, _ *ir.Func) {
			exit := b.Parent.NewBlock("")
			exit.NewRet(one)
			b.NewSwitch(one, exit, ir.NewCase(one, exit), ir.NewCase(one, exit))
		},
	} {
		for name, optimize := range entryPoints {
			for _, list := range []string{"verify", "default", "default<O2>"} {
				m := ir.NewModule()
				callee := m.NewFunc("", types.I32, ir.NewParam("n", types.I32))
				callee.NewBlock("").NewRet(callee.Params[0])
				build(m.NewFunc("main", types.I32).NewBlock(""), callee)
				pipeline, err := passes.ParsePipeline(list)
				if err != nil {
					t.Fatal(err)
				}
				_, err = optimize(t.Context(), m, passes.Options{Name: "built", Pipeline: pipeline})
				if err == nil || !strings.HasPrefix(err.Error(), "built: in @main, "+want) {
					t.Errorf("%s with %s: got %v, want %s", name, list, err, want)
				}
			}
		}
	}
}

func TestEveryFaultOfAModuleIsLocated(t *testing.T) {
	m := frontEnd()
	m.Globals[0].Linkage = enum.LinkageCommon
	m.Funcs[1].Blocks[0].NewRet(ir.NewGlobal("elsewhere", types.I32))
	m.Funcs[1].Sig.RetType = types.I32Ptr
	pipeline, err := passes.ParsePipeline("verify")
	if err != nil {
		t.Fatal(err)
	}
	const want = "<input>: in @0, at '@0 = common global i32 7': a common variable is not constant, and starts as zero\n" +
		"<input>: in @once, at 'ret i32* @elsewhere': use of undefined global @elsewhere"
	for name, optimize := range entryPoints {
		if _, err := optimize(t.Context(), m, passes.Options{Pipeline: pipeline}); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// lazyFrontEnd builds a module with each thing that llir's printer writes to: numbers, a type that is not cached yet, and a float to round.
func lazyFrontEnd() *ir.Module {
	m := frontEnd()
	m.MetadataDefs = append(m.MetadataDefs, &metadata.Tuple{MetadataID: -1})
	m.NewGlobalDef("half", constant.NewFloat(types.Half, 0.1))
	m.Funcs[0].Blocks[0].Insts[2].(*ir.InstMul).Typ = nil
	return m
}

// Under the race detector this also fails on a write that is undone.
func TestAConcurrentReaderSeesNoWrite(t *testing.T) {
	m, want := lazyFrontEnd(), lazyFrontEnd()
	var users sync.WaitGroup
	for range 2 {
		users.Go(func() {
			if _, err := passes.OptimizeModule(t.Context(), m, passes.Options{}); err != nil {
				t.Error(err)
			}
		})
		users.Go(func() {
			if _, err := query.New(m); err != nil {
				t.Error(err)
			}
		})
	}
	const looks = 200
	for range looks {
		if !reflect.DeepEqual(m, want) {
			t.Error("the module changed while it was read")
			break
		}
	}
	users.Wait()
	if !reflect.DeepEqual(m, want) {
		t.Error("the module changed")
	}
}

func TestOptimizeInPlaceKeepsANewerIntrinsic(t *testing.T) {
	m := ir.NewModule()
	tan := m.NewFunc("llvm.tan.f64", types.Double, ir.NewParam("", types.Double))
	f := m.NewFunc("f", types.Double, ir.NewParam("x", types.Double))
	b := f.NewBlock("")
	b.NewRet(b.NewCall(tan, b.NewFAdd(b.NewFNeg(f.Params[0]), b.NewFNeg(f.Params[0]))))
	result, err := passes.OptimizeInPlace(t.Context(), m, passes.Options{})
	if err != nil || !result.Changed {
		t.Fatal(result, err)
	}
	if len(m.Funcs) != 2 || f.Blocks[0].Term.(*ir.TermRet).X.(*ir.InstCall).Callee != tan {
		t.Errorf("got\n%s", m)
	}
}
