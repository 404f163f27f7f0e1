package graft

import (
	"reflect"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/internal/downgrade"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// Update is [Edit.Apply] for a text that llir has yet to read. After an error, which has a name for the text, the module is as it was.
func (e *Edit) Update(name, changed string) error {
	before, err := text.Parse(name, []byte(e.Text))
	if err != nil {
		return Locate(err)
	}
	parsed, err := downgrade.Reparse(name, []byte(changed), func(after *text.Module, g *ssa.Global) bool {
		old := before.Lookup(token.Name{Text: g.Name})
		return old == nil || before.Text(old) != after.Text(g)
	})
	if err != nil {
		return Locate(err)
	}
	e.Apply(changed, parsed)
	return nil
}

// Apply makes the module say what text says. Wherever nothing has changed, text must be
// [Edit.Text] byte for byte. parsed is llir's reading of the same module, and is used up. It may
// lack the bodies that have not changed, and what only they refer to.
func (e *Edit) Apply(text string, parsed *ir.Module) {
	g := grafter{Edit: e, before: outlineOf(e.Text), after: outlineOf(text), rebinder: rebinder{twins: map[any]node{}}}
	m := e.module
	g.pair(parsed, m)
	newTypes := pairByKey(&g, parsed.TypeDefs, m.TypeDefs, types.Type.Name)
	newComdats := pairByKey(&g, parsed.ComdatDefs, m.ComdatDefs, func(c *ir.ComdatDef) string { return c.Name })
	newGroups := pairByKey(&g, parsed.AttrGroupDefs, m.AttrGroupDefs, (*ir.AttrGroupDef).String)
	for _, n := range parsed.MetadataDefs {
		g.pairMetadata(n)
	}
	for _, v := range globals(parsed) {
		g.pairGlobal(v)
	}
	forgetNumbers(parsed)
	deleted := g.deleted()

	for _, u := range g.updates {
		g.rebind(reflect.ValueOf(u.parsed))
	}
	for _, u := range g.updates {
		u.commit()
	}
	m.TypeDefs = slices.Concat(m.TypeDefs, rebound(&g, newTypes))
	for _, c := range parsed.ComdatDefs {
		g.target(reflect.ValueOf(c)).Interface().(*ir.ComdatDef).Kind = c.Kind
	}
	m.ComdatDefs = slices.Concat(m.ComdatDefs, newComdats)
	m.AttrGroupDefs = slices.Concat(m.AttrGroupDefs, rebound(&g, newGroups))
	m.MetadataDefs = merged(m.MetadataDefs, deleted, rebound(&g, parsed.MetadataDefs))
	m.Globals = merged(m.Globals, deleted, rebound(&g, parsed.Globals))
	m.Aliases = merged(m.Aliases, deleted, rebound(&g, parsed.Aliases))
	m.IFuncs = merged(m.IFuncs, deleted, rebound(&g, parsed.IFuncs))
	m.Funcs = merged(m.Funcs, deleted, rebound(&g, parsed.Funcs))
	g.updateNamedMetadata(parsed)
	m.TargetTriple, m.DataLayout, m.ModuleAsms = parsed.TargetTriple, parsed.DataLayout, parsed.ModuleAsms
	m.UseListOrders, m.UseListOrderBBs = nil, nil // They count uses that may be gone.
	for _, v := range globals(m) {
		v.SetID(0) // llir refuses a gap in the numbers, and makes them again.
	}
	if strings.Contains(text, "blockaddress(") {
		numberBlocks(m)
	}
}

// grafter is one call of [Edit.Apply].
type grafter struct {
	*Edit
	rebinder
	before, after outline
	updates       []update
}

// update fills in one of the caller's nodes, once the references of its parsed twin are turned.
type update struct {
	parsed any
	commit func()
}

// changes says which parts of an entity have another text than before.
func (g *grafter) changes(ident string) (header, body bool) {
	before, after := g.before[ident], g.after[ident]
	return before.header != after.header, before.body != after.body
}

// pairByKey pairs the definitions that no pass changes, and returns the new ones.
func pairByKey[T any](g *grafter, parsed, own []T, key func(T) string) (added []T) {
	byKey := make(map[string]T, len(own))
	for _, def := range own {
		byKey[key(def)] = def
	}
	for _, def := range parsed {
		if twin, ok := byKey[key(def)]; ok {
			g.pair(def, twin)
		} else {
			added = append(added, def)
		}
	}
	return added
}

func (g *grafter) pairMetadata(parsed metadata.Definition) {
	own := g.metadata[parsed.ID()]
	if reflect.TypeOf(own) != reflect.TypeOf(parsed) {
		return
	}
	g.pair(parsed, own)
	if changed, _ := g.changes(parsed.Ident()); changed {
		g.updates = append(g.updates, update{parsed, func() { assign(own, parsed) }})
	}
}

func (g *grafter) updateNamedMetadata(parsed *ir.Module) {
	for name, own := range g.module.NamedMetadataDefs {
		changed, _ := g.changes(own.Ident())
		switch list := parsed.NamedMetadataDefs[name]; {
		case !changed:
		case list == nil:
			delete(g.module.NamedMetadataDefs, name)
		default:
			own.Nodes = rebound(g, list.Nodes)
		}
	}
	for name, list := range parsed.NamedMetadataDefs {
		if _, existed := g.before[list.Ident()]; existed {
			continue
		}
		if g.module.NamedMetadataDefs == nil {
			g.module.NamedMetadataDefs = map[string]*metadata.NamedDef{}
		}
		list.Nodes = rebound(g, list.Nodes)
		g.module.NamedMetadataDefs[name] = list
	}
}

func (g *grafter) pairGlobal(parsed named) {
	own := g.globals[parsed.Ident()]
	if reflect.TypeOf(own) != reflect.TypeOf(parsed) { // if the name is now that of another kind of global, the old one goes
		delete(g.after, parsed.Ident())
		return
	}
	g.pair(parsed, own)
	headerChanged, bodyChanged := g.changes(parsed.Ident())
	if f, ok := own.(*ir.Func); ok {
		g.pairFunc(parsed.(*ir.Func), f, headerChanged, bodyChanged)
	} else if headerChanged {
		g.updates = append(g.updates, update{parsed, func() { assign(own, parsed) }})
	}
}

func (g *grafter) pairFunc(parsed, own *ir.Func, headerChanged, bodyChanged bool) {
	sameType := !headerChanged || own.Sig.Equal(parsed.Sig)
	bodyChanged = bodyChanged || !sameType
	for i, param := range parsed.Params {
		if !sameType {
			i = slices.IndexFunc(own.Params, func(p *ir.Param) bool { return !p.IsUnnamed() && p.LocalName == param.LocalName })
		}
		if i < 0 {
			continue
		}
		twin := own.Params[i]
		g.pair(param, twin)
		switch {
		case headerChanged && bodyChanged: // its name and its type may be those of another definition
			g.updates = append(g.updates, update{param, func() { assign(twin, param) }})
		case headerChanged:
			g.updates = append(g.updates, update{param, func() { twin.Attrs = param.Attrs }})
		}
	}
	for _, block := range parsed.Blocks {
		twin := g.blocks[blockName{own, block.Ident()}]
		if twin == nil {
			continue
		}
		g.pair(block, twin)
		if bodyChanged {
			g.updates = append(g.updates, update{block, func() { assign(twin, block) }})
		}
	}
	if !bodyChanged {
		parsed.Blocks, parsed.UseListOrders = nil, nil // No need to walk them.
	}
	if !headerChanged && !bodyChanged {
		return
	}
	g.updates = append(g.updates, update{parsed, func() {
		if !bodyChanged {
			parsed.Blocks, parsed.UseListOrders = own.Blocks, own.UseListOrders
		}
		if sameType {
			parsed.Sig, parsed.Typ = own.Sig, own.Typ
		}
		if headerChanged {
			assign(own, parsed)
		}
		own.Blocks, own.UseListOrders = parsed.Blocks, parsed.UseListOrders
	}})
}

// forgetNumbers makes a parsed module like one that was built: llir cannot print a function
// after an insertion before a value that has its number.
func forgetNumbers(m *ir.Module) {
	for _, v := range values(m) {
		if v.IsUnnamed() || hasLentName(v) {
			v.SetName("")
		}
	}
}

// numberBlocks numbers the functions that have unnamed blocks. llir would print the address of
// such a block as %0 until it has printed the block.
func numberBlocks(m *ir.Module) {
	for _, f := range m.Funcs {
		if slices.ContainsFunc(f.Blocks, (*ir.Block).IsUnnamed) {
			_ = f.AssignIDs() // It fails only on numbers that the caller's own edit has outdated.
		}
	}
}

// rebound returns a list of parsed nodes with each twin in its place, and the others rebound.
func rebound[T any](g *grafter, list []T) []T {
	g.rebind(reflect.ValueOf(&list))
	return list
}

// deleted returns the caller's globals and metadata that the text no longer has.
func (g *grafter) deleted() map[any]bool {
	gone := map[any]bool{}
	for ident, own := range g.globals {
		_, exists := g.after[ident]
		gone[own] = !exists
	}
	for id, own := range g.metadata {
		_, exists := g.after[metadata.MetadataID(id).Ident()]
		gone[own] = !exists
	}
	return gone
}

// merged returns the members of own that are not deleted, and then those of now that are new.
func merged[T any](own []T, deleted map[any]bool, now []T) []T {
	list := slices.DeleteFunc(slices.Clone(own), func(v T) bool { return deleted[v] })
	for _, v := range now {
		if _, isOwn := deleted[v]; !isOwn {
			list = append(list, v)
		}
	}
	return list
}
