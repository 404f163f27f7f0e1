// Package prepare edits the text of a module for llc. No edit moves a line or changes the code.
package prepare

import (
	"iter"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/token"
)

// The function attributes that name a CPU.
const (
	targetCPU = `"target-cpu"`
	tuneCPU   = `"tune-cpu"`
)

// window is a token and the text of the two before it.
type window struct {
	Kind token.Kind
	token.Span
	text, previous, beforePrevious string
}

// windows yields the tokens of a module. It stops at a fault, which is left for llc to report.
func windows(module string) iter.Seq[window] {
	return func(yield func(window) bool) {
		var fault error
		defer token.Catch(&fault)
		lexer := (&token.File{Text: module}).Lexer()
		var w window
		for lexer.MoveTo(0); lexer.Kind != token.EOF; lexer.Next() {
			w = window{lexer.Kind, lexer.Span, lexer.Text(), w.text, w.previous}
			if !yield(w) {
				return
			}
		}
	}
}

// isValueOf reports whether the token is the value of a string attribute.
func (w window) isValueOf(attribute string) bool {
	return w.Kind == token.String && w.previous == "=" && w.beforePrevious == attribute
}

// editor replaces tokens of a text, from left to right.
type editor struct {
	text   string
	out    strings.Builder
	copied int32
}

func (e *editor) replace(t token.Span, with string) {
	e.out.WriteString(e.text[e.copied:t.Start])
	e.out.WriteString(with)
	e.copied = t.End
}

func (e *editor) result() string {
	e.out.WriteString(e.text[e.copied:])
	return e.out.String()
}

// Module gives every function one CPU, because a "target-cpu" attribute overrides llc's -mcpu.
// And it gives every unusual symbol a plain name, because llc prints a name like "1a" or "a@b" in
// a way that no assembler reads back.
func Module(module, cpu, tune string) string {
	e := editor{text: module}
	plain := map[string]bool{}
	for w := range windows(module) {
		switch {
		case w.isValueOf(targetCPU):
			e.replace(w.Span, strconv.Quote(cpu))
		case w.isValueOf(tuneCPU):
			e.replace(w.Span, strconv.Quote(tune))
		case w.Kind != token.Global && w.Kind != token.Comdat || plain[w.text]:
		case isPlain(w.text[1:]):
			plain[w.text] = true
		default:
			e.replace(w.Span, w.text[:1]+encode(w.text[1:]))
		}
	}
	return e.result()
}

// UsualCPU returns the most frequent values of "target-cpu" and "tune-cpu", or "" for one that
// the module lacks.
func UsualCPU(module string) (cpu, tune string) {
	var cpus, tunes tally
	for w := range windows(module) {
		switch {
		case w.isValueOf(targetCPU):
			cpus.add(token.Unquote(w.text))
		case w.isValueOf(tuneCPU):
			tunes.add(token.Unquote(w.text))
		}
	}
	return cpus.leader, tunes.leader
}

// tally counts values, and knows the most frequent.
type tally struct {
	counts map[string]int
	leader string
}

func (t *tally) add(value string) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[value]++
	if t.counts[value] > t.counts[t.leader] {
		t.leader = value
	}
}
