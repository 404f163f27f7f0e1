package coerce_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes"
)

func Example() {
	pipeline, err := passes.ParsePipeline("load-coerce")
	if err != nil {
		log.Fatal(err)
	}
	result, err := passes.Optimize(context.Background(), []byte(`define i32 @f(ptr %p, float %x) {
  store float %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}`), passes.Options{Pipeline: pipeline})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Text())
	// Output:
	// define i32 @f(ptr %p, float %x) {
	//   store float %x, ptr %p
	//   %v.part = bitcast float %x to i32
	//   ret i32 %v.part
	// }
}

type sized struct {
	name string
	size int
}

var grid = []sized{
	{"i8", 1}, {"i16", 2}, {"i24", 3}, {"i32", 4}, {"i64", 8}, {"i128", 16}, {"half", 2}, {"float", 4}, {"double", 8}, {"ptr", 8},
	{"<2 x i8>", 2}, {"<3 x i16>", 6}, {"<2 x float>", 8}, {"<4 x i32>", 16}, {"<2 x ptr>", 16},
}

// memory is what every source holds. No float made of it is a NaN, in either byte order.
var memory = []byte{0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x17, 0x28, 0x39, 0x4A, 0x5B, 0x6C, 0x1D, 0x2E, 0x3A, 0x41}

// probe is a load of one type at an offset into a store or load of another.
type probe struct {
	source, load sized
	offset       int
	stored       bool
}

func (p probe) String() string {
	return fmt.Sprintf("%s at %d of %s (stored: %v)", p.load.name, p.offset, p.source.name, p.stored)
}

// mayStay tells the loads that must not be built: a pointer from part of a pointer, and
// either of a pointer and a number from a load of the other.
func (p probe) mayStay() bool {
	from, to := strings.Contains(p.source.name, "ptr"), strings.Contains(p.load.name, "ptr")
	return from && to && p.offset%8 != 0 || from != to && !p.stored
}

func (p probe) function(i int) string {
	access := fmt.Sprintf("%%whole = load %s, ptr %%p, align 1\n  store %[1]s %%whole, ptr %%copy, align 1", p.source.name)
	if p.stored {
		access = fmt.Sprintf("store %s %%x, ptr %%p, align 1", p.source.name)
	}
	return fmt.Sprintf("define %s @f%d(ptr %%p, %s %%x, ptr noalias %%copy) {\n  %s\n  %%at = getelementptr i8, ptr %%p, i64 %d\n"+
		"  %%v = load %[1]s, ptr %%at, align 1\n  ret %[1]s %%v\n}\n", p.load.name, i, p.source.name, access, p.offset)
}

func probes() (all []probe) {
	for _, source := range grid {
		for _, load := range grid {
			for offset := 0; offset+load.size <= source.size; offset++ {
				all = append(all, probe{source, load, offset, true}, probe{source, load, offset, false})
			}
		}
	}
	return all
}

func optimized(t *testing.T, layout string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "target datalayout = %q\n", layout)
	for i, p := range probes() {
		text.WriteString(p.function(i))
	}
	result, err := passes.Optimize(t.Context(), []byte(text.String()), passes.Options{VerifyEach: true})
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Text())
}

// model evaluates straight-line code. A value is the bytes that storing it would write, so every bitcast is the identity.
type model struct {
	f         *ssa.Func
	bigEndian bool
}

func (m model) ordered(bytes []byte) []byte {
	bytes = slices.Clone(bytes)
	if !m.bigEndian {
		slices.Reverse(bytes)
	}
	return bytes
}

func (m model) bytes(v *ssa.Value) []byte {
	size := v.Type.Size
	number := func(i int) *big.Int { return new(big.Int).SetBytes(m.ordered(m.bytes(v.Operand(i)))) }
	integer := func(n *big.Int) []byte { return m.ordered(n.FillBytes(make([]byte, 32))[32-size:]) }
	lane := func(index *ssa.Value) []byte {
		width := uint64(v.Operand(0).Type.Elem.Size)
		return m.bytes(v.Operand(0))[index.Const.Bits*width:][:width]
	}
	switch v.Op {
	case ssa.OpConst:
		return integer(v.Const.UnsignedBig())
	case ssa.OpParam, ssa.OpLoad: // the source
		return memory[:size]
	case ssa.OpBitCast, ssa.OpPtrToInt, ssa.OpIntToPtr:
		return m.bytes(v.Operand(0))
	case ssa.OpTrunc:
		return integer(number(0))
	case ssa.OpLShr:
		return integer(new(big.Int).Rsh(number(0), uint(number(1).Uint64())))
	case ssa.OpExtractElement:
		return lane(v.Operand(1))
	case ssa.OpShuffleVector:
		var lanes []byte
		for i := range uint64(v.Type.Len) {
			lanes = append(lanes, lane(m.f.Member(v.Operand(2).Const, i))...)
		}
		return lanes
	}
	return nil
}

