package passes_test

import (
	"fmt"
	"slices"
	"strings"
)

// notation is how an instruction lists its operands.
type notation uint8

const (
	typeOnce   notation = iota // add i8 1, 2
	typeEach                   // select i1 true, i8 1, i8 2
	conversion                 // zext i8 1 to i32
	intrinsic                  // call i8 @llvm.umin.i8(i8 1, i8 2)
)

// operation is an instruction on scalars, which also works lane by lane on vectors.
type operation struct {
	// words is the opcode with its flags and predicate, or the name of the intrinsic.
	words    string
	notation notation
	params   []foldType
	result   foldType
	// overflows adds an i1 to the result.
	overflows bool
	// immediate is a last argument that stays a scalar: true or false, if there is one.
	immediate string
	// optional is set if llopt need not fold the operation.
	optional bool
}

// foldGroups lists all that is tested.
func foldGroups() []*foldGroup {
	var groups []*foldGroup
	for _, op := range slices.Concat(integerOperations(), integerIntrinsics(), floatOperations(), conversions(), choices()) {
		groups = append(groups, op.onScalars())
		// One type of each kind shows how lanes are handled. LLVM does not fold a vector's overflow.
		last := op.params[len(op.params)-1].name
		if (last == typeI8.name || last == typeFloat.name) && !op.overflows {
			groups = append(groups, op.onVectors())
		}
	}
	return append(groups, memberGroups()...)
}

func phrases(list string) []string { return strings.Split(list, ", ") }

func integerOperations() (ops []operation) {
	for _, t := range integerTypes {
		arithmetic := phrases("add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, and, or, xor")
		predicates := phrases("eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge")
		if t.bits == typeI8.bits || t.bits == typeI64.bits {
			arithmetic = append(arithmetic, phrases("add nuw, add nsw, sub nuw, sub nsw, mul nuw, mul nsw, shl nuw, shl nsw")...)
			arithmetic = append(arithmetic, phrases("udiv exact, sdiv exact, lshr exact, ashr exact, or disjoint")...)
			predicates = append(predicates, "samesign ult", "samesign sge")
		}
		for _, words := range arithmetic {
			ops = append(ops, operation{words: words, params: []foldType{t, t}, result: t})
		}
		for _, predicate := range predicates {
			ops = append(ops, operation{words: "icmp " + predicate, params: []foldType{t, t}, result: typeI1})
		}
	}
	return ops
}

func integerIntrinsics() (ops []operation) {
	for _, t := range integerTypes {
		isWide := t.bits > typeI64.bits
		unary := operation{notation: intrinsic, params: []foldType{t}, result: t, optional: isWide}
		ops = append(ops, unary.named("ctpop")...)
		if t.bits%16 == 0 {
			ops = append(ops, unary.named("bswap")...)
		}
		ops = append(ops, unary.ifAtAll().named("bitreverse")...)
		for _, unary.immediate = range []string{"false", "true"} {
			ops = append(ops, unary.named("abs, ctlz, cttz")...)
		}

		binary := operation{notation: intrinsic, params: []foldType{t, t}, result: t, optional: isWide}
		ops = append(ops, binary.named("smin, smax, umin, umax")...)
		if t.bits == typeI8.bits {
			ops = append(ops, binary.named("sadd.sat, uadd.sat, ssub.sat, usub.sat, scmp.i8, ucmp.i8")...)
			funnel := operation{notation: intrinsic, params: []foldType{t, t, t}, result: t}
			ops = append(ops, funnel.named("fshl, fshr")...)
		}
		binary.overflows, binary.optional = true, false
		for _, name := range phrases("sadd, uadd, ssub, usub, smul, umul") {
			ops = append(ops, binary.named(name+".with.overflow")...)
		}
	}
	return ops
}

