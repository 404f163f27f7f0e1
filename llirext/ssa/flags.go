package ssa

import (
	"slices"

	"github.com/llopt/llopt/llirext/token"
)

// Flags is a set of the keywords that make an instruction's result poison, or less exact,
// when a promise is broken. Dropping one is always right.
type Flags uint16

// The flags. FlagInBounds is always accompanied by FlagNUSW, which it implies.
const (
	FlagInBounds Flags = 1 << iota
	FlagNUSW
	FlagNUW
	FlagNSW
	FlagExact
	FlagDisjoint
	FlagNNeg
	FlagSameSign
	FlagReassoc
	FlagNNaN
	FlagNInf
	FlagNSZ
	FlagARcp
	FlagContract
	FlagAFn

	FlagFastMath = FlagReassoc | FlagNNaN | FlagNInf | FlagNSZ | FlagARcp | FlagContract | FlagAFn
)

// flagWords is in the order in which LLVM prints them. A word that implies others comes before them.
var flagWords = [...]struct {
	word  string
	flags Flags
}{
	{"inbounds", FlagInBounds | FlagNUSW}, {"nusw", FlagNUSW}, {"nuw", FlagNUW}, {"nsw", FlagNSW}, {"exact", FlagExact},
	{"disjoint", FlagDisjoint}, {"nneg", FlagNNeg}, {"samesign", FlagSameSign}, {"fast", FlagFastMath}, {"reassoc", FlagReassoc},
	{"nnan", FlagNNaN}, {"ninf", FlagNInf}, {"nsz", FlagNSZ}, {"arcp", FlagARcp}, {"contract", FlagContract}, {"afn", FlagAFn},
}

// FlagNamed returns the flags that a keyword stands for, or 0.
func FlagNamed(word string) Flags {
	if len(word) < 3 || token.IsDigit(word[1]) || word == "ptr" { // most often a type
		return 0
	}
	for i := range flagWords {
		if flagWords[i].word == word {
			return flagWords[i].flags
		}
	}
	return 0
}

// String spells the flags, each after a space.
func (f Flags) String() string {
	text := ""
	for _, w := range flagWords {
		if f&w.flags == w.flags {
			text += " " + w.word
			f &^= w.flags
		}
	}
	return text
}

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

// Ordering is the memory ordering of an access.
type Ordering uint8

// The orderings, weakest first. Acquire and Release are not comparable.
const (
	NotAtomic Ordering = iota
	UnorderedAtomic
	Monotonic
	Release
	Acquire
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"", "unordered", "monotonic", "release", "acquire", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return orderingNames[o] }

// OrderingNamed returns the ordering that a keyword names, or NotAtomic.
func OrderingNamed(word string) Ordering {
	return Ordering(max(slices.Index(orderingNames[:], word), 0))
}

// Acquires reports whether an access makes what other threads released visible.
func (o Ordering) Acquires() bool { return o == Acquire || o == AcqRel || o == SeqCst }

// Releases reports whether an access lets other threads see what was written before it.
func (o Ordering) Releases() bool { return o == Release || o == AcqRel || o == SeqCst }

// IsOrdered reports whether an access is more than plain or unordered.
func (o Ordering) IsOrdered() bool { return o != NotAtomic && o != UnorderedAtomic }

// IsEquality reports whether the predicate of an icmp is eq or ne.
func (p Pred) IsEquality() bool { return p == PredEQ || p == PredNE }
