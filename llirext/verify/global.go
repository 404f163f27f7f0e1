package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Global returns the first fault in the header of any global, or in the initializer of a variable or the target of an alias.
func Global(m *ssa.Module, g *ssa.Global) (err error) {
	defer token.Catch(&err)
	c := checker{m, g.Offset()}
	for _, set := range append([]*ssa.AttrSet{g.Written.Func, g.Written.Result}, g.Written.Params...) {
		if i := slices.IndexFunc(set.List(), func(a ssa.Attribute) bool { return a.Set()&ssa.AttrUnknown != 0 }); i >= 0 {
			c.unknown(set.List()[i].Name, "an attribute")
		}
	}
	switch g.Kind {
	case ssa.GlobalFunction:
		c.header(g, &g.Written)
	case ssa.GlobalVariable:
		c.variable(g)
	case ssa.GlobalAlias:
		c.alias(g)
	}
	return nil
}

// unknown reports a word that a later LLVM may know.
func (c *checker) unknown(word, what string) {
	fault := c.m.Errorf(c.at, "unknown word '%.60s' where %s is expected", word, what)
	fault.Unknown = true
	panic(fault)
}

func (c *checker) linkage(g *ssa.Global) {
	isExternal := g.Linkage == ssa.LinkageExternal || g.Linkage == ssa.LinkageExternWeak
	switch {
	case !g.Defined && !isExternal:
		c.failf("a declaration is external or extern_weak, not %s", g.Linkage)
	case g.Defined && g.Linkage == ssa.LinkageExternWeak:
		c.failf("only a declaration can be extern_weak")
	case g.Kind != ssa.GlobalVariable && (g.Linkage == ssa.LinkageCommon || g.Linkage == ssa.LinkageAppending):
		c.failf("only a variable can have %s linkage", g.Linkage)
	case g.Linkage.IsLocal() && g.Visibility != "":
		c.failf("what is %s cannot be %s", g.Linkage, g.Visibility)
	case g.Storage == "dllimport" && (g.Preemption == "dso_local" || g.Defined && g.Linkage != ssa.LinkageAvailableExternally):
		c.failf("what is dllimport cannot be defined here, or dso_local")
	case g.Storage == "dllimport" && g.Visibility != "":
		c.failf("what is dllimport cannot be %s", g.Visibility)
	case g.Comdat != nil && g.Comdat.Selection == "":
		c.failf("use of undefined comdat $%s%s", g.Comdat.Name, token.FragmentHint)
	case g.Comdat != nil && (!g.Defined || g.Linkage == ssa.LinkageCommon):
		c.failf("a declaration or a common variable cannot be in a comdat")
	}
}

func (c *checker) header(g *ssa.Global, attrs *ssa.AttrList) {
	c.linkage(g)
	isIntrinsic := strings.HasPrefix(g.Name, "llvm.")
	params := g.Type.Fields
	c.attributes(attrs, signature{result: g.Type.Elem, count: len(params), param: func(i int) *ssa.Type { return params[i] }, isIntrinsicOrAsm: isIntrinsic})
	switch {
	case isIntrinsic && g.Defined:
		c.failf("%s cannot be defined: names that start with llvm. are for intrinsics", g.Ident())
	case !isIntrinsic && (isMetadataOrToken(g.Type.Elem) || slices.ContainsFunc(params, isMetadataOrToken)):
		c.failf("only an intrinsic takes or returns metadata or a token, but %s has type %s", g.Ident(), g.Type)
	case !g.Defined && g.Personality != nil:
		c.failf("a declaration cannot have a personality")
	case attrs.Func.Has(ssa.AttrBuiltin):
		c.failf("builtin is an attribute of a call, not of a function")
	case g.Unnamed != "unnamed_addr" && has(attrs.Func, "jumptable"):
		c.failf("jumptable needs unnamed_addr")
	}
	if g.Personality != nil {
		c.namesNothingReserved(g.Personality)
	}
	if size, found := attrs.Func.Find("allocsize"); found {
		for item := range strings.SplitSeq(size.Value, ", ") {
			if i := number(item); i >= uint64(len(params)) || params[i].Kind != ssa.IntType {
				c.failf("%s must name integer parameters, counted from 0", size)
			}
		}
	}
}

// initializer decodes that of a variable, or what an alias stands for.
func (c *checker) initializer(g *ssa.Global) *ssa.Const {
	value, err := c.m.Loader.Initializer(g)
	if err != nil {
		panic(err)
	}
	c.namesNothingReserved(value)
	return value
}

func (c *checker) namesNothingReserved(value *ssa.Const) {
	value.Globals(func(named *ssa.Global) {
		if named.Intrinsic != ssa.NotIntrinsic {
			c.failf("%s is an intrinsic, which can only be called", named.Ident())
		}
		if isUsedList(named) || named.IsConstructorList() {
			c.failf("%s is a list for LLVM, which no constant may name", named.Ident())
		}
	})
}

var variableClauses = []string{"code_model", "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"}

