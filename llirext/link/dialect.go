package link

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// dialect is how the result is written: as the newest input is. Each upgrade keeps the lines of a module where they are.
type dialect struct{ opaquePointers, debugRecords bool }

func (l *linker) chooseDialect() {
	l.opaquePointers = !l.keepsFirst && slices.ContainsFunc(l.units, func(u *unit) bool { return !u.MayBeLLVM14() })
	l.debugRecords = l.opaquePointers && slices.ContainsFunc(l.units, (*unit).HasDebugRecords)
}

// upgrade rewrites a module in the dialect of the result.
func (l *linker) upgrade(u *unit) (err error) {
	defer token.Catch(&err)
	if strings.Contains(u.Source(), "uselistorder") {
		u.reindex(withoutUseListOrders(u.Module))
	}
	if l.debugRecords && strings.Contains(u.Source(), "@llvm.dbg.") {
		u.reindex(withDebugRecords(u.Module))
	}
	if l.opaquePointers && u.Types.Typed {
		u.intrinsics = opaqueIntrinsics(u.Module)
		u.reindex(withOpaquePointers(u.Module))
	}
	u.assembly = u.NamedByAssembly()
	return nil
}

func (u *unit) reindex(upgraded string) {
	m, err := text.Target{}.Parse(&token.File{Name: u.Name, Text: upgraded})
	if err != nil {
		panic(err)
	}
	u.Module = m
}

// lineBreaks returns those of a text.
func lineBreaks(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// withoutUseListOrders drops those directives, since they count the uses of one module alone.
func withoutUseListOrders(m *text.Module) string {
	var out strings.Builder
	l, copied := m.Lexer(), int32(0)
	for l.MoveTo(0); l.Kind != token.EOF; {
		if start := l.Start; l.Is("uselistorder") || l.Is("uselistorder_bb") {
			l.SkipUseListOrder()
			out.WriteString(l.Src[copied:start] + lineBreaks(l.Src[start:l.PrevEnd]))
			copied = l.PrevEnd
		} else {
			l.Next()
		}
	}
	return out.String() + l.Src[copied:]
}

// withDebugRecords writes the calls of llvm.dbg.* as records, since LLVM refuses a module that has both.
func withDebugRecords(m *text.Module) string {
	var changes text.Changes
	reader := m.NewReader(nil)
	for _, g := range m.Funcs {
		f, err := reader.Read(g)
		if err != nil {
			panic(err)
		}
		f.UseDebugRecords()
		changes.Edits = append(changes.Edits, text.Splice(f))
		f.Release()
	}
	return strings.Join(m.Assemble(changes), "")
}

// withOpaquePointers writes each T* as ptr, and drops the inrange that C++ has in each address of a vtable.
func withOpaquePointers(m *text.Module) string {
	l := m.Lexer()
	out, copied := make([]byte, 0, len(l.Src)), int32(0)
	// starts has, for each bracket that is open, where in out the last type inside it starts.
	starts := []int{0}
	space := ""
	for l.MoveTo(0); l.Kind != token.EOF; l.Next() {
		out, copied = append(out, l.Src[copied:l.Start]...), l.Start
		start := &starts[len(starts)-1]
		switch l.Kind {
		case '*':
			breaks := lineBreaks(string(out[*start:]))
			out, copied = append(out[:*start], "ptr"+space+breaks...), l.End
			if token.IsNameByte(l.ByteAt(int(l.End))) {
				out = append(out, ' ')
			}
			space = ""
		case '(': // the parameters of a function type are part of the type before them
			starts = append(starts, len(out))
		case '[', '{', '<':
			*start = len(out)
			starts = append(starts, len(out))
		case ')', ']', '}', '>':
			starts = starts[:max(len(starts)-1, 1)]
		default:
			if l.Is("inrange") && !l.FollowedBy('(') { // a promise about an index, in a form that LLVM 19 dropped
				copied = l.End
			} else if space = pointerSpace(&l); space == "" {
				*start = len(out)
			}
		}
	}
	return string(out) + l.Src[copied:]
}

// pointerSpace moves to the end of an addrspace(N) that a "*" follows, and returns it after a space. Otherwise it returns "".
func pointerSpace(l *token.Lexer) string {
	ahead := *l
	if !ahead.AcceptWord("addrspace") || !ahead.Accept('(') {
		return ""
	}
	space := ahead.Take(ahead.Kind, "")
	if ahead.Kind != ')' || !ahead.FollowedBy('*') {
		return ""
	}
	*l = ahead
	return " addrspace(" + space + ")"
}

// opaqueIntrinsics returns the names of a module's intrinsics without the types that their pointers point to.
func opaqueIntrinsics(m *text.Module) map[string]string {
	names := map[string]string{}
	for _, g := range m.Globals {
		if g.Intrinsic == ssa.NotIntrinsic {
			continue
		}
		name := g.Name + "."
		for _, t := range append([]*ssa.Type{g.Type.Elem}, g.Type.Fields...) {
			if pointer := t.Scalar(); pointer.Kind == ssa.PointerType {
				name = strings.Replace(name, pointer.Mangled()+".", "p"+strconv.Itoa(int(pointer.AddrSpace))+".", 1)
			}
		}
		names[g.Name] = strings.TrimSuffix(name, ".")
	}
	return names
}
