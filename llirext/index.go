package llirext

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"
)

// Parse indexes a module: it reads the types, attributes and headers, and finds where each
// function body, initializer and metadata node lies. A [Reader] reads the bodies.
//
// The text may be UTF-8 or, with a byte-order mark, UTF-16. The module shares src's memory,
// so src must not change while the module is in use. An error is an [*Error].
func Parse(name string, src []byte) (_ *Module, err error) {
	defer catch(&err)
	text, err := decode(name, src)
	if err != nil {
		return nil, err
	}
	m := &Module{Name: name, src: text, newline: "\n"}
	if n := strings.IndexByte(text, '\n'); n > 0 && text[n-1] == '\r' {
		m.newline = "\r\n"
	}
	m.index()
	return m, nil
}

// indexer makes the one pass over a module's top level.
type indexer struct {
	parser
	// The references that can be checked only when all definitions are known.
	nodesUsed   numberTable[bool]
	globalsUsed []int32
	functions   []*Global
	params      []Param // scratch
	flagsAt     int32   // where the list of module flags starts, or 0
	unnamed     int64   // the number that the next unnamed global takes
}

func (x *indexer) nextUnnamed() name { return name{strconv.FormatInt(x.unnamed, 10), true} }

func (m *Module) index() {
	m.globals, m.groups = map[name]*Global{}, map[int64]attrGroup{}
	m.Layout, _ = parseLayout("") // the defaults cannot be malformed
	m.Types = newTypes(!m.hasOpaquePointers())
	x := indexer{parser: m.newParser()}
	m.metadata.reset(int64(len(m.src)/8 + 1024))
	x.nodesUsed.reset(m.metadata.bound)
	for x.seek(0); x.kind != tokEOF; {
		x.entity()
	}
	x.measureTypes()
	x.resolveAttributes()
	x.checkReferences()
	m.findFixups()
	if x.interposes() {
		for _, g := range m.globals {
			g.Replaceable = g.Replaceable || !g.local
		}
	}
}

// interposes reports whether a module flag lets the loader replace any global that is not dso_local.
func (x *indexer) interposes() bool {
	if x.flagsAt == 0 {
		return false
	}
	flags := newNodeTable(x.m).read(x.flagsAt)
	for i := range flags.Len() {
		if flag := flags.Node(i); flag.Text(1) == "SemanticInterposition" {
			on, _ := flag.Int(2)
			return on != 0
		}
	}
	return false
}

// hasOpaquePointers reports whether the keyword ptr occurs. If it does, LLVM reads every
// T* of the file as ptr too.
func (m *Module) hasOpaquePointers() bool {
	l := lexer{m: m, src: m.src}
	for at := 0; ; at += len("ptr") {
		n := strings.Index(m.src[at:], "ptr")
		if n < 0 {
			return false
		}
		at += n
		before := l.at(max(at, 1) - 1)
		if at > 0 && (classes[before]&className != 0 || strings.IndexByte(`%@"`, before) >= 0) || classes[l.at(at+3)]&className != 0 {
			continue
		}
		var ignored error // the index reports it, with more to go by
		func() {
			defer catch(&ignored)
			for int(l.end) <= at {
				l.next()
			}
		}()
		if l.is("ptr") || ignored != nil {
			return true
		}
	}
}

func (x *indexer) entity() {
	switch x.kind {
	case tokWord:
		x.keywordEntity()
	case tokLocal:
		x.typeDefinition()
	case tokGlobal:
		x.variable()
	case tokComdat:
		x.next()
		x.expect('=')
		x.expectWord("comdat")
		x.take(tokWord, "a selection kind")
	case tokMetaID:
		id, at := decimal(x.text()[1:]), x.start
		x.next()
		x.expect('=')
		if x.m.metadata.get(id) != 0 {
			x.failAt(at, "!%d is defined twice", id)
		}
		x.m.metadata.set(id, x.start)
		x.acceptWord("distinct")
		x.skipNode(x.referNode)
	case tokMeta:
		isFlags := x.take(tokMeta, "") == "!llvm.module.flags"
		if x.expect('='); isFlags {
			x.flagsAt = x.start
		}
		x.skipNode(x.referNode)
	case tokSummary:
		x.next()
		x.expect('=')
		x.next()
		x.accept(':')
		x.skipItem(nil)
	default:
		x.notAnEntity()
	}
}

