package downgrade

import (
	"errors"
	"fmt"
	"strings"

	"github.com/llir/ll"
	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// Parse downgrades a module, and has llir's parser read it. An error is a [*token.Error].
func Parse(name string, src []byte) (*ir.Module, error) { return parseWith(name, src, options{}) }

func parseWith(name string, src []byte, opts options) (*ir.Module, error) {
	opts.repairsFollow = true
	downgraded, err := downgrade(name, src, opts)
	if err != nil {
		return nil, err
	}
	m, err := parse(downgraded)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return nil, &token.Error{File: name, Message: "llir cannot read the downgraded module: " + reason}
	}
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			for _, inst := range b.Insts {
				repairType(inst)
			}
		}
	}
	return m, nil
}

// ParseSome is [Parse] for a caller that needs only some bodies. It asks needed about each definition,
// in order. The others may come out as a lone unreachable, which saves most of the time.
func ParseSome(name string, src []byte, needed func(*text.Module, *ssa.Global) bool) (*ir.Module, error) {
	return parseSome(name, src, needed, options{})
}

// Reparse is [ParseSome] for a module that came from llir. Its calls of newer intrinsics stay as their author made them.
func Reparse(name string, src []byte, needed func(*text.Module, *ssa.Global) bool) (*ir.Module, error) {
	return parseSome(name, src, needed, options{keepsNewerIntrinsics: true})
}

func parseSome(name string, src []byte, needed func(*text.Module, *ssa.Global) bool, opts options) (*ir.Module, error) {
	m, err := text.Parse(name, src)
	if err != nil {
		return nil, err
	}
	source := m.Source()
	namesBlocks := strings.Contains(source, "blockaddress")
	var kept []byte
	at := int32(0)
	for _, g := range m.Funcs {
		if needed(m, g) || namesBlocks {
			continue
		}
		// Errors further down must keep their lines.
		lines := strings.Count(source[g.Body.Start:g.Body.End], "\n")
		kept = append(kept, source[at:g.Body.Start]...)
		kept = append(kept, "{ unreachable"+strings.Repeat("\n", lines)+"}"...)
		at = g.Body.End
	}
	return parseWith(name, append(kept, source[at:]...), opts)
}

func parse(src string) (_ *ir.Module, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	m, err := asm.ParseString("", src)
	if syntax, ok := errors.AsType[ll.SyntaxError](err); ok {
		line, _, _ := strings.Cut(src[strings.LastIndexByte(src[:syntax.Offset], '\n')+1:], "\n")
		return nil, fmt.Errorf("syntax error in '%.200s'", strings.TrimSpace(line))
	}
	return m, err
}

// repairType sets a type right that llir's parser gets wrong. The operands that it looks at are
// right: see function.hideWrongTypes.
func repairType(inst ir.Instruction) {
	switch inst := inst.(type) {
	case *ir.InstCmpXchg:
		inst.Typ.Fields[1] = types.I1
	case *ir.InstAlloca:
		inst.Typ.AddrSpace = inst.AddrSpace
	case *ir.InstICmp:
		scaleLike(inst.Typ, inst.X.Type())
	case *ir.InstFCmp:
		scaleLike(inst.Typ, inst.X.Type())
	case *ir.InstShuffleVector:
		scaleLike(inst.Typ, inst.Mask.Type())
	case *ir.InstGetElementPtr:
		scaleLike(inst.Typ, inst.Src.Type())
		for _, index := range inst.Indices {
			scaleLike(inst.Typ, index.Type())
		}
	}
}

// scaleLike makes a vector type scalable if an operand's is.
func scaleLike(result, operand types.Type) {
	vector, isVector := result.(*types.VectorType)
	if like, ok := operand.(*types.VectorType); ok && isVector && like.Scalable {
		vector.Scalable = true
	}
}
