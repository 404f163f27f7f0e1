package downgrade

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/llirext/ssa"
)

// llir keeps a floating-point constant as a number, and so loses some bits: the payload of a NaN,
// and much of the wide types. Such a constant is written as a bitcast of an integer.

func (d *downgrader) fromBits(t *ssa.Type, bits *big.Int) *ssa.Const {
	return castConstant(ssa.NewInteger(d.types.Int(t.Bits), bits), t)
}

// reprinted returns what llir prints for a literal, or "".
func reprinted(t *types.FloatType, literal string) string {
	c, err := constant.NewFloatFromString(t, literal)
	if err != nil {
		return ""
	}
	return c.Ident()
}

// float rewrites a float or a double.
func (d *downgrader) float(c *ssa.Const) *ssa.Const {
	kind := types.Double
	if c.Typ.Bits == 32 {
		kind = types.Float
	}
	printed := reprinted(kind, c.Ident())
	// LLVM reads a decimal as a double, and a float's must be exact.
	bits, exact := ssa.ParseFloat(printed, 64)
	if hex, ok := strings.CutPrefix(printed, "0x"); ok {
		bits, _ = strconv.ParseUint(hex, 16, 64)
	}
	if exact && bits == math.Float64bits(c.Float()) {
		return c
	}
	return d.fromBits(c.Typ, c.UnsignedBig())
}

// otherFloat rewrites a literal that the reader has not worked out.
func (d *downgrader) otherFloat(c *ssa.Const) *ssa.Const {
	t, literal := d.typ(c.Typ), c.Ident()
	if bits := d.floatBits(t, literal); bits != nil {
		if t.Bits == 80 && isOrdinary(bits, 64, 15) && reprinted(types.X86_FP80, literal) == literal {
			return c
		}
		if t.Bits == 16 && literal[0] == '0' && isOrdinary(bits, 10, 5) && readsAsHalf(reprinted(types.Half, literal), bits) {
			return c
		}
		return d.fromBits(t, bits)
	}
	// Before LLVM 23 a half may be written as the double that equals it.
	if double, ok := ssa.ParseFloat(literal, 64); ok && t.Bits == 16 {
		if bits, ok := halfBits(math.Float64frombits(double)); ok {
			return d.fromBits(t, big.NewInt(bits))
		}
	}
	if quiet, ok := map[string]uint64{"+qnan": 0x7FF8 << 48, "-qnan": 0xFFF8 << 48}[literal]; ok && t.IsFloat() {
		bits, _ := ssa.ParseFloat("0x"+strconv.FormatUint(quiet, 16), t.Bits)
		return d.float(ssa.NewNumber(t, bits))
	}
	d.refuse("the constant %.60s", c)
	return nil
}

// floatBits returns the encoding that a literal spells out, or nil.
func (d *downgrader) floatBits(t *ssa.Type, literal string) *big.Int {
	const prefix, half = len("0xK"), 16
	if len(literal) <= prefix {
		return nil
	}
	digits := literal[prefix:]
	switch literal[:prefix] {
	case "f0x", "0xH", "0xK":
	case "0xL", "0xM": // The low word comes first.
		if len(digits) != 2*half {
			return nil
		}
		digits = digits[half:] + digits[:half]
	default:
		return nil
	}
	bits, ok := new(big.Int).SetString(digits, 16)
	if !ok || t.Bits == 80 && len(digits) != 20 {
		return nil
	}
	if t.String() == "ppc_fp128" && d.m.Layout.BigEndian {
		d.refuse("a constant of type ppc_fp128 on a big-endian target")
	}
	return bits
}

// isOrdinary reports whether an encoding is zero or a normal number, given the widths of its fields.
func isOrdinary(bits *big.Int, fraction, exponent uint) bool {
	highest := uint64(1)<<exponent - 1
	e := new(big.Int).Rsh(bits, fraction).Uint64() & highest
	hasLeadingBit := fraction != 64 || bits.Bit(63) == 1 // Only x86_fp80 stores it.
	return bits.Sign() == 0 || e != 0 && e != highest && hasLeadingBit
}

func readsAsHalf(literal string, bits *big.Int) bool {
	if hex, ok := strings.CutPrefix(literal, "0xH"); ok {
		n, err := strconv.ParseInt(hex, 16, 32)
		return err == nil && n == bits.Int64()
	}
	x, err := strconv.ParseFloat(literal, 64)
	n, exact := halfBits(x)
	return err == nil && exact && n == bits.Int64()
}

// halfBits encodes a number that a half holds exactly.
func halfBits(x float64) (bits int64, exact bool) {
	const infinity = 0x7C00
	if math.Signbit(x) {
		bits, x = 0x8000, -x
	}
	if math.IsInf(x, 0) {
		return bits | infinity, true
	}
	_, exponent := math.Frexp(x)
	if x < 0x1p-14 {
		exponent = -13
	}
	fraction := math.Ldexp(x, 11-exponent)
	magnitude := int64(exponent+13)<<10 + int64(fraction)
	return bits | magnitude, fraction == math.Trunc(fraction) && magnitude < infinity
}
