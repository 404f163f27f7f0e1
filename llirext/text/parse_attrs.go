package text

import (
	"strings"

	"github.com/llopt/llopt/internal/words"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// attrPlace says what may stand among the attributes of some place.
type attrPlace uint8

const (
	allowsGroups  attrPlace = 1 << iota
	allowsUnknown           // the function is then not read, and a call to it does anything
	ownsAlign               // align is the function's, and no attribute

	onOperand attrPlace = 0
	onCall              = allowsGroups
	onParam             = allowsUnknown
	inGroup             = allowsUnknown
	onHeader            = allowsGroups | allowsUnknown | ownsAlign
)

// isConvention reports whether a word names a calling convention.
func isConvention(word string) bool {
	if strings.HasSuffix(word, "cc") || strings.HasPrefix(word, "cc") && token.Decimal(word[2:]) >= 0 {
		return true
	}
	for _, prefix := range [...]string{"amdgpu_", "aarch64_", "spir_", "ptx_"} {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}

// convention reads an optional calling convention. C's, which is the default, is empty.
func (p *parser) convention() string {
	if p.Kind != token.Word || !isConvention(p.Text()) {
		return ""
	}
	start := p.Start
	switch word := p.Take(token.Word, ""); {
	case word == "ccc":
		return ""
	case word == "cc":
		p.Count()
	case p.Kind == '(':
		p.SkipBrackets(nil)
	}
	return p.since(start)
}

func (p *parser) atAttribute(place attrPlace) bool {
	switch p.Kind {
	case token.String:
		return true
	case token.Group:
		return place&allowsGroups != 0
	case token.Word:
	default:
		return false
	}
	word := p.Text()
	switch {
	case len(word) > 1 && token.IsDigit(word[1]) || word == "ptr" || word == "void": // a type, as most often
		return false
	case ssa.IsAttribute(word):
		return place&ownsAlign == 0 || word != "align" && word != "prefalign"
	case place&allowsUnknown == 0 || knownWord(word):
		return false
	}
	p.unknownAt = p.Start
	return true
}

// skipAttributes moves past a run of attributes, and returns where it is.
func (p *parser) skipAttributes(place attrPlace) token.Span {
	at := token.Span{Start: p.Start, End: p.Start}
	for p.atAttribute(place) {
		isWord, isAlign := p.Kind == token.Word, p.Is("align")
		p.Next()
		switch {
		case isWord && p.Kind == '(':
			p.SkipBrackets(nil)
		case p.Accept('='), isAlign:
			p.SkipItem(nil)
		}
		at.End = p.PrevEnd
	}
	return at
}

// attributes reads a run of attributes.
func (p *parser) attributes(place attrPlace) *ssa.AttrSet { return p.attrSet(p.skipAttributes(place)) }

// attrSet returns the attributes of a run that has been skipped.
func (p *parser) attrSet(at token.Span) *ssa.AttrSet {
	spelling := p.Src[at.Start:at.End]
	if spelling == "" {
		return nil
	}
	if set := p.attrSets[spelling]; set != nil {
		return set
	}
	list := p.attrList(at)
	if strings.ContainsAny(spelling, "\n\r") { // it may hold a comment
		return p.attrSets.put(spelling, ssa.WrittenAttrSet(ssa.NewAttrSet(list...).String(), list))
	}
	return p.attrSets.put(spelling, ssa.WrittenAttrSet(spelling, list))
}

// attrList reads a run of attributes that has been skipped, with the members of each group in its place.
func (p *parser) attrList(at token.Span) (list []ssa.Attribute) {
	here := p.Lexer
	for p.MoveTo(at.Start); p.Start < at.End; {
		if p.Kind == token.Group {
			list = append(list, p.m.groups[token.Decimal(p.Take(token.Group, "")[1:])].list...)
		} else {
			list = append(list, p.attribute())
		}
	}
	p.Lexer = here
	return list
}

var typeAttributes = words.Of("byval byref sret inalloca preallocated elementtype")

func (p *parser) attribute() ssa.Attribute {
	a := ssa.Attribute{Name: p.Take(p.Kind, "")}
	switch {
	case a.IsString():
		if p.Accept('=') {
			a.Value = p.Take(token.String, "the attribute's value")
		}
	case p.Accept('='), a.Name == "align" && p.Kind != '(': // align=16 in a group, or align 16
		a.Value = p.Take(token.Int, "a number")
	case p.Kind != '(':
	case typeAttributes.Has(a.Name):
		p.Next()
		a.Type = p.typ()
		p.Expect(')')
	default:
		a.Value = p.attributeValue(a.Name)
	}
	return a
}

var memoryAccesses = words.Of("none read write readwrite")

// attributeValue reads the brackets of an attribute, and spells what they hold as LLVM does.
func (p *parser) attributeValue(name string) string {
	var value strings.Builder
	p.Next()
	previous := token.Kind('(')
	for depth := 1; ; p.Next() {
		switch p.Kind {
		case '(':
			depth++
		case ')':
			depth--
		case token.EOF:
			p.Expected("')'")
		case token.Word:
			if name == "memory" && !memoryAccesses.Has(p.Text()) && !p.FollowedBy(':') {
				p.Expected("none, read, write or readwrite")
			}
		}
		if depth == 0 {
			p.Next()
			return value.String()
		}
		if previous != '(' && p.Kind != ')' && p.Kind != ',' && p.Kind != ':' {
			value.WriteByte(' ')
		}
		value.WriteString(p.Text())
		previous = p.Kind
	}
}
