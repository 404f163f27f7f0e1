package downgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

type constantKey struct {
	c    *ssa.Const
	want *ssa.Type
}

// spelled returns a constant that is only printed.
func spelled(t *ssa.Type, spelling string) *ssa.Const {
	return ssa.NewConst(ssa.Const{Kind: ssa.ConstOpaque, Typ: t}, spelling)
}

// constant rewrites a constant as one of the type that its place demands.
func (d *downgrader) constant(c *ssa.Const, want *ssa.Type) *ssa.Const {
	if c.Kind == ssa.ConstInt && c.Typ == want {
		return c
	}
	if c.Kind != ssa.ConstAddress {
		return d.rewriteConstant(c, want)
	}
	key := constantKey{c, want}
	if d.constants[key] == nil {
		d.constants[key] = d.rewriteConstant(c, want)
	}
	return d.constants[key]
}

func (d *downgrader) rewriteConstant(c *ssa.Const, want *ssa.Type) *ssa.Const {
	switch {
	case c.Kind == ssa.ConstZero:
		return want.Zero()
	case c.Kind == ssa.ConstUndef:
		return want.Undef()
	case c.Kind == ssa.ConstPoison:
		return want.Poison()
	case c.Typ.Kind == ssa.IntType && want.Kind == ssa.StructType: // See inMemory.
		return ssa.NewAggregate(want, []*ssa.Const{want.Fields[0].Zero(), d.constant(c, c.Typ)}, "")
	case c.Expr != nil:
		return castConstant(d.expression(c), want)
	}
	switch c.Kind {
	case ssa.ConstAddress, ssa.ConstBlockAddress:
		return castConstant(d.natural(c), want)
	case ssa.ConstAggregate:
		elems := make([]*ssa.Const, len(c.Elems))
		for i, elem := range c.Elems {
			elems[i] = d.constant(elem, want.Member(uint64(i)))
		}
		return ssa.NewAggregate(want, elems, "")
	case ssa.ConstSplat:
		return d.splat(want, d.constant(c.Elems[0], want.Elem))
	case ssa.ConstString:
		return spelled(want, "c"+token.Quote(c.Data))
	case ssa.ConstAsm:
		if strings.Contains(c.Data, "unwind") {
			d.refuse("assembly that may unwind")
		}
	case ssa.ConstFloat:
		return d.float(c)
	case ssa.ConstOpaque:
		if want.Kind == ssa.FloatType {
			return d.otherFloat(c)
		}
		if strings.HasPrefix(c.Ident(), "s0x") {
			d.refuse("the integer %.40s", c.Ident())
		}
	}
	return c
}

// maxLanes bounds the text that a splat may grow into.
const maxLanes = 1 << 16

func (d *downgrader) splat(t *ssa.Type, lane *ssa.Const) *ssa.Const {
	if t.Scalable || t.Len > maxLanes {
		d.refuse("a splat of type %s", t)
	}
	return ssa.NewAggregate(t, slices.Repeat([]*ssa.Const{lane}, int(t.Len)), "")
}

// natural rewrites a constant, or nil, as one of whichever type needs no cast.
func (d *downgrader) natural(c *ssa.Const) *ssa.Const {
	switch {
	case c == nil:
		return nil
	case c.Expr != nil:
		return d.expression(c)
	case c.Kind == ssa.ConstAddress && d.isTranslated(c.Global):
		return d.m.NewAddress(d.declare(c.Global, c.Global.Type))
	case c.Kind == ssa.ConstAddress:
		return d.m.NewAddress(c.Global)
	case c.Kind == ssa.ConstBlockAddress:
		if c.Global.AddrSpace != 0 {
			d.refuse("the address of a block in address space %d", c.Global.AddrSpace)
		}
		block := addressedName(token.NameOf(c.Data[1:]))
		return spelled(d.types.Pointer(d.types.I8, 0), fmt.Sprintf("blockaddress(%s, %%%s)", c.Global.Ident(), block))
	}
	return d.constant(c, d.typ(c.Typ))
}

func castConstant(c *ssa.Const, to *ssa.Type) *ssa.Const {
	if c.Typ == to {
		return c
	}
	return spelled(to, "bitcast ("+c.String()+" to "+to.String()+")")
}

