package instcombine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// This file turns a pattern, such as (icmp (add x C) D), into functions that are like it.
//
//	x y z   variables of 4 bits     m n   of 2 bits     a b   of 1 bit     w   of 6 bits
//	C D E   any constant            3     that constant
//	zext:6  a cast to 6 bits        ult   an icmp, with any predicate if it is written icmp
//	add|sub either of the two       phi   its operands, from the ways of a switch
//	value, flag   the fields of a pair      br, switch   a phi of the way that is taken
//
// Flags and further uses are added at random. Now and then an operation or a leaf is changed, which
// gives the near misses that a rule must refuse. Equal parts of a pattern are one value.

type node struct {
	word string
	args []*node
}

func parsePattern(pattern string) *node {
	words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(pattern))
	var parse func() *node
	parse = func() *node {
		word := words[0]
		words = words[1:]
		if word != "(" {
			return &node{word: word}
		}
		n := parse()
		for words[0] != ")" {
			n.args = append(n.args, parse())
		}
		words = words[1:]
		return n
	}
	return parse()
}

func (n *node) String() string { return fmt.Sprint(n.word, n.args) }

var (
	variableTypes = map[string]string{"x": "i4", "y": "i4", "z": "i4", "m": "i2", "n": "i2", "a": "i1", "b": "i1", "w": "i6"}
	predicates    = strings.Fields("eq ne ult ule ugt uge slt sle sgt sge")
	binaries      = strings.Fields("add sub mul udiv sdiv urem srem shl lshr ashr and or xor")
	flagsOf       = map[string]string{
		"add": "nuw nsw", "sub": "nuw nsw", "mul": "nuw nsw", "shl": "nuw nsw", "trunc": "nuw nsw", "or": "disjoint", "zext": "nneg",
		"udiv": "exact", "sdiv": "exact", "lshr": "exact", "ashr": "exact", "icmp": "samesign",
	}
)

type typed struct{ typ, name string }

func (t typed) String() string { return t.typ + " " + t.name }

// instance writes one function.
type instance struct {
	random       *rand.Rand
	params, uses []string
	declarations []string
	body         strings.Builder
	known        map[string]typed
	count        int
}

func instantiate(pattern *node, random *rand.Rand) string {
	in := instance{random: random, known: map[string]typed{}}
	result := in.value(pattern, "i4")
	slices.Sort(in.declarations)
	return fmt.Sprintf("define %s @f(%s) {\nentry:\n%s%s  ret %s\n}\n%s", result.typ, strings.Join(in.params, ", "),
		&in.body, strings.Join(in.uses, ""), result, strings.Join(slices.Compact(in.declarations), ""))
}

func (in *instance) oneIn(n int) bool           { return in.random.IntN(n) == 0 }
func (in *instance) pick(words []string) string { return words[in.random.IntN(len(words))] }

func (in *instance) fresh(prefix string) string {
	in.count++
	return prefix + strconv.Itoa(in.count)
}

func (in *instance) emit(typ, format string, args ...fmt.Stringer) typed {
	for _, arg := range args {
		format = strings.Replace(format, "{}", arg.String(), 1)
	}
	v := typed{typ, in.fresh("%v")}
	fmt.Fprintf(&in.body, "  %s = %s\n", v.name, format)
	if typ[0] == 'i' && in.oneIn(8) {
		in.uses = append(in.uses, fmt.Sprintf("  call void @use.%s(%s)\n", typ, v))
		in.declarations = append(in.declarations, fmt.Sprintf("declare void @use.%s(%s)\n", typ, typ))
	}
	return v
}

func (n *node) isConstant() bool { return n.args == nil && variableTypes[n.word] == "" }

// value writes a part of a pattern. A constant gets the type that is wanted.
func (in *instance) value(n *node, wanted string) typed {
	key := n.String()
	if n.isConstant() {
		key += wanted
	}
	if v, ok := in.known[key]; ok && !in.oneIn(20) {
		return v
	}
	switch {
	case n.isConstant():
		in.known[key] = in.constant(n.word, wanted)
	case n.args == nil:
		in.known[key] = in.variable(n.word)
	default:
		in.known[key] = in.operation(n)
	}
	return in.known[key]
}

func (in *instance) constant(word, typ string) typed {
	if typ[0] == '{' {
		return typed{typ, "poison"}
	}
	width, _ := strconv.Atoi(typ[1:])
	n, err := strconv.Atoi(word)
	if err != nil || in.oneIn(12) {
		n = in.random.IntN(1 << width)
		if in.oneIn(2) {
			n = in.random.IntN(6) - 1
		}
	}
	return typed{typ, strconv.Itoa(n & (1<<width - 1))}
}

func (in *instance) variable(name string) typed {
	if other := map[string]string{"x": "y", "y": "x", "z": "x", "m": "n", "a": "b"}[name]; other != "" && in.oneIn(25) {
		name = other
	}
	v := typed{variableTypes[name], "%" + name}
	if !slices.Contains(in.params, v.String()) {
		in.params = append(in.params, v.String())
	}
	return v
}

