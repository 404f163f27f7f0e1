package text

import (
	"math"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// Parse indexes a module: it reads the types, attributes and headers, and finds where each
// function body, initializer and metadata node lies. A [Reader] reads the bodies.
//
// The text may be UTF-8 or, with a byte-order mark, UTF-16. The module shares src's memory,
// so src must not change while the module is in use. An error is a [*token.Error].
func Parse(name string, src []byte) (*Module, error) {
	file, err := token.NewFile(name, src)
	if err != nil {
		return nil, err
	}
	return Target{}.Parse(file)
}

func (m *Module) indexed() (*Module, error) {
	if err := m.index(); err != nil {
		return nil, m.explainDump(err)
	}
	return m, nil
}

func newModule(file *token.File) *Module {
	m := &Module{Module: &ssa.Module{File: file, Release: ssa.OldestRelease}, src: file.Text}
	m.Loader = loader{m}
	m.allowsInexact = sync.OnceValue(m.isAfterLLVM22)
	return m
}

// indexer makes the one pass over a module's top level.
type indexer struct {
	parser
	// What can be read or checked only when all definitions are known.
	headers     []header
	globalsUsed []int32
	intrinsics  []int32 // where bodies name one
	lines       targetLines

	paramSets []*ssa.AttrSet // scratch
	paramAt   []token.Span
	unnamed   int64 // the number that the next unnamed global takes
}

func (m *Module) index() (err error) {
	defer token.Catch(&err)
	m.groups, m.comdats = map[int64]attrGroup{}, map[token.Name]*ssa.Comdat{}
	m.Types = ssa.NewTypes(!m.writes("ptr"))
	m.Layout, _ = ssa.ParseLayout("")         // the defaults cannot be malformed
	const leastNodeBytes, spareChunks = 8, 64 // higher numbers than the text has room to define are kept sparsely
	m.nodes.chunks.reset(int64(len(m.src)/leastNodeBytes/nodesPerChunk + spareChunks))
	x := indexer{parser: m.newParser()}
	x.MoveTo(0)
	x.preamble()
	x.lines.next = x.afterPreamble()
	for x.Kind != token.EOF {
		x.entity()
	}
	x.adoptTriple()
	if m.DataLayout == "" {
		m.Layout.AllowForTarget(m.Triple)
	}
	if err := m.Types.Seal(m.Layout, m.File); err != nil {
		return err
	}
	x.checkReferences()
	x.finishHeaders()
	m.findFixups()
	if on, _ := m.Flag("SemanticInterposition"); on != 0 {
		m.allowInterposition()
	}
	return nil
}

// allowInterposition lets the loader replace any global that is not known to be in its own library.
func (m *Module) allowInterposition() {
	for _, g := range m.Globals {
		local := g.Linkage.IsLocal() || g.Preemption == "dso_local" || g.Visibility == "hidden" || g.Visibility == "protected"
		g.Replaceable = g.Replaceable || !local
	}
}

// preamble reads the lines that LLVM takes only before all others.
func (x *indexer) preamble() {
	for {
		switch {
		case x.AcceptWord("target"):
			x.target()
		case x.AcceptWord("source_filename"):
			x.Expect('=')
			x.m.SourceFilename = x.Take(token.String, "a string")
		default:
			return
		}
	}
}

func (x *indexer) entity() {
	start := x.Start
	switch x.Kind {
	case token.Word:
		x.keywordEntity()
	case token.Local:
		x.typeDefinition()
		x.m.TypeDefinitions = append(x.m.TypeDefinitions, token.Span{Start: start, End: x.PrevEnd})
	case token.Global:
		x.variable()
	case token.Comdat:
		c := x.comdat(x.Take(token.Comdat, "")[1:])
		x.Expect('=')
		x.ExpectWord("comdat")
		if c.Selection != "" {
			x.Failf(start, "$%s is defined twice", c.Name)
		}
		c.Selection = x.oneOf("any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize")
		if c.Selection == "" {
			x.Expected("a selection kind")
		}
		c.Span = token.Span{Start: start, End: x.PrevEnd}
	case token.MetaID:
		x.nodeDefinition()
	case token.Meta:
		name := x.Take(token.Meta, "")[1:]
		x.Expect('=')
		x.m.NamedMetadata = append(x.m.NamedMetadata, ssa.NamedMetadata{Name: name, List: x.indexedNode()})
	case token.Summary:
		x.Next()
		x.Expect('=')
		x.Next()
		x.Accept(':')
		x.SkipItem(nil)
		x.m.summaries = append(x.m.summaries, token.Span{Start: start, End: x.PrevEnd})
	default:
		x.notAnEntity()
	}
}

func (x *indexer) comdat(spelling string) *ssa.Comdat {
	key := token.Name{Text: token.NameOf(spelling).Text}
	if x.m.comdats[key] == nil {
		x.m.comdats[key] = &ssa.Comdat{Name: key.String()}
		x.m.Comdats = append(x.m.Comdats, x.m.comdats[key])
	}
	return x.m.comdats[key]
}

func (x *indexer) nodeDefinition() {
	at := x.Start
	ref := x.mentionNode(int(at), int(x.End))
	x.Next()
	x.Expect('=')
	if ref.Form != ssa.MetadataUndefined {
		x.Failf(at, "!%d is defined twice", ref.Number)
	}
	ref.Form, ref.Offset = ssa.MetadataNumbered, x.Start
	x.AcceptWord("distinct")
	if x.Kind == token.Meta {
		x.SkipNode(x.referFromDebugInfo)
	} else {
		x.SkipNode(x.referFromTuple)
	}
	ref.End = x.PrevEnd
	if lead := ref.Offset - at; lead <= math.MaxUint16 {
		ref.Lead = uint16(lead)
	}
}

// indexedNode is [parser.nodeRef] for when the nodes that it names may be defined later.
func (x *indexer) indexedNode() *ssa.Metadata {
	here := x.Lexer
	x.SkipNode(x.referFromTuple)
	x.Lexer = here
	return x.nodeRef()
}

func (x *indexer) notAnEntity() {
	hint := ""
	switch text := x.Text(); {
	case x.Kind == token.Record, text == "int", text == "static", text == "typedef", text == "void", text == "extern",
		text == "struct", text == "using", text == "template", text == "fn", text == "use":
		hint = token.NotIRHint
	case len(x.Src) > 1 && (x.Src[0] == 0 || x.Src[1] == 0):
		hint = "; the file looks like UTF-16 without a byte-order mark"
	}
	x.Failf(x.Start, "expected a definition or declaration, found '%.60s'%s", x.Text(), hint)
}

func (x *indexer) keywordEntity() {
	switch word := x.Text(); word {
	case "define", "declare":
		x.function(word == "define")
	case "attributes":
		x.attributeGroup()
	case "target", "source_filename":
		x.Failf(x.Start, "'%s' must come before every definition and declaration", word)
	case "deplibs":
		x.Next()
		x.Expect('=')
		x.SkipItem(nil)
	case "module":
		x.Next()
		x.ExpectWord("asm")
		if x.Kind == '(' {
			x.SkipBrackets(nil)
		}
		x.m.Asm = append(x.m.Asm, x.Take(token.String, "a string"))
		for x.Kind == token.String {
			x.m.Asm = append(x.m.Asm, x.Take(token.String, ""))
		}
	case "uselistorder", "uselistorder_bb":
		x.SkipUseListOrder()
	default:
		x.notAnEntity()
	}
}

func (x *indexer) target() {
	isLayout := x.AcceptWord("datalayout")
	if !isLayout {
		x.ExpectWord("triple")
	}
	x.Expect('=')
	at := x.Span
	text := token.Unquote(x.Take(token.String, "a string"))
	if !isLayout {
		x.m.Triple, x.lines.triple = text, at
		return
	}
	layout, err := ssa.ParseLayout(text)
	if err != nil {
		x.Failf(at.Start, "%v", err)
	}
	x.m.Layout, x.m.DataLayout = layout, text
	x.lines.layout = at
}

func (x *indexer) typeDefinition() {
	at, spelling := x.Span, x.Text()
	x.Next()
	x.Expect('=')
	x.ExpectWord("type")
	key := token.NameOf(spelling[1:])
	if earlier := x.types.Named(key); earlier != nil && !earlier.IsForward() {
		x.Failf(at.Start, "type %s is defined twice", spelling)
	}
	if isStruct := x.Kind == '{' || x.Kind == '<' && x.FollowedBy('{'); !isStruct && !x.Is("opaque") {
		aliased := x.typ()
		if x.types.Named(key) != nil {
			x.Failf(at.Start, "type %s is used before it is defined, which only a struct may be", spelling)
		}
		x.types.Alias(key, aliased)
		return
	}
	t := x.namedType(at)
	if x.AcceptWord("opaque") {
		t.DefineOpaque(at.Start)
		return
	}
	packed := x.structBody()
	t.Define(at.Start, x.typeStack, packed)
	x.typeStack = x.typeStack[:0]
}

func (x *indexer) attributeGroup() {
	start := x.Start
	x.Next()
	id := token.Decimal(x.Take(token.Group, "an attribute group")[1:])
	x.Expect('=')
	x.Expect('{')
	group := x.m.groups[id]
	x.unknownAt = group.unknownAt
	group.list = append(group.list, x.attrList(x.skipAttributes(inGroup))...)
	if x.Kind == token.Word {
		x.Expected("an attribute")
	}
	x.Expect('}')
	x.m.groups[id] = attrGroup{group.list, start, x.unknownAt, append(group.definitions, token.Span{Start: start, End: x.PrevEnd})}
	x.noteRelease(group.list)
}

// attributeReleases has the first release of the attributes that tell how new a module is.
var attributeReleases = map[string]int{
	"memory": 16, "nofpclass": 17, "dead_on_unwind": 18, "writable": 18, "range": 19, "initializes": 19,
	"captures": 21, "dead_on_return": 21, "nocreateundeforpoison": 22,
}

// noteReleases goes by the attributes outside groups that have been read.
func (x *indexer) noteReleases() {
	for _, set := range x.attrSets {
		x.noteRelease(set.List())
	}
}

func (x *indexer) noteRelease(list []ssa.Attribute) {
	for _, a := range list {
		x.m.Release = max(x.m.Release, attributeReleases[a.Name])
	}
}

func (x *indexer) mentionNode(start, end int) *ssa.Metadata {
	number := token.Decimal(x.Src[start+1 : end])
	if number < 0 {
		x.Failf(int32(start), "this number is out of range")
	}
	return x.m.nodes.mention(number, max(int32(start), 1))
}

// refer notes the !N or the @name that may start at an offset. The latter goes to a list.
func (x *indexer) refer(offset int, globals *[]int32) {
	switch x.Src[offset] {
	case '@':
		*globals = append(*globals, int32(offset))
	case '!':
		if end := token.DigitsEnd(x.Src, offset+1); end > offset+1 {
			x.mentionNode(offset, end)
		}
	}
}

func (x *indexer) referFromTuple(offset int)     { x.refer(offset, &x.m.tupleMentions) }
func (x *indexer) referFromDebugInfo(offset int) { x.refer(offset, &x.m.debugMentions) }

func (x *indexer) referFromConstant(offset int) {
	x.refer(offset, &x.m.mentions)
	if x.Src[offset] == '@' {
		x.globalsUsed = append(x.globalsUsed, int32(offset))
	}
}

func (x *indexer) referFromBody(offset int) {
	x.refer(offset, &x.m.mentions)
	if rest := x.Src[offset:]; strings.HasPrefix(rest, "@llvm.") || strings.HasPrefix(rest, `@"llvm.`) {
		x.intrinsics = append(x.intrinsics, int32(offset))
	}
}

func (x *indexer) checkReferences() {
	for _, at := range x.globalsUsed {
		x.MoveTo(at)
		x.knownGlobal()
	}
	// Those that are not declared are entered now, so that it cannot depend on timing whether a pass declares one.
	last := ""
	for _, at := range x.intrinsics {
		if name := x.Src[at:x.NameEnd(int(at))]; name != last {
			x.m.global(name)
			last = name
		}
	}
	var first *ssa.Metadata
	for ref := range x.m.Nodes {
		if ref.Form == ssa.MetadataUndefined && (first == nil || ref.Offset < first.Offset) {
			first = ref
		}
	}
	if first != nil {
		x.Failf(first.Offset, "use of undefined metadata !%d%s", first.Number, token.FragmentHint)
	}
}
