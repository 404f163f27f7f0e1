package sroa

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
)

// piece is some bytes of the slot that get a slot of their own.
type piece struct {
	start, end int64
	// holds is the type that it is promoted as, or nil if it stays in memory.
	holds *ssa.Type
	// accessed is set if a load or store touches it. The others count transfers too.
	accessed, read, written bool
	// isInteger is set if it is accessed whole as an integer, and not just to be copied.
	isInteger bool
	alloca    *ssa.Value
}

func (pc *piece) size() int64 { return pc.end - pc.start }

// matters reports whether anything that is written to the piece may be read.
func (pc *piece) matters() bool { return pc.read && pc.written }

// mark says what is known of the place between two bytes.
type mark uint8

const (
	hardCut    mark = 1 << iota // a write, a copy or a pointer starts or ends here
	softCut                     // a load does
	insideLoad                  // so a narrower load had better take its bits from that one's
	insideAtom                  // a pointer or a lane spans it
)

const (
	// maxMixed bounds the bytes of a run of overlapping accesses that differ.
	maxMixed = 128
	// maxScalar is the most bytes that are put together as an integer.
	maxScalar = 16
	// maxDeclared bounds the bytes that are only copied, and yet take their declared type: those of a register.
	maxDeclared = 8
	// A slot's transfers may become a base of accesses, and so many for each use that it has.
	baseGrowth, growthPerUse = 32, 8
)

// partition cuts the slot into p.pieces, and reports whether splitting it gains anything.
func (p *Pass) partition() bool {
	s := &p.slot
	slices.SortStableFunc(s.accesses, func(a, b slice) int { return cmp.Compare(a.start, b.start) })
	if s.layoutDependent && !s.agreesOnOverlaps() {
		return false
	}
	edges := p.edges[:0]
	for i := range s.transfers {
		edges = append(edges, s.transfers[i].start, s.transfers[i].end)
	}
	slices.Sort(edges)
	p.edges, p.pieces = slices.Compact(edges), p.pieces[:0]
	done := int64(0)
	for rest := s.accesses; len(rest) > 0; {
		n, end := 1, rest[0].end
		for ; n < len(rest) && rest[n].start < end; n++ {
			end = max(end, rest[n].end)
		}
		p.addGap(done, rest[0].start)
		p.addRun(rest[:n], end)
		rest, done = rest[n:], end
	}
	p.addGap(done, s.sizes[0])
	return p.noteUses() && p.gains()
}

// agreesOnOverlaps reports whether any two accesses are either the same bytes or apart, alike under every layout.
func (s *slot) agreesOnOverlaps() bool {
	for i := 1; i < len(s.accesses); i++ {
		a, b := &s.accesses[i-1], &s.accesses[i]
		t, u := a.inst.AccessType(), b.inst.AccessType()
		if a.starts == b.starts && (t == u || t.Size > 0 && t.Size == u.Size) {
			continue
		}
		for j, size := range t.Sizes() {
			if a.starts[j]+size > b.starts[j] {
				return false
			}
		}
	}
	return len(s.transfers) == 0
}

// edgesInside returns the places strictly between two others where a transfer starts or ends.
func (p *Pass) edgesInside(start, end int64) []int64 {
	first, _ := slices.BinarySearch(p.edges, start+1)
	last, _ := slices.BinarySearch(p.edges, end)
	return p.edges[first:last]
}

// addGap adds the pieces of some bytes that no load or store touches.
func (p *Pass) addGap(start, end int64) {
	if start >= end || len(p.edges) == 0 {
		return
	}
	for _, edge := range p.edgesInside(start, end) {
		p.pieces = append(p.pieces, piece{start: start, end: edge, holds: p.declaredType(start, edge)})
		start = edge
	}
	p.pieces = append(p.pieces, piece{start: start, end: end, holds: p.declaredType(start, end)})
}

// declaredType returns the scalar that the slot's type has at just these bytes, or nil.
func (p *Pass) declaredType(start, end int64) *ssa.Type {
	t, offset := p.slot.alloca.Elem, start
	for t != nil && t.IsAggregate() {
		member, _, at := t.MemberAt(offset)
		t, offset = member, offset-at
	}
	if t == nil || offset != 0 || t.Size != end-start || t.Size > maxDeclared || !p.converts(t) {
		return nil
	}
	return t
}

// converts reports whether a value of type t can be made from, and turned into, any other bytes.
func (p *Pass) converts(t *ssa.Type) bool {
	return coerce.HasPlainBits(t) && t.Scalar().Bits%8 == 0 && !p.ed.Module.Layout.NonIntegral(t.Scalar())
}

// addRun adds the pieces of some accesses that overlap one another. If any piece has no type, they all stay in memory as one.
func (p *Pass) addRun(run []slice, end int64) {
	whole, before := piece{start: run[0].start, end: end, accessed: true}, len(p.pieces)
	switch {
	case slices.ContainsFunc(run, func(a slice) bool { return a.inst.Volatile }):
	case p.isUniform(run, end):
		whole.holds = run[0].inst.AccessType()
	case whole.size() <= maxMixed && p.cut(run, end) && p.chooseTypes(run, p.pieces[before:]):
		return
	}
	p.pieces = append(p.pieces[:before], whole)
}

