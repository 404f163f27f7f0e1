package text

import (
	"slices"
	"strconv"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// header is the parts of a function's header that may name what is defined later.
type header struct {
	g     *ssa.Global
	attrs ssa.AttrList
	// runs are where the function's own attributes are.
	runs []token.Span
	// attrsEnd is where more of them may go.
	attrsEnd int32
	// Where the type of each of these constants starts, or 0.
	personality, prefix, prologue int32
}

// oneOf moves past the current token and returns it, if it is one of some keywords.
func (x *indexer) oneOf(words ...string) string {
	if x.Kind != token.Word || !slices.Contains(words, x.Text()) {
		return ""
	}
	return x.Take(token.Word, "")
}

// linkage reads the words that start the header of any global, and reports whether they make a variable a declaration.
func (x *indexer) linkage(g *ssa.Global) (declares bool) {
	if linkage, ok := ssa.LinkageNamed(x.Text()); ok {
		g.Linkage, g.MayBeNull, g.Replaceable = linkage, linkage == ssa.LinkageExternWeak, linkage.IsInterposable()
		declares = linkage == ssa.LinkageExternal || linkage == ssa.LinkageExternWeak
		x.Next()
	}
	g.Preemption = x.oneOf("dso_local", "dso_preemptable")
	if !x.AcceptWord("default") {
		g.Visibility = x.oneOf("hidden", "protected")
	}
	g.Storage = x.oneOf("dllimport", "dllexport")
	if second, ok := ssa.LinkageNamed(x.Text()); ok {
		x.Failf(x.Start, "a global has one linkage, which comes first; '%s' cannot stand here", second)
	}
	return declares
}

func (x *indexer) threadLocal(g *ssa.Global) {
	start := x.Start
	if !x.AcceptWord("thread_local") {
		return
	}
	if x.Accept('(') {
		if x.oneOf("localdynamic", "initialexec", "localexec") == "" {
			x.Expected("localdynamic, initialexec or localexec")
		}
		x.Expect(')')
	}
	g.ThreadModel, g.ThreadLocal = x.since(start), true
}

// address reads whether a global's address matters, and its address space.
func (x *indexer) address(g *ssa.Global) {
	g.Unnamed = x.oneOf("unnamed_addr", "local_unnamed_addr")
	g.Mergeable = g.Unnamed != ""
	if x.Is("addrspace") {
		g.AddrSpace, g.HasAddrSpace = x.addrSpace(), true
	}
}

// declare enters g under the name that is the current token.
func (x *indexer) declare(g *ssa.Global) {
	at := x.Start
	spelling := x.Take(token.Global, "a global name")
	key := token.NameOf(spelling[1:])
	if key.Text == "" { // @"" takes the next number
		key = token.Name{Text: strconv.FormatInt(x.unnamed, 10), Numbered: true}
	}
	g.Name, g.Numbered = key.Text, key.Numbered
	if !x.m.Define(g) {
		x.Failf(at, "%s is defined twice", spelling)
	}
	if key.Numbered {
		if token.Decimal(key.Text) < x.unnamed {
			x.Failf(at, "this must be numbered @%d or higher", x.unnamed)
		}
		x.unnamed = token.Decimal(key.Text) + 1
	}
	x.m.entries = append(x.m.entries, entry{firstMention: int32(len(x.m.mentions))})
}

// finish ends the text of the global that was declared last.
func (x *indexer) finish(g *ssa.Global, attachments []ssa.Attachment) {
	g.Span.End, g.Attachments = x.PrevEnd, ssa.NewAttachments(attachments...)
	x.m.entries[g.Index].endMention = int32(len(x.m.mentions))
	if slices.ContainsFunc(attachments, func(a ssa.Attachment) bool { return a.Name == "absolute_symbol" }) {
		g.MayBeNull, g.Mergeable = true, true
	}
}

func (x *indexer) attachment() ssa.Attachment {
	name := x.Take(token.Meta, "")[1:]
	return ssa.NewAttachment(name, x.indexedNode())
}

func (x *indexer) variable() {
	g := &ssa.Global{Kind: ssa.GlobalVariable}
	g.Span.Start = x.Start
	x.declare(g)
	x.Expect('=')
	spans := &x.m.entries[g.Index].headerSpans
	spans.words.Start = x.PrevEnd
	external := x.linkage(g)
	x.threadLocal(g)
	x.address(g)
	if x.AcceptWord("externally_initialized") {
		g.ExternallyInitialized, g.Replaceable = true, true
	}
	spans.words.End = x.End
	g.Constant, g.IsIFunc = x.Is("constant"), x.Is("ifunc")
	switch {
	case g.Constant:
		x.Next()
	case g.IsIFunc || x.Is("alias"):
		g.Kind = ssa.GlobalAlias
		x.Next()
	default:
		x.ExpectWord("global")
	}
	g.Type = x.typ()
	if g.Kind == ssa.GlobalAlias {
		x.Expect(',')
		if x.atType() {
			g.AddrSpace = x.typ().AddrSpace
		} else {
			g.AddrSpace = x.resultSpace()
		}
	}
	g.Defined = !external || g.Kind == ssa.GlobalAlias
	if g.Defined {
		g.Body.Start, g.ZeroInitializer = x.Start, x.Is("zeroinitializer")
		x.skipConstant()
		g.Body.End = x.PrevEnd
	}
	spans.align = token.Span{Start: x.PrevEnd, End: x.PrevEnd}
	var attachments []ssa.Attachment
	for before := x.PrevEnd; x.Accept(','); before = x.PrevEnd {
		if x.Kind == token.Meta {
			attachments = append(attachments, x.attachment())
		} else if !x.placement(g, before) {
			x.otherClause(g)
		}
	}
	if x.Kind == token.Group || x.Kind == token.String {
		x.headers = append(x.headers, header{g: g, runs: []token.Span{x.skipAttributes(onCall)}})
	}
	x.finish(g, attachments)
}

// resultSpace returns the address space of the cast or the getelementptr that starts here, without moving past it.
func (x *indexer) resultSpace() (space uint32) {
	here := x.Lexer
	defer func() { x.Lexer = here }()
	isGEP := x.Is("getelementptr")
	x.expressionWords(x.expressionStart())
	x.Expect('(')
	x.typ()
	if isGEP {
		x.Expect(',')
	} else {
		mentions := len(x.m.mentions)
		x.skipConstant()
		x.m.mentions = x.m.mentions[:mentions]
		x.ExpectWord("to")
	}
	return x.typ().AddrSpace
}

// skipConstant moves past a constant without decoding it.
func (x *indexer) skipConstant() {
	if x.Kind == token.Word {
		word := x.Text()
		_, isOp := ssa.OpNamed(word)
		switch {
		case word == "c", word == "dso_local_equivalent", word == "no_cfi":
			x.Next()
		case isOp, word == "splat", word == "blockaddress", word == "ptrauth":
			x.expressionWords(x.expressionStart())
		case isTypeWord(word), word == "define", word == "declare", word == "attributes":
			x.Expected("an initializer")
		}
	} else if x.Kind == token.Global && x.FollowedBy('=') {
		x.Expected("an initializer")
	}
	x.SkipItem(x.referFromConstant)
}

// placement reads a clause that says where a variable or a function lies, if there is one. Its separator starts at an offset.
func (x *indexer) placement(g *ssa.Global, from int32) bool {
	spans := &x.m.entries[g.Index].headerSpans
	switch {
	case x.AcceptWord("section"):
		g.Section = x.Take(token.String, "a string")
	case x.AcceptWord("partition"):
		g.Partition = x.Take(token.String, "a string")
	case x.AcceptWord("align"):
		parens := x.Accept('(')
		g.Align = x.alignmentValue()
		if parens {
			x.Expect(')')
		}
		spans.align = token.Span{Start: from, End: x.PrevEnd}
	case x.AcceptWord("comdat"):
		g.Comdat = x.comdatOf(g)
		g.Comdat.HadMember = true
		spans.comdat = token.Span{Start: from, End: x.PrevEnd}
	default:
		return false
	}
	return true
}

// comdatOf reads what follows the word comdat. Without a name it means the global's own.
func (x *indexer) comdatOf(g *ssa.Global) *ssa.Comdat {
	if !x.Accept('(') {
		return x.comdat(g.Ident()[1:])
	}
	name := x.Take(token.Comdat, "the name of a comdat")
	x.Expect(')')
	return x.comdat(name[1:])
}

// otherClause reads a word, with its string or brackets, that no pass looks at.
func (x *indexer) otherClause(g *ssa.Global) {
	start := x.Start
	x.Take(token.Word, "a section, an alignment or an attachment")
	if x.Kind == token.String || x.Kind == '(' {
		x.SkipItem(nil)
	}
	g.Clauses = append(g.Clauses, x.since(start))
}

func (x *indexer) function(defined bool) {
	g := &ssa.Global{Kind: ssa.GlobalFunction, Defined: defined, AddrSpace: x.m.Layout.CodeSpace()}
	h := header{g: g}
	g.Span.Start, x.unknownAt = x.Start, 0
	var attachments []ssa.Attachment
	x.Next()
	for !defined && x.Kind == token.Meta {
		attachments = append(attachments, x.attachment())
	}
	words := token.Span{Start: x.PrevEnd}
	x.linkage(g)
	words.End = x.PrevEnd
	g.Convention = x.convention()
	h.attrs.Result = x.attributes(onParam)
	resultAt := x.Start
	result := x.typ()
	x.checkResult(result, resultAt)
	x.declare(g)
	x.m.entries[g.Index].words = words
	x.parameters(&h, result)
	x.functionClauses(&h)
	for defined && x.Kind == token.Meta {
		attachments = append(attachments, x.attachment())
	}
	x.m.entries[g.Index].unknownAt = x.unknownAt
	if defined {
		if x.Kind != '{' {
			x.Expected("'{'")
		}
		g.Body.Start = x.Start
		x.SkipBody(x.referFromBody)
		g.Body.End = x.PrevEnd
		x.m.Funcs = append(x.m.Funcs, g)
	}
	x.finish(g, attachments)
	x.headers = append(x.headers, h)
}

func (x *indexer) parameters(h *header, result *ssa.Type) {
	variadic := false
	x.Expect('(')
	x.paramSets, x.paramAt = x.paramSets[:0], x.paramAt[:0]
	x.List(')', func() {
		variadic = x.acceptDots()
		if variadic {
			return
		}
		t := x.valueType()
		x.paramSets = append(x.paramSets, x.attributes(onParam))
		x.typeStack = append(x.typeStack, t)
		var name token.Span
		if x.Kind == token.Local {
			name = x.Span
			x.Next()
		}
		x.paramAt = append(x.paramAt, name)
	})
	h.g.Params, h.attrs.Params = slices.Clone(x.paramAt), slices.Clone(x.paramSets)
	h.g.Type = x.types.Function(result, x.typeStack, variadic)
	x.typeStack = x.typeStack[:0]
}

// functionClauses reads what may follow a function's parameters, in the order that LLVM demands.
func (x *indexer) functionClauses(h *header) {
	g, paramsEnd := h.g, x.PrevEnd
	x.address(g)
	x.m.entries[g.Index].address, h.attrsEnd = token.Span{Start: paramsEnd, End: x.PrevEnd}, x.PrevEnd
	for x.atAttribute(onHeader) || x.Is("align") {
		if !x.placement(g, x.PrevEnd) {
			h.runs = append(h.runs, x.skipAttributes(onHeader))
			h.attrsEnd = x.PrevEnd
		}
	}
	for _, word := range [...]string{"section", "partition", "comdat", "align"} {
		if x.Is(word) {
			x.placement(g, x.PrevEnd)
		}
	}
	if x.Is("prefalign") {
		x.otherClause(g)
	}
	if x.AcceptWord("gc") {
		g.GC = x.Take(token.String, "a string")
	}
	h.prefix = x.headerConstant("prefix")
	h.prologue = x.headerConstant("prologue")
	h.personality = x.headerConstant("personality")
}

// headerConstant moves past a keyword and its constant, and returns where that starts, or 0 if there is none.
func (x *indexer) headerConstant(word string) int32 {
	if !x.AcceptWord(word) {
		return 0
	}
	at := x.Start
	x.typ()
	x.skipConstant()
	return at
}

// finishHeaders reads the parts of the headers that had to wait.
func (x *indexer) finishHeaders() {
	constant := func(at int32) *ssa.Const {
		if at == 0 {
			return nil
		}
		x.MoveTo(at)
		return x.constant(x.typ())
	}
	for i := range x.headers {
		h := &x.headers[i]
		g := h.g
		for _, run := range h.runs {
			h.attrs.Func = joined(h.attrs.Func, x.attrSet(run))
			x.findUnknownGroup(g, run)
		}
		if g.Kind == ssa.GlobalFunction && g.Defined {
			x.adoptProcessor(h)
		}
		if g.Kind == ssa.GlobalFunction {
			g.Describe(h.attrs)
		} else {
			g.Written = h.attrs
		}
		g.Personality, g.Prefix, g.Prologue = constant(h.personality), constant(h.prefix), constant(h.prologue)
	}
	x.noteReleases()
}

func joined(a, b *ssa.AttrSet) *ssa.AttrSet {
	if a == nil {
		return b
	}
	return ssa.WrittenAttrSet(a.String()+" "+b.String(), slices.Concat(a.List(), b.List()))
}

// findUnknownGroup notes where a group in a run of g's attributes has a word that llopt does not know.
func (x *indexer) findUnknownGroup(g *ssa.Global, run token.Span) {
	if !x.attrSet(run).Has(ssa.AttrUnknown) {
		return
	}
	e := &x.m.entries[g.Index]
	for x.MoveTo(run.Start); x.Start < run.End; x.Next() {
		if x.Kind == token.Group {
			e.unknownAt = max(e.unknownAt, x.m.groups[token.Decimal(x.Text()[1:])].unknownAt)
		}
	}
}
