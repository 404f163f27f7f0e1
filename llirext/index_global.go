package llirext

// linkageWords may come before "global", "constant", "alias" or a function's result type.
var linkageWords = wordSet(`private internal available_externally linkonce linkonce_odr weak weak_odr common
	appending extern_weak external dso_local dso_preemptable default hidden protected dllimport dllexport
	thread_local unnamed_addr local_unnamed_addr externally_initialized`)

// linkage reads the words of linkageWords into g, and reports whether they make it a declaration.
func (x *indexer) linkage(g *Global) (external bool) {
	for x.kind == tokWord && linkageWords[x.text()] {
		switch x.take(tokWord, "") {
		case "external":
			external = true
		case "extern_weak":
			external, g.MayBeNull, g.Replaceable = true, true, true
		case "weak", "linkonce", "common", "appending", "externally_initialized":
			g.Replaceable = true
		case "private", "internal", "dso_local", "hidden", "protected":
			g.local = true
		case "unnamed_addr", "local_unnamed_addr":
			g.Mergeable = true
		case "thread_local":
			if g.ThreadLocal = true; x.kind == '(' {
				x.skipBrackets(nil)
			}
		}
	}
	return external
}

// declare enters g under the name that is the current token.
func (x *indexer) declare(g *Global) {
	at := x.start
	spelling := x.take(tokGlobal, "a global name")
	key := nameOf(spelling[1:])
	if x.m.globals[key] != nil && key.text != "" {
		x.failAt(at, "%s is defined twice", spelling)
	}
	if key.text == "" { // @"" takes the next number
		key = x.nextUnnamed()
	}
	g.Name = key.text
	x.m.globals[key] = g
	if key.numbered {
		x.unnamed = decimal(key.text) + 1
	}
}

func (x *indexer) variable() {
	g := &Global{Kind: Variable}
	g.start = x.start
	x.declare(g)
	x.expect('=')
	external := x.linkage(g)
	g.addrSpace = x.addrSpace(0)
	x.linkage(g)
	switch {
	case x.acceptWord("constant"):
		g.Constant = true
	case x.acceptWord("alias"), x.acceptWord("ifunc"):
		g.Kind = Alias
	default:
		x.expectWord("global")
	}
	g.Type = x.typ()
	if g.Kind == Alias {
		if x.expect(','); x.atType() {
			g.addrSpace = x.typ().AddrSpace
		}
	}
	if g.Defined = !external || g.Kind == Alias; g.Defined {
		g.body.start = x.start
		x.skipConstant()
		g.body.end = x.prevEnd
	}
	for x.accept(',') {
		x.variableClause(g)
	}
	for x.accept(tokGroup) || x.kind == tokString {
		x.attributes(new(Attrs), onResult)
	}
	g.end = x.prevEnd
}

// skipConstant moves past a constant without decoding it.
func (x *indexer) skipConstant() {
	if x.kind == tokWord {
		switch word := x.text(); {
		case word == "c", word == "dso_local_equivalent", word == "no_cfi":
			x.next()
		case opByName[word] != 0, word == "splat", word == "blockaddress", word == "ptrauth":
			for x.kind == tokWord {
				if x.acceptWord("inrange") && x.kind == '(' {
					x.skipBrackets(nil)
				} else {
					x.next()
				}
			}
		case isTypeWord(word), word == "define", word == "declare", word == "attributes":
			x.expected("an initializer")
		}
	} else if x.kind == tokGlobal && x.followedBy('=') {
		x.expected("an initializer")
	}
	x.skipItem(x.refer)
}

func (x *indexer) variableClause(g *Global) {
	if x.accept(tokMeta) {
		x.skipNode(x.refer)
		return
	}
	if x.take(tokWord, "a section, an alignment or an attachment") == "align" {
		g.Align = int64(min(x.count(), 1<<32))
	} else if x.kind == tokString || x.kind == '(' {
		x.skipItem(nil)
	}
}

func (x *indexer) function(defined bool) {
	g := &Global{Kind: Function, Defined: defined}
	g.start = x.start
	for x.next(); !defined && x.accept(tokMeta); {
		x.skipNode(x.refer)
	}
	x.linkage(g)
	x.convention()
	for x.attributes(&g.Result, onResult); x.kind == tokWord && !x.atType(); x.attributes(&g.Result, onResult) {
		x.skipUnknown(&g.Attrs, &g.unknownAt)
	}
	result := x.typ()
	x.declare(g)
	x.parameters(g, result)
	g.addrSpace = x.m.Layout.codeSpace
	for x.functionClause(g) {
	}
	if defined {
		if x.kind != '{' {
			x.expected("'{'")
		}
		g.body.start = x.start
		x.skipBody(x.referNode)
		g.body.end = x.prevEnd
		x.m.Funcs = append(x.m.Funcs, g)
	}
	g.end = x.prevEnd
	x.functions = append(x.functions, g)
}

// convention reads an optional calling convention.
func (p *parser) convention() {
	if p.kind != tokWord || !isConvention(p.text()) {
		return
	}
	start := p.start
	if p.take(tokWord, "") == "cc" {
		p.count()
	} else if p.kind == '(' {
		p.skipBrackets(nil)
	}
	if p.attrLog != nil {
		*p.attrLog = append(*p.attrLog, attrSite{span: span{start, p.prevEnd}, place: onResult})
	}
}

func (x *indexer) parameters(g *Global, result *Type) {
	variadic := false
	x.expect('(')
	x.params = x.params[:0]
	x.list(')', func() {
		if variadic = x.accept(tokDots); variadic {
			return
		}
		t := x.typ()
		x.typeStack = append(x.typeStack, t)
		var param Param
		for x.attributes(&param.Attrs, 0); x.kind == tokWord; x.attributes(&param.Attrs, 0) {
			x.skipUnknown(&g.Attrs, &g.unknownAt)
		}
		if x.kind == tokLocal {
			param.name = x.span
			x.next()
		}
		x.params = append(x.params, param)
	})
	g.Params = append([]Param(nil), x.params...)
	g.Type = x.types.function(result, x.typeStack, variadic)
	x.typeStack = x.typeStack[:0]
}

// functionClause reads one of the things that may follow a function's parameters, if there is one.
func (x *indexer) functionClause(g *Global) bool {
	x.linkage(g)
	x.attributes(&g.Attrs, onCall)
	switch {
	case x.kind == tokGroup:
		g.groups = append(g.groups, decimal(x.take(tokGroup, "")[1:]))
	case x.kind == tokMeta && g.Defined:
		isScope := x.take(tokMeta, "") == "!dbg"
		start := x.start
		if x.skipNode(x.refer); isScope {
			g.scope = x.src[start:x.prevEnd]
		}
	case x.kind != tokWord:
		return false
	default:
		return x.functionKeyword(g)
	}
	return true
}

func (x *indexer) functionKeyword(g *Global) bool {
	switch word := x.text(); word {
	case "addrspace":
		g.addrSpace = x.addrSpace(0)
	case "section", "partition", "gc":
		x.next()
		x.take(tokString, "a string")
	case "comdat":
		if x.next(); x.kind == '(' {
			x.skipBrackets(nil)
		}
	case "prefix", "prologue", "personality":
		x.next()
		x.typ()
		x.skipConstant()
	case "define", "declare", "attributes", "target", "source_filename", "module", "deplibs", "uselistorder", "uselistorder_bb":
		return false
	default:
		if !linkageWords[word] {
			x.skipUnknown(&g.Attrs, &g.unknownAt)
		}
	}
	return true
}
