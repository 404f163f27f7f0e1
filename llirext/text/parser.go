package text

import (
	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// parser reads the parts of the grammar that the index and the function reader share.
type parser struct {
	token.Lexer
	m     *Module
	types *ssa.Types
	depth int
	// typeStack holds the lists of types being read, innermost last.
	typeStack []*ssa.Type
	// unknownAt is where the last attribute that llopt does not know was skipped.
	unknownAt int32
	// exactPointers is set if two typed pointers match only when they point to the same type.
	exactPointers bool

	// A module spells the same few of these again and again.
	addresses   cache[addressKey, *ssa.Const]
	attrSets    cache[string, *ssa.AttrSet]
	attachments cache[string, *ssa.Attachments]
	inlineNodes cache[string, *ssa.Metadata]
}

// cache is a map that is made when it is first written.
type cache[K comparable, V any] map[K]V

func (c *cache[K, V]) put(key K, value V) V {
	if *c == nil {
		*c = map[K]V{}
	}
	(*c)[key] = value
	return value
}

func (m *Module) newParser() parser {
	p := parser{Lexer: m.Lexer(), m: m, types: m.Types}
	p.Known = knownWord
	return p
}

// descend guards the stack against input nested without end. Pair it with p.depth--.
func (p *parser) descend() {
	p.depth++
	if p.depth > token.MaxNesting {
		p.Failf(p.Start, "types or constants nest deeper than the limit of %d", token.MaxNesting)
	}
}

// since returns the text from an offset to the end of the last token.
func (p *parser) since(start int32) string { return p.Src[start:p.PrevEnd] }

// plainWords are the keywords that no other table holds.
var plainWords = words.Of(`to from within unwind caller x vscale addrspace true false null none undef poison
	zeroinitializer tail musttail notail volatile atomic weak syncscope cleanup catch filter asm define declare
	attributes global constant type target source_filename c splat blockaddress section partition gc comdat
	prefix prologue personality module deplibs uselistorder uselistorder_bb dso_local dso_preemptable default hidden
	protected dllimport dllexport thread_local unnamed_addr local_unnamed_addr externally_initialized`)

// knownWord tells a misplaced keyword, which is an error, from one that llopt has never met.
func knownWord(word string) bool {
	_, isOp := ssa.OpNamed(word)
	_, isLinkage := ssa.LinkageNamed(word)
	return isOp || isLinkage || ssa.IsAttribute(word) || plainWords.Has(word) || ssa.FlagNamed(word) != 0 || isTypeWord(word) || isConvention(word)
}
