package irgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// identities are expressions that a simplifier may shorten, in prefix notation.
//
//	a b c    operands           p q      conditions
//	j k      constants          numbers  themselves; min is the sign bit
//	op cmp   any operation, and any comparison: the same one each time it appears
//	narrow   a cast to a narrower type, which zext and sext widen again; wide is the reverse
var identities = []string{
	"op a 0", "op 0 a", "op a 1", "op 1 a", "op a -1", "op -1 a", "op a a", "op j k", "op a k", "op a min",
	"op op a j k", "op op a b b", "op a op a b", "sub op a b op b a",
	"sub add a b b", "sub add a b a", "add sub a b b", "sub a sub a b", "sub a add a b", "sub 0 sub 0 a",
	"add a sub 0 a", "add a xor a -1", "sub add a k k", "add add a j k", "sub add a j add a k", "sub add a b add a c",
	"xor xor a b b", "xor xor a -1 -1", "xor a xor a -1", "and a xor a -1", "or a xor a -1",
	"and a or a b", "or a and a b", "and and a j k", "or or a j k", "and or a j k", "or and a j k",
	"or and a b and a xor b -1", "xor or a b and a b", "and a sub 0 a", "and a add a -1",
	"lshr shl a k k", "ashr shl a k k", "shl lshr a k k", "shl ashr a b b", "lshr shl a b b", "and shl a 2 3", "and lshr a 2 k",
	"udiv mul a b b", "sdiv mul a b b", "mul udiv a b b", "mul sdiv a k k", "urem urem a b b", "urem mul a b b",
	"srem a -1", "sdiv a sub 0 a", "udiv urem a b b", "urem and a 3 k", "udiv and a 3 k",
	"cmp a a", "cmp a 0", "cmp a -1", "cmp a min", "cmp a sub min 1", "cmp j k", "cmp add a k a", "cmp add a j k", "cmp add a j add a k",
	"cmp add a b add a c", "cmp sub a b 0", "cmp sub a b a", "cmp xor a b 0", "cmp xor a j k", "cmp and a j k", "cmp or a j k",
	"cmp and a b a", "cmp or a b a", "cmp lshr a j k", "cmp lshr a b a", "cmp ashr a j k", "cmp shl a j k", "cmp shl 1 a 0",
	"cmp urem a j k", "cmp urem a b b", "cmp udiv a j k", "cmp udiv a b a", "cmp srem a j k", "cmp mul a j k", "cmp op a j k",
	"cmp zext narrow a k", "cmp sext narrow a k", "cmp zext narrow a zext narrow b", "cmp sext narrow a sext narrow b",
	"cmp zext narrow a sext narrow a", "cmp wide a wide k", "cmp zext p 0", "cmp zext p k", "cmp sext p k", "ne zext p zext q",
	"cmp select p j k k", "cmp select p j k 0", "cmp select p a b a", "cmp p q", "cmp p 1", "cmp p 0",
	"and cmp a b cmp b a", "or cmp a b cmp b a", "and ult a j ult a k", "or ult a j ugt a k", "and slt a j sgt a k",
	"and eq a j cmp a k", "or ne a j cmp a k", "and ult a b ne b 0", "or cmp a b xor cmp a b 1", "and p xor p 1", "or p and p q",
	"select p a a", "select p 1 0", "select 1 a b", "select 0 a b", "select p a k", "select p k a", "op select p j k 1",
	"select p p q", "select p q p", "select p q 0", "select p 1 q", "select p xor p 1 q", "select xor p 1 a b",
	"select p select p a b c", "select p a select p b c", "select eq a b a b", "select ne a b a b", "select eq a k k a",
	"select eq a 0 0 op a b", "select eq a 0 b op b a", "select eq a k op a b op k b", "select cmp a b a b", "select cmp a k a k",
	"zext narrow a", "sext narrow a", "narrow zext narrow a", "narrow sext narrow a", "trunc wide a", "trunc op wide a wide b",
	"and zext narrow a k", "lshr zext narrow a k", "ashr sext p k", "narrow zext p", "zext narrow and a 1", "op zext p k",
	"freeze freeze a", "sub freeze a freeze a", "xor freeze a a", "freeze k", "freeze op a k", "eq freeze a a",
	"umin a a", "umax a 0", "umin a umax a b", "smax smax a b a", "cmp umin a b a", "cmp smax a j k", "cmp abs a a 0", "abs abs a a a",
	"cmp ctpop a a k", "usub.sat a a", "uadd.sat a -1", "uadd.with.overflow a 0", "ssub.with.overflow a a", "umul.with.overflow a k",
	"sub sadd.with.overflow a b add a b",
}

