package alias

import "github.com/llopt/llopt/llirext/ssa"

// A module with no datalayout has several candidate layouts. An address carries its offset under
// each, so two addresses are equal only if they are under all, and apart only if they are under all.

func fits32(n int64) bool { return n == int64(int32(n)) }

// addPerLayout adds n times some bytes.
func (s *sum) addPerLayout(n int64, bytes ssa.PerLayout) {
	s.Offset += n * bytes[0]
	for i := 1; i < len(bytes); i++ {
		s.skew[i] += n * (bytes[i] - bytes[0])
		s.exact = s.exact && (bytes[i] == bytes[0] || fits32(n) && fits32(bytes[0]) && fits32(bytes[i]) && fits32(s.skew[i]))
	}
}

func (loc *Location) dependsOnLayout() bool {
	x := loc.Index
	return loc.sizedBy != nil || x != nil && (x.skew != ssa.PerLayout{} || x.terms[0].unit != nil || x.terms[1].unit != nil || x.terms[2].unit != nil)
}

// inLayout returns loc as it is under candidate i. Its index, if it has one, is put in room.
func (loc *Location) inLayout(i int, room *Index) Location {
	in := Location{place: loc.place, Size: loc.Size}
	if loc.sizedBy != nil {
		in.Size = loc.sizedBy.Sizes()[i]
	}
	if loc.Index == nil {
		return in
	}
	in.Offset += loc.Index.skew[i]
	for _, t := range loc.Index.terms {
		if t.unit != nil {
			stride := t.unit.Strides()[i]
			t.Scale, t.unit = t.Scale*stride, nil
			in.exact = in.exact && fits32(stride) && fits32(t.Scale)
		}
		if t.Scale != 0 {
			room.terms.add(t)
		}
	}
	in.ascends, in.Index = in.ascends && in.exact, room
	if room.terms[0].Value == nil {
		in.Index = nil
	}
	return in
}

// overlapInSomeLayout compares two locations in one object.
func overlapInSomeLayout(x, y *Location) bool {
	if !x.dependsOnLayout() && !y.dependsOnLayout() {
		return overlap(x, y)
	}
	for i := range ssa.NumCandidates {
		var xIndex, yIndex Index
		p, q := x.inLayout(i, &xIndex), y.inLayout(i, &yIndex)
		if xIndex == yIndex {
			q.Index = p.Index
		}
		if overlap(&p, &q) {
			return true
		}
	}
	return false
}
