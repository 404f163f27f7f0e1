package ssa

import (
	"encoding/hex"
	"hash/fnv"

	"github.com/llopt/llopt/llirext/token"
)

// AddTable returns a private constant that holds some contents, and adds it to [Module.Declared] if it is new.
// It is named after a digest of the contents, so the name does not depend on who asks first, and equal tables are one.
func (m *Module) AddTable(contents *Const) *Global {
	digest := fnv.New64a()
	digest.Write([]byte(contents.String()))
	name := "table." + hex.EncodeToString(digest.Sum(nil))
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.Lookup(token.Name{Text: name}) != nil || m.added[name] != nil && !m.added[name].init.Equal(contents) {
		name += "_"
	}
	if m.added[name] == nil {
		g := &Global{
			Name: name, Kind: GlobalVariable, Index: -1, Type: contents.Typ, AddrSpace: m.Layout.GlobalSpace(), Linkage: LinkagePrivate,
			Constant: true, Mergeable: true, Defined: true, Properties: Properties{Unnamed: "unnamed_addr"},
		}
		g.initOnce.Do(func() { g.init = contents })
		if m.added == nil {
			m.added = map[string]*Global{}
		}
		m.added[name] = g
	}
	return m.added[name]
}
