package link

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// output is a part of the result, and where its lines came from.
type output struct {
	text    []byte
	origins []token.Origin
}

// copier appends a module's text to an output, in the names and numbers of the result. It works on bytes, not tokens, for speed.
type copier struct {
	*unit
	*output
	linker *linker
	// own, if not nil, is the symbol whose text this is. The first global in it is its name, until named is set.
	own   *symbol
	named bool
	// locals has, in order, where the text has a %name that is no type.
	locals []int32
	// blockAt is where the last blockaddress names its block.
	blockAt int
}

// translate returns a text that defines nothing, and has no local values, in the names and numbers of the result.
func (u *unit) translate(text string) string {
	c := copier{unit: u, output: new(output), blockAt: -1}
	c.copy(text, 0, len(text))
	return string(c.text)
}

// needsLook has the bytes that start something that may change, or that must be skipped as a whole.
var needsLook = [256]bool{'"': true, ';': true, '/': true, '@': true, '!': true, '#': true, '%': true, '\r': true}

// copy appends a stretch of a text, which starts and ends between tokens.
func (c *copier) copy(src string, start, end int) {
	l := token.Lexer{File: c.File, Src: src[:end]}
	for i := start; i < end; {
		if !needsLook[src[i]] {
			i++
			continue
		}
		next, replacement, changes := c.rewrite(&l, i)
		if changes {
			c.text = append(c.text, src[start:i]...)
			if src[i] == '@' && replacement[0] != '@' {
				replacement = c.moveQualifier(replacement)
			}
			c.text = append(c.text, replacement...)
			start = next
		}
		i = next
	}
	c.text = append(c.text, src[start:end]...)
}

// moveQualifier takes a word that only a function's name may follow off the end of the output, and puts it inside the cast that stands for the name.
func (c *copier) moveQualifier(cast string) string {
	for _, word := range [...]string{" dso_local_equivalent ", " no_cfi "} {
		if rest, found := bytes.CutSuffix(c.text, []byte(word)); found {
			c.text = append(rest, ' ')
			return strings.Replace(cast, " @", word+"@", 1)
		}
	}
	return cast
}

// rewrite returns the end of what starts at an offset, and what stands for it if that changes.
func (c *copier) rewrite(l *token.Lexer, at int) (end int, replacement string, changes bool) {
	switch src := l.Src; src[at] {
	case '"':
		return at + strings.IndexByte(src[at+1:], '"') + 2, "", false
	case ';', '/':
		return max(l.CommentEnd(at), at+1), "", false
	case '\r':
		return at + 1, "", l.ByteAt(at+1) == '\n'
	case '%':
		if len(c.typeNames) == 0 {
			return at + 1, "", false
		}
		end = l.NameEnd(at)
		replacement = c.typeName(src, at, end)
	case '@':
		end = l.NameEnd(at)
		replacement = c.globalName(l, at, end)
	case '#':
		if end = token.DigitsEnd(src, at+1); end > at+1 { // a group that is not defined is empty
			return end, c.groups[token.Decimal(src[at+1:end])], true
		}
	case '!':
		if end = token.DigitsEnd(src, at+1); end > at+1 && c.firstNode > 0 {
			replacement = "!" + strconv.FormatInt(c.firstNode+token.Decimal(src[at+1:end]), 10)
		}
	}
	return end, replacement, replacement != ""
}

func (c *copier) typeName(src string, at, end int) string {
	name := c.typeNames[token.NameOf(src[at+1:end])]
	if name == "" || at == c.blockAt {
		return ""
	}
	if _, isLocal := slices.BinarySearch(c.locals, int32(at)); isLocal {
		return ""
	}
	return name
}

func (c *copier) globalName(l *token.Lexer, at, end int) string {
	if c.own != nil && !c.named {
		c.named = true
		return c.own.ident()
	}
	g := c.Lookup(token.NameOf(l.Src[at+1 : end]))
	switch {
	case g == nil || c.uses == nil: // an intrinsic that is not declared, or no symbol has its name yet
		return ""
	case strings.HasSuffix(strings.TrimRight(l.Src[:at], "( \t"), "blockaddress"):
		l.MoveTo(int32(end))
		l.Next()
		c.blockAt = int(l.Start)
		return c.blockOwner(g)
	case c.own == nil:
	case c.own.global.IsAlias():
		return c.spellUse(g, c.bodyOf(g), c.linker.opaquePointers)
	case c.linker.WholeProgram && l.ByteAt(end) == '(' && c.symbols[g.Index].global.IsAlias():
		return c.spellUse(g, c.symbols[g.Index].callee(), c.linker.opaquePointers)
	}
	return c.uses[g.Index]
}

// blockOwner spells the function of a blockaddress.
func (c *copier) blockOwner(g *ssa.Global) string {
	s := c.bodyOf(g)
	if s.global != g || s.strength == discarded {
		panic(c.Errorf(g.Offset(), "the address of a block of %s is still needed, but the function is replaced by that at %s", g.Ident(), s.place()))
	}
	return s.ident()
}
