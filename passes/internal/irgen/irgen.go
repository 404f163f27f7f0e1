// Package irgen writes random LLVM IR that is full of the redundancy llopt removes, and
// of near misses that it must leave alone. It is for tests.
//
// [Programs] are for running. Each is a function, with helpers and global variables of its own,
// that a [Machine] calls on many inputs and sums up in one checksum. They end, and have no
// undefined behaviour, by construction:
//
//   - Every integer carries the set of bits that may be one in it. That decides which
//     flags are true, and whether a shift, a division or an index needs a mask first.
//   - Every pointer that is followed has a window of initialized bytes after it, and no
//     address reaches the checksum.
//   - Every cycle takes a counter to a near limit, and every recursion lessens a small depth.
//   - Memory that is lent to the second thread is left alone until it is taken back.
//
// [Functions] are for a prover such as Alive2. They come from the same grammar with the
// guards off, which is called wild: any flag, undef and poison may appear anywhere.
//
// [Kernels] are for the vectorizers. They have a grammar and a runtime of their own.
// [Loops] are for an interpreter that tries every argument.
//
// Redundancy comes from two sources of chance. One, shape, picks what the code does, and is
// often rewound, so that the same address, expression or statement is written again. The
// other, noise, is never rewound, and picks the spelling: flags, metadata, operand order.
//
// What a seed gives does not depend on the other seeds in its module, so a failure in a
// batch can be pinned to one.
package irgen

import (
	"fmt"
	"strings"
)

// Options selects a form of the same code.
type Options struct {
	// Debug adds a location to every instruction, and debug records.
	Debug bool
	// NoLayout leaves the data layout out.
	NoLayout bool
}

const (
	layout = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"` + "\n"
	triple = `target triple = "x86_64-unknown-linux-gnu"` + "\n\n"
)

// Programs returns a module, for a [Machine], with the programs of count seeds from first on.
func Programs(first uint64, count int, opts Options) string {
	m := newModule(opts)
	m.text.WriteString(programGlobals)
	table := make([]string, count)
	for i := range table {
		seed := first + uint64(i)
		for _, f := range newGenerator(seed, false).runnable() {
			m.add(f)
		}
		table[i] = fmt.Sprintf("ptr @f%d", seed)
	}
	fmt.Fprintf(&m.text, "@first = constant i64 %d\n@count = constant i64 %d\n@programs = constant [%d x ptr] [%s]\n",
		int64(first), count, count, strings.Join(table, ", "))
	return m.finish()
}

// Functions returns a module with a small function for each of count seeds from first on.
// They are not meant to be run.
func Functions(first uint64, count int, opts Options) string {
	m := newModule(opts)
	for i := range count {
		m.add(newGenerator(first+uint64(i), true).standalone())
	}
	return m.finish()
}
