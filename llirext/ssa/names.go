package ssa

import (
	"strconv"

	"github.com/llopt/llopt/llirext/token"
)

// values yields what can have a name or a number: the parameters, labels and instructions.
func (f *Func) values(yield func(*Value) bool) {
	for _, arg := range f.Args {
		if !yield(arg) {
			return
		}
	}
	for b := f.entry; b != nil; b = b.next {
		if !yield(b.label) {
			return
		}
		for v := b.first; v != nil; v = v.next {
			if v.Type.Kind != VoidType && !yield(v) {
				return
			}
		}
	}
}

// Lookup returns the parameter, instruction or label that the input names so, without the %, or nil.
func (f *Func) Lookup(spelling string) *Value {
	if spelling == "" {
		return nil
	}
	key := token.NameOf(spelling)
	if !key.Numbered {
		return f.names()[key.Text]
	}
	if f.numbered == nil {
		f.numbered = map[int32]*Value{}
		for v := range f.values {
			if v.name == "" && !v.IsMade() {
				f.numbered[v.number] = v
			}
		}
	}
	return f.numbered[int32(token.Decimal(key.Text))]
}

// names returns the named values, those that were removed included, by their unescaped names.
func (f *Func) names() map[string]*Value {
	if f.mem.names == nil {
		f.mem.names = map[string]*Value{}
		for v := range f.values {
			if v.name != "" {
				f.mem.names[token.NameOf(v.name).Text] = v
			}
		}
	}
	return f.mem.names
}

// Spell returns a value as an operand is written, by its name in the input: %x, %7 or 42.
// After [Func.Renumber] it is the name in the output.
func (f *Func) Spell(v *Value) string { return string(v.AppendName(nil)) }

// nameAfter gives v a name that f does not use, after that of another value. In a function that has only numbers it does nothing.
func (f *Func) nameAfter(v, after *Value, suffix string) {
	if !f.hasNames {
		return
	}
	stem := suffix
	if base := after.name; base != "" && !after.IsMade() && base[0] != '"' && !token.IsDigit(base[0]) {
		stem = base + "." + suffix
	}
	f.nameUniquely(v, stem)
}

func (f *Func) nameUniquely(v *Value, stem string) {
	names := f.names()
	v.name = stem
	for names[v.name] != nil {
		f.nameCount++
		v.name = stem + strconv.Itoa(f.nameCount)
	}
	names[v.name] = v
}

// Renumber numbers the unnamed values of an edited function without gaps, as LLVM 14 demands.
func (f *Func) Renumber() {
	if f.Edits.All == 0 {
		return
	}
	next := int32(0)
	for v := range f.values {
		if v.name != "" {
			continue
		}
		if v.number != next {
			v.number = next
			v.state |= renamed
		}
		next++
	}
}

// Rename gives a parameter, a label or a result a name, spelled without its %, or a number if that is empty.
// It is for a function that is then printed whole, and that does not use the name yet.
func (f *Func) Rename(v *Value, spelling string) {
	v.name = spelling
	f.Edits.All++
}

// TakeName gives an instruction that a pass made the name of one that it replaces, which must be removed.
func (f *Func) TakeName(v, from *Value) {
	if from.name != "" && v.IsMade() && v.Type.Kind != VoidType {
		v.name, from.name = from.name, ""
	}
}
