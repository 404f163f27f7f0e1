package text

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// constant reads a constant of type t. Only a callee or an aliasee may have no written type: then t is nil.
func (p *parser) constant(t *ssa.Type) *ssa.Const {
	if t == nil && p.Kind != token.Global {
		t = p.types.Pointer(p.types.I8, p.m.Layout.CodeSpace())
	}
	var c *ssa.Const
	switch p.Kind {
	case token.Int:
		c = p.intLiteral(t)
	case token.Float:
		p.fits(t, t.Kind == ssa.FloatType)
		if bits, ok := ssa.ParseFloat(p.Text(), t.Bits); ok && t.IsFloat() {
			c = ssa.NewNumber(t, bits)
		} else {
			c = ssa.NewConst(ssa.Const{Typ: t}, p.Text())
		}
	case token.Global:
		c = p.globalAddress(t)
	case token.Word:
		return p.wordConstant(t)
	case '[', '{', '<':
		return p.aggregate(t)
	default:
		p.Expected("a value")
	}
	p.Next()
	return c
}

func (p *parser) fits(t *ssa.Type, ok bool) {
	if !ok {
		p.Failf(p.Start, "'%.40s' is not a constant of type %s", p.Text(), t)
	}
}

// smallInt returns the value of the current token, if that is a decimal number that fits 64 bits and t is an integer that does too.
func (p *parser) smallInt(t *ssa.Type) (uint64, bool) {
	if p.Kind != token.Int || t == nil || !t.IsInt() {
		return 0, false
	}
	n, err := strconv.ParseInt(p.Text(), 10, 64)
	return uint64(n), err == nil
}