// values writes parts that have one type.
func (in *instance) values(nodes []*node, typ string) []typed {
	values := make([]typed, len(nodes))
	for _, constants := range []bool{false, true} {
		for i, n := range nodes {
			if n.isConstant() == constants {
				values[i] = in.value(n, typ)
				typ = values[i].typ
			}
		}
	}
	return values
}

func (in *instance) flagged(op string) string {
	for flag := range strings.FieldsSeq(flagsOf[op]) {
		if in.oneIn(2) && (op == "or" || op == "icmp") == in.oneIn(4) {
			op += " " + flag
		}
	}
	return op
}

func (in *instance) operation(n *node) typed {
	ops, width, _ := strings.Cut(n.word, ":")
	op, typ := in.pick(strings.Split(ops, "|")), "i"+width
	if width == "" {
		typ = "i4"
	}
	switch op {
	case "trunc", "zext", "sext":
		return in.emit(typ, in.flagged(op)+" {} to "+typ, in.value(n.args[0], "i4"))
	case "select":
		cond, arms := in.value(n.args[0], "i1"), in.values(n.args[1:], typ)
		return in.emit(arms[0].typ, "select {}, {}, {}", cond, arms[0], arms[1])
	case "phi":
		return in.join(in.variable("n"), in.values(n.args, typ))
	case "br", "switch":
		return in.join(in.value(n.args[0], "i4"), in.values(n.args[1:], typ))
	case "value":
		return in.emit("i4", "extractvalue {}, 0", in.value(n.args[0], ""))
	case "flag":
		return in.emit("i1", "extractvalue {}, 1", in.value(n.args[0], ""))
	case "pair":
		half := in.emit("{ i4, i1 }", "insertvalue { i4, i1 } poison, {}, 0", in.value(n.args[0], "i4"))
		return in.emit(half.typ, "insertvalue {}, {}, 1", half, in.value(n.args[1], "i1"))
	}
	args := in.values(n.args, typ)
	if len(args) == 2 && in.oneIn(15) {
		slices.Reverse(args)
	}
	switch {
	case op == "icmp", slices.Contains(predicates, op):
		if op == "icmp" || in.oneIn(8) {
			op = in.pick(predicates)
		}
		return in.emit("i1", in.flagged("icmp")+" "+op+" {}, "+args[1].name, args[0])
	case slices.Contains(binaries, op):
		if in.oneIn(12) {
			op = in.pick(binaries)
		}
		return in.emit(args[0].typ, in.flagged(op)+" {}, "+args[1].name, args[0])
	}
	return in.intrinsic(op, args)
}

func (in *instance) intrinsic(name string, args []typed) typed {
	typ := args[0].typ
	result := typ
	switch name[1:] {
	case "add", "sub", "mul":
		name, result = name+".with.overflow", "{ "+typ+", i1 }"
	case "cmp":
		name += "." + typ
	}
	if name == "abs" {
		args = append(args, in.constant("C", "i1"))
	}
	var types, written []string
	for _, arg := range args {
		types, written = append(types, arg.typ), append(written, arg.String())
	}
	callee := result + " @llvm." + name + "." + typ
	in.declarations = append(in.declarations, "declare "+callee+"("+strings.Join(types, ", ")+")\n")
	return in.emit(result, "call "+callee+"("+strings.Join(written, ", ")+")")
}

// join branches on a value, and merges one input from each way.
func (in *instance) join(selector typed, inputs []typed) typed {
	join := in.fresh("join")
	ways := make([]string, len(inputs))
	for i := range ways {
		ways[i] = in.fresh("way")
	}
	direct := -1 // the way that has no block of its own
	if selector.typ == "i1" {
		direct = in.random.IntN(2)
		targets := slices.Clone(ways)
		targets[direct] = join
		fmt.Fprintf(&in.body, "  br label %%%s\n%[1]s:\n  br %s, label %%%s, label %%%s\n", ways[direct], selector, targets[0], targets[1])
	} else {
		fmt.Fprintf(&in.body, "  switch %s, label %%%s [", selector, ways[0])
		first := in.random.IntN(8) - 4
		for i, way := range ways[1:] {
			fmt.Fprintf(&in.body, " %s %d, label %%%s", selector.typ, first+i, way)
		}
		in.body.WriteString(" ]\n")
	}
	for i, way := range ways {
		if i != direct {
			fmt.Fprintf(&in.body, "%s:\n  br label %%%s\n", way, join)
		}
		ways[i] = fmt.Sprintf("[ %s, %%%s ]", inputs[i].name, way)
	}
	in.body.WriteString(join + ":\n")
	return in.emit(inputs[0].typ, "phi "+inputs[0].typ+" "+strings.Join(ways, ", "))
}
