package asm

import (
	"encoding/binary"
	"fmt"
	"iter"
)

// counterBytes is the size of a counter, which is a uint64.
const counterBytes = 8

// counter adds one to a counter, from any thread. It changes no register and no flag, and steps
// over the red zone. The addb overflows if the flag that seto saved was set.
const counter = `	leaq	-128(%%rsp), %%rsp
	pushq	%%rax
	seto	%%al
	lahf
	lock incq	%s+%d(%%rip)
	addb	$127, %%al
	sahf
	popq	%%rax
	leaq	128(%%rsp), %%rsp
`

// stretches yields every stretch of code with its block, in the order of the counters. An
// alignment that follows a function's last instruction belongs to its data.
func (f *File) stretches() iter.Seq2[*Block, *stretch] {
	return func(yield func(*Block, *stretch) bool) {
		for _, fn := range f.Funcs {
			for i := range fn.Blocks {
				block := &fn.Blocks[i]
				for j := range block.stretches {
					s := &block.stretches[j]
					if s.padding && s.line > fn.last {
						continue
					}
					if !yield(block, s) {
						return
					}
				}
			}
		}
	}
}

// Counting returns the assembly of an x86-64 file with counters added, and the size in bytes of
// the array that they need. Whoever links it must define that array, under the name symbol.
func (f *File) Counting(symbol string) (text string, size int) {
	counters := insertions{}
	for _, s := range f.stretches() {
		counters[s.line] += fmt.Sprintf(counter, symbol, size)
		size += counterBytes
	}
	return f.with(counters).String(), size
}

// ReadCounts sets the Count and Executed of every block from the array of [File.Counting].
func (f *File) ReadCounts(array []byte) {
	for block, s := range f.stretches() {
		count := binary.LittleEndian.Uint64(array)
		array = array[counterBytes:]
		if s == &block.stretches[0] {
			block.Count = count
		}
		block.Executed += count * uint64(s.instructions)
	}
}
