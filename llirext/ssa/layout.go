package ssa

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/token"
)

// Layout is a module's data layout.
type Layout struct {
	BigEndian bool
	// ByteOrderUnknown is set if the candidate layouts disagree on BigEndian.
	ByteOrderUnknown bool

	candidates                          [NumCandidates]*Layout
	pointers                            map[uint32]pointerLayout
	home                                pointerLayout // of address space 0
	nonIntegral                         map[uint32]bool
	ints, floats, vectors               map[int64]int64 // ABI alignment in bytes, by width
	aggregateAlign                      int64
	native                              []int64 // the widths of the integer registers
	allocaSpace, globalSpace, codeSpace uint32
}

type pointerLayout struct{ bits, align, indexBits int64 }

// ParseLayout reads a datalayout string. What it leaves out has LLVM's defaults.
func ParseLayout(text string) (*Layout, error) {
	l := &Layout{
		pointers:    map[uint32]pointerLayout{0: {64, 8, 64}},
		nonIntegral: map[uint32]bool{},
		ints:        map[int64]int64{1: 1, 8: 1, 16: 2, 32: 4, 64: 4},
		floats:      map[int64]int64{}, vectors: map[int64]int64{},
		aggregateAlign: 1,
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec != "" && !l.apply(spec) {
			return nil, fmt.Errorf("malformed data layout part %q", spec)
		}
	}
	l.home, l.candidates = l.pointers[0], [...]*Layout{l, l, l}
	return l, nil
}

func (l *Layout) apply(spec string) bool {
	parts := strings.Split(spec, ":")
	head, _, _ := strings.Cut(parts[0], "(") // p2(name)
	letters := strings.TrimRight(head, "0123456789")
	parts[0] = "0" + head[len(letters):]
	if letters == "m" {
		return true
	}
	n := make([]int64, len(parts))
	for i, part := range parts {
		value, err := strconv.ParseUint(part, 10, 24)
		if err != nil {
			return false
		}
		n[i] = int64(value)
	}
	aligned := func(table map[int64]int64) bool {
		if letters == "i" && (n[0] == 0 || n[0] == 8 && len(n) > 1 && n[1] != 8) || !areAlignments(n[1:]) {
			return false
		}
		table[n[0]] = max(n[1]/8, 1)
		return true
	}
	switch letters {
	case "e", "E":
		l.BigEndian = letters == "E"
	case "A":
		l.allocaSpace = uint32(n[0])
	case "G":
		l.globalSpace = uint32(n[0])
	case "P":
		l.codeSpace = uint32(n[0])
	case "i":
		return aligned(l.ints)
	case "f":
		return aligned(l.floats)
	case "v":
		return aligned(l.vectors)
	case "a":
		abiAlign := n[min(len(n)-1, 1)] // the number after the first colon, if there is one
		l.aggregateAlign = max(abiAlign/8, 1)
	case "S":
		return n[0] == 0 || areAlignments(n[:1])
	case "n":
		l.native = n
		return !slices.Contains(n, 0)
	case "ni":
		for _, space := range n[1:] {
			l.nonIntegral[uint32(space)] = true
		}
	default:
		if !strings.HasPrefix(letters, "p") {
			return len(letters) == 1 && len(n) == 1 || letters == "s" || letters == "Fi" || letters == "Fn" || letters == "ve"
		}
		if len(n) < 3 || n[1] == 0 || !areAlignments(n[2:min(len(n), 4)]) {
			return false
		}
		p := pointerLayout{n[1], max(n[2]/8, 1), n[1]}
		if len(n) > 4 && n[4] != 0 {
			p.indexBits = n[4]
		}
		l.pointers[uint32(n[0])] = p
		if letters != "p" || p.indexBits != p.bits { // unstable, or more than an address
			l.nonIntegral[uint32(n[0])] = true
		}
	}
	return true
}

// areAlignments reports whether a list is an alignment in bits, and maybe a preferred one that is no less.
func areAlignments(list []int64) bool {
	for _, align := range list {
		if align%8 != 0 || bits.OnesCount64(uint64(align)) != 1 {
			return false
		}
	}
	return len(list) > 0 && slices.IsSorted(list)
}

func (l *Layout) pointer(space uint32) pointerLayout {
	if space != 0 {
		if p, ok := l.pointers[space]; ok {
			return p
		}
	}
	return l.home
}

// IndexBits returns the width at which offsets from a pointer of type t wrap: the least of any candidate layout.
func (l *Layout) IndexBits(t *Type) int64 {
	space, c := t.Scalar().AddrSpace, &l.candidates
	return min(c[0].pointer(space).indexBits, c[1].pointer(space).indexBits, c[2].pointer(space).indexBits)
}

// NonIntegral reports whether t is a pointer, or a vector of them, that has no stable integer form.
func (l *Layout) NonIntegral(t *Type) bool {
	t = t.Scalar()
	return t.Kind == PointerType && l.nonIntegral[t.AddrSpace]
}

// MaxSize bounds the bytes of a type or an access, which keeps sums of sizes and offsets far from overflow.
// Anything larger has no known size.
const MaxSize = 1 << 56

