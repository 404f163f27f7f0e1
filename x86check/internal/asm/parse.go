// Package asm reads the x86 assembly that llc prints: its functions, their basic blocks, the
// frequency of each block, and, with the help of an assembler, their sizes.
//
// It relies on llc's comments, which are alike for ELF, Mach-O and COFF, and on symbols being
// plain, as package irtext makes them.
package asm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// File is the assembly of a module.
type File struct {
	Funcs []*Func
	lines []string // without the address maps
}

// Func is one compiled function.
type Func struct {
	// Symbol is the function's name in LLVM's syntax, without the @.
	Symbol string
	// Blocks is in layout order.
	Blocks []Block
	// Listing has the labels, instructions and jump tables, without directives for the tools.
	Listing []string
	// TableBytes is the size of the jump tables, and CodeBytes is set by [File.Assemble].
	TableBytes, CodeBytes int

	first, last int // the lines of the function's label and of its last code
	frequencies []uint64
}

// Block is a basic block of machine code.
type Block struct {
	Label        string
	Instructions []string
	// Frequency is how often the block runs per call. It is 1 in a file without address maps.
	Frequency float64
}

// region is the part of a function's text that a line is in.
type region int

const (
	outside   region = iota
	header           // before the function's label
	body             // code, and what follows it
	inlineAsm        // text that the user wrote, where comments and labels mean nothing
	jumpTable
	addressMap
)

type parser struct {
	File
	in region
	fn *Func
}

// Parse reads llc's output. If weighted is set, every function must have an address map with
// block frequencies.
func Parse(text string, weighted bool) (*File, error) {
	p := parser{File: File{lines: make([]string, 0, strings.Count(text, "\n"))}}
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSuffix(line, "\r")
		if err := p.read(line); err != nil {
			return nil, err
		}
		if p.in != addressMap {
			p.lines = append(p.lines, line)
		}
	}
	if p.in != outside {
		return nil, errors.New("the assembly ends inside a function")
	}
	if weighted {
		for _, fn := range p.Funcs {
			if err := fn.weigh(); err != nil {
				return nil, err
			}
		}
	}
	return &p.File, nil
}

func (p *parser) read(line string) error {
	code, comment := split(line)
	switch {
	case p.in == outside:
		if strings.HasPrefix(comment, "-- Begin function") {
			p.in = header
		}
	case p.in == header:
		if symbol, ok := strings.CutPrefix(comment, "@"); ok && strings.HasSuffix(code, ":") {
			p.fn = &Func{Symbol: symbol, first: len(p.lines), last: len(p.lines)}
			p.Funcs, p.in = append(p.Funcs, p.fn), body
		}
	case p.in == inlineAsm:
		p.readInline(code, comment)
	case comment == "-- End function":
		p.in = outside
	case strings.HasPrefix(code, ".section\t.llvm_bb_addr_map"):
		p.in = addressMap
	case p.in == addressMap && comment == "basic block frequency":
		frequency, err := uleb128(code)
		p.fn.frequencies = append(p.fn.frequencies, frequency)
		return err
	case p.in == addressMap && !strings.HasPrefix(code, ".section") && code != ".text":
	case p.in == jumpTable && entrySize(code) > 0:
		p.fn.TableBytes += entrySize(code)
		p.list(code)
	default:
		p.readBody(line, code, comment)
	}
	return nil
}

func (p *parser) readBody(line, code, comment string) {
	p.in = body
	label, isLabel := strings.CutSuffix(code, ":")
	local := strings.TrimPrefix(label, ".") // Mach-O and 32-bit COFF write no dot.
	switch {
	case code == "" && (comment == "APP" || comment == "InlineAsm Start"):
		p.in = inlineAsm
	case strings.HasPrefix(line, "#") && strings.HasPrefix(comment, "%bb."):
		label, _, _ = strings.Cut(comment, ":")
		p.startBlock(label)
	case isLabel && isBlockLabel(local):
		p.startBlock(label)
	case isLabel && strings.HasPrefix(local, "LJTI"):
		p.in = jumpTable
		p.fn.Listing = append(p.fn.Listing, code)
	case isInstruction(code) && line[0] == '\t':
		p.addInstruction(code)
	}
}

func (p *parser) readInline(code, comment string) {
	switch {
	case code == "" && (comment == "NO_APP" || comment == "InlineAsm End"):
		p.in, p.fn.last = body, len(p.lines)
	case isInstruction(code):
		p.addInstruction(code)
	case code != "":
		p.list(code)
	}
}

func (p *parser) startBlock(label string) {
	p.fn.Blocks = append(p.fn.Blocks, Block{Label: label, Frequency: 1})
	p.fn.Listing = append(p.fn.Listing, label+":")
}

func (p *parser) addInstruction(code string) {
	if len(p.fn.Blocks) == 0 {
		return // Padding for a patchable entry, which is no part of any block.
	}
	block := &p.fn.Blocks[len(p.fn.Blocks)-1]
	block.Instructions = append(block.Instructions, code)
	p.fn.last = len(p.lines)
	p.list(code)
}

func (p *parser) list(code string) { p.fn.Listing = append(p.fn.Listing, "\t"+code) }

// weigh gives each block its frequency, relative to the entry.
func (fn *Func) weigh() error {
	if fn.last == fn.first {
		return nil // llc writes no map for a function without code.
	}
	if len(fn.frequencies) != len(fn.Blocks) {
		return fmt.Errorf("@%s has %d blocks but %d frequencies", fn.Symbol, len(fn.Blocks), len(fn.frequencies))
	}
	for i, frequency := range fn.frequencies {
		fn.Blocks[i].Frequency = float64(frequency) / float64(max(fn.frequencies[0], 1))
	}
	return nil
}

// split separates a line from its comment, and trims both.
func split(line string) (code, comment string) {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted
		case c == '#' && !quoted:
			return strings.TrimSpace(line[:i]), strings.TrimLeft(line[i:], "# ")
		}
	}
	return strings.TrimSpace(line), ""
}

func isInstruction(code string) bool {
	return code != "" && code[0] != '.' && !strings.HasSuffix(code, ":") && !strings.Contains(code, " = ")
}

// isBlockLabel tells LBB3_1 from the address map's LBB_END3_1 and LBB3_1_CS0.
func isBlockLabel(label string) bool {
	numbers, ok := strings.CutPrefix(label, "LBB")
	return ok && strings.Trim(numbers, "0123456789") == "_"
}

// entrySize returns the size of a jump table entry, or 0 if code is not one.
func entrySize(code string) int {
	switch directive, _, _ := strings.Cut(code, "\t"); directive {
	case ".long":
		return 4
	case ".quad":
		return 8
	}
	return 0
}

// uleb128 decodes a number that llc printed as its bytes: one in a .byte, more in an .ascii.
func uleb128(code string) (uint64, error) {
	_, operand, _ := strings.Cut(code, "\t")
	if n, err := strconv.ParseUint(operand, 10, 64); err == nil {
		return n, nil
	}
	if raw, err := strconv.Unquote(operand); err == nil {
		if n, size := binary.Uvarint([]byte(raw)); size > 0 {
			return n, nil
		}
	}
	return 0, fmt.Errorf("cannot read the block frequency %q", code)
}
