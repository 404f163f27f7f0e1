package irgen

import "fmt"

// call calls a function of the runtime that reads or writes memory.
func (g *generator) call() {
	word := func() value { return g.convert(g.leaf(), i32) }
	switch n := g.shape.IntN(100); {
	case n < 22:
		g.accumulate(g.emit(i32, fmt.Sprintf("call i32 @peek(%s)", g.address(4, false).value)))
	case n < 40:
		g.do(fmt.Sprintf("call void @poke(%s, %s)", g.address(4, true).value, word()))
	case n < 50:
		g.do(fmt.Sprintf("call void @move(%s, %s)", g.address(4, true).value, g.address(4, false).value))
	case n < 56:
		g.accumulate(g.emit(i32, fmt.Sprintf("call i32 @spoil(ptr byval(i32) align 4 %s)", g.pointer().name)))
	case n < 70:
		g.accumulate(g.emit(i32, g.tailMarker(true)+"call i32 @survey()"))
	case n < 80:
		g.accumulate(g.emit(i32, fmt.Sprintf("call i32 @stir_or_throw(%s)", word())))
	default:
		g.do(fmt.Sprintf("%scall void @stir(%s)", g.tailMarker(true), word()))
	}
}

// seldom writes a condition that holds for few inputs.
func (g *generator) seldom() value { return g.compare("eq", g.selector(), number(g.word, 3)) }

// mayThrow throws for some inputs, from a call that touches none of the program's memory.
func (g *generator) mayThrow() {
	g.do(fmt.Sprintf("call void @throw_if(%s)", g.seldom()))
}

// mayLeave ends the function if a condition holds, from inside a call: by a throw, or by exit or longjmp, which are nounwind.
func (g *generator) mayLeave(leaves value) {
	g.do(fmt.Sprintf("call void @%s(%s)", pick(g.noise, "throw_if", "exit_if", "longjmp_if", "longjmp_if"), leaves))
}

// interruptedLoop updates one place in each trip of a loop that a call may leave. Whoever runs next sees the place.
func (g *generator) interruptedLoop() {
	p := g.address(g.word.size(), true)
	// No call can read through a noalias parameter, so only the way out keeps the store in the loop.
	if hasN := g.self == nil || g.self.private; hasN && g.shape.percent(60) {
		p = startOf(parameterN)
	}
	fatal := g.resize(g.masked(g.leaf(), 7), i32, false)
	g.doTimes(number(i32, pick[int64](g.shape, 2, 3, 4)), func(counter value) {
		g.storeAt(p, g.binary("add", g.loadAt(p, g.word), g.leaf()))
		g.mayLeave(g.compare("eq", counter, fatal))
	})
}

// observe puts a value into the checksum at once, whatever the function does later.
func (g *generator) observe() {
	g.do(fmt.Sprintf("call void @emit(%s)", g.convert(g.expression(1+g.shape.IntN(2)), i64)))
}

// assume states something that is true.
func (g *generator) assume() {
	state := func(fact value, bundle string) { g.do(g.intrinsic("void", "assume", fact) + bundle) }
	switch n := g.shape.IntN(100); {
	case g.wild:
		state(g.condition().value, "")
	case n < 15 && len(g.objects) > 0:
		state(number(i1, 1), fmt.Sprintf(pick(g.shape, ` [ "nonnull"(%s) ]`, ` [ "align"(%s, i64 4) ]`), g.pointer()))
	case n < 45:
		v := g.expression(1)
		state(g.compare("ule", v, number(v.typ, int64(g.ones(v)))), "")
	default:
		// What one arm assumes is false in the other.
		a, b := g.expression(1), pick(g.shape, number(g.word, g.shape.Int64N(3)), g.inputs[1])
		g.either(condition{value: g.compare("eq", g.binary("sub", a, b), number(g.word, 0))},
			func() { state(g.compare("eq", a, b), ""); g.accumulate(a) },
			func() { state(g.compare("ne", a, b), ""); g.accumulate(a) })
		g.accumulate(a)
	}
}

// try calls a function that writes memory and may throw, and handles the exception.
func (g *generator) try() {
	g.catches = true
	pad, after := g.newBlock(), g.newBlock()
	for range 1 + g.shape.IntN(2) {
		g.interlude()
		if g.shape.percent(65) && g.callOnwards(pad) {
			continue
		}
		argument, normal := g.convert(g.leaf(), i32), g.newBlock()
		result := g.emit(i32, fmt.Sprintf("invoke i32 @stir_or_throw(%s)\n          to %s unwind %s", argument, g.edgeTo(normal), g.edgeTo(pad)))
		g.enter(normal)
		g.accumulate(result)
	}
	g.jump(after)

	g.enter(pad)
	catches := g.shape.percent(75)
	clause := "cleanup"
	if catches {
		clause = "catch ptr null"
	}
	exception := g.emit(structOf(ptr, i32), "landingpad { ptr, i32 }\n          "+clause)
	g.accumulate(g.load())
	g.interlude()
	if catches {
		g.emit(ptr, fmt.Sprintf("call ptr @__cxa_begin_catch(%s)", g.emit(ptr, fmt.Sprintf("extractvalue %s, 0", exception))))
		g.do("call void @__cxa_end_catch()")
		g.jump(after)
	} else {
		g.do(fmt.Sprintf("call void @emit(%s)", g.result()))
		g.do("resume " + exception.String())
	}
	g.enter(after)
}

// hazard prepares work that traps if it runs while the selector has the fatal value: a
// division by zero, or an access through null. It returns a writer of that work.
func (g *generator) hazard(selector value, fatal int64) func() {
	if len(g.objects) > 0 && g.shape.percent(50) {
		safe := g.address(g.word.size(), true)
		safe.value = g.choose(g.compare("eq", selector, number(selector.typ, fatal)), unknown(ptr, "null"), safe.value)
		if g.shape.percent(25) {
			return func() { g.storeAt(safe, g.inputs[2]) }
		}
		return func() { g.accumulate(g.loadAt(safe, g.word)) }
	}
	divisor, dividend := g.binary("xor", selector, number(selector.typ, fatal)), g.leaf()
	if !g.wild && g.shape.percent(20) {
		dividend, divisor = g.convert(dividend, i32), g.resize(divisor, i32, false)
		return func() { g.accumulate(g.emit(i32, fmt.Sprintf("call i32 @quotient(%s, %s)", dividend, divisor))) }
	}
	op := pick(g.shape, divisions...)
	return func() { g.accumulate(g.unguarded(op, dividend, divisor)) }
}

// guarded does hazardous work where it looks redundant or common to both arms, but is
// kept safe only by a branch, or by a call that does not return.
func (g *generator) guarded() {
	selector := g.selector()
	work := g.hazard(selector, 5)
	isFatal := func() value { return g.compare("eq", selector, number(selector.typ, 5)) }
	careful := func() {
		if g.noise.percent(50) {
			g.either(condition{value: isFatal()}, nil, work)
			return
		}
		g.mayLeave(isFatal())
		work()
	}
	switch g.shape.IntN(3) {
	case 0:
		g.either(g.condition(), careful, careful)
	case 1:
		g.either(condition{value: g.compare("ult", selector, number(selector.typ, 3))}, work, nil)
		careful()
	default:
		g.loop(careful)
	}
}
