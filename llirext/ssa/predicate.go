package ssa

import "slices"

// Pred is the predicate of a compare, as the set of outcomes for which it holds.
type Pred uint8

// The outcomes of a compare. PredSigned is for icmp, and PredUnordered, the same bit, for fcmp.
const (
	PredEQ Pred = 1 << iota
	PredGT
	PredLT
	PredSigned

	PredUnordered = PredSigned
	PredNE        = PredLT | PredGT
	// PredOutcomes is all the ways in which two integers can compare.
	PredOutcomes = PredEQ | PredGT | PredLT
)

var (
	intPreds = [16]string{
		PredEQ: "eq", PredNE: "ne", PredGT: "ugt", PredGT | PredEQ: "uge", PredLT: "ult", PredLT | PredEQ: "ule",
		PredSigned | PredGT: "sgt", PredSigned | PredGT | PredEQ: "sge", PredSigned | PredLT: "slt", PredSigned | PredLT | PredEQ: "sle",
	}
	floatPreds = [16]string{
		"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	}
)

func predNames(op Op) *[16]string {
	if op == OpFCmp {
		return &floatPreds
	}
	return &intPreds
}

// PredNamed returns the predicate of op, icmp or fcmp, that a keyword names.
func PredNamed(op Op, word string) (Pred, bool) {
	i := slices.Index(predNames(op)[:], word)
	return Pred(i), i >= 0 && word != ""
}

// Name spells a predicate of op, icmp or fcmp.
func (p Pred) Name(op Op) string { return predNames(op)[p] }

// Swapped returns the predicate for the operands in the other order.
func (p Pred) Swapped() Pred { return p&^PredNE | p&PredGT<<1 | p&PredLT>>1 }

// Inverse returns the predicate of op, icmp or fcmp, that holds exactly when p does not.
func (p Pred) Inverse(op Op) Pred {
	if op == OpFCmp {
		return p ^ (PredOutcomes | PredUnordered)
	}
	return p ^ PredOutcomes
}

// IsEquality reports whether the predicate of an icmp is eq or ne.
func (p Pred) IsEquality() bool { return p == PredEQ || p == PredNE }
