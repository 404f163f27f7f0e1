package irgen

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type kind int

const (
	integer kind = iota
	float
	pointer
	vector
	aggregate
)

// typ is an LLVM type. Equal types are equal by name.
type typ struct {
	name string
	kind kind
	// bits is the size of a value, without padding.
	bits int
	// parts has the type of each lane or field.
	parts []typ
}

func intType(bits int) typ { return typ{name: fmt.Sprint("i", bits), bits: bits} }

func vectorOf(n int, lane typ) typ {
	return compound(vector, fmt.Sprintf("<%d x %s>", n, lane), slices.Repeat([]typ{lane}, n))
}

func arrayOf(n int, element typ) typ {
	return compound(aggregate, fmt.Sprintf("[%d x %s]", n, element), slices.Repeat([]typ{element}, n))
}

func structOf(fields ...typ) typ { return compound(aggregate, "{ "+list(fields)+" }", fields) }

func packedOf(fields ...typ) typ { return compound(aggregate, "<{ "+list(fields)+" }>", fields) }

func compound(k kind, name string, parts []typ) typ {
	t := typ{name: name, kind: k, parts: parts}
	for _, part := range parts {
		t.bits += part.bits
	}
	return t
}

func list[T fmt.Stringer](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.String()
	}
	return strings.Join(names, ", ")
}

func (t typ) String() string { return t.name }

// size is the number of bytes that a store of a type without padding writes.
func (t typ) size() int { return (t.bits + 7) / 8 }

// align is the alignment that the target gives a type of at most 16 bytes, or an aggregate of such.
func (t typ) align() int {
	switch {
	case t.kind != aggregate:
		return t.size()
	case t.isPacked():
		return 1
	}
	align := 1
	for _, part := range t.parts {
		align = max(align, part.align())
	}
	return align
}

func (t typ) isPacked() bool { return strings.HasPrefix(t.name, "<{") }

// stride is the size of such a type, with its padding.
func (t typ) stride() int {
	if t.kind != aggregate || t.isPacked() {
		return t.size()
	}
	roundUp := func(n, to int) int { return (n + to - 1) / to * to }
	size := 0
	for _, part := range t.parts {
		size = roundUp(size, part.align()) + part.stride()
	}
	return roundUp(size, t.align())
}

// mask has the bits of an integer type, or all 64 for a wider one.
func (t typ) mask() uint64 { return math.MaxUint64 >> max(64-t.bits, 0) }

var (
	i1, i8, i16, i32, i64 = intType(1), intType(8), intType(16), intType(32), intType(64)

	f16 = typ{name: "half", kind: float, bits: 16}
	f32 = typ{name: "float", kind: float, bits: 32}
	f64 = typ{name: "double", kind: float, bits: 64}
	ptr = typ{name: "ptr", kind: pointer, bits: 64}

	// plainTypes and rareTypes define every bit that they occupy, so any of them may
	// be read where any other was written.
	plainTypes = []typ{i8, i16, i32, i32, i64, i64, f32, f64, ptr}
	rareTypes  = []typ{
		intType(24), intType(40), intType(56), intType(72), intType(128), intType(256), f16,
		vectorOf(4, i8), vectorOf(2, i16), vectorOf(2, i32), vectorOf(4, i32), vectorOf(2, i64),
		vectorOf(2, f32), vectorOf(4, f32), vectorOf(2, f64), vectorOf(8, i1), vectorOf(2, ptr), vectorOf(1, i32),
		structOf(i32, i32), structOf(i16, i16, f32), structOf(ptr, i64), packedOf(i8, i32, i16),
		arrayOf(3, i16), structOf(i32, arrayOf(2, i16)),
	}
	// raggedTypes leave bits of their last byte unspecified.
	raggedTypes = []typ{i1, intType(7), intType(12), intType(20), intType(33)}
	// paddedTypes leave whole bytes unspecified.
	paddedTypes = []typ{structOf(i8, i32), structOf(i64, i1)}
	// narrowTypes keep a prover's work small.
	narrowTypes = []typ{i1, intType(4), i8, i8, i16, i16, intType(24), i32, f16, ptr, vectorOf(2, i8), structOf(i8, i8), structOf(i8, i16)}
)

// value is an operand.
type value struct {
	typ  typ
	name string
	// ones has each bit that may be set in an integer, and so is also its upper bound.
	// With all 64 set it says nothing of the higher bits; otherwise they are zero.
	ones uint64
	// literal marks an integer constant, whose low bits are exactly ones.
	literal bool
}

func (v value) String() string { return v.typ.name + " " + v.name }

func unknown(t typ, name string) value { return value{typ: t, name: name, ones: t.mask()} }

// number is the constant n, cut to an integer type.
func number(t typ, n int64) value {
	unused := max(64-t.bits, 0)
	v := value{typ: t, name: fmt.Sprint(n << unused >> unused), ones: uint64(n) & t.mask(), literal: true}
	switch {
	case t.bits == 1:
		v.name = fmt.Sprint(n&1 == 1)
	case t.bits > 64 && n < 0:
		return unknown(t, v.name)
	}
	return v
}
