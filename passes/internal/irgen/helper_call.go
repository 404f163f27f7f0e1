package irgen

import (
	"fmt"
	"slices"
)

func (g *generator) canCall(h *helper) bool { return !h.common || len(g.objects) > 0 }

// callees lists the helpers that may be called with no less depth.
func (g *generator) callees() []*helper {
	return slices.DeleteFunc(slices.Clone(g.helpers), func(h *helper) bool {
		return g.self != nil && h.index <= g.self.index || !g.canCall(h)
	})
}

// callOnwards calls a helper, if there is one to call, and uses its result. With a pad, it invokes it.
func (g *generator) callOnwards(pad *block) bool {
	callees := g.callees()
	if len(callees) == 0 {
		return false
	}
	depth := unknown(i32, "%d")
	if g.self == nil {
		depth = g.masked(g.resize(g.leaf(), i32, false), maxRecursion)
	}
	v := g.callHelper(pick(g.shape, callees...), depth, pad)
	if g.noise.percent(88) {
		g.useResult(v)
	}
	return true
}

func (g *generator) delegate() {
	if !g.callOnwards(nil) {
		g.assign()
	}
}

func (g *generator) useResult(v value) {
	switch {
	case v.name == "":
	case v.typ.kind == pointer:
		g.accumulate(g.loadAt(commonPlace(v), g.word))
	default:
		g.accumulate(v)
	}
}

// callHelper writes a call, or an invoke if there is a pad. The result has no name if it is void.
func (g *generator) callHelper(h *helper, depth value, pad *block) value {
	var returned value
	operands := h.signature(g.record, func(param string) string {
		switch param {
		case "%r":
			returned = g.alloca(g.record)
			return returned.name
		case "%d":
			return depth.name
		case "%a", "%b":
			return g.root().name
		case "%n":
			if g.handedOn.name != "" {
				return g.handedOn.name
			}
			return g.objectWhere(func(o object) bool { return o.region == private }).name
		case "%s":
			return g.objectWhere(func(o object) bool { return o.region != readOnly }).name
		}
		if usual := h.usual[param[1]-'x']; usual.name != "" && g.noise.percent(90) {
			return usual.name
		}
		return g.convert(g.expression(g.shape.IntN(2)), h.word).name
	})
	text := fmt.Sprintf("%s%s %s(%s)", h.convention, h.resultType(), g.calleeOperand(h), operands)
	var normal *block
	if pad != nil {
		normal = g.newBlock()
		text = fmt.Sprintf("invoke %s\n          to %s unwind %s", text, g.edgeTo(normal), g.edgeTo(pad))
	} else {
		text = g.tailMarker(!h.private && !h.byValue && !h.returnsRecord) + "call " + text
	}
	var v value
	if h.result.name == "" {
		g.do(text)
	} else {
		v = g.emit(h.result, text)
	}
	if normal != nil {
		g.enter(normal)
	}
	if h.returnsRecord {
		g.takeRecord(returned)
	}
	return v
}

// tailMarker sometimes marks a call that is given none of this function's stack. Only a helper keeps its stack to itself.
func (g *generator) tailMarker(givenNoStack bool) string {
	if g.self == nil || !givenNoStack {
		return ""
	}
	return g.noise.maybe(40, "tail ")
}

// objectWhere picks the start of an object that fits, or else makes a private one.
func (g *generator) objectWhere(fits func(object) bool) value {
	fitting := slices.DeleteFunc(slices.Clone(g.objects), func(o object) bool { return !fits(o) })
	if len(fitting) > 0 {
		return pick(g.shape, fitting...).start
	}
	o := whole(g.alloca(arrayOf(objectSize, i8)), private)
	g.initialize(o)
	return o.start
}

// calleeOperand names a helper: as a rule directly, and otherwise through a pointer, which may be to a later one instead.
func (g *generator) calleeOperand(h *helper) string {
	first, second := unknown(ptr, "@"+h.name), unknown(ptr, "@"+h.name)
	if next := h.index + 1; next < len(g.helpers) && h.hasTypeOf(g.helpers[next]) {
		second.name = "@" + g.helpers[next].name
	}
	switch n := g.shape.IntN(100); {
	case n < 5:
		return g.choose(g.comparison().value, first, second).name
	case n < 8:
		return g.emit(ptr, fmt.Sprintf("call ptr @launder(%s)", first)).name
	case n < 12:
		table := g.global(pick(g.shape, "internal constant", "private unnamed_addr constant", "internal global"),
			unknown(arrayOf(2, ptr), fmt.Sprintf("[%s, %s]", first, second)))
		entry := g.index(place{value: table}, ptr, g.masked(g.leaf(), 1))
		return g.emit(ptr, fmt.Sprintf("load ptr, %s, align 8", entry.value)).name
	case n < 15:
		slot := g.alloca(ptr)
		g.do(fmt.Sprintf("store %s, %s, align 8", first, slot))
		return g.emit(ptr, fmt.Sprintf("load ptr, %s, align 8", slot)).name
	}
	return first.name
}
