package ssa

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// IsFloat reports whether t is float or double, the floating-point types whose constants llopt can read.
func (t *Type) IsFloat() bool { return t.Kind == FloatType && (t.Bits == 32 || t.Bits == 64) }

// Float returns the value of a [ConstFloat].
func (c *Const) Float() float64 { return math.Float64frombits(widen(c.Bits, c.Typ.Bits)) }

// extraBits is how many more bits of fraction a double has than a float.
const extraBits = 29

// widen returns a float's encoding as a double's. The hardware would quieten a signalling NaN.
func widen(bits uint64, width int64) uint64 {
	if width == 64 {
		return bits
	}
	if x := math.Float32frombits(uint32(bits)); !math.IsNaN(float64(x)) {
		return math.Float64bits(float64(x))
	}
	return bits>>31<<63 | 0x7FF<<52 | bits&(1<<23-1)<<extraBits
}

// narrow undoes widen, and reports whether no bits were lost.
func narrow(double uint64, width int64) (uint64, bool) {
	if width == 64 {
		return double, true
	}
	x := math.Float64frombits(double)
	bits := uint64(math.Float32bits(float32(x)))
	if math.IsNaN(x) {
		bits = double>>63<<31 | 0xFF<<23 | double&(1<<52-1)>>extraBits
	}
	return bits, widen(bits, width) == double
}

// ParseFloat returns the encoding of a literal of type float or double, if it is sure of it.
func ParseFloat(text string, width int64) (uint64, bool) {
	if digits, ok := strings.CutPrefix(text, "f0x"); ok {
		bits, err := strconv.ParseUint(digits, 16, int(width))
		return bits, err == nil
	}
	if digits, ok := strings.CutPrefix(text, "0x"); ok && !strings.ContainsAny(digits, ".pP") {
		double, err := strconv.ParseUint(digits, 16, 64)
		bits, exact := narrow(double, width)
		return bits, exact && err == nil
	}
	x, err := strconv.ParseFloat(text, int(width))
	if err != nil || math.IsNaN(x) {
		return 0, false
	}
	return narrow(math.Float64bits(x), width)
}

// formatFloat spells a float or double so that every release reads the same bits.
func formatFloat(bits uint64, width int64) string {
	double := widen(bits, width)
	x := math.Float64frombits(double)
	text := strconv.FormatFloat(x, 'e', 6, 64)
	if back, err := strconv.ParseFloat(text, 64); err == nil && back == x && !math.IsInf(x, 0) {
		return text
	}
	return fmt.Sprintf("0x%016X", double)
}
