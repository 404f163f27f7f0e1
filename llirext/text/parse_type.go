package text

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

var leafTypes = map[string]struct {
	kind ssa.TypeKind
	bits int64
}{
	"half": {ssa.FloatType, 16}, "bfloat": {ssa.FloatType, 16}, "float": {ssa.FloatType, 32}, "double": {ssa.FloatType, 64},
	"x86_fp80": {ssa.FloatType, 80}, "fp128": {ssa.FloatType, 128}, "ppc_fp128": {ssa.FloatType, 128},
	"void": {kind: ssa.VoidType}, "label": {kind: ssa.LabelType}, "metadata": {kind: ssa.MetadataType}, "token": {kind: ssa.TokenType},
	"x86_mmx": {kind: ssa.OtherType}, "x86_amx": {kind: ssa.OtherType},
}

// isSized reports whether a word is iN or bN.
func isSized(word string) bool {
	return len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && token.DigitsEnd(word, 1) == len(word)
}

func isTypeWord(word string) bool {
	if word == "ptr" || word == "void" || word == "target" || isSized(word) {
		return true
	}
	_, ok := leafTypes[word]
	return ok
}

func (p *parser) atType() bool {
	switch p.Kind {
	case token.Word:
		return isTypeWord(p.Text())
	case token.Local, '[', '{', '<':
		return true
	}
	return false
}

func (p *parser) typ() *ssa.Type {
	t := p.baseType()
	for level := p.depth; ; level++ {
		if level > token.MaxNesting {
			p.Failf(p.Start, "types nest deeper than the limit of %d", token.MaxNesting)
		}
		switch {
		case p.Kind == '*':
			t = p.star(t, 0)
		case p.Kind == '(':
			t = p.funcType(t)
		case p.Is("addrspace"):
			t = p.star(t, p.addrSpace())
		default:
			return t
		}
	}
}

// star reads the * that makes a pointer to t.
func (p *parser) star(t *ssa.Type, space uint32) *ssa.Type {
	switch t.Kind {
	case ssa.VoidType, ssa.LabelType, ssa.MetadataType, ssa.TokenType:
		p.Failf(p.Start, "nothing can point to %s; use ptr or i8*", t)
	}
	if p.Kind == '*' && strings.HasSuffix(p.Src[:p.PrevEnd], " ptr") {
		p.Failf(p.Start, "ptr* is not a type; use ptr")
	}
	p.Expect('*')
	return p.types.Pointer(t, space)
}

// valueType reads the type of an operand or a parameter.
func (p *parser) valueType() *ssa.Type {
	at := p.Start
	t := p.typ()
	if t.Kind == ssa.VoidType || t.Kind == ssa.FuncType {
		p.Failf(at, "a value cannot have type %s", t)
	}
	return t
}

func (p *parser) checkResult(t *ssa.Type, at int32) {
	if t.Kind == ssa.FuncType || t.Kind == ssa.LabelType || t.Kind == ssa.MetadataType {
		p.Failf(at, "a function cannot return %s", t)
	}
}

// acceptDots moves past a "...", which must end its list.
func (p *parser) acceptDots() bool {
	found := p.Accept(token.Dots)
	if found && p.Kind != ')' {
		p.Expected("')' after '...'")
	}
	return found
}

func (p *parser) baseType() *ssa.Type {
	switch p.Kind {
	case token.Word:
		return p.wordType()
	case token.Local:
		t := p.namedType(p.Span)
		p.Next()
		return t
	case '[', '{', '<':
		p.descend()
		t := p.compositeType()
		p.depth--
		return t
	}
	p.Expected("a type")
	return nil
}

func (p *parser) wordType() *ssa.Type {
	word, ts := p.Text(), p.types
	var t *ssa.Type
	switch {
	case word == "ptr":
		p.Next()
		return ts.Pointer(nil, p.addrSpace())
	case word == "void":
		t = ts.Void
	case isSized(word):
		bits := token.Decimal(word[1:])
		if bits < 1 || bits > ssa.MaxIntBits {
			p.Failf(p.Start, "an integer type has from 1 to %d bits", ssa.MaxIntBits)
		}
		if word[0] == 'b' {
			t = ts.Leaf(ssa.OtherType, word, bits)
		} else {
			t = ts.Int(bits)
		}
	case word == "target":
		return p.targetType()
	default:
		leaf, ok := leafTypes[word]
		if !ok {
			p.Expected("a type")
		}
		t = ts.Leaf(leaf.kind, word, leaf.bits)
	}
	p.Next()
	return t
}

