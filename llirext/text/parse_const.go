package text

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// constant reads a constant of type t. Only a callee or an aliasee may have no written type: then t is nil.
func (p *parser) constant(t *ssa.Type) *ssa.Const {
	if t == nil && p.Kind != token.Global {
		if _, isOp := ssa.OpNamed(p.Text()); isOp {
			return p.compound(nil, p.Text())
		}
		t = p.types.Pointer(p.types.I8, p.m.Layout.CodeSpace())
	}
	var c *ssa.Const
	switch p.Kind {
	case token.Int:
		c = p.intLiteral(t)
	case token.Float:
		c = p.floatLiteral(t)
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

// hexFloatTypes has the type that each letter after 0x stands for.
var hexFloatTypes = map[byte]string{'H': "half", 'R': "bfloat", 'K': "x86_fp80", 'L': "fp128", 'M': "ppc_fp128"}

func (p *parser) floatLiteral(t *ssa.Type) *ssa.Const {
	text := p.Text()
	p.fits(t, t.Kind == ssa.FloatType)
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex && digits != "" && hexFloatTypes[digits[0]] != "" {
		p.fits(t, hexFloatTypes[digits[0]] == t.String())
		return ssa.NewConst(ssa.Const{Typ: t}, text)
	}
	bits, known := ssa.ParseFloat(text, t.Bits)
	if t.Bits == 32 || t.Bits > 64 {
		p.checkExact(t, text)
	}
	if !known || !t.IsFloat() {
		return ssa.NewConst(ssa.Const{Typ: t}, text)
	}
	return ssa.NewNumber(t, bits)
}

// checkExact refuses the literals that LLVM 22 does: it reads a double, which a float must hold exactly, and a wider type not at all.
func (p *parser) checkExact(t *ssa.Type, text string) {
	bits, isDouble := ssa.ParseFloat(text, 64)
	x := math.Float64frombits(bits)
	rounded := float64(float32(x))
	if !isDouble || t.Bits == 32 && (rounded == x || math.IsNaN(x)) || p.m.allowsInexact() {
		return
	}
	fault := p.File.Errorf(int(p.Start), "before LLVM 23, a constant of type %s is written in its own hexadecimal form, not as '%.40s'", t, text)
	if t.Bits == 32 {
		fault.Message = fmt.Sprintf("before LLVM 23, a float must be exact, and '%.40s' is not; the nearest is 0x%016X", text, math.Float64bits(rounded))
	}
	fault.Unknown = true
	panic(fault)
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
	own := p.types.Pointer(g.Type, g.AddrSpace)
	switch {
	case t == nil:
		t = own
	case p.m.undeclared.has(g):
		p.m.undeclared.usedAs(g, t)
	case !g.Implicit && !p.matches(t, own):
		p.Failf(p.Start, "%s has type %s, but is used here as %s", p.Text(), own, t)
	}
	return p.addresses.put(key, ssa.NewConst(ssa.Const{Kind: ssa.ConstAddress, Typ: t, Global: g}, key.spelling))
}

// knownGlobal returns the global that the current token names.
func (p *parser) knownGlobal() *ssa.Global {
	if p.Kind != token.Global {
		p.Expected("a global")
	}
	g := p.m.global(p.Text())
	switch {
	case g != nil:
	case p.m.undeclared != nil:
		g = p.m.undeclared.global(p.m, p.Text())
	default:
		panic(p.m.explainDump(p.File.Errorf(int(p.Start), "use of undefined global %s%s", p.Text(), token.FragmentHint)))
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
		p.fits(t, t.Kind != ssa.LabelType && t.Kind != ssa.VoidType && t.Kind != ssa.FuncType && t.Kind != ssa.MetadataType)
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
		if t.Kind != ssa.ArrayType || t.Elem.Bits != 8 || t.Elem.Kind == ssa.VectorType || t.Len != int64(len(c.Data)) {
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
		p.fits(t, t.Kind == ssa.PointerType)
		p.Next()
		p.Expect('(')
		c.Kind, c.Global = ssa.ConstBlockAddress, p.knownGlobal()
		p.Next()
		p.Expect(',')
		c.Data = p.Take(token.Local, "a block")
		p.Expect(')')
	case "asm":
		p.Next()
		for _, word := range [...]string{"sideeffect", "alignstack", "inteldialect", "unwind"} {
			p.AcceptWord(word)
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

func (p *parser) memberConstant(want *ssa.Type) *ssa.Const {
	at := p.Start
	t := p.typ()
	if want == nil {
		p.Failf(at, "this is one element more than the constant's type has")
	}
	if !p.matches(want, t) {
		p.Failf(at, "expected an element of type %s, found %s", want, t)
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
