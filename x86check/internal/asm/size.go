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

// Assemble sets the CodeBytes of every function, by running llvm-mc.
//
// Only ELF records the size of a symbol. So the assembler itself is asked: a label goes on each
// side of every function, and their distances into a table that is found by its random heading.
func (f *File) Assemble(ctx context.Context, mc tool.Program, triple string) error {
	var text strings.Builder
	copied := 0
	mark := func(line int, label string, i int) {
		for ; copied <= line; copied++ {
			text.WriteString(f.lines[copied])
			text.WriteByte('\n')
		}
		fmt.Fprintf(&text, "%s%d:\n", label, i)
	}
	for i, fn := range f.Funcs {
		mark(fn.first, "Lllopt_from", i)
		mark(fn.last, "Lllopt_to", i)
	}
	text.WriteString(strings.Join(f.lines[copied:], "\n"))

	heading := fmt.Sprintf("sizes %016x", rand.Uint64())
	fmt.Fprintf(&text, "\n.data\n.ascii %q\n", heading)
	for i := range f.Funcs {
		fmt.Fprintf(&text, ".long Lllopt_to%d-Lllopt_from%[1]d\n", i)
	}

	object, err := mc.Run(ctx, text.String(), "-filetype=obj", "-triple="+triple, "-o", "-")
	if err != nil {
		return err
	}
	_, table, _ := bytes.Cut(object.Stdout, []byte(heading))
	if len(table) < 4*len(f.Funcs) {
		return fmt.Errorf("%s wrote an object without the sizes of its functions", mc.Name())
	}
	for i, fn := range f.Funcs {
		fn.CodeBytes = int(binary.LittleEndian.Uint32(table[4*i:]))
	}
	return nil
}
