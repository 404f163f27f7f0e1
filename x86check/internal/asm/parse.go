package asm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// region is the part of a function's text that a line is in.
type region int

const (
	outside   region = iota
	header           // before the function's label
	constant         // an entry of the constant pool, which is part of the header
	body             // code, and what follows it
	inlineAsm        // text that the user wrote, where comments and labels mean nothing
	jumpTable
	addressMap
)

type parser struct {
	File
	in    region
	fn    *Func
	table string // the label of the jump table that is being read
	// pool lists the function's constants. llc prints them before the code, and the listing after it.
	pool []string
	// prefix is a lock or rep that stood on a line of its own, and waits for its instruction.
	prefix string
	// open is set while the next instruction continues the block's last stretch.
	open bool
	// addressTaken is set between the label that a blockaddress stands for and its block.
	addressTaken bool
}

// Parse reads llc's output.
func Parse(text string) (*File, error) {
	p := parser{File: File{lines: make([]string, 0, strings.Count(text, "\n")), aliases: map[string]string{}}}
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSuffix(line, "\r")
		if err := p.read(line); err != nil {
			return nil, err
		}
		// In a nest of loops, most of the text is indented comments.
		isComment := strings.HasPrefix(line, " ") && strings.HasPrefix(strings.TrimLeft(line, " "), "#")
		if p.in != addressMap && !isComment {
			p.lines = append(p.lines, line)
		}
	}
	if p.in != outside {
		return nil, errors.New("the assembly ends inside a function")
	}
	for _, fn := range p.Funcs {
		if err := fn.setFrequencies(); err != nil {
			return nil, err
		}
		fn.connect()
	}
	p.resolveCalls()
	return &p.File, nil
}

func (p *parser) read(line string) error {
	code, comment := split(line)
	switch {
	case p.in == outside && strings.HasPrefix(comment, "-- Begin function"):
		p.in = header
	case p.in == outside:
		p.readAlias(code)
	case p.in == constant && isData(code):
		p.readConstant(code, comment)
	case p.in == header || p.in == constant:
		p.readHeader(code, comment)
	case p.in == inlineAsm:
		p.readInline(code, comment)
	case comment == "-- End function":
		p.fn.Listing = append(p.fn.Listing, p.pool...)
		p.in, p.pool = outside, nil
	case strings.HasPrefix(code, ".section\t.llvm_bb_addr_map"):
		p.in = addressMap
	case p.in == addressMap && comment == "basic block frequency":
		frequency, err := uleb128(code)
		p.fn.frequencies = append(p.fn.frequencies, frequency)
		return err
	case p.in == addressMap && !strings.HasPrefix(code, ".section") && code != ".text":
	case p.in == jumpTable && entrySize(code) > 0:
		p.readEntry(code)
	default:
		p.readBody(line, code, comment)
	}
	return nil
}

// readAlias reads "a = b", which older releases write as ".set a, b".
func (p *parser) readAlias(code string) {
	alias, target, ok := strings.Cut(code, " = ")
	if operands, isSet := strings.CutPrefix(code, ".set "); isSet {
		alias, target, ok = strings.Cut(operands, ", ")
	}
	if ok && !strings.HasPrefix(code, ".asci") {
		p.aliases[alias] = target
	}
}

func (p *parser) readHeader(code, comment string) {
	symbol, isSymbol := strings.CutPrefix(comment, "@")
	label, isLabel := strings.CutSuffix(code, ":")
	switch {
	case isSymbol && isLabel:
		p.fn = &Func{Symbol: symbol, label: label, first: len(p.lines), last: len(p.lines), tables: map[string][]string{}}
		p.Funcs = append(p.Funcs, p.fn)
		p.in = body
	case isLabel && strings.HasPrefix(strings.TrimPrefix(label, "."), "LCPI"):
		// Microsoft's targets need no such entry: there a constant's label spells its value.
		p.in, p.pool = constant, append(p.pool, code)
	case code != "":
		p.in = header
	}
}

// readConstant keeps the comment, in which llc gives a float in decimal.
func (p *parser) readConstant(code, comment string) {
	if comment != "" {
		code += "\t# " + comment
	}
	p.pool = append(p.pool, "\t"+code)
}

// readEntry reads an entry of a jump table, such as ".long .LBB0_2-.LJTI0_0".
func (p *parser) readEntry(code string) {
	_, operand, _ := strings.Cut(code, "\t")
	target := symbolOf(operand)
	if aliased, ok := p.aliases[target]; ok { // Mach-O names each difference.
		target = symbolOf(aliased)
	}
	p.fn.tables[p.table] = append(p.fn.tables[p.table], target)
	p.fn.TableBytes += entrySize(code)
	p.list(code)
}

