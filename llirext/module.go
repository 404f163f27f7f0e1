package llirext

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Module is the index of a .ll file. It is safe for concurrent use.
type Module struct {
	// Name labels the module in errors.
	Name   string
	Triple string
	Layout *Layout
	Types  *Types
	// Funcs are the function definitions, in the order of the file.
	Funcs []*Global

	src        string
	newline    string
	layoutText string
	globals    map[name]*Global
	groups     map[int64]attrGroup
	metadata   numberTable[int32] // where each node's text starts
	// hasFixups is set if the text names a block from outside its function, or has a uselistorder.
	hasFixups bool

	implicit  sync.Map // name → *Global, for the intrinsics that are called but not declared
	templates templates
	linesOnce sync.Once
	lines     []int32
}

type attrGroup struct {
	Attrs
	unknownAt int32
}

// GlobalKind is the class of a [Global].
type GlobalKind uint8

// The kinds of global.
const (
	Function GlobalKind = iota
	Variable
	// Alias is another name for storage that some other global owns. An ifunc counts as one.
	Alias
)

// Global is a function, a global variable or an alias.
type Global struct {
	// Name is unescaped and has no @.
	Name string
	Kind GlobalKind
	// Type is that of the variable's contents, or the function's type.
	Type *Type
	// Constant marks a variable that is never written.
	Constant bool
	// Replaceable is set if the linker or loader may substitute a different definition,
	// and MayBeNull if there may be none at all.
	Replaceable, MayBeNull bool
	// Mergeable is set if the address is insignificant, so that it may equal another global's.
	Mergeable   bool
	ThreadLocal bool
	// Defined is set if the module has the body or the initializer.
	Defined bool
	// Align is a variable's stated alignment, or 0.
	Align int64
	// Attrs and Result are the attributes of a function and of what it returns.
	Attrs, Result Attrs
	Params        []Param
	Intrinsic     Intrinsic

	span           // all of it
	body      span // the braces of a function, or the initializer of a variable
	addrSpace uint32
	local     bool // dso_local
	allocates Attr // what its name says about the memory that it returns
	groups    []int64
	unknownAt int32          // of a word in the header that llopt does not know, or 0
	scope     string         // its !dbg attachment
	taken     map[name]int32 // the blocks that a blockaddress names, and where

	initOnce sync.Once
	init     *Const
}

// Param is a parameter in a function's header.
type Param struct {
	Attrs
	name span // empty if it is not written
}

// Source returns the module's text, as UTF-8 without a byte-order mark.
func (m *Module) Source() string { return m.src }

// Text returns the text of a global.
func (m *Module) Text(g *Global) string { return m.src[g.start:g.end] }

// Offset returns where the global starts in the module's source.
func (g *Global) Offset() int { return int(g.start) }

// TextSize returns the length of the global's text.
func (g *Global) TextSize() int { return int(g.end - g.start) }

// global finds a global by its spelling, or returns nil.
func (m *Module) global(spelling string) *Global {
	key := nameOf(spelling[1:])
	if g := m.globals[key]; g != nil || !strings.HasPrefix(key.text, "llvm.") {
		return g
	}
	g := &Global{Name: key.text, Type: m.Types.function(m.Types.Void, nil, true)}
	g.recognize()
	first, _ := m.implicit.LoadOrStore(key, g)
	return first.(*Global)
}

// maxInitializer bounds the text of the initializers that are decoded, strings aside.
const maxInitializer = 1 << 20

// Initializer returns what a variable is sure to hold when the program starts, or nil.
// It is decoded when it is first asked for.
func (m *Module) Initializer(g *Global) *Const {
	if g.Kind != Variable || !g.Defined || g.Replaceable {
		return nil
	}
	g.initOnce.Do(func() {
		if g.body.end-g.body.start > maxInitializer && m.src[g.body.start] != 'c' {
			return
		}
		var ignored error // an initializer that cannot be read is merely not known
		defer catch(&ignored)
		p := m.newParser()
		p.seek(g.body.start)
		g.init = p.constant(g.Type)
	})
	return g.init
}

// namedSpace finds an address space that the data layout names, as in p2(global):32:32.
func (m *Module) namedSpace(quoted string) (uint64, error) {
	if len(quoted) < 2 || quoted[0] != '"' {
		return 0, errors.New("not a name")
	}
	found := regexp.MustCompile(`p[a-z]*(\d*)\(([^)]*)\)`).FindAllStringSubmatch(m.layoutText, -1)
	for _, spec := range found {
		if spec[2] == Unquote(quoted) {
			return strconv.ParseUint("0"+spec[1], 10, 24)
		}
	}
	return 0, errors.New("no such address space")
}

// IsZeroInitialized reports whether a variable is sure to start as zeroinitializer. It decodes nothing.
func (m *Module) IsZeroInitialized(g *Global) bool {
	return g.Kind == Variable && g.Defined && !g.Replaceable && m.src[g.body.start:g.body.end] == "zeroinitializer"
}