func (p *parser) intLiteral(t *ssa.Type) *ssa.Const {
	if n, ok := p.smallInt(t); ok {
		return ssa.NewNumber(t, n)
	}
	text := p.Text()
	p.fits(t, t.Kind == ssa.IntType || t.Kind == ssa.OtherType && t.Bits > 0)
	if t.Kind != ssa.IntType || t.Bits > ssa.MaxFoldedBits || len(text) > ssa.MaxFoldedBits {
		return ssa.NewConst(ssa.Const{Typ: t}, text)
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
	return ssa.NewInteger(t, x)
}

type addressKey struct {
	typ      *ssa.Type
	spelling string
}

func (p *parser) globalAddress(t *ssa.Type) *ssa.Const {
	key := addressKey{t, p.Text()}
	p.fits(t, t == nil || t.Kind == ssa.PointerType)
	if c := p.addresses[key]; c != nil {
		return c
	}
	g := p.knownGlobal()
	if t == nil {
		t = p.types.Pointer(g.Type, g.AddrSpace)
	}
	return p.addresses.put(key, ssa.NewConst(ssa.Const{Kind: ssa.ConstAddress, Typ: t, Global: g}, key.spelling))
}

// knownGlobal returns the global that the current token names.
func (p *parser) knownGlobal() *ssa.Global {
	if p.Kind != token.Global {
		p.Expected("a global")
	}
	g := p.m.global(p.Text())
	if g == nil {
		p.Failf(p.Start, "use of undefined global %s", p.Text())
	}
	return g
}

func (p *parser) wordConstant(t *ssa.Type) *ssa.Const {
	var c *ssa.Const
	switch word := p.Text(); word {
	case "true":
		p.fits(t, t.IsBool())
		c = ssa.NewNumber(t, 1)
	case "false":
		p.fits(t, t.IsBool())
		c = t.Zero()
	case "null":
		p.fits(t, t.Kind == ssa.PointerType)
		c = t.Zero()
	case "zeroinitializer":
		c = t.Zero()
	case "undef":
		c = t.Undef()
	case "poison":
		c = t.Poison()
	case "none":
		p.fits(t, t.Kind == ssa.TokenType)
		c = ssa.NewConst(ssa.Const{Typ: t}, word)
	default:
		if !strings.HasPrefix(word[1:], "0x") {
			p.descend()
			c = p.compound(t, word)
			p.depth--
			return c
		}
		c = p.intLiteral(t)
	}
	p.Next()
	return c
}

// compound reads a constant that starts with a keyword and goes on.
func (p *parser) compound(t *ssa.Type, word string) *ssa.Const {
	c, start := ssa.Const{Typ: t}, p.Start
	switch word {
	case "c":
		p.Next()
		c.Kind, c.Data = ssa.ConstString, token.Unquote(p.Take(token.String, "a string"))
		if t.Kind != ssa.ArrayType || t.Elem.Bits != 8 || t.Len != int64(len(c.Data)) {
			p.Failf(start, "a string of %d bytes is not a constant of type %s", len(c.Data), t)
		}
	case "splat":
		p.fits(t, t.Kind == ssa.VectorType)
		p.Next()
		p.Expect('(')
		lane := p.memberConstant(t.Elem)
		p.Expect(')')
		c.Kind, c.Elems, c.Undefined = ssa.ConstSplat, []*ssa.Const{lane}, lane.Undefined
	case "blockaddress":
		p.Next()
		p.Expect('(')
		c.Kind, c.Global = ssa.ConstBlockAddress, p.knownGlobal()
		p.Next()
		p.Expect(',')
		c.Data = p.Take(token.Local, "a block")
		p.Expect(')')
	case "asm":
		p.Next()
		for p.Kind == token.Word {
			p.Next()
		}
		c.Kind, c.Data = ssa.ConstAsm, p.since(start)
		p.Take(token.String, "the assembly text")
		p.Expect(',')
		p.Take(token.String, "the constraints")
	default:
		e, result := p.expression(t, word)
		return ssa.NewExpression(result, e, p.since(start))
	}
	return ssa.NewConst(c, p.since(start))
}

// expression reads a constant expression that starts with a word. It returns its type too, which a cast states by itself.
func (p *parser) expression(t *ssa.Type, word string) (*ssa.Expression, *ssa.Type) {
	e := new(ssa.Expression)
	e.Op, _ = ssa.OpNamed(word)
	switch {
	case word == "dso_local_equivalent" || word == "no_cfi":
		p.Next()
		p.knownGlobal()
		return &ssa.Expression{Keyword: word, Args: []*ssa.Const{p.constant(nil)}}, t
	case word == "ptrauth":
		e.Keyword = word
	case !e.Op.IsPure():
		p.Expected("a value")
	}
	p.Next()
	p.expressionWords(e)
	p.Expect('(')
	if e.Op == ssa.OpGEP {
		e.Elem = p.typ()
		p.Expect(',')
	}
	p.List(')', func() {
		if p.Kind == token.Int {
			e.Indices = append(e.Indices, p.Count())
			return
		}
		if p.AcceptWord("inrange") {
			e.InRange = true
		}
		e.Args = append(e.Args, p.constant(p.typ()))
		if p.AcceptWord("to") {
			t = p.typ()
		}
	})
	return e, t
}

// expressionWords reads the flags, the predicate or the inrange(a, b) of an expression.
func (p *parser) expressionWords(e *ssa.Expression) {
	for p.Kind == token.Word {
		word := p.Take(token.Word, "")
		e.Flags |= ssa.FlagNamed(word)
		if pred, ok := ssa.PredNamed(e.Op, word); ok {
			e.Pred = pred
		}
		if word == "inrange" && p.Kind == '(' {
			e.InRange = true
			p.SkipBrackets(nil)
		}
	}
}

func (p *parser) memberConstant(want *ssa.Type) *ssa.Const {
	at := p.Start
	t := p.typ()
	if want == nil || !want.Matches(t) {
		p.Failf(at, "this element does not fit the type of its constant")
	}
	return p.constant(t)
}

func (p *parser) aggregate(t *ssa.Type) *ssa.Const {
	p.descend()
	start := p.Start
	packed := p.Kind == '<' && p.FollowedBy('{')
	if packed {
		p.Next()
	}
	closing, want, count := token.Kind('}'), ssa.StructType, int64(len(t.Fields))
	switch p.Kind {
	case '[':
		closing, want, count = ']', ssa.ArrayType, t.Len
	case '<':
		closing, want, count = '>', ssa.VectorType, t.Len
	}
	p.fits(t, t.Kind == want && t.Packed == packed)
	p.Next()
	var elems []*ssa.Const
	p.List(closing, func() { elems = append(elems, p.memberConstant(t.Member(uint64(len(elems))))) })
	if packed {
		p.Expect('>')
	}
	if int64(len(elems)) != count {
		p.Failf(start, "%d elements are too few for type %s", len(elems), t)
	}
	p.depth--
	return ssa.NewAggregate(t, elems, p.since(start))
}
