package asm

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/llopt/llopt/x86check/internal/tool"
)

// longestNop is the most bytes that one instruction of padding fills.
const longestNop = 15

// Assemble sets the CodeBytes of every function and sizes its padding, by running llvm-mc.
//
// Only ELF records the size of a symbol. So the assembler itself is asked: a label goes on each
// side of what is to be sized, and their distances into a table that is found by its random heading.
func (f *File) Assemble(ctx context.Context, mc tool.Program, triple string) error {
	labels := insertions{}
	var record []func(size int)
	measure := func(from, to int, set func(size int)) {
		labels[from] += fmt.Sprintf("Lllopt_from%d:\n", len(record))
		labels[to] += fmt.Sprintf("Lllopt_to%d:\n", len(record))
		record = append(record, set)
	}
	for _, fn := range f.Funcs {
		measure(fn.first+1, fn.last+1, func(size int) { fn.CodeBytes = size })
	}
	for _, s := range f.stretches() {
		if s.padding {
			measure(s.line, s.line+1, func(size int) { s.instructions = (size + longestNop - 1) / longestNop })
		}
	}

	text := f.with(labels)
	heading := fmt.Sprintf("sizes %016x", rand.Uint64())
	fmt.Fprintf(text, "\n.data\n.ascii %q\n", heading)
	for i := range record {
		fmt.Fprintf(text, ".long Lllopt_to%d-Lllopt_from%[1]d\n", i)
	}
	object, err := Object(ctx, mc, triple, text.String())
	if err != nil {
		return err
	}
	_, table, _ := bytes.Cut(object, []byte(heading))
	if len(table) < 4*len(record) {
		return fmt.Errorf("%s wrote an object without the sizes of its functions", mc.Name())
	}
	for i, set := range record {
		set(int(binary.LittleEndian.Uint32(table[4*i:])))
	}
	return nil
}

// Object assembles text with llvm-mc.
func Object(ctx context.Context, mc tool.Program, triple, text string) ([]byte, error) {
	return mc.Run(ctx, text, "-filetype=obj", "-triple="+triple, "-o", "-")
}

// insertions holds the text that goes before some lines of a file.
type insertions map[int]string

func (f *File) with(inserted insertions) *strings.Builder {
	text := new(strings.Builder)
	for i, line := range f.lines {
		text.WriteString(inserted[i])
		text.WriteString(line)
		text.WriteByte('\n')
	}
	return text
}