// spoils returns the bytes of the source whose poison would make byte i of v poison, as a set.
func (m model) spoils(v *ssa.Value, i int64) (set uint32) {
	grain := v.Type.Scalar().Size
	for b := i / grain * grain; b < (i/grain+1)*grain; b++ {
		switch v.Op {
		case ssa.OpParam, ssa.OpLoad:
			set |= 1 << b
		case ssa.OpExtractElement:
			set |= m.spoils(v.Operand(0), int64(v.Operand(1).Const.Bits)*grain+b)
		case ssa.OpShuffleVector:
			set |= m.spoils(v.Operand(0), int64(m.f.Member(v.Operand(2).Const, uint64(b/grain)).Const.Bits)*grain+b%grain)
		default: // a cast, or an operation on a scalar
			set |= m.spoils(v.Operand(0), min(b, v.Operand(0).Type.Size-1))
		}
	}
	return set
}

func TestGridAgainstTheBytes(t *testing.T) {
	for _, layout := range []string{"e-i64:64", "E-i64:64"} {
		module, err := llirext.Parse("", []byte(optimized(t, layout)))
		if err != nil {
			t.Fatal(err)
		}
		reader := module.NewReader(nil)
		for i, p := range probes() {
			f, err := reader.Read(module.Funcs[i])
			if err != nil {
				t.Fatal(err)
			}
			if f.Lookup("v") != nil {
				if !p.mayStay() {
					t.Errorf("%s: the load of %s stays", layout, p)
				}
				continue
			}
			m, result := model{f, module.Layout.BigEndian}, f.Entry().Term().Operand(0)
			if got, want := m.bytes(result), memory[p.offset:][:p.load.size]; !slices.Equal(got, want) {
				t.Errorf("%s: %s is %x, want %x:\n%s", layout, p, got, want, module.Text(module.Funcs[i]))
			}
			// In memory, each byte that was loaded may be poison alone, and each lane that was stored.
			unit, grain := int64(1), result.Type.Scalar().Size
			if p.stored {
				unit = f.Args[1].Type.Scalar().Size
			}
			for at := int64(0); at < int64(p.load.size); at += grain {
				low, high := (int64(p.offset)+at)/unit*unit, (int64(p.offset)+at+grain+unit-1)/unit*unit
				if allowed := uint32(1)<<high - uint32(1)<<low; m.spoils(result, at)&^allowed != 0 {
					t.Errorf("%s: poison spreads to %s:\n%s", layout, p, module.Text(module.Funcs[i]))
				}
			}
		}
	}
}

func TestGridUnderLLI(t *testing.T) {
	var main strings.Builder
	main.WriteString("@memory = global [16 x i8] c\"")
	for _, b := range memory {
		fmt.Fprintf(&main, `\%02X`, b)
	}
	main.WriteString("\"\n@out = global [16 x i8] zeroinitializer\ndeclare i64 @write(i32, ptr, i64)\ndefine i32 @main() {\n")
	var want []byte
	for i, p := range probes() {
		fmt.Fprintf(&main, "%%x%d = load %s, ptr @memory, align 1\n%%v%[1]d = call %[3]s @f%[1]d(ptr @memory, %[2]s %%x%[1]d, ptr @out)\n"+
			"store %[3]s %%v%[1]d, ptr @out, align 1\ncall i64 @write(i32 1, ptr @out, i64 %[4]d)\n", i, p.source.name, p.load.name, p.load.size)
		want = append(want, memory[p.offset:][:p.load.size]...)
	}
	got, err := llvmtest.JIT(t.Context(), llvmtest.Tool(t, "lli-22"), optimized(t, "e-i64:64-i128:128")+main.String()+"ret i32 0\n}\n")
	if err != nil || got != string(want) {
		t.Errorf("the loads give other bytes under lli, or %v", err)
	}
}
