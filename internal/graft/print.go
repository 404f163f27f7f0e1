// Package graft takes a module of llir's to text, and brings changes of that text back.
//
//	*ir.Module ── Begin ──▶ text ── any rewrite ──▶ text ── llir's parser ──▶ *ir.Module
//	     ▲                                                                        │
//	     └──────────────────────────────── Apply ─────────────────────────────────┘
//
// What has the same text before and after is not touched. What has another is filled in again
// from the parsed module, with each reference turned to the caller's own node.
package graft

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/llir/llvm/ir"
)

// Print returns the text of m. Unlike m.String, it only reads m, does not mind numbers that an
// edit has outdated, and returns an error where llir panics.
func Print(m *ir.Module) (string, error) { return printCopy(clone(m), func() {}) }

// printCopy numbers the unnamed values of a copy of the caller's module, calls numbered, and prints the copy.
func printCopy(m *ir.Module, numbered func()) (text string, err error) {
	cause := panicOf(func() {
		err = m.AssignGlobalIDs()
		// m.String would number a function only after a variable that holds the address of its block.
		for _, f := range m.Funcs {
			err = errors.Join(err, f.AssignIDs())
		}
		numbered()
		text = m.String()
	})
	if cause != nil {
		reason, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
		return "", errors.New(withoutLentNames("llir cannot print the module: " + strings.TrimSuffix(reason, ".") + unprintablePart(m)))
	}
	return text, err
}

// panicOf runs do, and returns what it panics with, or nil.
func panicOf(do func()) (cause any) {
	defer func() { cause = recover() }()
	do()
	return nil
}

type printable interface{ LLString() string }

func isUnprintable(part printable) bool { return panicOf(func() { part.LLString() }) != nil }

// unprintablePart ends a message with the first global on which llir's printer panics, if there is one.
func unprintablePart(m *ir.Module) string {
	for _, g := range globals(m) {
		if reflect.ValueOf(g).IsNil() || !isUnprintable(g.(printable)) {
			continue
		}
		if f, isFunc := g.(*ir.Func); isFunc {
			return "; in " + f.Ident() + unprintableInstruction(f)
		}
		return "; in " + g.Ident()
	}
	return ""
}

func unprintableInstruction(f *ir.Func) string {
	for _, b := range f.Blocks {
		if b == nil {
			continue
		}
		for i, inst := range b.Insts {
			if isUnprintable(inst) {
				return fmt.Sprintf(", at Insts[%d] of block %s (%T)", i, b.Ident(), inst)
			}
		}
		if isUnprintable(b.Term) {
			return ", at the terminator of block " + b.Ident()
		}
	}
	return ""
}
