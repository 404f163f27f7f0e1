package graft

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/metadata"

	"github.com/llopt/llopt/llirext/token"
)

// Edit is a module on its way through text. The module must not change meanwhile.
type Edit struct {
	// Text is the module as llir prints it, but that its unnamed globals have names.
	Text string

	module *ir.Module
	// These have the module's nodes by their names in Text.
	globals  map[string]named
	blocks   map[blockName]*ir.Block
	metadata map[int64]metadata.Definition
}

type blockName struct {
	f     *ir.Func
	ident string
}

// Begin prints m, which it only reads.
func Begin(m *ir.Module) (*Edit, error) {
	printed := clone(m)
	text, err := printCopy(printed, func() { lendNames(globals(printed)) })
	if err == nil && strings.Contains(text, "blockaddress(") {
		// A block whose address is taken must be found again as well. The other locals get names so that no number shifts.
		text, err = printCopy(printed, func() { lendNames(values(printed)) })
	}
	if err != nil {
		return nil, err
	}
	e := &Edit{Text: text, module: m, globals: map[string]named{}, blocks: map[blockName]*ir.Block{}, metadata: map[int64]metadata.Definition{}}
	own := globals(m)
	for i, g := range globals(printed) {
		e.globals[g.Ident()] = own[i]
	}
	for i, f := range m.Funcs {
		for j, b := range printed.Funcs[i].Blocks {
			if !b.IsUnnamed() {
				e.blocks[blockName{f, b.Ident()}] = f.Blocks[j]
			}
		}
	}
	for i, n := range printed.MetadataDefs {
		e.metadata[n.ID()] = m.MetadataDefs[i]
	}
	return e, nil
}

// Rename says that some of the module's globals have other names in the text that comes back. It takes each new name by the old one, unescaped.
func (e *Edit) Rename(names map[string]string) {
	renamed := make(map[string]named, len(e.globals))
	for ident, own := range e.globals {
		if name, changes := names[token.NameOf(ident[1:]).Text]; changes {
			ident = ir.GlobalIdent{GlobalName: name}.Ident()
		}
		renamed[ident] = own
	}
	e.globals = renamed
}
