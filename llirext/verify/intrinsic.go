package verify

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/ssa"
)

// intrinsicTable has the signatures of the common intrinsics, by their names without "llvm." and the suffixes for types.
//
// Beside the names of types, int is any integer type and any is any type. I is an integer or a vector of them,
// F the same for floating point, and V a vector; within a signature, each letter is one type. A pair is
// {I, i1}, and a lane is an element of V. A ! marks an argument that must be a literal. The forms after a |
// are other releases'.
var intrinsicTable = map[string]string{
	"void(ptr, ptr, int, i1!) | void(ptr, ptr, int, i32, i1)": "memcpy memcpy.inline memmove",
	"void(ptr, i8, int, i1!) | void(ptr, i8, int, i32, i1)":   "memset memset.inline",
	"void(ptr) | void(i64!, ptr)":                             "lifetime.start lifetime.end",
	"ptr(i64!, ptr)":                                          "invariant.start",
	"void(ptr, i64!, ptr)":                                    "invariant.end",
	"void()":                                                  "trap debugtrap donothing sideeffect",
	"void(i1)":                                                "assume",
	"void(i8!)":                                               "ubsantrap",
	"void(metadata)":                                          "experimental.noalias.scope.decl",
	"void(ptr)":                                               "va_start va_end stackrestore coro.resume coro.destroy objc.release objc.destroyWeak objc.autoreleasePoolPop",
	"void(ptr, ptr)":                                          "va_copy objc.storeStrong",
	"void(ptr, i32!, i32!, i32!) | void(ptr, i32, i32)": "prefetch",
	"ptr()":               "stacksave localaddress thread.pointer addressofreturnaddress coro.frame coro.noop objc.autoreleasePoolPush",
	"ptr(i32!)":           "frameaddress returnaddress",
	"ptr(ptr)":            "threadlocal.address launder.invariant.group strip.invariant.group objc.retain objc.retainBlock objc.loadWeakRetained",
	"ptr(ptr, ptr)":       "eh.recoverfp objc.initWeak",
	"ptr(ptr, ptr, i32!)": "localrecover",
	"i32(ptr)":            "eh.typeid.for",
	"i32(token)":          "eh.exceptioncode",
	"i64()":               "readcyclecounter",
	"int()":               "vscale coro.size coro.align",
	"i1(any)":             "is.constant",
	"int(ptr, i1!, i1!, i1!) | int(ptr, i1, i1) | int(ptr, i1)": "objectsize",

	"I(I)":                              "ctpop bswap bitreverse",
	"I(I, i1!) | I(I)":                  "ctlz cttz",
	"I(I, i1!)":                         "abs",
	"I(I, I)":                           "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect",
	"I(I, I, I)":                        "fshl fshr",
	"I(I, I, double!)":                  "expect.with.probability",
	"any(I, I)":                         "scmp ucmp",
	"pair(I, I)":                        "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow",
	"F(F)":                              "fabs sqrt floor ceil trunc round roundeven rint nearbyint canonicalize sin cos tan exp exp2 exp10 log log2 log10",
	"F(F, F)":                           "copysign pow minnum maxnum minimum maximum",
	"F(F, F, F)":                        "fma fmuladd",
	"F(F, I)":                           "powi ldexp",
	"I(F)":                              "fptosi.sat fptoui.sat lround llround lrint llrint",
	"I(F, i32!)":                        "is.fpclass",
	"lane(V)":                           "vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.fmax vector.reduce.fmin",
	"lane(lane, V)":                     "vector.reduce.fadd vector.reduce.fmul",
	"V(ptr, I, V) | V(ptr, i32!, I, V)": "masked.load",
	"void(V, ptr, I) | void(V, ptr, i32!, I)": "masked.store",

	"token(i32, ptr, ptr, ptr)": "coro.id",
	"token(ptr)":                "coro.save",
	"i1(token)":                 "coro.alloc",
	"i1(ptr)":                   "coro.done",
	"i8(token, i1)":             "coro.suspend",
	"ptr(token, ptr)":           "coro.begin coro.free",
	"ptr(ptr, i32, i1)":         "coro.promise",
	"void(ptr, ptr, ptr)":       "coro.await.suspend.void",
	"void(ptr, i1, token) | i1(ptr, i1, token) | i1(ptr, i1)": "coro.end",
}

// form is one signature of an intrinsic.
type form struct {
	text string
	// types has the result, then the parameters.
	types   []string
	literal []bool // by parameter
}

