package irgen

import (
	"fmt"
	"slices"
	"strings"
)

// program is what the functions of one seed share.
type program struct {
	helpers []*helper
	// cells and objects are the global variables that only this program uses.
	cells   []cell
	objects []object
	// record is the type of the struct slots that its functions pass around.
	record typ
}

// helper is the signature of a function that a program calls.
//
// A helper may call those after it. It calls itself, or one before it, only with a smaller
// depth %d, so every recursion ends. Its stack slots never reach the runtime's slots, where they would dangle.
type helper struct {
	name  string
	index int
	word  typ
	// result is the word, a pointer into the common region, or a pair. It has no name for void.
	result typ
	// The pointers that it takes: %a and %b in the common region, %n for itself alone,
	// %s by value, and %r for the record that it returns.
	common, private, byValue, returnsRecord bool
	// usual has the constant, if any, that most callers pass for each integer.
	usual      [3]value
	convention string
}

// maxRecursion bounds the depth with which a program calls a helper.
const maxRecursion = 3

func (g *generator) newHelper() *helper {
	h := &helper{word: pick(g.shape, g.word, g.word, g.word, i32, i8), convention: g.shape.maybe(25, "fastcc ")}
	h.result = pick(g.shape, h.word, h.word, h.word, h.word, typ{}, structOf(h.word, i64))
	h.common, h.returnsRecord = g.shape.percent(65), h.result.name == "" && g.shape.percent(60)
	if h.common {
		h.private, h.byValue = g.shape.percent(40), g.shape.percent(25)
		if !h.returnsRecord && g.shape.percent(12) {
			h.result = ptr
		}
	}
	for i := range h.usual {
		if g.shape.percent(30) {
			h.usual[i] = g.constant(h.word)
		}
	}
	// Two helpers of one type can stand behind one pointer.
	if len(g.helpers) > 0 && g.shape.percent(30) {
		*h = *g.helpers[len(g.helpers)-1]
	}
	h.index = len(g.helpers)
	h.name = fmt.Sprintf("%s.h%d", g.name, h.index)
	return h
}

func (h *helper) resultType() string {
	if h.result.name == "" {
		return "void"
	}
	return h.result.name
}

// signature lists the parameters, or the arguments: operand gives the name that follows each type.
func (h *helper) signature(record typ, operand func(param string) string) string {
	var params []string
	add := func(present bool, t, name string) {
		if present {
			params = append(params, t+" "+operand(name))
		}
	}
	add(h.returnsRecord, fmt.Sprintf("ptr noalias sret(%s) align 8", record), "%r")
	for _, name := range []string{"%x", "%y", "%z"} {
		add(true, h.word.name, name)
	}
	add(true, "i32", "%d")
	add(h.common, "ptr", "%a")
	add(h.common, "ptr noundef nonnull", "%b")
	add(h.private, "ptr noalias", "%n")
	add(h.byValue, fmt.Sprintf("ptr byval([%d x i8]) align 4", window+stride), "%s")
	return strings.Join(params, ", ")
}

// hasTypeOf reports whether one call fits both helpers.
func (h *helper) hasTypeOf(other *helper) bool {
	return h.word.name == other.word.name && h.result.name == other.result.name && h.convention == other.convention &&
		h.common == other.common && h.private == other.private && h.byValue == other.byValue && h.returnsRecord == other.returnsRecord
}

// define writes a helper of the program, with chance of its own.
func (g *generator) define(h *helper) function {
	return newGenerator(g.seed+uint64(h.index+1)<<40, false).helperOf(g, h)
}

