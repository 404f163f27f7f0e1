package text

import "github.com/llopt/llopt/llirext/ssa"

// header writes a definition up to its opening brace.
func (p *printer) header(f *ssa.Func) {
	g := f.Global
	p.write("define")
	p.linkageWords(g, g.Linkage != ssa.LinkageExternal)
	p.signature(g, &f.Written, f.Args)
	p.clauses(g, f.GC, f.Personality)
	p.attachments(" ", g.Attachments.List())
	p.write(" {")
}

// clauses writes what follows a function's attributes.
func (p *printer) clauses(g *ssa.Global, gc string, personality *ssa.Const) {
	p.clause("section", g.Section)
	p.clause("partition", g.Partition)
	if g.Comdat != nil {
		p.write(" comdat")
		if g.Comdat.Name != g.Ident()[1:] {
			p.write("($", g.Comdat.Name, ")")
		}
	}
	if g.Align != 0 {
		p.write(" align ")
		p.number(uint64(g.Align))
	}
	for _, clause := range g.Clauses {
		p.word(clause)
	}
	p.clause("gc", gc)
	p.constantClause("prefix", g.Prefix)
	p.constantClause("prologue", g.Prologue)
	p.constantClause("personality", personality)
}

// declaration declares a function, with nothing that only a definition may have.
func (p *printer) declaration(g *ssa.Global) {
	p.write("declare")
	p.linkageWords(g, false)
	p.signature(g, &g.Written, nil)
}

// table defines a constant from [ssa.Module.AddTable].
func (p *printer) table(g *ssa.Global) {
	p.write(g.Ident(), " = private unnamed_addr")
	if g.AddrSpace != 0 {
		p.addrSpace(g.AddrSpace)
	}
	p.write(" constant ", p.m.Initializer(g).String())
}

// signature writes what a definition and a declaration share. The latter has no args.
func (p *printer) signature(g *ssa.Global, attrs *ssa.AttrList, args []*ssa.Value) {
	p.word(g.Convention)
	p.word(attrs.Result.String())
	p.write(" ", g.Type.Elem.String(), " ", g.Ident(), "(")
	for i, t := range g.Type.Fields {
		if i > 0 {
			p.write(", ")
		}
		p.write(t.String())
		p.word(attrs.Param(i).String())
		if args != nil {
			p.write(" ")
			p.name(args[i])
		}
	}
	p.dots(g.Type.Variadic, len(g.Type.Fields))
	p.write(")")
	p.addressWords(g)
	p.functionAttributes(attrs.Func)
}

// linkageWords writes the words that start the header of any global.
func (p *printer) linkageWords(g *ssa.Global, statesLinkage bool) {
	p.wordIf(statesLinkage, g.Linkage.String())
	p.word(g.Preemption)
	p.word(g.Visibility)
	p.word(g.Storage)
}

func (p *printer) addressWords(g *ssa.Global) {
	p.word(g.Unnamed)
	if g.HasAddrSpace {
		p.addrSpace(g.AddrSpace)
	}
}

// variableWords writes what stands between the "=" and the type of a variable or an alias.
func (p *printer) variableWords(g *ssa.Global, defined bool) {
	p.linkageWords(g, g.Linkage != ssa.LinkageExternal || !defined)
	p.word(g.ThreadModel)
	p.word(g.Unnamed)
	if g.Kind == ssa.GlobalAlias {
		p.wordIf(g.IsIFunc, "ifunc")
		p.wordIf(!g.IsIFunc, "alias")
		return
	}
	if g.AddrSpace != 0 {
		p.addrSpace(g.AddrSpace)
	}
	p.wordIf(g.ExternallyInitialized, "externally_initialized")
	p.wordIf(g.Constant, "constant")
	p.wordIf(!g.Constant, "global")
}

func (p *printer) variableAlignment(g *ssa.Global) {
	if g.Align != 0 {
		p.write(", align ")
		p.number(uint64(g.Align))
	}
}

// dots ends a list of some length with "...", if present says so.
func (p *printer) dots(present bool, length int) {
	switch {
	case present && length > 0:
		p.write(", ...")
	case present:
		p.write("...")
	}
}

func (p *printer) clause(keyword, value string) {
	if value != "" {
		p.write(" ", keyword, " ", value)
	}
}

func (p *printer) constantClause(keyword string, c *ssa.Const) {
	if c != nil {
		p.clause(keyword, c.String())
	}
}
