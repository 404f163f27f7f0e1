// Package ssa is llopt's intermediate representation: LLVM's types, constants, attributes,
// metadata and instructions, in SSA form with use lists.
//
// An instruction holds all of its meaning. One that was read also remembers where it is
// written, which only lets package text keep its spelling and lets a message name its line.
//
// A [Module] and what it owns (types, globals, constants, attribute sets, metadata) never
// change once they are made, so goroutines share them. A [Func] belongs to one goroutine.
// Every change to one goes through its methods or a [Builder], which keep the use lists and
// the edges true and tell its [Observer].
//
// One table, in ops.go, says how each instruction is written and what it may do.
package ssa
