package passes_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// foldType is a type on which folding is tested.
type foldType struct {
	// suffix is how the name of an intrinsic spells it.
	name, suffix string
	// bits and edges are those of a scalar. The edges are the constants at which operations go wrong.
	bits  int
	edges []string
	// members has the type of each lane or field.
	members []foldType
}

func (t foldType) isVector() bool { return strings.HasPrefix(t.name, "<") }

func vectorType(lanes int, lane foldType) foldType {
	return foldType{
		name:    fmt.Sprintf("<%d x %s>", lanes, lane.name),
		suffix:  fmt.Sprint("v", lanes, lane.suffix),
		members: slices.Repeat([]foldType{lane}, lanes),
	}
}

func pairType(first, second foldType) foldType {
	return foldType{name: fmt.Sprintf("{ %s, %s }", first.name, second.name), members: []foldType{first, second}}
}

// leastSigned returns the most negative integer of a width.
func leastSigned(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(-1), uint(bits-1)) }

func integerType(bits int) foldType {
	name := fmt.Sprint("i", bits)
	if bits == 1 {
		return foldType{name: name, suffix: name, bits: bits, edges: []string{"0", "-1", "poison"}}
	}
	least := leastSigned(bits)
	greatest := new(big.Int).Not(least)
	// Every byte of this one differs from the others.
	irregular, _ := new(big.Int).SetString("b5d3971fe2c48a6079513e2d0cfb8647", 16)
	irregular.And(irregular, greatest)
	lastShift, firstOvershift := fmt.Sprint(bits-1), fmt.Sprint(bits)
	edges := []string{"0", "1", "2", "-1", "-7", lastShift, firstOvershift, least.String(), greatest.String(), irregular.String(), "poison"}
	if bits >= 64 {
		// As a float this rounds up, but by way of a double it rounds down.
		edges = append(edges, fmt.Sprint(int64(1<<62+1<<38+1)))
	}
	return foldType{name: name, suffix: name, bits: bits, edges: edges}
}

const quietNaN, negativeQuietNaN = "0x7FF8000000000000", "0xFFF8000000000000"

// floatType makes float or double. narrow rounds a number to the type.
func floatType(name string, bits int, narrow func(float64) float64, limits ...float64) foldType {
	t := foldType{name: name, suffix: fmt.Sprint("f", bits), bits: bits, edges: []string{quietNaN, "poison"}}
	ordinary := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, 3, -2.5, 255.5, 1 << 31, math.Inf(1), math.Inf(-1)}
	for _, x := range slices.Concat(ordinary, limits) {
		t.edges = append(t.edges, fmt.Sprintf("0x%016X", math.Float64bits(narrow(x))))
	}
	return t
}

var (
	typeI1, typeI8, typeI32, typeI64 = integerType(1), integerType(8), integerType(32), integerType(64)

	// The limits are the greatest number, the least normal one, a subnormal one, and half a unit in the last place of 1.
	typeFloat  = floatType("float", 32, func(x float64) float64 { return float64(float32(x)) }, math.MaxFloat32, 0x1p-126, 0x1p-140, 0x1p-24)
	typeDouble = floatType("double", 64, func(x float64) float64 { return x }, math.MaxFloat64, 0x1p-1022, 0x1p-1050, 0x1p-53)
	typeHalf   = foldType{name: "half", suffix: "f16", bits: 16, edges: []string{"0xH0000", "0xH8000", "0xH3C00", "0xHC100", "0xH7BFF", "0xH0001", "0xH7C00", "0xH7E00"}}
	typePtr    = foldType{name: "ptr", suffix: "p0", bits: 64, edges: []string{"null", "poison"}}

	integerTypes = []foldType{typeI1, typeI8, integerType(13), typeI32, typeI64, integerType(128)}
	floatTypes   = []foldType{typeHalf, typeFloat, typeDouble}
)
