package ssa

import "github.com/llopt/llopt/llirext/token"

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
