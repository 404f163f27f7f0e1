package verify

import (
	"slices"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/ssa"
)

// place is a set of the places where an attribute may stand.
type place uint8

const (
	onFunction place = 1 << iota
	onParam
	onResult
)

var placeNames = map[place]string{onFunction: "a function", onParam: "a parameter", onResult: "a result"}

// subject is the types that an attribute of a parameter or a result applies to.
type subject uint8

const (
	anyType subject = iota
	anyValue
	integer
	pointer
	// The others may be vectors.
	integers
	pointers
	floats
)

var subjectNames = [...]string{
	anyValue: "a value", integer: "an integer", pointer: "a pointer",
	integers: "an integer or a vector of them", pointers: "a pointer or a vector of them", floats: "a floating-point value",
}

func (s subject) includes(t *ssa.Type) bool {
	switch s {
	case anyValue:
		return t.Kind != ssa.VoidType
	case integer:
		return t.Kind == ssa.IntType
	case pointer:
		return t.Kind == ssa.PointerType
	case integers:
		return t.Scalar().Kind == ssa.IntType
	case pointers:
		return t.Scalar().Kind == ssa.PointerType
	case floats:
		return isFloating(t)
	}
	return true
}

type attrRule struct {
	places  place
	subject subject
	// argument is nil for an attribute that takes none.
	argument *argument
	excludes []string
}

// attrRules has each keyword that is not a plain attribute of functions.
var attrRules = sync.OnceValue(func() map[string]attrRule {
	rules, arguments := map[string]attrRule{}, argumentsByName()
	enter := func(places place, s subject, words string) {
		for word := range strings.FieldsSeq(words) {
			rules[word] = attrRule{places, s, arguments[word], exclusions[word]}
		}
	}
	const onValue = onParam | onResult
	enter(onValue, anyType, "inreg noext")
	enter(onValue, anyValue, "noundef")
	enter(onValue, integer, "signext zeroext")
	enter(onValue, integers, "range")
	enter(onValue, floats, "nofpclass")
	enter(onValue, pointer, "nonnull noalias dereferenceable dereferenceable_or_null")
	enter(onValue, pointers, "nofreeobj")
	enter(onParam, anyType, "returned immarg swiftself swiftasync")
	enter(onParam, integer, "allocalign")
	enter(onParam, pointer, `byval byref sret inalloca elementtype nocapture captures swifterror allocptr writable
		dead_on_unwind dead_on_return initializes nest`)
	enter(onFunction|onParam, pointer, "readnone readonly preallocated")
	enter(onFunction|onParam, pointers, "writeonly")
	enter(onFunction|onParam, anyType, "nofree")
	enter(onFunction|onValue, pointers, "align")
	enter(onFunction|onValue, anyType, "alignstack")
	enter(onFunction, anyType, "memory allocsize allockind uwtable vscale_range denormal_fpenv prefalign alwaysinline optnone optdebug")
	return rules
})

// exclusions has, for an attribute, those that may not stand beside it. Each pair is listed once.
var exclusions = map[string][]string{
	"zeroext":      {"signext"},
	"byval":        {"byref", "sret", "inalloca", "nest", "preallocated", "inreg"},
	"byref":        {"sret", "inalloca", "nest", "preallocated", "inreg"},
	"inalloca":     {"sret", "nest", "preallocated", "inreg", "readonly"},
	"nest":         {"sret", "preallocated", "inreg"},
	"sret":         {"preallocated"},
	"preallocated": {"inreg"},
	"writable":     {"readnone", "readonly"},
	"alwaysinline": {"noinline"},
	"optnone":      {"optsize", "minsize"},
	"optdebug":     {"optsize", "minsize", "optnone"},
}

// accessWords exclude each other on a parameter. On a function they add up.
var accessWords = []string{"readnone", "readonly", "writeonly"}

// signature is what a list of attributes belongs to: a function's header, or a call.
type signature struct {
	result           *ssa.Type
	count            int
	param            func(i int) *ssa.Type
	isCall           bool
	isIntrinsicOrAsm bool
}

