package graft

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/metadata"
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

// Begin prints m, and leaves it as it is.
func Begin(m *ir.Module) (*Edit, error) {
	e, err := begin(m, globals(m))
	if err != nil || !strings.Contains(e.Text, "blockaddress(") {
		return e, err
	}
	// A block whose address is taken must be found again as well.
	toName := globals(m)
	for _, f := range m.Funcs {
		toName = appendNamed(toName, f.Blocks)
	}
	return begin(m, toName)
}

func begin(m *ir.Module, toName []named) (*Edit, error) {
	takeBack := lendNames(toName)
	defer takeBack()
	text, err := printUnnumbered(m)
	if err != nil {
		return nil, err
	}
	e := &Edit{Text: text, module: m, globals: map[string]named{}, blocks: map[blockName]*ir.Block{}, metadata: metadataByID(m)}
	for _, g := range globals(m) {
		e.globals[g.Ident()] = g
	}
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			if !b.IsUnnamed() {
				e.blocks[blockName{f, b.Ident()}] = b
			}
		}
	}
	return e, nil
}

// metadataByID returns the nodes of a module that llir has printed, by the numbers that it gave them.
func metadataByID(m *ir.Module) map[int64]metadata.Definition {
	nodes := map[int64]metadata.Definition{}
	var unnumbered []metadata.Definition
	for _, n := range m.MetadataDefs {
		if n.ID() == -1 {
			unnumbered = append(unnumbered, n)
		} else {
			nodes[n.ID()] = n
		}
	}
	for id := int64(0); len(unnumbered) > 0; id++ {
		if nodes[id] == nil {
			nodes[id], unnumbered = unnumbered[0], unnumbered[1:]
		}
	}
	return nodes
}
