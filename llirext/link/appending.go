package link

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// element is one of an appending array.
type element struct {
	unit *unit
	*ssa.Const
}

// gather finds the elements of an appending array.
func (l *linker) gather(s *symbol) {
	for _, part := range s.parts {
		u, g := part.unit, part.global
		value, err := u.Loader.Initializer(g)
		switch {
		case err != nil:
			l.faults = append(l.faults, err)
		case g.Type.Kind != ssa.ArrayType:
			l.failf(part.place(), "%s is appending, so it must be an array", g.Ident())
		case s.global.Type.Kind != ssa.ArrayType:
		case part.elementType() != s.elementType() || g.Constant != s.global.Constant || g.Section != s.global.Section:
			l.failf(part.place(), "%s differs from that at %s in its elements' type, its section or being constant", g.Ident(), s.place())
		case g.Type.Len > maxAppended && value.Kind != ssa.ConstAggregate && value.Kind != ssa.ConstString:
			l.failf(part.place(), "%s is appending, and has more than the limit of %d elements that are not written out", g.Ident(), maxAppended)
		default:
			for i := range g.Type.Len {
				if e := elementOf(value, i); !u.isOrphan(g, e) {
					s.elements = append(s.elements, element{u, e})
				}
			}
		}
	}
}

// maxAppended bounds the elements that are written out for one zeroinitializer.
const maxAppended = 1 << 20

func (d definition) elementType() string { return d.unit.translate(d.global.Type.Elem.String()) }

func elementOf(array *ssa.Const, i int64) *ssa.Const {
	switch t := array.Typ.Elem; array.Kind {
	case ssa.ConstAggregate:
		return array.Elems[i]
	case ssa.ConstString:
		return ssa.NewNumber(t, uint64(array.Data[i]))
	case ssa.ConstZero:
		return t.Zero()
	default:
		return t.Undef()
	}
}

// isOrphan reports whether an element is a constructor or a destructor of a global that another module defines instead.
func (u *unit) isOrphan(array *ssa.Global, e *ssa.Const) bool {
	const keyField = 2
	if !array.IsConstructorList() || len(e.Elems) <= keyField {
		return false
	}
	key := e.Elems[keyField].Global
	return key != nil && key.Index >= 0 && !u.won(key)
}

// appended writes an appending array.
func (w *writer) appended(s *symbol) {
	elements := make([]string, len(s.elements))
	for i, e := range s.elements {
		elements[i] = e.unit.translate(e.String())
	}
	g := s.global
	whole := &ssa.Global{
		Name: g.Name, Numbered: g.Numbered, Kind: g.Kind, Linkage: g.Linkage, Constant: g.Constant, AddrSpace: g.AddrSpace, Align: g.Align,
		Properties: g.Properties, Type: w.Types.Array(int64(len(elements)), g.Type.Elem),
	}
	// The elements are in the result's names already, so only what is around them is translated.
	const hole = "\x00"
	before, after, _ := strings.Cut(text.Variable(w.Module.Module, whole, ssa.NewConst(ssa.Const{Typ: whole.Type}, hole)), hole)
	w.from(g.Span.Start)
	w.copy(before, 0, len(before))
	w.printf("[%s]%s\n", strings.Join(elements, ", "), after)
}