func (p *parser) readBody(line, code, comment string) {
	p.in = body
	label, isLabel := strings.CutSuffix(code, ":")
	local := strings.TrimPrefix(label, ".") // Mach-O and 32-bit COFF write no dot.
	switch {
	case code == "" && (comment == "APP" || comment == "InlineAsm Start"):
		p.in = inlineAsm
		p.openStretch()
	case strings.HasPrefix(line, "#") && strings.HasPrefix(comment, "%bb."):
		label, _, _ = strings.Cut(comment, ":")
		p.startBlock(label, comment[len(label):])
	case comment == "Block address taken" && !isBlockLabel(local):
		p.addressTaken = true
	case isLabel && isBlockLabel(local):
		p.startBlock(label, comment)
	case isLabel && strings.HasPrefix(local, "LJTI"):
		p.in, p.table = jumpTable, label
		p.fn.Listing = append(p.fn.Listing, code)
	case strings.HasPrefix(code, ".p2align") && len(p.fn.Blocks) > 0:
		p.block().stretches = append(p.block().stretches, stretch{line: len(p.lines), padding: true})
	case isInstruction(code) && line[0] == '\t':
		p.readInstruction(code, comment)
	default:
		p.readAlias(code)
	}
}

func (p *parser) readInstruction(code, comment string) {
	if len(p.fn.Blocks) == 0 {
		return // Padding for a patchable entry, which is no part of any block.
	}
	p.openStretch()
	block := p.block()
	if strings.Contains(comment, "TAILCALL") {
		block.tailCalls = append(block.tailCalls, len(block.Instructions))
	}
	p.addInstruction(code)
	// A call may never come back, or come back twice.
	mnemonic, _ := cutMnemonic(code)
	p.open = !isJump(mnemonic) && !isCall(mnemonic)
}

func (p *parser) readInline(code, comment string) {
	switch {
	case code == "" && (comment == "NO_APP" || comment == "InlineAsm End"):
		p.in, p.fn.last, p.open = body, len(p.lines), false
	case isInstruction(code) && len(p.fn.Blocks) > 0:
		p.addInstruction(code)
	case code != "":
		p.list(code)
	}
}

func (p *parser) block() *Block { return &p.fn.Blocks[len(p.fn.Blocks)-1] }

// startBlock is given the comment on the block's label, which ends in "%name" if it has a source.
func (p *parser) startBlock(label, comment string) {
	_, source, _ := strings.Cut(comment, "%")
	// Until an instruction comes, the block is counted right after its label.
	p.fn.Blocks = append(p.fn.Blocks, Block{
		Label: label, Source: source, addressTaken: p.addressTaken, stretches: []stretch{{line: len(p.lines) + 1}},
	})
	p.fn.Listing = append(p.fn.Listing, label+":")
	p.open, p.addressTaken = false, false
}

// openStretch starts a stretch at the current line, unless one goes on. A block's first moves
// here, since unwinding and indirect jumps enter by labels that follow the block's own.
func (p *parser) openStretch() {
	if p.open || len(p.fn.Blocks) == 0 {
		return
	}
	p.open = true
	block := p.block()
	if len(block.stretches) == 1 && len(block.Instructions) == 0 {
		block.stretches = nil
	}
	block.stretches = append(block.stretches, stretch{line: len(p.lines)})
}

func (p *parser) addInstruction(code string) {
	p.fn.last = len(p.lines)
	p.list(code)
	switch strings.TrimSuffix(code, ";") {
	case "data16", "data32", "addr32", "rex64", "cs", "ds", "es", "fs", "gs", "ss", "notrack", "xacquire", "xrelease":
		return
	case "lock", "rep", "repe", "repne", "repz", "repnz":
		p.prefix = strings.TrimSuffix(code, ";") + "\t\t"
		return
	}
	block := p.block()
	block.Instructions = append(block.Instructions, p.prefix+code)
	block.stretches[len(block.stretches)-1].instructions++
	p.prefix = ""
}

func (p *parser) list(code string) { p.fn.Listing = append(p.fn.Listing, "\t"+code) }

// setFrequencies gives each block the frequency in the address map, if there is one, relative to the entry.
func (fn *Func) setFrequencies() error {
	if len(fn.frequencies) > 0 && len(fn.frequencies) != len(fn.Blocks) {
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
		c := line[i]
		switch {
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

// isData reports whether code is a directive that lays down bytes.
func isData(code string) bool {
	directive, _, _ := strings.Cut(code, "\t")
	switch directive {
	case ".byte", ".short", ".long", ".quad", ".zero", ".space", ".fill", ".ascii", ".asciz":
		return true
	}
	return false
}

// entrySize returns the size of a jump table entry, or 0 if code is not one.
func entrySize(code string) int {
	directive, _, _ := strings.Cut(code, "\t")
	switch directive {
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
