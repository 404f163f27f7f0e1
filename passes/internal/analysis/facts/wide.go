package facts

import "math/bits"

// wide is a signed integer of 128 bits. The prover keeps its numbers so far below that, that nothing here overflows.
type wide struct {
	high int64
	low  uint64
}

func wideOf(n int64) wide { return wide{n >> 63, uint64(n)} }

// powerOfTwo returns 1 << n.
func powerOfTwo(n int64) wide {
	if n < 64 {
		return wide{0, 1 << n}
	}
	return wide{1 << (n - 64), 0}
}

func (x wide) plus(y wide) wide {
	low, carry := bits.Add64(x.low, y.low, 0)
	return wide{x.high + y.high + int64(carry), low}
}

func (x wide) times(n int64) wide {
	high, low := bits.Mul64(x.low, uint64(n))
	return wide{int64(high) + x.high*n + int64(x.low)*(n>>63), low}
}

func (x wide) isNegative() bool { return x.high < 0 }

// isWithin reports whether x has at most some bits, which are more than 64, besides its sign.
func (x wide) isWithin(bits int) bool { return -1<<(bits-64) <= x.high && x.high < 1<<(bits-64) }
