package irgen

import (
	"fmt"
	"slices"
)

// generator writes one function.
type generator struct {
	builder
	*program
	// self is the helper that is being written, or nil for the function that the runtime calls.
	self         *helper
	seed         uint64
	shape, noise dice
	kinds        []statementKind
	// wild turns the guards against poison and undefined behaviour off.
	wild bool

	// word is the type of most arithmetic, and types those of most memory accesses.
	word  typ
	types []typ
	// inputs are the integer parameters.
	inputs []value
	// objects is the memory that the function favours, and cells its scalar stack slots.
	objects []object
	cells   []cell
	// records are its struct slots.
	records []value
	// handedOn, if it has a name, is the stack slot that its calls pass as %n.
	handedOn value
	// bounds narrows the ones of a value, by name, inside a branch that tested it.
	bounds map[string]uint64
	// exits has the block after each enclosing loop.
	exits []*block
	// budget is the number of statements left, and depth their nesting.
	budget, depth int
	// catches is set once there is a landing pad.
	catches bool
}

func newGenerator(seed uint64, wild bool) *generator {
	g := &generator{program: new(program), seed: seed, wild: wild, shape: newDice(seed, 1), noise: newDice(seed, 2), bounds: map[string]uint64{}}
	g.name, g.numbered = fmt.Sprint("f", seed), g.shape.percent(30)
	g.kinds = g.statementKinds()
	g.start(g.newBlock(), nil)
	return g
}

// runnable writes a function of the type that the runtime calls, and its helpers.
func (g *generator) runnable() []function {
	g.word = pick(g.shape, i32, i32, i32, i32, i32, i64, i64, i16, i8)
	g.types = []typ{g.word, g.word, pick(g.shape, plainTypes...), pick(g.shape, plainTypes...)}
	if g.shape.percent(50) {
		g.types = append(g.types, pick(g.shape, rareTypes...))
	}
	for _, name := range []string{"%x", "%y", "%z"} {
		g.inputs = append(g.inputs, unknown(i64, name))
		if g.word.bits < 64 {
			g.inputs[len(g.inputs)-1] = g.emit(g.word, fmt.Sprintf("trunc i64 %s to %s", name, g.word))
		}
	}
	g.declare(g.inputs[0], false)
	g.declare(g.leaf(), false)
	g.newProgram()
	g.objects, g.cells = append([]object{parameterA}, g.program.objects...), slices.Clone(g.program.cells)
	for range 1 + g.shape.IntN(3) {
		g.objects = append(g.objects, g.newObject())
	}
	if g.shape.percent(40) {
		g.declare(g.rootPointer(), false)
	}
	for range pick(g.shape, 0, 0, 1, 2) {
		g.newCell(pick(g.shape, g.word, g.word, pick(g.shape, slices.Concat(g.types, raggedTypes, paddedTypes)...)))
	}
	for g.budget = 6 + g.shape.IntN(8); g.budget > 0; {
		g.statement()
	}
	g.callOnwards(nil)
	if len(g.helpers) > 0 && g.shape.percent(30) {
		g.try()
	}
	for _, record := range g.records {
		g.readField(record)
	}
	g.accumulate(g.load())
	result := g.result()
	for _, o := range g.objects {
		if o.heap {
			g.do(fmt.Sprintf("call void @free(%s)", o.start))
		}
	}
	g.do("ret " + result.String())

	promise := g.shape.maybe(40, " noundef nonnull align 4 dereferenceable(48)")
	g.header = fmt.Sprintf("define i64 @%s(i64 %%x, i64 %%y, i64 %%z, ptr%s %%a, ptr %%b, ptr %%t, ptr noalias %%n)%s%s",
		g.name, promise, g.sizeAttribute(), g.personality())
	functions := []function{g.function}
	for _, h := range g.helpers {
		functions = append(functions, g.define(h))
	}
	return functions
}

func (g *generator) personality() string {
	if !g.catches {
		return ""
	}
	return " personality ptr @__gxx_personality_v0"
}

// standalone writes a function small enough to prove things about.
func (g *generator) standalone() function {
	g.word = pick(g.shape, i8, i8, i8, i8, intType(4), intType(5), i16, i1)
	g.types = []typ{g.word, pick(g.shape, narrowTypes...), pick(g.shape, narrowTypes...)}
	params := ""
	for _, name := range []string{"%x", "%y", "%z"} {
		g.inputs = append(g.inputs, unknown(g.word, name))
		params += fmt.Sprintf("%s%s %s, ", g.word, g.shape.maybe(65, " noundef"), name)
	}
	g.declare(g.inputs[0], false)
	var result value
	switch style := g.shape.IntN(100); {
	case style < 20:
		result = g.chain(g.leaf())
	case style < 35:
		result = g.identity(1 + g.shape.IntN(2))
	case style < 45:
		result = g.condition().value
	default:
		if style >= 65 {
			g.objects = []object{parameterA, pick(g.shape, parameterA, parameterB, parameterB)}
			if g.shape.percent(30) {
				g.objects[1] = g.stackObject(true)
			}
		}
		if g.shape.percent(20) {
			g.newCell(pick(g.shape, g.types...))
		}
		for g.budget = 2 + g.shape.IntN(3); g.budget > 0; {
			g.statement()
		}
		g.accumulate(g.expression(1))
		result = g.variables[0].value
	}
	g.do("ret " + result.String())
	g.header = fmt.Sprintf("define %s @%s(%sptr noundef%s %%a, ptr noundef %%b)%s",
		result.typ, g.name, params, g.shape.maybe(25, " dereferenceable(16)"), g.sizeAttribute())
	return g.function
}

func (g *generator) sizeAttribute() string {
	return pick(g.shape, "", "", "", " optsize", " optsize", " minsize optsize")
}

// result mixes the two integer variables.
func (g *generator) result() value {
	mixed := g.binary("mul", g.variables[1].value, number(g.word, 37))
	return g.convert(g.binary("add", g.variables[0].value, mixed), i64)
}

// accumulate makes a value count towards the result.
func (g *generator) accumulate(v value) {
	v = g.convert(v, g.word)
	sum := &g.variables[0].value
	// The operations alternate, so that a value seen twice does not cancel itself.
	*sum = g.binary(pick(g.noise, "add", "add", "sub", "xor"), *sum, v)
}

// variableOf picks a variable of a kind, or returns -1.
func (g *generator) variableOf(k kind, assignable bool) int {
	var fitting []int
	for i, v := range g.variables {
		if v.typ.kind == k && (!assignable || !v.fixed) {
			fitting = append(fitting, i)
		}
	}
	// One throw, whatever is in scope, keeps a replayed shape in step.
	throw := g.shape.IntN(60)
	if len(fitting) == 0 {
		return -1
	}
	return fitting[throw%len(fitting)]
}