// identity writes one of the identities, or something one slip away from it.
func (g *generator) identity(depth int) value {
	words := strings.Fields(pick(g.shape, identities...))
	if g.shape.percent(35) {
		i := g.shape.IntN(len(words))
		for _, kin := range [][]string{binaryOps, predicates, {"a", "b", "c", "k"}, {"0", "1", "-1", "j"}, {"zext", "sext"}} {
			if slices.Contains(kin, words[i]) {
				words[i] = pick(g.shape, kin...)
				break
			}
		}
	}
	r := reader{generator: g, words: words, depth: depth, mark: g.shape.Uint64(), bound: map[string]value{},
		op: pick(g.shape, binaryOps...), cmp: pick(g.shape, predicates...)}
	return r.next(g.word)
}

// reader writes the code for the words of an identity.
type reader struct {
	*generator
	words   []string
	depth   int
	op, cmp string
	mark    uint64
	bound   map[string]value
}

// next writes one expression. A number in it takes the hinted type.
func (r *reader) next(hint typ) value {
	word := r.words[0]
	r.words = r.words[1:]
	switch word {
	case "op":
		word = r.op
	case "cmp":
		word = r.cmp
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return number(hint, n)
	}
	switch word {
	case "min":
		return number(hint, 1<<min(hint.bits-1, 63))
	case "a", "b", "c", "j", "k", "p", "q":
		return r.operand(word)
	case "select":
		on := r.resize(r.next(i1), i1, false)
		yes, no := r.pair(hint)
		return r.choose(on, yes, no)
	case "freeze":
		v := r.next(hint)
		return r.emit(v.typ, "freeze "+v.String())
	case "narrow":
		return r.resize(r.next(r.word), intType(max(r.word.bits/2, 1)), false)
	case "wide":
		return r.resize(r.next(r.word), intType(r.word.bits*2), r.mark&1 == 0)
	case "zext", "sext", "trunc":
		return r.resize(r.next(r.word), r.word, word == "sext")
	}
	a, b := r.pair(hint)
	switch {
	case slices.Contains(binaryOps, word):
		return r.binary(word, a, b)
	case slices.Contains(predicates, word):
		return r.compare(word, a, b)
	case slices.Contains(builtins, word):
		return r.builtin(word, a, b)
	}
	panic(fmt.Sprintf("irgen: %q in an identity", word))
}

// pair writes two expressions of one type.
func (r *reader) pair(hint typ) (a, b value) {
	a = r.next(hint)
	return a, r.resize(r.next(a.typ), a.typ, false)
}

// operand gives the value of a letter. Sometimes it computes it anew, so that only
// value numbering can tell that it is the same.
func (r *reader) operand(letter string) value {
	v, ok := r.bound[letter]
	if ok && r.noise.percent(80) {
		return v
	}
	r.replay(r.mark+uint64(letter[0]), func() {
		switch letter {
		case "j", "k":
			v = r.constant(r.word)
		case "p", "q":
			v = r.compare(pick(r.shape, predicates...), pick(r.shape, r.inputs...), r.leaf())
		default:
			v = r.inputs[letter[0]-'a']
			if r.shape.percent(40) {
				v = r.expression(r.depth - 1)
			}
		}
	})
	r.bound[letter] = v
	return v
}
