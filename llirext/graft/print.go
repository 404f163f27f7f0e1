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
	"fmt"
	"strings"

	"github.com/llir/llvm/ir"
	"golang.org/x/sync/singleflight"
)

// printing lets calls that print one module at the same time share the work. Each would
// otherwise take away the numbers that the other is printing.
var printing singleflight.Group

// Print returns the text of m. Unlike m.String, it leaves no numbers on what is unnamed, does
// not mind numbers that an edit has outdated, and returns an error where llir panics.
func Print(m *ir.Module) (string, error) {
	text, err, _ := printing.Do(fmt.Sprintf("%p", m), func() (any, error) { return printUnnumbered(m) })
	return text.(string), err
}

func printUnnumbered(m *ir.Module) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			reason, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			err = fmt.Errorf("llir cannot print the module: %s", reason)
		}
	}()
	type numbered struct {
		node interface{ SetID(int64) }
		id   int64
	}
	var saved []numbered
	defer func() {
		for _, s := range saved {
			s.node.SetID(s.id)
		}
	}()
	for _, node := range m.MetadataDefs {
		saved = append(saved, numbered{node, node.ID()})
	}
	for _, v := range values(m) {
		if v.IsUnnamed() {
			saved = append(saved, numbered{v, v.ID()})
			v.SetID(0)
		}
	}
	// m.String would number a function only after a variable that holds the address of its block.
	for _, f := range m.Funcs {
		if err := f.AssignIDs(); err != nil {
			return "", err
		}
	}
	return m.String(), nil
}
