package text

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// expression reads a constant expression that starts with a word. It returns its type too, since t may be nil.
func (p *parser) expression(t *ssa.Type, word string) (*ssa.Expression, *ssa.Type) {
	start := p.Start
	if word == "dso_local_equivalent" || word == "no_cfi" {
		p.fits(t, t.Kind == ssa.PointerType)
		p.Next()
		p.m.undeclared.isFunction(p.m, p.knownGlobal())
		return &ssa.Expression{Keyword: word, Args: []*ssa.Const{p.constant(nil)}}, t
	}
	if op, _ := ssa.OpNamed(word); !op.IsPure() && word != "ptrauth" {
		p.Expected("a value")
	}
	e := p.expressionStart()
	p.expressionWords(e)
	p.Expect('(')
	var result *ssa.Type
	switch {
	case e.Op == ssa.OpGEP:
		result = p.gepOperands(e)
	case e.Op.IsCast():
		result = p.castOperand(e)
	default:
		result = p.otherOperands(e, t, start)
	}
	if t == nil {
		return e, result
	}
	if !p.matches(t, result) {
		p.Failf(start, "this %s has type %s, but is used here as %s", word, result, t)
	}
	if e.Op.IsCast() {
		return e, result
	}
	return e, t
}

// expressionStart reads the word that starts an expression.
func (p *parser) expressionStart() *ssa.Expression {
	word := p.Take(token.Word, "a value")
	if op, isOp := ssa.OpNamed(word); isOp {
		return &ssa.Expression{Op: op}
	}
	return &ssa.Expression{Keyword: word}
}

// expressionWords reads the flags, the predicate or the inrange(a, b) of an expression.
func (p *parser) expressionWords(e *ssa.Expression) {
	for p.Kind == token.Word {
		flag := ssa.FlagNamed(p.Text())
		pred, isPred := ssa.PredNamed(e.Op, p.Text())
		switch {
		case flag != 0 && flag&^e.Op.Flags() == 0:
			e.Flags |= flag
		case isPred && e.Op.IsCompare():
			e.Pred = pred
		case p.Is("inrange") && e.Op == ssa.OpGEP:
			e.InRange = true
			p.Next()
			p.Expect('(')
			p.Take(token.Int, "a number")
			p.Expect(',')
			p.Take(token.Int, "a number")
			p.Expect(')')
			continue
		default:
			p.Expected("'('")
		}
		p.Next()
	}
}

func (p *parser) expressionOperand(e *ssa.Expression) *ssa.Const {
	c := p.constant(p.valueType())
	e.Args = append(e.Args, c)
	return c
}

// gepOperands reads the rest of a getelementptr, and returns its type.
func (p *parser) gepOperands(e *ssa.Expression) *ssa.Type {
	e.Elem = p.typ()
	p.Expect(',')
	at := p.Start
	base := p.expressionOperand(e).Typ
	if base.Scalar().Kind != ssa.PointerType {
		p.Failf(at, "expected a pointer, found %s", base)
	}
	if p.exactPointers {
		p.checkPointee(base.Scalar(), e.Elem, at)
	}
	lanes, walk := base, ssa.NewIndexWalk(e.Elem)
	for p.Accept(',') {
		if p.AcceptWord("inrange") {
			e.InRange = true
		}
		at = p.Start
		index := p.expressionOperand(e)
		if index.Typ.Scalar().Kind != ssa.IntType {
			p.Failf(at, "an index is an integer, not %s", index.Typ)
		}
		if index.Typ.Kind == ssa.VectorType {
			lanes = index.Typ
		}
		p.step(&walk, index, len(e.Args) == 2, at)
	}
	p.Expect(')')
	return p.types.Shaped(lanes, p.types.Pointer(walk.Type, base.Scalar().AddrSpace))
}

// castOperand reads the rest of a cast, and returns its type.
func (p *parser) castOperand(e *ssa.Expression) *ssa.Type {
	at := p.Start
	from := p.expressionOperand(e).Typ
	p.ExpectWord("to")
	to := p.castResult(e.Op, from)
	if !ssa.CanCast(e.Op, from, to) {
		p.Failf(at, "%s cannot convert %s to %s", e.Op, from, to)
	}
	p.Expect(')')
	return to
}

// castResult reads the type that a cast converts to.
func (p *parser) castResult(op ssa.Op, from *ssa.Type) *ssa.Type {
	at := p.Start
	to := p.typ()
	if op != ssa.OpPtrToAddr || !ssa.CanCast(op, from, to) {
		return to
	}
	const defaultWidth = 64
	width, least := to.Scalar().Bits, p.m.Layout.IndexBits(from)
	mayBeTargets := p.m.DataLayout == "" && least <= width && width <= defaultWidth && bits.OnesCount64(uint64(width)) == 1
	if width != least && !mayBeTargets {
		p.Failf(at, "ptrtoaddr gives an integer as wide as an address: expected i%d, found %s", least, to.Scalar())
	}
	return to
}

// otherOperands reads the rest of any other expression. It returns its type, or the written one if that takes more than a look at an operand.
func (p *parser) otherOperands(e *ssa.Expression, written *ssa.Type, start int32) *ssa.Type {
	p.List(')', func() {
		if p.Kind == token.Int {
			e.Indices = append(e.Indices, p.Count())
		} else {
			p.expressionOperand(e)
		}
	})
	switch {
	case e.Op.Arity() > 0 && len(e.Args) != e.Op.Arity():
		p.Failf(start, "%s takes %s, found %d", e.Op, plural(e.Op.Arity(), "operand"), len(e.Args))
	case e.Op.IsBinary() && !p.matches(e.Args[0].Typ, e.Args[1].Typ):
		p.Failf(start, "%s takes operands of one type, found %s and %s", e.Op, e.Args[0].Typ, e.Args[1].Typ)
	case e.Op.IsBinary() && e.Op.IsFloating() != (e.Args[0].Typ.Scalar().Kind == ssa.FloatType):
		p.Failf(start, "%s cannot have operands of type %s", e.Op, e.Args[0].Typ)
	case e.Op.IsCompare():
		return p.types.Shaped(e.Args[0].Typ, p.types.Bool)
	case e.Op.IsBinary():
		return e.Args[0].Typ
	case e.Op == ssa.OpSelect:
		return e.Args[1].Typ
	case written == nil:
		return p.types.Pointer(p.types.I8, p.m.Layout.CodeSpace())
	}
	return written
}
