package instcombine

import "github.com/llopt/llopt/llirext/ssa"

// shuffle describes an integer whose bytes are each zero or a byte of one source.
type shuffle struct {
	source *ssa.Value
	// from has for each byte, lowest first, 0 or else the number of the source's byte plus 1.
	from [8]uint8
	// steps counts the instructions that it takes.
	steps int
}

// maxShuffleSteps bounds the instructions of a shuffle, counted once for each use.
const maxShuffleSteps = 64

// minShuffleSteps is the fewest that are worth rebuilding, which may itself take two.
const minShuffleSteps = 3

func hasWholeBytes(t *ssa.Type) bool { return t.IsInt() && t.Bits%8 == 0 }

// shuffleOf takes apart the ors, and the shifts and masks by whole bytes, that make v. Whatever else it finds is the source.
func shuffleOf(v *ssa.Value, budget *int) (s shuffle, ok bool) {
	size := int(v.Type.Bits / 8)
	*budget--
	switch {
	case *budget < 0:
		return s, false
	case v.Op == ssa.OpOr && v.Operand(1).Const == nil:
		return joinedShuffle(v, budget)
	case !movesBytes(v):
		return unshuffled(v), true
	}
	operand := v.Operand(0)
	if v.Op == ssa.OpCall {
		operand = v.Operand(1)
	}
	inner, ok := shuffleOf(operand, budget)
	if !ok && operand.Op == ssa.OpOr { // it mixes bits, or several sources
		inner, ok = unshuffled(operand), *budget >= 0
	}
	s = shuffle{source: inner.source, steps: inner.steps + 1}
	for i := range size {
		if j := byteMovedTo(v, i); j >= 0 && j < len(inner.from) {
			s.from[i] = inner.from[j]
		}
	}
	return s, ok
}

// unshuffled returns the shuffle that leaves each byte of a source in its place.
func unshuffled(source *ssa.Value) shuffle {
	s := shuffle{source: source}
	for i := range source.Type.Bits / 8 {
		s.from[i] = uint8(i + 1)
	}
	return s
}

func joinedShuffle(or *ssa.Value, budget *int) (s shuffle, ok bool) {
	s, ok = shuffleOf(or.Operand(0), budget)
	if !ok {
		return s, false
	}
	other, ok := shuffleOf(or.Operand(1), budget)
	for i, from := range other.from {
		ok = ok && (from == 0 || s.from[i] == 0)
		s.from[i] |= from
	}
	s.steps += other.steps + 1
	return s, ok && s.source == other.source
}

// movesBytes reports whether each byte of v is zero or a byte of its operand.
func movesBytes(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpZExt, ssa.OpTrunc:
		return hasWholeBytes(v.Operand(0).Type)
	case ssa.OpShl, ssa.OpLShr:
		_, n, ok := shiftOf(v, v.Op)
		return ok && n%8 == 0
	case ssa.OpAnd:
		n, ok := v.Operand(1).Int()
		return ok && n == n&0x0101010101010101*0xff
	}
	if !calls(v, "fshl") || v.Call.NumArgs != 3 || v.Operand(1) != v.Operand(2) || v.Operand(1).Type != v.Type {
		return false
	}
	n, ok := v.Operand(3).Int()
	return ok && n%8 == 0 && n < uint64(v.Type.Bits)
}

// byteMovedTo returns which byte of its operand is byte i of v. If there is no such byte, that of v is zero.
func byteMovedTo(v *ssa.Value, i int) int {
	if v.Op.IsCast() {
		return i
	}
	n, size := v.Operand(v.NumOperands()-1).Const.Bits, int(v.Type.Bits/8)
	switch {
	case v.Op == ssa.OpShl:
		return i - int(n/8)
	case v.Op == ssa.OpLShr:
		return i + int(n/8)
	case v.Op == ssa.OpCall:
		return (i + size - int(n/8)) % size
	case n>>(8*i)&1 == 0:
		return -1
	}
	return i
}

// An integer that is put together from the bytes of another is that one, or its bswap.
func reassembleBytes(p *Pass, v *ssa.Value) *ssa.Value {
	if !hasWholeBytes(v.Type) {
		return nil
	}
	budget := maxShuffleSteps
	s, ok := shuffleOf(v, &budget)
	if !ok || s.steps < minShuffleSteps {
		return nil
	}
	size := int(v.Type.Bits / 8)
	inPlace, swapped, mask := true, size%2 == 0, uint64(0)
	for i, from := range s.from[:size] {
		inPlace = inPlace && (from == 0 || int(from) == i+1)
		swapped = swapped && int(from) == size-i
		if from != 0 {
			mask |= 0xff << (8 * i)
		}
	}
	switch {
	case inPlace:
		return p.withConst(ssa.OpAnd, 0, p.resize(ssa.OpZExt, s.source, v.Type), mask)
	case swapped:
		return p.intrinsic("bswap", p.resize(ssa.OpZExt, s.source, v.Type))
	}
	return nil
}