func (c *checker) variable(g *ssa.Global) {
	c.linkage(g)
	for _, clause := range g.Clauses {
		if word := strings.Fields(clause)[0]; !slices.Contains(variableClauses, word) {
			c.unknown(word, "a section, an alignment or an attachment")
		}
	}
	if !hasSize(g.Type) && (g.Defined || !g.Type.IsAggregate()) && !g.Type.IsOpaque() || g.Type.Scalable {
		c.failf("a global variable cannot have type %s", g.Type)
	}
	if g.Linkage == ssa.LinkageAppending && g.Type.Kind != ssa.ArrayType {
		c.failf("only an array can have appending linkage, not %s", g.Type)
	}
	for _, a := range g.Attachments.List() {
		if a.Name == "associated" && !c.mayBeLLVM14() && !isOnePointer(c.tuple(a)) {
			c.failf("!associated takes one pointer")
		}
	}
	if !g.Defined {
		return
	}
	value := c.initializer(g)
	if g.Linkage == ssa.LinkageCommon && (g.Constant || !isZero(value)) {
		c.failf("a common variable is not constant, and starts as zero")
	}
	c.specialVariable(g, value)
}

func isOnePointer(n *ssa.Node) bool {
	return n.Len() == 1 && n.Operands[0].Const != nil && n.Operands[0].Const.Typ.Kind == ssa.PointerType
}

func isZero(c *ssa.Const) bool {
	switch c.Kind {
	case ssa.ConstInt, ssa.ConstFloat:
		return c.UnsignedBig().Sign() == 0
	case ssa.ConstAggregate, ssa.ConstSplat:
		return !slices.ContainsFunc(c.Elems, func(elem *ssa.Const) bool { return !isZero(elem) })
	case ssa.ConstString:
		return strings.Trim(c.Data, "\x00") == ""
	}
	return c.Kind == ssa.ConstZero || c.Kind == ssa.ConstOpaque // whose value is not worked out
}

func isUsedList(g *ssa.Global) bool { return g.Name == "llvm.used" || g.Name == "llvm.compiler.used" }

// specialVariable checks the lists that LLVM knows by name.
func (c *checker) specialVariable(g *ssa.Global, value *ssa.Const) {
	if !isUsedList(g) && !g.IsConstructorList() {
		return
	}
	if g.Linkage != ssa.LinkageAppending {
		c.failf("%s has appending linkage, not %s", g.Ident(), g.Linkage)
	}
	if isUsedList(g) {
		c.usedList(g, value)
		return
	}
	fields := g.Type.Elem.Fields
	if len(fields) != 3 || fields[0] != c.m.Types.I32 || fields[1].Kind != ssa.PointerType || fields[2].Kind != ssa.PointerType {
		c.failf("%s is an array of { i32, ptr, ptr }, not of %s", g.Ident(), g.Type.Elem)
	}
}

func (c *checker) usedList(g *ssa.Global, value *ssa.Const) {
	if g.Type.Elem.Kind != ssa.PointerType || len(value.Elems) == 0 {
		c.failf("%s lists the addresses of one or more globals, and cannot be %.60s", g.Ident(), value)
	}
	for _, member := range value.Elems {
		if named := globalBehindCasts(member); named == nil || named.Numbered {
			c.failf("%s lists the addresses of globals that have a name, and %.60s is none", g.Ident(), member.Ident())
		}
	}
}

// globalBehindCasts returns the global whose own address a constant is, or nil.
func globalBehindCasts(c *ssa.Const) *ssa.Global {
	isOffset := func(index *ssa.Const) bool { return !isZero(index) }
	for c.Expr != nil {
		switch e := c.Expr; {
		case e.Op.IsCast(), e.Op == ssa.OpGEP && !slices.ContainsFunc(e.Args[1:], isOffset):
			c = e.Args[0]
		default:
			return nil
		}
	}
	if c.Kind != ssa.ConstAddress {
		return nil
	}
	return c.Global
}

func (c *checker) alias(g *ssa.Global) {
	c.linkage(g)
	target := c.initializer(g)
	if target.Typ.Kind != ssa.PointerType || target.Global == nil && target.Expr == nil {
		c.failf("an alias stands for the address of a global, not for %s", target.Ident())
	}
	target.Globals(func(named *ssa.Global) {
		isElsewhere := named.Linkage == ssa.LinkageAvailableExternally && g.Linkage != ssa.LinkageAvailableExternally
		switch {
		case named == g || !named.Defined || isElsewhere:
			c.failf("an alias stands for another global that is defined here, and %s is not", named.Ident())
		case !g.IsIFunc && named.IsAlias() && named.Linkage.IsInterposable():
			c.failf("an alias cannot stand for %s, an alias that the linker may replace", named.Ident())
		}
	})
	object := c.objectBehind(target)
	if g.IsIFunc && object != nil && (object.Kind != ssa.GlobalFunction || object.Type.Elem.Kind != ssa.PointerType) {
		c.failf("the resolver of an ifunc is a function that returns a pointer, and %s is not", object.Ident())
	}
}

// objectBehind follows aliases to the global that an address lies in, or nil. It fails on a cycle.
func (c *checker) objectBehind(address *ssa.Const) *ssa.Global {
	// Each alias walks its own chain, so a chain without a limit would take quadratic time.
	const maxChain = 100
	var chain []*ssa.Global
	for len(chain) < maxChain {
		var g *ssa.Global
		address.Globals(func(named *ssa.Global) { g = cmp.Or(g, named) })
		if g == nil || !g.IsAlias() {
			return g
		}
		if slices.Contains(chain, g) {
			c.failf("the alias %s leads back to itself", g.Ident())
		}
		chain, address = append(chain, g), c.initializer(g)
	}
	return nil
}