// expression rewrites a constant expression as one of whichever type needs no cast.
func (d *downgrader) expression(c *ssa.Const) *ssa.Const {
	e := c.Expr
	switch {
	case e.Keyword == "ptrauth":
		d.refuse("a signed pointer")
	case e.Keyword != "":
		g := d.natural(e.Args[0])
		return spelled(g.Typ, e.Keyword+" "+g.Ident())
	case e.Op == ssa.OpGEP:
		return d.constantGEP(e)
	case e.Op.IsCast():
		from, to := d.natural(e.Args[0]), d.typ(c.Typ)
		return spelled(to, fmt.Sprintf("%s (%s to %s)", d.castOp(e.Op, from.Typ), from, to))
	case c.Typ.Scalable:
		d.refuse("a constant expression of type %s", c.Typ)
	}
	var parts []string
	for _, arg := range e.Args {
		parts = append(parts, d.constant(arg, d.typ(arg.Typ)).String())
	}
	for _, index := range e.Indices {
		parts = append(parts, fmt.Sprint(index))
	}
	words := e.Op.String() + d.flags(e.Op, e.Flags).String()
	if e.Op.IsCompare() {
		words += " " + e.Pred.Name(e.Op)
	}
	return spelled(d.typ(c.Typ), words+" ("+strings.Join(parts, ", ")+")")
}

// castOp returns the cast that does what op does to a value of a type.
func (d *downgrader) castOp(op ssa.Op, from *ssa.Type) ssa.Op {
	if op != ssa.OpPtrToAddr {
		return op
	}
	if d.m.Layout.NonIntegral(from) {
		d.refuse("ptrtoaddr of a pointer that is more than an address")
	}
	return ssa.OpPtrToInt
}

// flags returns those of an operation's flags that LLVM 14 has.
func (d *downgrader) flags(op ssa.Op, flags ssa.Flags) ssa.Flags {
	if op == ssa.OpGEP && flags&ssa.FlagInBounds == 0 {
		return 0
	}
	return flags & d.m.WritableFlags(op)
}

func (d *downgrader) constantGEP(e *ssa.Expression) *ssa.Const {
	indices := make([]*ssa.Const, len(e.Args)-1)
	for i, index := range e.Args[1:] {
		indices[i] = d.constantIndex(index)
	}
	elem, base, flags := d.inMemory(e.Elem), d.natural(e.Args[0]), d.flags(ssa.OpGEP, e.Flags)
	if lane, i := pointee(elem, indices); i >= 0 { // See function.gep.
		return d.spellGEP(flags, lane, d.spellGEP(flags, elem, base, indices[:i]), indices[i:])
	}
	return d.spellGEP(flags, elem, base, indices)
}

// constantIndex rewrites an index of a getelementptr. llir sees a vector only in a list of integers.
func (d *downgrader) constantIndex(index *ssa.Const) *ssa.Const {
	if index.Kind == ssa.ConstZero && index.Typ.Kind == ssa.VectorType {
		return d.splat(index.Typ, index.Typ.Elem.Zero())
	}
	if index.Typ.Kind == ssa.VectorType && !isIntegers(index) {
		d.refuse("the index %.60s", index)
	}
	return d.natural(index)
}

// isIntegers reports whether c is an integer, or a vector of integers, other than an i1.
func isIntegers(c *ssa.Const) bool {
	if len(c.Elems) == 0 {
		return c.Kind == ssa.ConstInt && !c.Typ.IsBool()
	}
	return !c.Typ.Scalable && !slices.ContainsFunc(c.Elems, func(lane *ssa.Const) bool { return !isIntegers(lane) })
}

func (d *downgrader) spellGEP(flags ssa.Flags, elem *ssa.Type, base *ssa.Const, indices []*ssa.Const) *ssa.Const {
	base = castConstant(base, d.pointerTo(elem, base.Typ))
	shape, parts := base.Typ, []string{elem.String(), base.String()}
	for _, index := range indices {
		parts = append(parts, index.String())
		if index.Typ.Kind == ssa.VectorType {
			shape = index.Typ
		}
	}
	target, _ := pointee(elem, indices)
	result := d.types.Shaped(shape, d.pointerTo(target, base.Typ.Scalar()))
	return spelled(result, "getelementptr"+flags.String()+" ("+strings.Join(parts, ", ")+")")
}

// pointerTo returns the type that is like a pointer, or a vector of them, but points to elem.
func (d *downgrader) pointerTo(elem, like *ssa.Type) *ssa.Type {
	return d.types.Shaped(like, d.types.Pointer(elem, like.Scalar().AddrSpace))
}