func roundUp(n, to int64) int64 { return (n + to - 1) / to * to }

func naturalAlign(size int64) int64 { return 1 << bits.Len64(uint64(max(size, 1)-1)) }

// intAlign is that of the narrowest listed integer that is wide enough, or else of the widest.
func (l *Layout) intAlign(width int64) int64 {
	best := int64(0)
	for listed := range l.ints {
		if best < width && listed > best || listed >= width && listed < best {
			best = listed
		}
	}
	return l.ints[best]
}

// measure fills in the sizes of t and its parts. It returns the type at which they prove
// to contain themselves or to nest too deep, or nil.
func (l *Layout) measure(t *Type, level int) *Type {
	switch {
	case t.depth > 0:
		return nil
	case t.depth < 0 || level > token.MaxNesting:
		return t
	}
	t.depth = -1
	depth := int32(0)
	parts := t.Fields
	switch t.Kind {
	case VectorType, ArrayType:
		parts = []*Type{t.Elem}
	case FuncType:
		parts = nil
	}
	for _, part := range parts {
		if bad := l.measure(part, level+1); bad != nil {
			return bad
		}
		depth = max(depth, part.depth)
	}
	for i, candidate := range l.candidates {
		candidate.measureAs(t, i)
	}
	t.keepAgreed(parts)
	t.depth = depth + 1
	if t.depth > token.MaxNesting {
		return t
	}
	return nil
}

// extents are the measures of a type under each candidate layout.
type extents struct {
	widths, sizes, strides, aligns PerLayout
	offsets                        []PerLayout // of a struct's fields
}

// measureAs measures t, whose parts are measured, as candidate i.
func (l *Layout) measureAs(t *Type, i int) {
	size, align := l.sizeAndAlign(t, i)
	t.sizes[i], t.strides[i], t.aligns[i] = size, -1, align
	if size >= 0 {
		t.strides[i] = roundUp(size, align)
	}
}

// keepAgreed fills in the public measures of t. An aggregate has them only if all its parts do.
func (t *Type) keepAgreed(parts []*Type) {
	t.Bits = max(t.widths.Agreed(), 0)
	t.Size, t.Stride, t.Align = t.sizes.Agreed(), t.strides.Agreed(), slices.Min(t.aligns[:])
	known := t.Size >= 0 && !slices.ContainsFunc(parts, func(part *Type) bool { return part.Size < 0 || t.IsAggregate() && part.Stride < 0 })
	var offsets []int64
	for _, offset := range t.offsets {
		offsets = append(offsets, offset.Agreed())
	}
	if known && !slices.Contains(offsets, -1) {
		t.Offsets = offsets
	} else {
		t.Size, t.Stride = -1, -1
	}
}

func (l *Layout) sizeAndAlign(t *Type, i int) (size, align int64) {
	width := &t.widths[i]
	listed := func(table map[int64]int64) (int64, int64) {
		size := (*width + 7) / 8
		if align, ok := table[*width]; ok {
			return size, align
		}
		return size, naturalAlign(size)
	}
	*width = t.Bits
	switch t.Kind {
	case PointerType:
		p := l.pointer(t.AddrSpace)
		*width = p.bits
		return (p.bits + 7) / 8, p.align
	case IntType, OtherType:
		if t.Bits > 0 {
			return (t.Bits + 7) / 8, l.intAlign(t.Bits)
		}
	case FloatType:
		return listed(l.floats)
	case VectorType:
		if lane := t.Elem.widths[i]; !t.Scalable && lane > 0 {
			*width = t.Len * lane
			return listed(l.vectors)
		}
	case ArrayType:
		if stride := t.Elem.strides[i]; stride == 0 || stride > 0 && uint64(t.Len) <= uint64(MaxSize/stride) {
			return t.Len * stride, t.Elem.aligns[i]
		}
	case StructType:
		if !t.opaque {
			return l.placeFields(t, i)
		}
	}
	return -1, 1
}

func (l *Layout) placeFields(t *Type, i int) (size, align int64) {
	align = 1
	if t.offsets == nil {
		t.offsets = make([]PerLayout, len(t.Fields))
	}
	for j, field := range t.Fields {
		if field.strides[i] < 0 || size > MaxSize {
			return -1, 1
		}
		if !t.Packed {
			size, align = roundUp(size, field.aligns[i]), max(align, field.aligns[i])
		}
		t.offsets[j][i] = size
		size += field.strides[i]
	}
	size = roundUp(size, align)
	if !t.Packed {
		align = max(align, l.aggregateAlign)
	}
	return size, align
}

// AllocaSpace returns the address space of the stack.
func (l *Layout) AllocaSpace() uint32 { return l.allocaSpace }

// GlobalSpace returns the address space that "G" names.
func (l *Layout) GlobalSpace() uint32 { return l.globalSpace }

// CodeSpace returns the address space of functions.
func (l *Layout) CodeSpace() uint32 { return l.codeSpace }

// NativeInts returns the widths of the integers that the processor computes in, or nil if the layout does not say.
func (l *Layout) NativeInts() []int64 { return l.native }
