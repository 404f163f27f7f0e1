package asm

import (
	"slices"
	"strings"
)

// cutMnemonic splits an instruction, and drops a prefix that a jump may have.
func cutMnemonic(instruction string) (mnemonic, operands string) {
	mnemonic, operands, _ = strings.Cut(instruction, "\t")
	if mnemonic == "notrack" || mnemonic == "rex64" {
		return cutMnemonic(strings.TrimSpace(operands))
	}
	return strings.TrimPrefix(mnemonic, "rex64 "), operands
}

func isJump(mnemonic string) bool { return strings.HasPrefix(mnemonic, "j") }
func isCall(mnemonic string) bool { return strings.HasPrefix(mnemonic, "call") }

// symbolOf returns the label that an operand starts with: f for "*f@GOTPCREL(%rip)". It is
// empty for a register or a number.
func symbolOf(operand string) string {
	operand = strings.TrimLeft(operand, "*$")
	if operand == "" || strings.ContainsRune("%(-0123456789", rune(operand[0])) {
		return ""
	}
	if end := strings.IndexAny(operand, "@(,+-"); end >= 0 {
		return operand[:end]
	}
	return operand
}

// addresses tells which label's address, or which jump table's entry, each register holds. llc
// loads one ahead of a loop or of several calls. It is followed in layout order, which is where
// llc nearly always puts the load.
type addresses map[string]string

// follow records the effect of an instruction that is neither a jump nor a call.
func (held addresses) follow(mnemonic, operands string) {
	comma := strings.LastIndex(operands, ", ")
	if comma < 0 || strings.HasPrefix(mnemonic, "cmp") || strings.HasPrefix(mnemonic, "test") {
		return
	}
	source, register := operands[:comma], operands[comma+len(", "):]
	if !strings.HasPrefix(register, "%") {
		return
	}
	label := symbolOf(source)
	isAddress := strings.HasPrefix(mnemonic, "lea") || strings.HasPrefix(source, "$") || isImport(source)
	_, inside, _ := strings.Cut(source, "(")
	base, _, _ := strings.Cut(inside, ",")
	switch {
	case label != "" && (isAddress || isTable(label)):
		held[register] = label
	case mnemonic == "movq" && held[source] != "":
		held[register] = held[source]
	case isTable(held[base]):
		held[register] = held[base]
	case strings.HasPrefix(mnemonic, "add") && isTable(held[register]):
	default:
		delete(held, register)
	}
}

// target returns the label that a jump or call goes to or through, or "" if it is not known.
func (held addresses) target(operand string) string {
	through, indirect := strings.CutPrefix(operand, "*")
	label := symbolOf(operand)
	if !indirect || isImport(through) || isTable(label) {
		return strings.TrimPrefix(label, "__imp_")
	}
	return strings.TrimPrefix(held[through], "__imp_")
}

// isImport reports whether an operand is the slot in which the loader puts a symbol's address.
func isImport(operand string) bool {
	return strings.Contains(operand, "@GOT") || strings.HasPrefix(operand, "__imp_")
}

func isTable(label string) bool { return strings.HasPrefix(strings.TrimPrefix(label, "."), "LJTI") }

// connect finds the successors and the calls of every block.
func (fn *Func) connect() {
	index := make(map[string]int, len(fn.Blocks))
	for i, block := range fn.Blocks {
		index[block.Label] = i
	}
	held := addresses{}
	used := map[string]bool{}
	var unresolved []*Block // those that end in a jump through a table that is not known
	for i := range fn.Blocks {
		block := &fn.Blocks[i]
		fallsThrough := true
		for at, instruction := range block.Instructions {
			mnemonic, operands := cutMnemonic(instruction)
			fallsThrough = !strings.HasPrefix(mnemonic, "jmp") && !strings.HasPrefix(mnemonic, "ret") && mnemonic != "ud2"
			if !isCall(mnemonic) && !isJump(mnemonic) {
				block.Returns = block.Returns || strings.HasPrefix(mnemonic, "ret")
				held.follow(mnemonic, operands)
				continue
			}
			target := held.target(operands)
			switch {
			case isCall(mnemonic):
				block.Calls = append(block.Calls, Call{Label: target})
				delete(held, "%rax")
			case slices.Contains(block.tailCalls, at):
				block.Calls = append(block.Calls, Call{Label: target})
				block.Returns = true
			case isTable(target):
				block.addSuccs(index, fn.tables[target]...)
				used[target] = true
			case strings.HasPrefix(operands, "*"):
				unresolved = append(unresolved, block)
			default:
				block.addSuccs(index, target)
			}
		}
		if fallsThrough && i+1 < len(fn.Blocks) {
			block.Succs = append(block.Succs, i+1)
		}
	}

	for _, block := range unresolved {
		for table, labels := range fn.tables {
			if !used[table] {
				block.addSuccs(index, labels...)
			}
		}
		for i := range fn.Blocks {
			if fn.Blocks[i].addressTaken {
				block.Succs = append(block.Succs, i)
			}
		}
		block.Returns = block.Returns || len(block.Succs) == 0
	}
	for i := range fn.Blocks {
		slices.Sort(fn.Blocks[i].Succs)
		fn.Blocks[i].Succs = slices.Compact(fn.Blocks[i].Succs)
	}
}

func (b *Block) addSuccs(index map[string]int, labels ...string) {
	for _, label := range labels {
		if i, ok := index[label]; ok {
			b.Succs = append(b.Succs, i)
		}
	}
}

// resolveCalls finds the callees that the file defines, under their own labels or an alias.
func (f *File) resolveCalls() {
	defined := make(map[string]*Func, 2*len(f.Funcs))
	for _, fn := range f.Funcs {
		defined[fn.label] = fn
		defined[".L"+fn.label+"$local"] = fn
	}
	for _, fn := range f.Funcs {
		for _, block := range fn.Blocks {
			for i, call := range block.Calls {
				label := call.Label
				for range len(f.aliases) { // A bound, since the user's own assembly may make a cycle.
					if f.aliases[label] == "" {
						break
					}
					label = f.aliases[label]
				}
				block.Calls[i].Func = defined[label]
			}
		}
	}
}
