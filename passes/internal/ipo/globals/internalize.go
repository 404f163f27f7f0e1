package globals

import (
	"maps"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Internalize takes the module for a whole program, and makes every definition local that nothing outside it can name.
type Internalize struct{}

var _ program.Restater = Internalize{}

// Prepare does nothing.
func (Internalize) Prepare(*program.Program, program.Reader) {}

// Restate changes the linkages. It refuses a module of which nothing would be left.
func (Internalize) Restate(p *program.Program, m *text.Module) error {
	listed, assembly, borrowed := usedLists(p), m.NamedByAssembly(), namedElsewhere(p)
	var hidden []*ssa.Global
	visibleComdats, hasEntry, hasKept := map[*ssa.Comdat]bool{}, false, false
	for _, g := range m.Globals {
		if !g.Defined || g.Linkage.IsLocal() || g.Linkage == ssa.LinkageAvailableExternally || g.Linkage == ssa.LinkageAppending {
			continue
		}
		switch {
		case isExported(p, g) || isEntry(g):
			hasEntry = true
			keep(g)
		case assembly[g.Name] || strings.HasPrefix(g.Name, "llvm.") || g.MayBeCalledUnseen():
			keep(g)
		case listed[g] || g.Section != "" && !g.Linkage.IsDiscardable() || isSharedWithLibrary(g) || borrowed[g]:
		default:
			hidden = append(hidden, g)
			continue
		}
		visibleComdats[comdatOf(p, g)], hasKept = true, true
	}
	isKeptData := len(m.Funcs) == 0 && hasKept // such as a table in a section
	if !hasEntry && !isKeptData {
		return &token.Error{File: m.Name, Message: "there is no main, and no definition is chosen by --export, so nothing would be left"}
	}
	// The system's linker may take another copy of a comdat, which must then stand for all of its members.
	delete(visibleComdats, nil)
	for _, g := range hidden {
		if !visibleComdats[comdatOf(p, g)] {
			g.SetLinkage(ssa.LinkageInternal)
		}
	}
	dissolveComdats(m, visibleComdats)
	p.Linked, p.Main = true, onlyEntered(p, m.Find("main"), assembly)
	return nil
}

func isExported(p *program.Program, g *ssa.Global) bool {
	return p.Exported != nil && p.Exported(g.Name)
}

// dissolveComdats takes the members out of each comdat that is not visible, so that each can be deleted by itself. A comdat
// with a member in a section stays whole: the system's linker may need to drop those together, and COFF needs the key.
func dissolveComdats(m *text.Module, visible map[*ssa.Comdat]bool) {
	stays := maps.Clone(visible)
	for _, g := range m.Globals {
		if g.Comdat != nil && g.Section != "" {
			stays[g.Comdat] = true
		}
	}
	for _, g := range m.Globals {
		if g.Comdat != nil && !stays[g.Comdat] {
			g.Comdat, g.Restated = nil, true
		}
	}
}

// namedElsewhere returns the mutable variables that an available_externally definition names. The real one, in a library, does too.
func namedElsewhere(p *program.Program) map[*ssa.Global]bool {
	named := map[*ssa.Global]bool{}
	for _, g := range p.Module.Globals {
		if g.Linkage != ssa.LinkageAvailableExternally {
			continue
		}
		for _, ref := range p.Node(g).References {
			named[ref.To] = ref.To.Kind == ssa.GlobalVariable && !ref.To.Constant
		}
	}
	return named
}

// keep has a definition stay even if its module does not use it.
func keep(g *ssa.Global) {
	switch g.Linkage {
	case ssa.LinkageLinkOnce:
		g.SetLinkage(ssa.LinkageWeak)
	case ssa.LinkageLinkOnceODR:
		g.SetLinkage(ssa.LinkageWeakODR)
	}
}

// comdatOf returns the comdat of a global, or of what an alias names.
func comdatOf(p *program.Program, g *ssa.Global) *ssa.Comdat {
	if refs := p.Node(g).References; g.Kind == ssa.GlobalAlias && len(refs) > 0 {
		return refs[0].To.Comdat
	}
	return g.Comdat
}

// usedLists returns the members of llvm.used and llvm.compiler.used.
func usedLists(p *program.Program) map[*ssa.Global]bool {
	listed := map[*ssa.Global]bool{}
	for _, name := range [...]string{"llvm.used", "llvm.compiler.used"} {
		if list := p.Module.Find(name); list != nil && list.Index >= 0 {
			for _, ref := range p.Node(list).References {
				listed[ref.To] = true
			}
		}
	}
	return listed
}

// entries are the functions with which some system starts a program or a library.
var entries = []string{"main", "_start", "wmain", "WinMain", "wWinMain", "DllMain", "__main_argc_argv", "__main_void"}

// isEntry reports whether a definition is one that the program or the library is there for.
func isEntry(g *ssa.Global) bool {
	_, isWasmExport := g.Written.Func.Find(`"wasm-export-name"`)
	return slices.Contains(entries, g.Name) || g.Storage == "dllexport" || isWasmExport || strings.HasSuffix(g.Convention, "_kernel")
}

// libraryVariables are those of the C library that programs define for themselves, and that the library then reads and writes.
var libraryVariables = strings.Fields(`environ _environ __environ optarg opterr optind optopt optreset daylight timezone tzname signgam
	program_invocation_name program_invocation_short_name __progname error_print_progname error_one_per_line obstack_alloc_failed_handler
	argp_program_version argp_program_version_hook argp_program_bug_address argp_err_exit_status`)

// isSharedWithLibrary reports whether a global is a variable of the C library, or one of namespace std, of which the C++ library may use the same copy.
func isSharedWithLibrary(g *ssa.Global) bool {
	name, isMangled := strings.CutPrefix(g.Name, "_Z")
	isOfStd := isMangled && strings.HasPrefix(strings.TrimLeft(name, "GVZNK"), "St")
	return g.Kind == ssa.GlobalVariable && (isOfStd || slices.Contains(libraryVariables, g.Name))
}

// onlyEntered returns main if nothing names it, in the program or outside, or else nil.
func onlyEntered(p *program.Program, main *ssa.Global, assembly map[string]bool) *ssa.Global {
	if main == nil || main.Kind != ssa.GlobalFunction || !main.Defined {
		return nil
	}
	if isExported(p, main) || assembly[main.Name] || slices.Contains(p.Pinned, main) {
		return nil
	}
	for _, g := range p.Module.Globals {
		if slices.ContainsFunc(p.Node(g).References, func(ref ssa.Reference) bool { return ref.To == main }) {
			return nil
		}
	}
	return main
}
