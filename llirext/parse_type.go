package llirext

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"
)

// parser reads the parts of the grammar that the index and the function reader share.
type parser struct {
	lexer
	types *Types
	depth int
	// typeStack holds the lists of types being read, innermost last.
	typeStack []*Type
	consts    constPool
	// attrLog, when not nil, receives each attribute that is read.
	attrLog *[]attrSite
}

func (m *Module) newParser() parser {
	return parser{lexer: lexer{m: m, src: m.src}, types: m.Types, consts: newConstPool()}
}

// descend guards the stack against input nested without end. Pair it with p.depth--.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxNesting {
		p.failAt(p.start, "types or constants nest deeper than the limit of %d", MaxNesting)
	}
}

// list reads comma-separated items up to and including a closing bracket.
func (p *parser) list(closing kind, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(','); {
		item()
	}
	p.expect(closing)
}

var leafTypes = map[string]struct {
	kind TypeKind
	bits int64
	ll   types.Type
}{
	"half": {FloatType, 16, types.Half}, "bfloat": {FloatType, 16, nil}, "float": {FloatType, 32, types.Float},
	"double": {FloatType, 64, types.Double}, "x86_fp80": {FloatType, 80, types.X86_FP80},
	"fp128": {FloatType, 128, types.FP128}, "ppc_fp128": {FloatType, 128, types.PPC_FP128},
	"void": {kind: VoidType}, "label": {kind: LabelType}, "metadata": {kind: MetadataType}, "token": {kind: TokenType},
	"x86_mmx": {kind: OtherType}, "x86_amx": {kind: OtherType},
}

// isSized reports whether a word is iN or bN.
func isSized(word string) bool {
	return len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && run(word, 1, classDigit) == len(word)
}

func isTypeWord(word string) bool {
	if word == "ptr" || word == "void" || word == "target" || isSized(word) {
		return true
	}
	_, ok := leafTypes[word]
	return ok
}

func (p *parser) atType() bool {
	switch p.kind {
	case tokWord:
		return isTypeWord(p.text())
	case tokLocal, '[', '{', '<':
		return true
	}
	return false
}

func (p *parser) typ() *Type {
	t := p.baseType()
	for level := p.depth; ; level++ {
		if level > MaxNesting {
			p.failAt(p.start, "types nest deeper than the limit of %d", MaxNesting)
		}
		switch {
		case p.kind == '*':
			p.next()
			t = p.types.Pointer(t, 0)
		case p.kind == '(':
			t = p.funcType(t)
		case p.is("addrspace"):
			space := p.addrSpace(0)
			p.expect('*')
			t = p.types.Pointer(t, space)
		default:
			return t
		}
	}
}

func (p *parser) baseType() *Type {
	switch p.kind {
	case tokWord:
		return p.wordType()
	case tokLocal:
		t := p.namedType(p.span)
		p.next()
		return t
	case '[', '{', '<':
		p.descend()
		t := p.compositeType()
		p.depth--
		return t
	}
	p.expected("a type")
	return nil
}

func (p *parser) wordType() *Type {
	word, ts := p.text(), p.types
	var t *Type
	switch {
	case word == "ptr":
		p.next()
		return ts.Pointer(nil, p.addrSpace(0))
	case word == "void":
		t = ts.Void
	case isSized(word):
		bits := decimal(word[1:])
		if bits < 1 || bits > MaxIntBits {
			p.failAt(p.start, "an integer type has from 1 to %d bits", MaxIntBits)
		}
		if word[0] == 'b' {
			t = ts.leaf(OtherType, word, bits, nil)
		} else {
			t = ts.Int(bits)
		}
	case word == "target":
		return p.targetType()
	default:
		leaf, ok := leafTypes[word]
		if !ok {
			p.expected("a type")
		}
		t = ts.leaf(leaf.kind, word, leaf.bits, leaf.ll)
	}
	p.next()
	return t
}

func (p *parser) targetType() *Type {
	p.descend()
	p.next()
	p.expect('(')
	var parts []string
	p.list(')', func() {
		if p.kind == tokString || p.kind == tokInt {
			parts = append(parts, p.take(p.kind, ""))
		} else {
			parts = append(parts, p.typ().String())
		}
	})
	p.depth--
	return p.types.leaf(OtherType, "target("+strings.Join(parts, ", ")+")", 0, nil)
}

// namedType finds the type that a token names. While the module is being indexed, a
// struct may be named before it is defined.
func (p *parser) namedType(token span) *Type {
	spelling := p.src[token.start:token.end]
	key := nameOf(spelling[1:])
	t := p.types.named[key]
	if t == nil {
		if p.types.layout != nil {
			p.failAt(token.start, "use of undefined type %s", spelling)
		}
		ll := &types.StructType{TypeName: key.text, Opaque: true}
		t = p.types.add(&Type{Kind: StructType, name: spelling, opaque: true, firstAt: token.start, LL: ll})
		p.types.named[key] = t
	}
	return t
}

func (p *parser) compositeType() *Type {
	open := p.kind
	if open == '{' || open == '<' && p.followedBy('{') {
		mark := len(p.typeStack)
		packed := p.structBody()
		t := p.types.structure(p.typeStack[mark:], packed)
		p.typeStack = p.typeStack[:mark]
		return t
	}
	at := p.start
	p.next()
	scalable := open == '<' && p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	n := p.count()
	p.expectWord("x")
	elem := p.memberType()
	if open == '[' {
		p.expect(']')
		return p.types.array(int64(n), elem)
	}
	p.expect('>')
	if n == 0 || n >= 1<<32 || elem.Kind == VectorType || elem.IsAggregate() {
		p.failAt(at, "invalid vector type")
	}
	return p.types.vector(int64(n), elem, scalable)
}

func (p *parser) memberType() *Type {
	at := p.start
	t := p.typ()
	switch t.Kind {
	case VoidType, FuncType, LabelType, MetadataType:
		p.failAt(at, "%s cannot be part of another type", t)
	}
	return t
}

// structBody reads { ... } or <{ ... }> onto the type stack.
func (p *parser) structBody() (packed bool) {
	packed = p.accept('<')
	p.expect('{')
	p.list('}', func() {
		field := p.memberType()
		p.typeStack = append(p.typeStack, field)
	})
	if packed {
		p.expect('>')
	}
	return packed
}

func (p *parser) funcType(result *Type) *Type {
	p.descend()
	p.next()
	mark, variadic := len(p.typeStack), false
	p.list(')', func() {
		if variadic = p.accept(tokDots); !variadic {
			param := p.typ()
			p.typeStack = append(p.typeStack, param)
		}
	})
	t := p.types.function(result, p.typeStack[mark:], variadic)
	p.typeStack = p.typeStack[:mark]
	p.depth--
	return t
}

// addrSpace reads an optional addrspace(N).
func (p *parser) addrSpace(otherwise uint32) uint32 {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	var space uint32
	switch layout := p.m.Layout; p.text() {
	case `"A"`:
		space = layout.allocaSpace
	case `"G"`:
		space = layout.globalSpace
	case `"P"`:
		space = layout.codeSpace
	default:
		n, err := strconv.ParseUint(p.text(), 10, 24)
		if err != nil {
			n, err = p.m.namedSpace(p.text())
		}
		if err != nil {
			p.expected("an address space")
		}
		space = uint32(n)
	}
	p.next()
	p.expect(')')
	return space
}
