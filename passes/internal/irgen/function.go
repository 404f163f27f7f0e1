package irgen

import (
	"fmt"
	"slices"
)

// function is generated code, ready to print.
type function struct {
	name string
	// globals defines what only this function uses.
	globals string
	// header is the define line, up to the brace.
	header string
	// intrinsics declares each one that is called.
	intrinsics []string
	// allocas open the first block.
	allocas []instruction
	blocks  []*block
	// numbered has the locals printed as %0, %1 and so on.
	numbered bool
}

type instruction struct {
	// result has no name if there is none.
	result value
	text   string
}

type block struct {
	name string
	// variables is how many variables are in scope here.
	variables int
	preds     []edge
	phis      []phi
	body      []instruction
}

// edge remembers what the variables held when control left a block.
type edge struct {
	from      *block
	variables []variable
}

type phi struct {
	result   value
	variable int
}

// variable is a name whose value changes. The builder keeps it in SSA form.
type variable struct {
	value
	// fixed keeps statements from assigning to it: a loop's progress depends on it.
	fixed bool
}

// builder appends to a function.
type builder struct {
	function
	current   *block
	variables []variable
	names     int
}

func (b *builder) fresh(prefix string) string {
	b.names++
	return fmt.Sprint("%", prefix, b.names)
}

// emit appends an instruction with a result.
func (b *builder) emit(t typ, text string) value {
	v := unknown(t, b.fresh("v"))
	b.current.body = append(b.current.body, instruction{v, text})
	return v
}

// do appends an instruction without a result.
func (b *builder) do(text string) {
	b.current.body = append(b.current.body, instruction{text: text})
}

func (b *builder) alloca(t typ) value { return b.allocaAligned(t, objectAlign) }

func (b *builder) allocaAligned(t typ, align int) value {
	v := unknown(ptr, b.fresh("v"))
	b.allocas = append(b.allocas, instruction{v, fmt.Sprintf("alloca %s, align %d", t, align)})
	return v
}

// declare adds a variable that lasts until a block made before it is entered.
func (b *builder) declare(v value, fixed bool) int {
	b.variables = append(b.variables, variable{v, fixed})
	return len(b.variables) - 1
}

func (b *builder) newBlock() *block {
	return &block{name: b.fresh("b"), variables: len(b.variables)}
}

// edgeTo records an edge from the current block, and returns its operand.
func (b *builder) edgeTo(to *block) string {
	to.preds = append(to.preds, edge{b.current, slices.Clone(b.variables[:to.variables])})
	return "label " + to.name
}

func (b *builder) jump(to *block) { b.do("br " + b.edgeTo(to)) }

func (b *builder) branch(on value, yes, no *block) {
	b.do(fmt.Sprintf("br %s, %s, %s", on, b.edgeTo(yes), b.edgeTo(no)))
}

// enter continues in a block that has all its edges, with phis where they disagree.
func (b *builder) enter(to *block) {
	b.start(to, to.preds[0].variables)
	for i, first := range b.variables {
		ones, differ := first.ones, false
		for _, pred := range to.preds {
			ones |= pred.variables[i].ones
			differ = differ || pred.variables[i].name != first.name
		}
		if differ {
			b.addPhi(i)
		}
		b.variables[i].ones = ones
	}
}

// enterCycle continues in a block with edges still to come, so every variable gets a phi.
func (b *builder) enterCycle(to *block) {
	b.start(to, to.preds[0].variables)
	for i := range b.variables {
		b.addPhi(i)
	}
}

func (b *builder) start(to *block, variables []variable) {
	b.blocks = append(b.blocks, to)
	b.current, b.variables = to, slices.Clone(variables)
}

func (b *builder) addPhi(i int) {
	v := unknown(b.variables[i].typ, b.fresh("v"))
	b.current.phis = append(b.current.phis, phi{v, i})
	b.variables[i].value = v
}

// intrinsic declares an intrinsic, and returns a call of it.
func (b *builder) intrinsic(result, name string, args ...value) string {
	params := make([]typ, len(args))
	for i, arg := range args {
		params[i] = arg.typ
	}
	b.intrinsics = append(b.intrinsics, fmt.Sprintf("declare %s @llvm.%s(%s)\n", result, name, list(params)))
	return fmt.Sprintf("call %s @llvm.%s(%s)", result, name, list(args))
}