func (c *checker) attributes(list *ssa.AttrList, s signature) {
	c.attrSet(list.Func, onFunction, nil)
	c.attrSet(list.Result, onResult, s.result)
	if !s.isCall && list.Func.Has(ssa.AttrOptNone) && !list.Func.Has(ssa.AttrNoInline) {
		c.failf("optnone needs noinline")
	}
	for i := range s.count {
		if set := list.Param(i); set != nil {
			c.attrSet(set, onParam, s.param(i))
			c.parameter(list, i, s)
		}
	}
}

// parameter checks the attributes of parameter i against the rest of its signature.
func (c *checker) parameter(list *ssa.AttrList, i int, s signature) {
	set, ofFunction := list.Param(i), list.Func.Summary()
	switch {
	case set.Has(ssa.AttrStructRet) && i > 1 && !s.isIntrinsicOrAsm: // a statepoint has the arguments of the call that it wraps
		c.failf("sret belongs on the first or second parameter, not on number %d", i+1)
	case set.Has(ssa.AttrStructRet) && !s.isCall && s.result.Kind != ssa.VoidType:
		c.failf("a function with an sret parameter returns void, not %s", s.result)
	case set.Has(ssa.AttrReturned) && !s.result.Matches(s.param(i)) && !ssa.CanCast(ssa.OpBitCast, s.param(i), s.result):
		c.failf("a returned parameter has the type of the result: expected %s, found %s", s.result, s.param(i))
	case set.Has(ssa.AttrWritable) && ofFunction.Memory()&ssa.ArgMem&ssa.Writes == 0:
		c.failf("a writable parameter needs a function that may write through its arguments")
	}
	for _, a := range set.List() {
		switch a.Name {
		case "immarg", "elementtype":
			if !s.isIntrinsicOrAsm {
				c.failf("only an intrinsic has %s parameters", a.Name)
			}
		case "inalloca":
			if i != s.count-1 {
				c.failf("inalloca belongs on the last parameter, not on number %d", i+1)
			}
		case "sret", "returned", "nest", "swiftself", "swiftasync", "swifterror":
			if slices.ContainsFunc(list.Params[:i], func(earlier *ssa.AttrSet) bool { return has(earlier, a.Name) }) {
				c.failf("only one parameter can be %s", a.Name)
			}
		}
	}
}

func has(set *ssa.AttrSet, name string) bool {
	_, found := set.Find(name)
	return found
}

// attrSet checks the attributes of one place. t is the type there, unless it is a function.
func (c *checker) attrSet(set *ssa.AttrSet, where place, t *ssa.Type) {
	if set == nil {
		return
	}
	use := uint64(where)
	if t != nil {
		use |= uint64(t.ID) << 8
	}
	if set.Verified.Load() == use {
		return
	}
	for _, a := range set.List() {
		if a.IsString() || a.Name == "noundef" && where == onParam { // which fits any parameter, and is most of them
			continue
		}
		rule, found := attrRules()[a.Name]
		if !found && !ssa.IsAttribute(a.Name) {
			continue // the reader deals with it
		}
		if !found {
			rule.places = onFunction
		}
		switch {
		case rule.places&where == 0:
			c.failf("%s is not an attribute of %s", a.Name, placeNames[where])
		case rule.argument == nil && a.Value != "":
			c.failf("%s takes no argument, found '%.40s'", a.Name, a.Value)
		case rule.argument != nil && !rule.argument.holds(a):
			c.failf("%s takes %s, found '%.60s'", a.Name, rule.argument.what, a.String())
		case t != nil && !rule.subject.includes(t):
			c.failf("%s applies to %s, not to %s", a.Name, subjectNames[rule.subject], t)
		case a.Name == "range" && !strings.HasPrefix(a.Value, t.Scalar().String()+" "):
			c.failf("expected a range of %s, found range(%.60s)", t.Scalar(), a.Value)
		}
		excluded := rule.excludes
		if i := slices.Index(accessWords, a.Name); i >= 0 && where == onParam {
			excluded = accessWords[i+1:]
		}
		for _, other := range excluded {
			if has(set, other) {
				c.failf("%s and %s exclude each other", a.Name, other)
			}
		}
	}
	set.Verified.Store(use)
}