func (g *generator) helperOf(outer *generator, h *helper) function {
	g.name, g.program, g.self = h.name, outer.program, h
	g.word, g.types, g.cells = h.word, outer.types, slices.Clone(outer.program.cells)
	g.inputs = []value{unknown(h.word, "%x"), unknown(h.word, "%y"), unknown(h.word, "%z")}
	g.declare(g.inputs[0], false)
	g.declare(g.leaf(), false)
	if h.common {
		g.helperObjects()
	}
	if g.shape.percent(50) {
		g.cells = nil
	}
	if g.shape.percent(30) {
		g.newCell(g.word)
	}
	// With few kinds of statement, many helpers only read, or touch only their arguments.
	g.kinds = slices.DeleteFunc(g.kinds, func(kind statementKind) bool { return kind.needs != nothing && g.shape.percent(40) })
	g.budget = 1 + g.shape.IntN(4)
	recursive := g.shape.percent(35)
	if recursive && h.private && g.shape.percent(60) {
		// The next depth gets this slot, and fills its own before it reads that.
		g.handedOn = g.stackObject(false).start
		g.storeAt(startOf(whole(g.handedOn, private)), g.leaf())
		g.accumulate(g.loadAt(startOf(parameterN), g.word))
	}
	for g.budget > 0 {
		if recursive && g.shape.percent(30) {
			g.either(condition{value: g.hasDepthLeft()}, func() { g.useResult(g.recurse(false)) }, nil)
			recursive = false
		}
		g.statement()
	}
	if h.byValue && g.shape.percent(50) {
		g.storeAt(startOf(parameterS), g.leaf())
	}
	if g.shape.percent(30) {
		g.mayThrow()
	}
	if recursive {
		g.tailRecurse()
	}
	g.ret()
	g.helperHeader()
	return g.function
}

func (g *generator) helperObjects() {
	g.objects = []object{parameterA}
	if g.self.private {
		g.objects = append(g.objects, parameterN, parameterN, parameterN)
	}
	if g.self.byValue {
		g.objects = append(g.objects, parameterS, parameterS, parameterS)
	}
	switch n := g.shape.IntN(100); {
	case n < 25:
		g.objects = append(g.objects, parameterB)
	case n < 50:
		g.objects = append(g.objects, g.stackObject(false))
	case n < 75:
		g.objects = append(g.objects, g.program.objects...)
	}
}

func (g *generator) helperHeader() {
	h := g.self
	linkage := pick(g.shape, "internal ", "internal ", "internal ", "internal ", "private ", "", "dso_local ", "linkonce_odr ", "weak_odr ", "weak ")
	attributes := pick(g.shape, "", "", "", "", " noinline", " noinline", " noinline", " alwaysinline", " inlinehint", " cold", " optsize", " noinline optnone")
	if strings.HasSuffix(linkage, "_odr ") && g.shape.percent(50) {
		g.globals += fmt.Sprintf("$%s = comdat any\n", h.name)
		attributes += " comdat"
	}
	g.header = fmt.Sprintf("define %s%s%s @%s(%s)%s%s", linkage, h.convention, h.resultType(), h.name,
		h.signature(g.record, func(param string) string { return param }), attributes, g.personality())
}

// ret returns what the function has computed.
func (g *generator) ret() {
	h := g.self
	switch {
	case h == nil:
		g.do("ret " + g.result().String())
	case h.returnsRecord:
		g.fillRecord(unknown(ptr, "%r"), g.result())
		g.do("ret void")
	case h.result.name == "":
		if h.common && g.shape.percent(70) {
			g.storeAt(g.address(8, true), g.result())
		}
		g.do("ret void")
	case h.result.kind == pointer:
		g.do("ret " + g.pointer().String())
	case g.shape.percent(10):
		g.do("ret " + pick(g.shape, g.constant(h.result), g.convert(g.inputs[1], h.result)).String())
	default:
		g.do("ret " + g.convert(g.result(), h.result).String())
	}
}

func (g *generator) hasDepthLeft() value { return g.compare("ne", unknown(i32, "%d"), number(i32, 0)) }

// recurse calls this helper or an earlier one, where [generator.hasDepthLeft] holds.
func (g *generator) recurse(itself bool) value {
	callee := g.self
	if other := pick(g.shape, g.helpers[:g.self.index+1]...); !itself && g.canCall(other) {
		callee = other
	}
	return g.callHelper(callee, g.emit(i32, "sub"+g.flag("nuw", true)+" i32 %d, 1"), nil)
}

// tailRecurse returns what the helper itself returns, or that with one more operation, while depth is left.
func (g *generator) tailRecurse() {
	again, done := g.newBlock(), g.newBlock()
	g.branch(g.hasDepthLeft(), again, done)
	g.enter(again)
	operand := g.variables[0].value
	switch v := g.recurse(true); {
	case g.self.returnsRecord:
		g.ret()
	case v.name == "":
		g.do("ret void")
	case v.typ.kind == integer && g.shape.percent(60):
		g.do("ret " + g.binary(pick(g.shape, "add", "add", "mul", "xor", "sub"), v, operand).String())
	case g.shape.percent(15):
		g.ret()
	default:
		g.do("ret " + v.String())
	}
	g.enter(done)
}