func (x *indexer) notAnEntity() {
	hint := ""
	switch text := x.text(); {
	case x.kind == tokRecord, text == "int", text == "static", text == "typedef", text == "void", text == "extern",
		text == "struct", text == "using", text == "template", text == "fn", text == "use":
		hint = notIRHint
	case len(x.src) > 1 && (x.src[0] == 0 || x.src[1] == 0):
		hint = "; the file looks like UTF-16 without a byte-order mark"
	}
	x.failAt(x.start, "expected a definition or declaration, found '%.60s'%s", x.text(), hint)
}

func (x *indexer) keywordEntity() {
	switch word := x.text(); word {
	case "define", "declare":
		x.function(word == "define")
	case "attributes":
		x.attributeGroup()
	case "target":
		x.next()
		x.target()
	case "source_filename", "deplibs":
		x.next()
		x.expect('=')
		x.skipItem(nil)
	case "module":
		x.next()
		x.expectWord("asm")
		if x.kind == '(' {
			x.skipBrackets(nil)
		}
		for x.take(tokString, "a string"); x.kind == tokString; {
			x.next()
		}
	case "uselistorder", "uselistorder_bb":
		x.skipUseListOrder()
	default:
		x.notAnEntity()
	}
}

func (x *indexer) target() {
	isLayout := x.acceptWord("datalayout")
	if !isLayout {
		x.expectWord("triple")
	}
	x.expect('=')
	at := x.start
	text := Unquote(x.take(tokString, "a string"))
	if !isLayout {
		x.m.Triple = text
		return
	}
	layout, err := parseLayout(text)
	if err != nil {
		x.failAt(at, "%v", err)
	}
	x.m.Layout, x.m.layoutText = layout, text
}

func (x *indexer) typeDefinition() {
	token, spelling := x.span, x.text()
	x.next()
	x.expect('=')
	x.expectWord("type")
	key := nameOf(spelling[1:])
	earlier := x.types.named[key]
	if earlier != nil && (earlier.defined || !earlier.opaque) {
		x.failAt(token.start, "type %s is defined twice", spelling)
	}
	if isStruct := x.kind == '{' || x.kind == '<' && x.followedBy('{'); !isStruct && !x.is("opaque") {
		aliased := x.typ()
		if x.types.named[key] != nil {
			x.failAt(token.start, "type %s is used before it is defined, which only a struct may be", spelling)
		}
		x.types.named[key] = aliased
		return
	}
	t := x.namedType(token)
	t.defined, t.firstAt = true, token.start
	if x.acceptWord("opaque") {
		return
	}
	t.Packed = x.structBody()
	t.Fields, t.opaque = append([]*Type(nil), x.typeStack...), false
	x.typeStack = x.typeStack[:0]
	*t.LL.(*types.StructType) = types.StructType{TypeName: key.text, Fields: lowerAll(t.Fields), Packed: t.Packed}
}

func (x *indexer) attributeGroup() {
	x.next()
	id := decimal(x.take(tokGroup, "an attribute group")[1:])
	x.expect('=')
	x.expect('{')
	group := x.m.groups[id]
	for x.attributes(&group.Attrs, onResult); x.kind == tokWord; x.attributes(&group.Attrs, onResult) {
		x.skipUnknown(&group.Attrs, &group.unknownAt)
	}
	x.expect('}')
	x.m.groups[id] = group
}

// skipUnknown moves past a word, and its brackets, that stands where an attribute may.
func (x *indexer) skipUnknown(a *Attrs, at *int32) {
	if knownWord(x.text()) {
		x.expected("an attribute")
	}
	a.Set |= UnknownAttr
	*at = x.start
	if x.next(); x.kind == '(' {
		x.skipBrackets(nil)
	}
}