func floatOperations() (ops []operation) {
	for _, t := range floatTypes {
		binary := operation{params: []foldType{t, t}, result: t, optional: t.bits == typeHalf.bits}
		ops = append(ops, binary.named("fadd, fsub, fmul, fdiv, fadd nnan, fsub ninf, fmul nnan ninf")...)
		ops = append(ops, binary.named("frem")...)

		compare := binary
		compare.result = typeI1
		for _, predicate := range phrases("false, oeq, ogt, oge, olt, ole, one, ord, ueq, ugt, uge, ult, ule, une, uno, true, nnan olt, ninf une") {
			ops = append(ops, compare.named("fcmp "+predicate)...)
		}

		unary := binary
		unary.params = []foldType{t}
		ops = append(ops, unary.named("fneg")...)

		unary.notation, binary.notation = intrinsic, intrinsic
		ops = append(ops, unary.named("fabs, floor, ceil, trunc, round, roundeven, rint, nearbyint")...)
		ops = append(ops, binary.named("copysign, minimum, maximum, minnum, maxnum")...)
		if t.bits == typeFloat.bits {
			ternary := operation{notation: intrinsic, params: []foldType{t, t, t}, result: t, optional: true}
			ops = append(ops, ternary.named("fma, fmuladd")...)
		}
	}
	return ops
}

func conversions() (ops []operation) {
	add := func(list string, from, to foldType, optional bool) {
		op := operation{notation: conversion, params: []foldType{from}, result: to, optional: optional}
		ops = append(ops, op.named(list)...)
	}
	for i, narrow := range integerTypes {
		for _, wide := range integerTypes[i+1:] {
			add("zext, zext nneg, sext", narrow, wide, false)
			add("trunc, trunc nuw, trunc nsw", wide, narrow, false)
		}
	}
	for i, float := range floatTypes {
		isHalf := float.bits == typeHalf.bits
		for _, wide := range floatTypes[i+1:] {
			add("fpext", float, wide, isHalf)
			add("fptrunc", wide, float, isHalf)
		}
		for _, integer := range integerTypes {
			add("uitofp, uitofp nneg, sitofp", integer, float, isHalf)
			add("fptoui, fptosi", float, integer, isHalf)
		}
		add("bitcast", float, integerType(float.bits), isHalf)
		add("bitcast", integerType(float.bits), float, isHalf)
	}
	add("ptrtoint", typePtr, typeI32, false)
	add("inttoptr", typeI64, typePtr, true)
	return ops
}

func choices() (ops []operation) {
	for _, t := range []foldType{typeI1, typeI8, typeFloat} {
		ops = append(ops, operation{words: "select", notation: typeEach, params: []foldType{typeI1, t, t}, result: t})
		ops = append(ops, operation{words: "freeze", params: []foldType{t}, result: t})
	}
	return ops
}

// memberGroups has the operations that move lanes and fields.
func memberGroups() []*foldGroup {
	const vector, pair = "<4 x i8> <i8 1, i8 -2, i8 poison, i8 4>", "{ i8, i32 } { i8 1, i32 -2 }"
	vectorOfFour := vectorType(4, typeI8)
	each := func(format string, result foldType, mustFold bool, operands ...string) *foldGroup {
		group := &foldGroup{name: format, result: result, mustFold: mustFold}
		for _, operand := range operands {
			group.instructions = append(group.instructions, fmt.Sprintf(format, operand))
		}
		return group
	}
	indices := phrases("0, 1, 2, 3, 4, -1, poison")
	masks := []string{"zeroinitializer", "<i32 3, i32 2, i32 1, i32 0>", "<i32 4, i32 poison, i32 7, i32 1>"}
	return []*foldGroup{
		each("extractelement "+vector+", i32 %s", typeI8, true, indices...),
		each("insertelement "+vector+", i8 9, i32 %s", vectorOfFour, true, indices...),
		each("shufflevector "+vector+", <4 x i8> <i8 5, i8 6, i8 7, i8 8>, <4 x i32> %s", vectorOfFour, false, masks...),
		each("insertvalue "+pair+", %s", pairType(typeI8, typeI32), true, "i8 9, 0", "i32 9, 1", "i32 poison, 1"),
	}
}

// named returns a copy of the operation for each name in a list.
func (op operation) named(list string) (ops []operation) {
	for _, op.words = range phrases(list) {
		ops = append(ops, op)
	}
	return ops
}

