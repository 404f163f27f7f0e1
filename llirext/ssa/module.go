package ssa

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/token"
)

// Module is what the functions of one file share. Once it is read, it is safe for concurrent use.
type Module struct {
	// File places messages.
	*token.File
	Triple string
	Layout *Layout
	Types  *Types
	// Globals are the functions, variables and aliases, and Funcs the function definitions, in the order of the file.
	Globals, Funcs []*Global
	Comdats        []*Comdat
	// NamedMetadata are the lists such as !llvm.module.flags, in the order of the file.
	NamedMetadata []NamedMetadata
	// Release is the oldest LLVM that is known to read the module. A pass writes nothing that is newer.
	Release int
	// Loader decodes the parts that are read only when someone asks.
	Loader Loader

	byName      map[token.Name]*Global
	typeTags    sync.Once
	hasTypeTags bool
	mu          sync.RWMutex
	added       map[string]*Global // the intrinsics that the file does not declare, and the tables of passes
}

// Loader decodes a module's initializers and metadata on demand. It is safe for concurrent use.
type Loader interface {
	// Initializer decodes a variable's initializer, or what an alias stands for.
	Initializer(g *Global) (*Const, error)
	// Node decodes a node of the file.
	Node(ref *Metadata) (*Node, error)
	// References yields the globals that a global's header and body or initializer name, once for each time.
	References(g *Global) iter.Seq[Reference]
}

// Reference is one place where a global is named.
type Reference struct {
	To *Global
	// IsCall is set if it is the callee of a call, and IsAlwaysInline if that call itself may say alwaysinline.
	IsCall, IsAlwaysInline bool
}

// NamedMetadata is a list such as !llvm.module.flags.
type NamedMetadata struct {
	// Name has no "!".
	Name string
	List *Metadata
}

// Comdat is a group of globals that the linker keeps or drops together.
type Comdat struct {
	// Name is spelled without its "$".
	Name, Selection string
	Span            token.Span
	// HadMember is set if the input has a global in it.
	HadMember bool
}

// The releases of LLVM that added something that passes write.
const (
	OldestRelease       = 14
	ReleaseMemory       = 16 // memory(...)
	ReleaseDisjoint     = 18 // or disjoint, zext nneg
	ReleaseDebugRecords = 19 // also the flags of trunc, and getelementptr's nuw and nusw
	ReleaseSameSign     = 20
	ReleaseCaptures     = 21
)

// WritableFlags returns the flags of an instruction that the module's release is sure to read.
func (m *Module) WritableFlags(op Op) Flags {
	flags := op.Flags()
	switch {
	case op == OpICmp && m.Release < ReleaseSameSign, op == OpTrunc && m.Release < ReleaseDebugRecords,
		(op == OpOr || op == OpZExt) && m.Release < ReleaseDisjoint,
		op == OpUIToFP || op == OpSIToFP || op == OpFPExt || op == OpFPTrunc:
		return 0
	case op == OpGEP && m.Release < ReleaseDebugRecords:
		return FlagInBounds | FlagNUSW
	}
	return flags
}

// Define enters a global while the module is being read. It reports false if the name is taken.
func (m *Module) Define(g *Global) bool {
	if m.byName == nil {
		m.byName = map[token.Name]*Global{}
	}
	key := token.Name{Text: g.Name, Numbered: g.Numbered}
	if m.byName[key] != nil {
		return false
	}
	m.byName[key], g.Index = g, int32(len(m.Globals))
	m.Globals = append(m.Globals, g)
	return true
}

// Lookup returns the global that the file defines or declares under a name, or nil.
func (m *Module) Lookup(name token.Name) *Global { return m.byName[name] }

// Find returns the global of a name that the file has, even as an intrinsic that it calls without a declaration, or nil.
func (m *Module) Find(name string) *Global {
	if g := m.byName[token.Name{Text: name}]; g != nil {
		return g
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if g := m.added[name]; g != nil && g.Implicit {
		return g
	}
	return nil
}

// Resolve is [Module.Lookup] for a use, which since LLVM 21 may name an intrinsic that is not declared.
func (m *Module) Resolve(name token.Name) *Global {
	if g := m.byName[name]; g != nil || !strings.HasPrefix(name.Text, "llvm.") {
		return g
	}
	return m.add(name.Text, nil)
}

// Declare returns the intrinsic of a name. If the file lacks it, the output gets a declaration of a type.
// It returns nil if the name stands for something else. An intrinsic's name implies its attributes.
func (m *Module) Declare(name string, signature *Type) *Global {
	g := m.byName[token.Name{Text: name}]
	if g == nil {
		g = m.add(name, signature)
	}
	if g.Type != signature && !g.Implicit {
		return nil
	}
	return g
}

// add enters an intrinsic. One that the file calls without declaring it stays undeclared, since its release needs no declaration.
func (m *Module) add(name string, signature *Type) *Global {
	m.mu.RLock()
	g := m.added[name]
	m.mu.RUnlock()
	if g != nil {
		return g
	}
	g = &Global{Name: name, Index: -1, Type: signature, AddrSpace: m.Layout.CodeSpace()}
	if signature == nil {
		g.Type, g.Implicit = m.Types.Function(m.Types.Void, nil, true), true
	}
	g.Describe(AttrList{})
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.added == nil {
		m.added = map[string]*Global{}
	}
	if m.added[name] == nil {
		m.added[name] = g
	}
	return m.added[name]
}

// Declared returns what [Module.Declare] and [Module.AddTable] added, by name.
func (m *Module) Declared() []*Global {
	m.mu.RLock()
	defer m.mu.RUnlock()
	added := slices.SortedFunc(maps.Values(m.added), func(a, b *Global) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(added, func(g *Global) bool { return g.Implicit })
}

// maxInitializer bounds the text of the initializers that are decoded, strings aside.
const maxInitializer = 1 << 20

// Initializer returns what a variable is sure to hold when the program starts, or nil.
// It is decoded when it is first asked for.
func (m *Module) Initializer(g *Global) *Const {
	if g.Kind != GlobalVariable || !g.Defined || g.Replaceable {
		return nil
	}
	g.initOnce.Do(func() {
		isString := g.Type.Kind == ArrayType && g.Type.Elem == m.Types.I8
		if g.Body.End-g.Body.Start <= maxInitializer || isString {
			g.init, _ = m.Loader.Initializer(g) // one that cannot be read is merely not known
		}
	})
	return g.init
}

// IsZeroInitialized reports whether a variable is sure to start as zeroinitializer.
func (m *Module) IsZeroInitialized(g *Global) bool {
	return g.Kind == GlobalVariable && g.Defined && !g.Replaceable && g.ZeroInitializer
}

// Flag returns the value of a module flag that is an integer.
func (m *Module) Flag(name string) (int64, bool) {
	for _, named := range m.NamedMetadata {
		if named.Name != "llvm.module.flags" {
			continue
		}
		flags := m.Node(named.List)
		for i := range flags.Len() {
			if flag := flags.Node(i); flag.Text(1) == name {
				return flag.Int(2)
			}
		}
	}
	return 0, false
}

// HasTypeTags reports whether any access in the module may have a !tbaa.
func (m *Module) HasTypeTags() bool {
	m.typeTags.Do(func() { m.hasTypeTags = strings.Contains(m.Text, "!tbaa") })
	return m.hasTypeTags
}
