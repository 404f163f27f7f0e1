package funcattrs

import "github.com/llopt/llopt/llirext/ssa"

// LibraryPrototypes returns what is known about the functions of the C library that a module declares. It holds in
// any function that is not marked "no-builtins".
func LibraryPrototypes(m *ssa.Module) map[*ssa.Global]*ssa.Prototype {
	known := map[*ssa.Global]*ssa.Prototype{}
	for _, g := range m.Globals {
		if prototype := g.LibraryPrototype(); prototype != nil {
			known[g] = prototype
		}
	}
	return known
}
