package target

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file says about how many bytes of x86-64 code llc -O2 makes of a switch.

// Case is a case of a switch.
type Case struct {
	Value int64
	To    *ssa.Block
}

// Lowering is what a switch becomes: its bytes without and with position-independent code, tables included.
type Lowering struct {
	Bytes [2]int
	Table bool
}

// cluster is a run of adjacent cases with one target.
type cluster struct {
	low, high int64
	To        *ssa.Block
}

// LowerSwitch returns what a switch of a function becomes. It sorts the cases.
func LowerSwitch(f *ssa.Func, cases []Case) (l Lowering) {
	const (
		leastForTable, density = 4, 10 // clusters, and percent of the range
		// maxSpan keeps the products below from overflow. The search gives up after maxSparse clusters that are not dense enough.
		maxSpan, maxSparse = 1 << 20, 64
		// The bytes of the jump through a table, and of each entry, without and with position-independent code.
		jumpBytes, entryBytes       = 14, 8
		picJumpBytes, picEntryBytes = 23, 4
	)
	slices.SortFunc(cases, func(a, b Case) int { return cmp.Compare(a.Value, b.Value) })
	var clusters []cluster
	for _, c := range cases {
		if n := len(clusters) - 1; n >= 0 && clusters[n].To == c.To && clusters[n].high+1 == c.Value {
			clusters[n].high = c.Value
		} else {
			clusters = append(clusters, cluster{c.Value, c.Value, c.To})
		}
	}
	if bytes, ok := bitTests(clusters); ok {
		return Lowering{Bytes: [2]int{bytes, bytes}}
	}
	parts, pivot := 0, 0
	for ; len(clusters) > 0; parts++ {
		// The longest run of clusters that is dense enough becomes a table.
		n, filled, width := 1, uint64(0), uint64(0)
		for i, c := range clusters {
			filled += uint64(c.high-c.low) + 1
			span := uint64(c.high-clusters[0].low) + 1
			if span > maxSpan || i > n+maxSparse {
				break
			}
			if filled*100 >= span*density {
				n, width = i+1, span
			}
		}
		if n >= leastForTable && !f.Attrs.Has(ssa.AttrNoJumpTables) {
			l.Table = true
			l.Bytes[0] += jumpBytes + entryBytes*int(width)
			l.Bytes[1] += picJumpBytes + picEntryBytes*int(width)
		} else {
			n, pivot = 1, max(pivot, clusters[0].bytes()+MoveBytes)
			l.add(clusters[0].bytes())
		}
		clusters = clusters[n:]
	}
	pivots := max(pivot, CompareBytes) * (max(parts-1, 0) / 3) // more than three are searched by halves
	l.add(pivots)
	return l
}

// add counts some bytes that are the same with and without position-independent code.
func (l *Lowering) add(bytes int) {
	l.Bytes[0] += bytes
	l.Bytes[1] += bytes
}

func (c cluster) bytes() int {
	bytes := CompareBytes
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
		if !slices.Contains(targets, c.To) {
			targets = append(targets, c.To)
		}
	}
	// Of a longer switch with several targets, llc may yet make a part into a table.
	sure := len(targets) == 1 || len(clusters) <= 4
	return rangeBytes + 10*len(targets), sure && len(targets) <= 3 && compares >= [...]int{1: 3, 2: 5, 3: 6}[len(targets)]
}

// The bytes of some steps.
const (
	CompareBytes = 5 // cmp and a short jump
	rangeBytes   = 8 // lea, cmp and a short jump
	MoveBytes    = 2
)
