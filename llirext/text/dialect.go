package text

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
)

// This file tells from a module's words which releases of LLVM it is meant for.

// writes reports whether some words are in the module's code, as opposed to its strings, comments and names.
// It reads tokens only up to a place where their bytes are.
func (m *Module) writes(words string) (found bool) {
	var ignored error // the index reports it, with more to go by
	defer token.Catch(&ignored)
	l := m.Lexer()
	for end := 0; ; {
		n := strings.Index(m.src[end:], words)
		if n < 0 {
			return false
		}
		start := end + n
		end = start + len(words)
		before := l.ByteAt(max(start, 1) - 1)
		if start > 0 && (token.IsNameByte(before) || strings.IndexByte(`%@"`, before) >= 0) || token.IsNameByte(l.ByteAt(end)) {
			continue
		}
		found = true // if a token before it is malformed
		for int(l.End) <= start {
			l.Next()
		}
		if int(l.Start) == start && l.Kind != token.Label {
			return true
		}
	}
}

// MayBeLLVM14 reports whether the module shows no sign of being meant for a release that ignores typed pointers.
func (m *Module) MayBeLLVM14() bool {
	newer := []string{"or disjoint", "zext nneg", "icmp samesign", "splat", "nusw", "inbounds nuw", "trunc nuw", "trunc nsw"}
	return m.Types.Typed && m.Release == ssa.OldestRelease && !m.HasDebugRecords() && !slices.ContainsFunc(newer, m.writes)
}

// HasDebugRecords reports whether any is written.
func (m *Module) HasDebugRecords() bool {
	kinds := []string{"#dbg_value", "#dbg_declare", "#dbg_assign", "#dbg_label", "#dbg_declare_value"}
	return strings.Contains(m.src, "#dbg_") && slices.ContainsFunc(kinds, m.writes)
}

// HasTypedPointer reports whether any type such as i8* is written.
func (m *Module) HasTypedPointer() (found bool) {
	var ignored error // the reader reports it
	defer token.Catch(&ignored)
	l := m.Lexer()
	for l.Next(); l.Kind != '*' && l.Kind != token.EOF; {
		l.Next()
	}
	return l.Kind == '*'
}

// isAfterLLVM22 reports whether the module shows a sign of a release after 22, be it in a string.
func (m *Module) isAfterLLVM22() bool {
	signs := []string{" f0x", "denormal_fpenv", " +inf", " -inf", " +qnan", "clang version 23", "flang version 23"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(m.src, sign) })
}
