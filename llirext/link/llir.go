package link

import (
	"context"
	"errors"

	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/internal/downgrade"
	"github.com/llopt/llopt/internal/graft"
	"github.com/llopt/llopt/llirext/token"
)

// ModuleName is what errors and warnings call the module that [Into] links into.
const ModuleName = "<module>"

// Into links texts of LLVM 14 to 23, such as a runtime library, into a module of llir's, and changes that module.
//
// Nothing of m is dropped, and a declaration that a text defines becomes that definition. Pointers into m stay good
// as after passes.OptimizeInPlace. The texts are downgraded as by llirext.ParseLLIR, so a definition may bring another
// type than was declared; the uses so far then get a cast. After an error m is as it was.
func Into(ctx context.Context, m *ir.Module, inputs ...Input) (warnings []*token.Error, err error) {
	edit, err := graft.Begin(m)
	if err != nil {
		return nil, &token.Error{File: ModuleName, Message: err.Error()}
	}
	all := []Input{{ModuleName, []byte(edit.Text)}}
	for _, input := range inputs {
		downgraded, err := downgrade.Text(input.Name, input.Text)
		if err != nil {
			return nil, err
		}
		all = append(all, Input{input.Name, []byte(downgraded)})
	}
	linked, err := Texts(ctx, all, Options{keepsFirst: true})
	if err != nil {
		return nil, graft.Locate(err)
	}
	edit.Rename(linked.renamed)
	if err := edit.Update(Name, linked.Text); err != nil {
		return nil, err
	}
	for _, w := range linked.Warnings {
		located, _ := errors.AsType[*token.Error](graft.Locate(w))
		warnings = append(warnings, located)
	}
	return warnings, nil
}
