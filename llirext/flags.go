package llirext

// Flags is a set of the keywords that make an instruction's result poison, or less exact,
// when a promise is broken. Dropping one is always right.
type Flags uint16

// The flags. InBounds is always accompanied by NUSW, which it implies.
const (
	InBounds Flags = 1 << iota
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn

	FastMath = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
)

// flagWords is in the order in which LLVM prints them. A word that implies others comes before them.
var flagWords = [...]struct {
	word  string
	flags Flags
}{
	{"inbounds", InBounds | NUSW}, {"nusw", NUSW}, {"nuw", NUW}, {"nsw", NSW}, {"exact", Exact},
	{"disjoint", Disjoint}, {"nneg", NNeg}, {"samesign", SameSign}, {"fast", FastMath}, {"reassoc", Reassoc},
	{"nnan", NNaN}, {"ninf", NInf}, {"nsz", NSZ}, {"arcp", ARcp}, {"contract", Contract}, {"afn", AFn},
}

func flagNamed(word string) Flags {
	if len(word) < 3 || classes[word[1]]&classDigit != 0 || word == "ptr" { // most often a type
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

// The outcomes of a compare. Signed is for icmp, and Unordered, the same bit, for fcmp.
const (
	EQ Pred = 1 << iota
	GT
	LT
	Signed

	Unordered = Signed
	NE        = LT | GT
	// Outcomes is all the ways in which two integers can compare.
	Outcomes = EQ | GT | LT
)

var (
	intPreds = [16]string{
		EQ: "eq", NE: "ne", GT: "ugt", GT | EQ: "uge", LT: "ult", LT | EQ: "ule",
		Signed | GT: "sgt", Signed | GT | EQ: "sge", Signed | LT: "slt", Signed | LT | EQ: "sle",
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

// Swapped returns the predicate for the operands in the other order.
func (p Pred) Swapped() Pred { return p&^NE | p&GT<<1 | p&LT>>1 }

// Inverse returns the predicate of op, icmp or fcmp, that holds exactly when p does not.
func (p Pred) Inverse(op Op) Pred {
	if op == OpFCmp {
		return p ^ (Outcomes | Unordered)
	}
	return p ^ Outcomes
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