func (p *parser) targetType() *ssa.Type {
	p.descend()
	p.Next()
	p.Expect('(')
	var parts []string
	p.List(')', func() {
		if p.Kind == token.String || p.Kind == token.Int {
			parts = append(parts, p.Take(p.Kind, ""))
		} else {
			parts = append(parts, p.typ().String())
		}
	})
	p.depth--
	return p.types.Leaf(ssa.OtherType, "target("+strings.Join(parts, ", ")+")", 0)
}

// namedType finds the type that a token names. While the module is being indexed, a
// struct may be named before it is defined.
func (p *parser) namedType(at token.Span) *ssa.Type {
	spelling := p.Src[at.Start:at.End]
	if t := p.types.Named(token.NameOf(spelling[1:])); t != nil {
		return t
	}
	if p.types.IsSealed() {
		p.Failf(at.Start, "use of undefined type %s", spelling)
	}
	return p.types.Forward(spelling, at.Start)
}

func (p *parser) compositeType() *ssa.Type {
	open := p.Kind
	if open == '{' || open == '<' && p.FollowedBy('{') {
		mark := len(p.typeStack)
		packed := p.structBody()
		t := p.types.Struct(p.typeStack[mark:], packed)
		p.typeStack = p.typeStack[:mark]
		return t
	}
	at := p.Start
	p.Next()
	scalable := open == '<' && p.AcceptWord("vscale")
	if scalable {
		p.ExpectWord("x")
	}
	n := p.Count()
	p.ExpectWord("x")
	elem := p.memberType()
	if open == '[' {
		p.Expect(']')
		return p.types.Array(int64(n), elem)
	}
	p.Expect('>')
	if n == 0 || n >= 1<<32 || elem.Kind == ssa.VectorType || elem.Kind == ssa.TokenType || elem.IsAggregate() {
		p.Failf(at, "a vector has at least one lane, of a scalar type; found %d x %s", n, elem)
	}
	if scalable {
		return p.types.ScalableVector(int64(n), elem)
	}
	return p.types.Vector(int64(n), elem)
}

func (p *parser) memberType() *ssa.Type {
	at := p.Start
	t := p.typ()
	switch t.Kind {
	case ssa.VoidType, ssa.FuncType, ssa.LabelType, ssa.MetadataType:
		p.Failf(at, "%s cannot be part of another type", t)
	}
	return t
}

// structBody reads { ... } or <{ ... }> onto the type stack.
func (p *parser) structBody() (packed bool) {
	packed = p.Accept('<')
	p.Expect('{')
	p.List('}', func() {
		field := p.memberType()
		p.typeStack = append(p.typeStack, field)
	})
	if packed {
		p.Expect('>')
	}
	return packed
}

func (p *parser) funcType(result *ssa.Type) *ssa.Type {
	p.checkResult(result, p.Start)
	p.descend()
	p.Next()
	mark, variadic := len(p.typeStack), false
	p.List(')', func() {
		variadic = p.acceptDots()
		if !variadic {
			param := p.valueType()
			p.typeStack = append(p.typeStack, param)
		}
	})
	t := p.types.Function(result, p.typeStack[mark:], variadic)
	p.typeStack = p.typeStack[:mark]
	p.depth--
	return t
}

// addrSpace reads an optional addrspace(N). Without one, the space is 0.
func (p *parser) addrSpace() uint32 {
	if !p.AcceptWord("addrspace") {
		return 0
	}
	p.Expect('(')
	var space uint32
	switch layout := p.m.Layout; p.Text() {
	case `"A"`:
		space = layout.AllocaSpace()
	case `"G"`:
		space = layout.GlobalSpace()
	case `"P"`:
		space = layout.CodeSpace()
	default:
		n, err := strconv.ParseUint(p.Text(), 10, 24)
		if err != nil {
			n, err = p.m.namedSpace(p.Text())
		}
		if err != nil {
			p.Expected("an address space")
		}
		space = uint32(n)
	}
	p.Next()
	p.Expect(')')
	return space
}

// namedSpace finds an address space that the data layout names, as in p2(global):32:32.
func (m *Module) namedSpace(quoted string) (uint64, error) {
	if len(quoted) < 2 || quoted[0] != '"' {
		return 0, errors.New("not a name")
	}
	found := regexp.MustCompile(`p[a-z]*(\d*)\(([^)]*)\)`).FindAllStringSubmatch(m.DataLayout, -1)
	for _, spec := range found {
		if spec[2] == token.Unquote(quoted) {
			return strconv.ParseUint("0"+spec[1], 10, 24)
		}
	}
	return 0, errors.New("no such address space")
}
