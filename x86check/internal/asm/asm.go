// Package asm reads the x86 assembly that llc prints: its functions, their basic blocks, and the
// jumps and calls between them. With the help of an assembler it sizes them, and it can rewrite
// them to count what they execute.
//
// It relies on llc's comments, which are alike for ELF, Mach-O and COFF, and on symbols being
// plain, as package prepare makes them.
package asm

// File is the assembly of a module.
type File struct {
	Funcs []*Func

	lines   []string          // without the address maps and indented comments
	aliases map[string]string // from one label to another
}

// Func is one compiled function.
type Func struct {
	// Symbol is the function's name in LLVM's syntax, without the @.
	Symbol string
	// Blocks is in layout order, with the entry first.
	Blocks []Block
	// Listing has the labels, instructions, jump tables and constant pool, without directives for the tools.
	Listing []string
	// TableBytes is the size of the jump tables, and CodeBytes is set by [File.Assemble].
	TableBytes, CodeBytes int

	label       string
	first, last int                 // the lines of the function's label and of its last code
	tables      map[string][]string // the labels in each jump table
	frequencies []uint64            // from the address map
}

// Block is a basic block of machine code.
type Block struct {
	Label string
	// Source is the name of the IR block that it was made from, if that has one.
	Source       string
	Instructions []string

	// Succs are the blocks that it jumps or falls to, once each. Unwinding is no edge. A call
	// is taken to return, since the assembly does not tell.
	Succs []int
	// Calls includes tail calls.
	Calls []Call
	// Returns is set if the block may leave the function by a return or a tail call.
	Returns bool

	// Frequency is how often llc expects the block to run per call, if the file has address maps.
	Frequency float64
	// Count is how often the block ran, and Executed the instructions that this made, padding
	// included. [File.ReadCounts] sets them.
	Count, Executed uint64

	addressTaken bool
	tailCalls    []int // indexes in Instructions
	stretches    []stretch
}

// Call is the target of a call. Both fields are empty if it is indirect.
type Call struct {
	// Label is the callee as the assembly names it, without a suffix such as @PLT.
	Label string
	// Func is the callee, if the file defines it.
	Func *Func
}

// stretch is a part of a block that has no way in or out but at its ends.
type stretch struct {
	line         int // where it starts
	instructions int
	// padding marks the directive that aligns the next block. Its instructions are known
	// only after [File.Assemble].
	padding bool
}