func (op operation) ifAtAll() operation {
	op.optional = true
	return op
}

// operands returns every combination of the parameters' edges for which LLVM is an oracle.
func (op operation) operands() [][]string {
	all := [][]string{nil}
	for _, param := range op.params {
		var longer [][]string
		for _, start := range all {
			for _, edge := range param.edges {
				longer = append(longer, append(slices.Clone(start), edge))
			}
		}
		all = longer
	}
	return slices.DeleteFunc(all, func(operands []string) bool {
		return op.traps(operands) || slices.Contains(operands, "poison") && !op.passesPoisonOn()
	})
}

// passesPoisonOn reports whether LLVM folds the operation on poison to the least defined result that is allowed.
func (op operation) passesPoisonOn() bool {
	return op.notation != intrinsic && !slices.Contains([]string{"freeze", "fcmp false", "fcmp true"}, op.words)
}

func (op operation) traps(operands []string) bool {
	opcode, _, _ := strings.Cut(op.words, " ")
	isSigned := opcode == "sdiv" || opcode == "srem"
	if !isSigned && opcode != "udiv" && opcode != "urem" {
		return false
	}
	dividend, divisor := operands[0], operands[1]
	mayBeLeast := dividend == "poison" || dividend == leastSigned(op.result.bits).String()
	return divisor == "0" || divisor == "poison" || isSigned && mayBeLeast && divisor == "-1"
}

func (op operation) onScalars() *foldGroup {
	result := op.result
	if op.overflows {
		result = pairType(result, typeI1)
	}
	return op.group(op.params, result, op.operands())
}

// onVectors makes each lane of one combination of operands.
func (op operation) onVectors() *foldGroup {
	const lanes = 2
	params := make([]foldType, len(op.params))
	for i, param := range op.params {
		params[i] = vectorType(lanes, param)
	}
	result := vectorType(lanes, op.result)
	var operands [][]string
	scalars := op.operands()
	for first := 0; first < len(scalars); first += lanes {
		vectors := make([]string, len(params))
		for i, param := range op.params {
			elements := make([]string, lanes)
			for lane := range elements {
				elements[lane] = param.name + " " + scalars[(first+lane)%len(scalars)][i]
			}
			vectors[i] = "<" + strings.Join(elements, ", ") + ">"
		}
		operands = append(operands, vectors)
	}
	// Of the rest, llopt folds the scalar forms only.
	op.optional = op.optional || op.notation == intrinsic || op.words == "select" || op.words == "bitcast"
	return op.group(params, result, operands)
}

func (op operation) group(params []foldType, result foldType, operands [][]string) *foldGroup {
	group := &foldGroup{name: fmt.Sprint(op.words, " from ", params[0].name, " to ", result.name), result: result, mustFold: !op.optional}
	group.anyNaN = op.notation == typeOnce && len(params) == 2
	if op.immediate != "" {
		params = append(slices.Clone(params), typeI1)
	}
	callee := fmt.Sprintf("%s @llvm.%s.%s", result.name, op.words, params[0].suffix)
	if op.notation == intrinsic {
		group.declaration = fmt.Sprintf("declare %s(%s)", callee, typedList(params, make([]string, len(params))))
	}
	for _, values := range operands {
		var text string
		switch op.notation {
		case typeOnce:
			text = fmt.Sprintf("%s %s %s", op.words, params[0].name, strings.Join(values, ", "))
		case typeEach:
			text = fmt.Sprintf("%s %s", op.words, typedList(params, values))
		case conversion:
			text = fmt.Sprintf("%s %s to %s", op.words, typedList(params, values), result.name)
		case intrinsic:
			text = fmt.Sprintf("call %s(%s)", callee, typedList(params, append(values, op.immediate)))
		}
		group.instructions = append(group.instructions, text)
	}
	return group
}

// typedList writes each type before its value.
func typedList(types []foldType, values []string) string {
	items := make([]string, len(types))
	for i, t := range types {
		items[i] = t.name + " " + values[i]
	}
	return strings.Join(items, ", ")
}