// isUniform reports whether some accesses are all of the same bytes and type, in which any transfer can be done too.
func (p *Pass) isUniform(run []slice, end int64) bool {
	t, start := run[0].inst.AccessType(), run[0].start
	for i := range run {
		if run[i].start != start || run[i].inst.AccessType() != t {
			return false
		}
	}
	if len(p.slot.transfers) == 0 {
		return t.CanBePhi() && t.HasConstants() && !isSmallAggregate(t)
	}
	return coerce.HasPlainBits(t) && p.canFill(t) && len(p.edgesInside(start, end)) == 0
}

func (p *Pass) canFill(t *ssa.Type) bool {
	return !p.slot.filled || t.Size <= maxScalar && p.converts(t)
}

// storedType returns the type of an access, or for an integer such as i1 that of the bytes that hold it.
func (p *Pass) storedType(access *ssa.Value) *ssa.Type {
	t := access.AccessType()
	if t.Kind == ssa.IntType && t.Bits%8 != 0 && t.Size > 0 {
		return p.ed.Module.Types.Int(8 * t.Size)
	}
	return t
}

// cut adds the pieces of a run, without their types. It fails if some access has a type that cannot be converted.
func (p *Pass) cut(run []slice, end int64) bool {
	var marks [maxMixed + 1]mark
	start := run[0].start
	for _, edge := range p.edgesInside(start, end) {
		marks[edge-start] |= hardCut
	}
	for i := range run {
		a := &run[i]
		t := p.storedType(a.inst)
		if !p.converts(t) {
			return false
		}
		p.mark(marks[a.start-start:a.end-start+1], t, a.writes)
	}
	from := start
	for at := start + 1; at <= end; at++ {
		m := marks[at-start]
		if at == end || m&insideAtom == 0 && (m&hardCut != 0 || m&(softCut|insideLoad) == softCut) {
			p.pieces = append(p.pieces, piece{start: from, end: at, accessed: true})
			from = at
		}
	}
	return true
}

// mark notes where an access of a type wants cuts and where it allows none. marks has both of its ends.
func (p *Pass) mark(marks []mark, t *ssa.Type, writes bool) {
	isPointer := t.Scalar().Kind == ssa.PointerType
	ends := softCut
	// Copied bytes may be poison one by one, so a load of some must not depend on the others.
	if writes || isPointer || p.slot.copiedIn {
		ends = hardCut
	}
	marks[0] |= ends
	marks[t.Size] |= ends
	atom := int64(1)
	switch {
	case p.ed.Module.Layout.ByteOrderUnknown:
		atom = t.Size
	case t.Kind == ssa.VectorType || isPointer || t.Size > maxScalar:
		atom = t.Scalar().Size
	}
	for i := int64(1); i < t.Size; i++ {
		if i%atom != 0 {
			marks[i] |= insideAtom
		}
		if !writes {
			marks[i] |= insideLoad
		}
	}
}

// overlapping returns the pieces that have any of some bytes.
func overlapping(pieces []piece, start, end int64) []piece {
	first := sort.Search(len(pieces), func(i int) bool { return pieces[i].end > start })
	last := first
	for last < len(pieces) && pieces[last].start < end {
		last++
	}
	return pieces[first:last]
}

// noteUses finds which pieces are read and which written. It reports false if the transfers would become too many accesses.
func (p *Pass) noteUses() bool {
	s := &p.slot
	room := baseGrowth + growthPerUse*(len(s.accesses)+len(s.transfers))
	for _, list := range [...][]slice{s.accesses, s.transfers} {
		for i := range list {
			touched := overlapping(p.pieces, list[i].start, list[i].end)
			for j := range touched {
				touched[j].written = touched[j].written || list[i].writes || list[i].inst.Volatile
				touched[j].read = touched[j].read || !list[i].writes || list[i].inst.Volatile
			}
			room -= len(touched)
			p.budget -= len(touched)
			if room < 0 {
				p.ed.Kept(s.alloca, "its copies would become too many loads and stores")
				return false
			}
		}
	}
	p.pieces = slices.DeleteFunc(p.pieces, func(pc piece) bool { return !pc.accessed && !pc.matters() })
	return true
}

// gains reports whether the pieces are any better than the slot.
func (p *Pass) gains() bool {
	s := &p.slot
	staysInMemory := func(pc piece) bool { return pc.holds == nil }
	if s.layoutDependent {
		return !slices.ContainsFunc(p.pieces, staysInMemory)
	}
	if len(p.pieces) != 1 || !staysInMemory(p.pieces[0]) {
		return true
	}
	return slices.ContainsFunc(s.transfers, func(t slice) bool { return t.start < p.pieces[0].start || t.end > p.pieces[0].end })
}

func isPowerOfTwo(n int64) bool { return bits.OnesCount64(uint64(n)) == 1 }