var intrinsicForms = sync.OnceValue(func() map[string][]form {
	byName := map[string][]form{}
	for signatures, names := range intrinsicTable {
		var forms []form
		for text := range strings.SplitSeq(signatures, " | ") {
			f := form{text: strings.ReplaceAll(text, "!", "")}
			for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(, )", r) }) {
				t, literal := strings.CutSuffix(word, "!")
				f.types, f.literal = append(f.types, t), append(f.literal, literal)
			}
			f.literal = f.literal[1:]
			forms = append(forms, f)
		}
		for name := range strings.FieldsSeq(names) {
			byName[name] = forms
		}
	}
	return byName
})

// formsOf returns the signatures that an intrinsic may have, or nil if it is not in the table.
func formsOf(g *ssa.Global) []form {
	name, table := strings.TrimPrefix(g.Name, "llvm."), intrinsicForms()
	for table[name] == nil {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") {
			return nil
		}
		name = name[:dot]
	}
	return table[name]
}

func (f *form) fits(signature *ssa.Type) bool {
	if len(f.types) != 1+len(signature.Fields) || signature.Variadic {
		return false
	}
	types := append([]*ssa.Type{signature.Elem}, signature.Fields...)
	bound := func(letter string) *ssa.Type { return types[slices.Index(f.types, letter)] }
	for i, t := range types {
		ok := false
		switch want := f.types[i]; want {
		case "any":
			ok = true
		case "ptr":
			ok = t.Kind == ssa.PointerType
		case "int":
			ok = t.Kind == ssa.IntType
		case "I":
			ok = t.Scalar().Kind == ssa.IntType && t == bound(want)
		case "F":
			ok = t.Scalar().Kind == ssa.FloatType && t == bound(want)
		case "V":
			ok = t.Kind == ssa.VectorType && t.Matches(bound(want))
		case "lane":
			ok = t == bound("V").Scalar()
		case "pair":
			ok = t.Kind == ssa.StructType && len(t.Fields) == 2 && t.Fields[0] == bound("I") && t.Fields[1].Scalar().IsBool()
		default:
			ok = t.String() == want
		}
		if !ok {
			return false
		}
	}
	return true
}

// letterMeanings explains the table's words to the user.
var letterMeanings = [][2]string{
	{"I", "one integer type, or vector of them"}, {"F", "one floating-point type, or vector of them"}, {"V", "one vector type"},
	{"lane", "its element"}, {"pair", "{ I, i1 }"},
}

func describeForms(forms []form) string {
	text := forms[0].text
	for _, other := range forms[1:] {
		text += " or " + other.text
	}
	for _, letter := range letterMeanings {
		if slices.Contains(forms[0].types, letter[0]) {
			text += fmt.Sprintf(", with %s for %s", letter[0], letter[1])
		}
	}
	return text
}

// formOf returns the form of an intrinsic that a signature has, or nil if the intrinsic is not in the table.
func (c *checker) formOf(g *ssa.Global, signature *ssa.Type) *form {
	forms := formsOf(g)
	for i := range forms {
		if forms[i].fits(signature) {
			return &forms[i]
		}
	}
	if forms != nil {
		c.failf("%s is %s; found %s", g.Ident(), describeForms(forms), signature)
	}
	return nil
}

// knownIntrinsic is a declaration that has passed.
type knownIntrinsic struct {
	g    *ssa.Global
	form *form
}

func (c *funcChecker) intrinsic(call *ssa.Value, g *ssa.Global) {
	if call.Call.Callee == nil || call.Elem == nil && g.Type.Variadic && !g.Implicit {
		c.failf("%s has type %s, but is called here as %s", g.Ident(), g.Type, call.Signature(c.m.Types))
	}
	known := &c.intrinsics[uint(g.Index)%uint(len(c.intrinsics))]
	switch {
	case g.Implicit:
		*known = knownIntrinsic{form: c.formOf(g, call.Signature(c.m.Types))}
	case known.g != g:
		*known = knownIntrinsic{g, c.formOf(g, g.Type)}
	}
	if known.form == nil {
		return
	}
	for i, literal := range known.form.literal {
		if arg := call.Operand(i + 1); literal && !arg.IsConst(ssa.ConstInt) && !arg.IsConst(ssa.ConstFloat) {
			c.failf("argument %d of %s must be a literal, not %s", i+1, g.Ident(), c.f.Spell(arg))
		}
	}
	isLifetime := g.Intrinsic == ssa.IntrinsicLifetimeStart || g.Intrinsic == ssa.IntrinsicLifetimeEnd
	if isLifetime && call.Call.NumArgs == 1 && call.Operand(1).Op != ssa.OpAlloca && !call.Operand(1).IsConst(ssa.ConstPoison) {
		c.failf("%s takes an alloca, and %s is none", g.Ident(), c.f.Spell(call.Operand(1)))
	}
}
