package hoist

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
)

// This file is the cost table: about how many bytes of x86-64 code llc -O2 makes of an
// instruction and of a switch. Where it is unsure it errs against splitting. A test holds it against llc.

// estimate is what splitting would do.
type estimate struct {
	saved int
	table bool // whether a jump table remains
}

// caseValue is a case of a switch.
type caseValue struct {
	value int64
	to    *ssa.Block
}

func (p *Pass) estimate(d *dispatch, groups []group) estimate {
	var e estimate
	var before, outer []caseValue
	parent := map[*ssa.Block]*ssa.Block{} // a group's first block stands for its parent
	inner := [2]int{}
	for _, g := range groups {
		in := g.set()
		rest := d.ways[d.innerDefault(func(b *ssa.Block) bool { return in[b] })].to
		var cases []caseValue
		for _, w := range d.ways[1:] {
			if in[w.to] && w.to != rest {
				cases = append(cases, caseValue{w.value.Const.Signed(), w.to})
			}
		}
		for _, b := range g.blocks {
			parent[b] = g.blocks[0]
		}
		lowered := p.lower(cases)
		inner[0], inner[1], e.table = inner[0]+lowered.bytes[0], inner[1]+lowered.bytes[1], e.table || lowered.table
		e.saved += (len(g.blocks)-1)*p.sharedBytes(g) - parentBytes
	}
	for _, w := range d.ways[1:] {
		c := caseValue{w.value.Const.Signed(), w.to}
		before = append(before, c)
		if parent[w.to] != nil {
			c.to = parent[w.to]
		}
		if c.to != cmp.Or(parent[d.ways[0].to], d.ways[0].to) {
			outer = append(outer, c)
		}
	}
	old, now := p.lower(before), p.lower(outer)
	if d.links != nil {
		old.bytes = [2]int{compareBytes * len(before), compareBytes * len(before)}
	}
	e.saved += min(old.bytes[0]-now.bytes[0]-inner[0], old.bytes[1]-now.bytes[1]-inner[1])
	e.table = e.table || now.table
	return e
}

const (
	compareBytes = 5 // cmp and a short jump
	rangeBytes   = 8 // lea, cmp and a short jump
	parentBytes  = 6 // keeping the selector in a register, and a jump that was a fall-through
	moveBytes    = 2
)

// lowering is what a switch becomes: its bytes without and with position-independent code, tables included.
type lowering struct {
	bytes [2]int
	table bool
}

// cluster is a run of adjacent cases with one target.
type cluster struct {
	low, high int64
	to        *ssa.Block
}

func (p *Pass) lower(cases []caseValue) (l lowering) {
	const leastForTable, density = 4, 10 // clusters, and percent of the range
	slices.SortFunc(cases, func(a, b caseValue) int { return cmp.Compare(a.value, b.value) })
	var clusters []cluster
	for _, c := range cases {
		if n := len(clusters) - 1; n >= 0 && clusters[n].to == c.to && clusters[n].high+1 == c.value {
			clusters[n].high = c.value
		} else {
			clusters = append(clusters, cluster{c.value, c.value, c.to})
		}
	}
	if bytes, ok := bitTests(clusters); ok {
		return lowering{bytes: [2]int{bytes, bytes}}
	}
	parts, pivot := 0, 0
	for ; len(clusters) > 0; parts++ {
		// The longest run of clusters that is dense enough becomes a table.
		n, filled, width := 1, uint64(0), uint64(0)
		for i, c := range clusters {
			filled += uint64(c.high-c.low) + 1
			span := uint64(c.high-clusters[0].low) + 1
			if span > 1<<20 || i > n+64 {
				break
			}
			if filled*100 >= span*density {
				n, width = i+1, span
			}
		}
		if n >= leastForTable && !p.f.Attrs.Has(ssa.AttrNoJumpTables) {
			l.bytes[0], l.bytes[1], l.table = l.bytes[0]+14+8*int(width), l.bytes[1]+23+4*int(width), true
		} else {
			n, pivot = 1, max(pivot, clusters[0].bytes()+moveBytes)
			l.bytes[0], l.bytes[1] = l.bytes[0]+clusters[0].bytes(), l.bytes[1]+clusters[0].bytes()
		}
		clusters = clusters[n:]
	}
	pivots := max(pivot, compareBytes) * (max(parts-1, 0) / 3) // more than three are searched by halves
	l.bytes[0], l.bytes[1] = l.bytes[0]+pivots, l.bytes[1]+pivots
	return l
}

func (c cluster) bytes() int {
	bytes := compareBytes
	if c.low != c.high {
		bytes = rangeBytes
	}
	if c.low != int64(int8(c.low)) || c.high != int64(int8(c.high)) {
		bytes += 3
	}
	return bytes
}

// bitTests returns the bytes of a switch that llc turns into one test of a mask for each of up to three targets.
func bitTests(clusters []cluster) (int, bool) {
	if len(clusters) < 2 || uint64(clusters[len(clusters)-1].high-clusters[0].low) >= 64 {
		return 0, false
	}
	var targets []*ssa.Block
	compares := 0
	for _, c := range clusters {
		compares++
		if c.low != c.high {
			compares++
		}
		if !slices.Contains(targets, c.to) {
			targets = append(targets, c.to)
		}
	}
	// Of a longer switch with several targets, llc may yet make a part into a table.
	sure := len(targets) == 1 || len(clusters) <= 4
	return rangeBytes + 10*len(targets), sure && len(targets) <= 3 && compares >= [...]int{1: 3, 2: 5, 3: 6}[len(targets)]
}

// sharedBytes is what each copy of a group's values takes, less the moves that take their place.
func (p *Pass) sharedBytes(g group) (bytes int) {
	for _, class := range g.values {
		v := p.shared[class].first
		size := instructionBytes(v)
		bytes += size
		if size > 0 && !p.onlyFeeds(v, g) {
			bytes -= moveBytes
			if v.Op == ssa.OpLoad {
				bytes -= size - moveBytes // it may have been an operand of its user
			}
		}
	}
	return bytes
}

// onlyFeeds reports whether v is used by nothing but other values of a group.
func (p *Pass) onlyFeeds(v *ssa.Value, g group) bool {
	for u := range v.Uses() {
		user := u.User()
		i := slices.IndexFunc(g.values, func(c numbering.Class) bool { return p.shared[c].first == user })
		if i < 0 || instructionBytes(user) == 0 && !p.onlyFeeds(user, g) {
			return false
		}
	}
	return true
}

func instructionBytes(v *ssa.Value) int {
	immediate := 0
	if v.Op.IsBinary() {
		if _, ok := v.Operand(1).Int(); ok {
			immediate = 1
			if v.Operand(1).Const.Signed() != int64(int8(v.Operand(1).Const.Signed())) {
				immediate = 3
			}
		}
	}
	switch op := v.Op; {
	case op.IsDivision() && immediate == 0:
		return 8
	case op == ssa.OpCall && v.Call.Intrinsic == ssa.NotIntrinsic:
		return 7
	case op == ssa.OpLoad:
		return 4
	case op == ssa.OpICmp || op == ssa.OpFCmp: // llc moves a compare back to its user
		return 0
	case op == ssa.OpMul:
		return 3 + immediate
	case op.IsFloating() || op == ssa.OpSelect || op == ssa.OpCall:
		return 4
	case op.IsBinary():
		return 2 + immediate
	}
	return 0 // addresses, casts and the like fold into their users
}
