package llirext

import (
	"math/big"
	"strconv"
	"strings"
)

// constant reads a constant of type t. Only a callee has no written type: then t is nil.
func (p *parser) constant(t *Type) *Const {
	if t == nil && p.kind != tokGlobal {
		t = p.types.Pointer(p.types.I8, p.m.Layout.codeSpace)
	}
	var c *Const
	switch p.kind {
	case tokInt:
		c = p.intLiteral(t)
	case tokFloat:
		p.fits(t, t.Kind == FloatType)
		if bits, ok := parseFloat(p.text(), t.Bits); ok && t.IsFloat() {
			c = p.consts.number(t, bits)
		} else {
			c = p.consts.intern(&Const{Typ: t, text: p.text()})
		}
	case tokGlobal:
		c = p.globalAddress(t)
	case tokWord:
		return p.wordConstant(t)
	case '[', '{', '<':
		return p.aggregate(t)
	default:
		p.expected("a value")
	}
	p.next()
	return c
}

func (p *parser) fits(t *Type, ok bool) {
	if !ok {
		p.failAt(p.start, "'%.40s' is not a constant of type %s", p.text(), t)
	}
}

func (p *parser) intLiteral(t *Type) *Const {
	text := p.text()
	p.fits(t, t.Kind == IntType || t.Kind == OtherType && t.Bits > 0)
	if t.IsInt() {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return p.consts.number(t, uint64(n))
		}
	}
	if t.Kind != IntType || t.Bits > MaxFoldedBits || len(text) > MaxFoldedBits {
		return p.consts.intern(&Const{Typ: t, text: text})
	}
	digits, base := text, 10
	if text[0] == 'u' || text[0] == 's' {
		digits, base = text[len("u0x"):], 16
	}
	x, ok := new(big.Int).SetString(digits, base)
	p.fits(t, ok)
	if text[0] == 's' && x.Sign() != 0 { // its highest set bit is its sign
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(x.BitLen())))
	}
	return p.consts.integer(t, x)
}

func (p *parser) globalAddress(t *Type) *Const {
	text := p.text()
	p.fits(t, t == nil || t.Kind == PointerType)
	if c := p.consts.spelled[spelledKey{t, text}]; c != nil {
		return c
	}
	g := p.m.global(text)
	if g == nil {
		p.failAt(p.start, "use of undefined global %s", text)
	}
	own := t
	if own == nil {
		own = p.types.Pointer(g.Type, g.addrSpace)
	}
	c := p.consts.intern(&Const{Kind: ConstAddress, Typ: own, Global: g, text: text})
	p.consts.spelled[spelledKey{t, text}] = c
	return c
}

func (p *parser) wordConstant(t *Type) *Const {
	var c *Const
	switch word := p.text(); word {
	case "true", "false":
		p.fits(t, t == p.types.Bool)
		if c = p.consts.number(t, 0); word == "true" {
			c = p.consts.number(t, 1)
		}
	case "null":
		p.fits(t, t.Kind == PointerType)
		c = p.consts.zero(t)
	case "zeroinitializer":
		c = p.consts.zero(t)
	case "undef":
		c = p.consts.undef(t)
	case "poison":
		c = p.consts.poison(t)
	case "none":
		p.fits(t, t.Kind == TokenType)
		c = p.consts.intern(&Const{Typ: t, text: word})
	default:
		if !strings.HasPrefix(word[1:], "0x") {
			p.descend()
			c = p.compound(t, word)
			p.depth--
			return c
		}
		c = p.intLiteral(t)
	}
	p.next()
	return c
}

// compound reads a constant that starts with a keyword and goes on.
func (p *parser) compound(t *Type, word string) *Const {
	c, start := Const{Typ: t}, p.start
	switch word {
	case "c":
		p.next()
		c.Kind, c.Data = ConstString, Unquote(p.take(tokString, "a string"))
		if t.Kind != ArrayType || t.Elem.Bits != 8 || t.Len != int64(len(c.Data)) {
			p.failAt(start, "a string of %d bytes is not a constant of type %s", len(c.Data), t)
		}
	case "splat":
		p.fits(t, t.Kind == VectorType)
		p.next()
		p.expect('(')
		lane := p.memberConstant(t.Elem)
		p.expect(')')
		c.Kind, c.Elems, c.Undefined = ConstSplat, []*Const{lane}, lane.Undefined
	case "blockaddress", "ptrauth":
		if p.next(); p.kind != '(' {
			p.expected("'('")
		}
		p.skipBrackets(nil)
	case "dso_local_equivalent", "no_cfi":
		p.next()
		p.take(tokGlobal, "a function")
	case "asm":
		for p.next(); p.kind == tokWord; {
			p.next()
		}
		p.take(tokString, "the assembly text")
		p.expect(',')
		p.take(tokString, "the constraints")
	default:
		p.expression(&c, opByName[word])
	}
	c.text = p.src[start:p.prevEnd]
	return p.consts.intern(&c)
}

// expression reads a constant expression into c. One that only casts or offsets a global's
// address is worked out; any other is opaque.
func (p *parser) expression(c *Const, op Op) {
	if !op.IsPure() {
		p.expected("a value")
	}
	flagged := false
	for p.next(); p.kind == tokWord; flagged = true { // flags, a predicate, inrange(a, b)
		if p.acceptWord("inrange") && p.kind == '(' {
			p.skipBrackets(nil)
		} else {
			p.next()
		}
	}
	p.expect('(')
	var elem *Type
	if op == OpGEP {
		elem = p.typ()
		p.expect(',')
	}
	var args []*Const
	p.list(')', func() {
		if p.accept(tokInt) { // an index of extractvalue or insertvalue
			return
		}
		p.acceptWord("inrange")
		arg := p.constant(p.typ())
		args = append(args, arg)
		c.Undefined, c.Traps = c.Undefined || arg.Undefined, c.Traps || arg.Traps
		if p.acceptWord("to") {
			c.Typ = p.typ()
		}
	})
	c.Traps = c.Traps || op.IsDivision()
	if len(args) > 0 && (args[0].Kind == ConstAddress || args[0].Place != nil) && c.Typ.Kind == PointerType && (op == OpGEP || op == OpBitCast) &&
		c.offsetFrom(args[0], elem, args[1:], flagged) {
		return
	}
	c.Undefined = c.Undefined || flagged || !op.IsCast() || op.IsFloating()
}

func (p *parser) memberConstant(want *Type) *Const {
	at := p.start
	t := p.typ()
	if want == nil || !want.Matches(t) {
		p.failAt(at, "this element does not fit the type of its constant")
	}
	return p.constant(t)
}

func (p *parser) aggregate(t *Type) *Const {
	p.descend()
	start := p.start
	packed := p.kind == '<' && p.followedBy('{')
	if packed {
		p.next()
	}
	closing, want, count := kind('}'), StructType, int64(len(t.Fields))
	switch p.kind {
	case '[':
		closing, want, count = ']', ArrayType, t.Len
	case '<':
		closing, want, count = '>', VectorType, t.Len
	}
	p.fits(t, t.Kind == want && t.Packed == packed)
	p.next()
	var elems []*Const
	p.list(closing, func() { elems = append(elems, p.memberConstant(t.Member(uint64(len(elems))))) })
	if packed {
		p.expect('>')
	}
	if int64(len(elems)) != count {
		p.failAt(start, "%d elements are too few for type %s", len(elems), t)
	}
	p.depth--
	return p.consts.aggregate(t, elems, p.src[start:p.prevEnd])
}