// referNode notes the !N that may start at an offset.
func (x *indexer) referNode(offset int) {
	if x.src[offset] != '!' {
		return
	}
	if end := run(x.src, offset+1, classDigit); end > offset+1 {
		x.nodesUsed.set(decimal(x.src[offset+1:end]), true)
	}
}

// refer notes the !N or @name that may start at an offset.
func (x *indexer) refer(offset int) {
	if x.referNode(offset); x.src[offset] == '@' {
		x.globalsUsed = append(x.globalsUsed, int32(offset))
	}
}

func (x *indexer) measureTypes() {
	for _, t := range x.types.all {
		if t.opaque && !t.defined {
			x.failAt(t.firstAt, "use of undefined type %s", t.name)
		}
	}
	if x.m.layoutText == "" {
		x.m.Layout.allowForTarget(x.m.Triple)
	}
	for _, t := range x.types.all {
		bad := x.m.Layout.measure(t, 0)
		if bad == nil {
			continue
		}
		for bad.depth < 0 && bad.Kind != StructType && bad.Elem != nil {
			bad = bad.Elem
		}
		if bad.depth < 0 {
			x.failAt(max(bad.firstAt, t.firstAt), "type %s contains itself", bad)
		}
		x.failAt(max(bad.firstAt, t.firstAt), "types nest deeper than the limit of %d", MaxNesting)
	}
	x.types.layout = x.m.Layout
}

func (x *indexer) resolveAttributes() {
	for _, g := range x.functions {
		for _, id := range g.groups {
			group := x.m.groups[id]
			g.Attrs.add(group.Attrs)
			g.unknownAt = max(g.unknownAt, group.unknownAt)
		}
		g.recognize()
	}
}

func (x *indexer) checkReferences() {
	for _, at := range x.globalsUsed {
		if x.seek(at); x.m.global(x.text()) == nil {
			x.failAt(at, "use of undefined global %s", x.text())
		}
	}
	missing := false
	for id, used := range x.nodesUsed.dense {
		missing = missing || used && x.m.metadata.get(int64(id)) == 0
	}
	for id := range x.nodesUsed.sparse {
		missing = missing || x.m.metadata.get(id) == 0
	}
	for x.seek(0); missing && x.kind != tokEOF; x.next() {
		if x.kind == tokMetaID && x.m.metadata.get(decimal(x.text()[1:])) == 0 {
			x.failAt(x.start, "use of undefined metadata %s; is the file truncated?", x.text())
		}
	}
}

// skipItem moves past one token, or past a bracket and all that it holds.
func (p *parser) skipItem(refer func(offset int)) {
	switch p.kind {
	case '(', '[', '{', '<':
		p.skipBrackets(refer)
	case tokEOF, ',', ')', ']', '}', '>':
		p.expected("a value")
	default:
		if refer != nil {
			refer(int(p.start))
		}
		p.next()
	}
}

// skipNode moves past a metadata node or string, or a reference to one.
func (p *parser) skipNode(refer func(offset int)) {
	switch p.kind {
	case tokMetaID:
	case tokMeta:
		if p.next(); p.kind != '(' {
			p.expected("'('")
		}
	case '!':
		p.next()
	default:
		p.expected("a metadata node")
	}
	p.skipItem(refer)
}

// skipUseListOrder moves past a uselistorder directive, which ends with ", { ... }".
func (l *lexer) skipUseListOrder() {
	for last := false; !last; {
		l.next()
		for l.kind == '(' || l.kind == '[' || l.kind == '{' || l.kind == '<' {
			l.skipBrackets(nil)
		}
		if l.kind == tokEOF {
			l.expected("the order of the uses")
		}
		last = l.kind == ',' && l.followedBy('{')
	}
	l.next()
	l.skipBrackets(nil)
}
