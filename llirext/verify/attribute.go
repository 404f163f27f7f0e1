package verify

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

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
	integers
	pointers
	floats
)

var subjectNames = [...]string{anyValue: "a value", integers: "an integer", pointers: "a pointer", floats: "a floating-point value"}

func (s subject) includes(t *ssa.Type) bool {
	switch s {
	case anyValue:
		return t.Kind != ssa.VoidType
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
var attrRules = func() map[string]attrRule {
	rules := map[string]attrRule{}
	enter := func(places place, s subject, words string) {
		for word := range strings.FieldsSeq(words) {
			rules[word] = attrRule{places, s, arguments[word], exclusions[word]}
		}
	}
	const onValue = onParam | onResult
	enter(onValue, anyType, "inreg")
	enter(onValue, anyValue, "noundef")
	enter(onValue, integers, "signext zeroext noext range")
	enter(onValue, floats, "nofpclass")
	enter(onValue, pointers, "nonnull noalias dereferenceable dereferenceable_or_null nofreeobj")
	enter(onParam, anyType, "returned immarg swiftself swiftasync nest")
	enter(onParam, integers, "allocalign")
	enter(onParam, pointers, `byval byref sret inalloca elementtype nocapture captures swifterror allocptr writable
		dead_on_unwind dead_on_return initializes`)
	enter(onFunction|onParam, pointers, "readnone readonly writeonly preallocated")
	enter(onFunction|onParam, anyType, "nofree")
	enter(onFunction|onValue, pointers, "align")
	enter(onFunction|onValue, anyType, "alignstack")
	enter(onFunction, anyType, "memory allocsize allockind uwtable vscale_range denormal_fpenv prefalign alwaysinline optnone")
	return rules
}()

// argument is what the brackets of an attribute hold.
type argument struct {
	what  string
	holds func(a ssa.Attribute) bool
}

var arguments = func() map[string]*argument {
	byName := map[string]*argument{}
	enter := func(words, what string, holds func(a ssa.Attribute) bool) {
		for word := range strings.FieldsSeq(words) {
			byName[word] = &argument{what, holds}
		}
	}
	enter("byval byref inalloca preallocated", "a type that has a size", func(a ssa.Attribute) bool { return a.Type != nil && hasSize(a.Type) })
	enter("elementtype sret", "a type", func(a ssa.Attribute) bool { return a.Type != nil })
	enter("align alignstack", "a power of two", func(a ssa.Attribute) bool { return bits.OnesCount64(number(a.Value)) == 1 && number(a.Value) <= 1<<32 })
	enter("dereferenceable dereferenceable_or_null", "a number above 0", func(a ssa.Attribute) bool { return number(a.Value) > 0 })
	enter("allocsize vscale_range", "one or two numbers", func(a ssa.Attribute) bool {
		return strings.Count(a.Value, ",") < 2 && allItems(a.Value, func(item string) bool { return item == "0" || number(item) > 0 })
	})
	enter("allockind", "a string", func(a ssa.Attribute) bool { return strings.HasPrefix(a.Value, `"`) })
	enter("uwtable", "sync, async or nothing", func(a ssa.Attribute) bool { return a.Value == "" || a.Value == "sync" || a.Value == "async" })
	enter("memory", "a list such as read, argmem: readwrite", func(a ssa.Attribute) bool { return allItems(a.Value, isMemoryItem) })
	enter("captures", "a list such as address, ret: provenance", func(a ssa.Attribute) bool { return allItems(a.Value, isCaptureItem) })
	enter("range", "a type and two different bounds", func(a ssa.Attribute) bool {
		words := strings.Fields(a.Value)
		return len(words) == 3 && isInteger(strings.TrimSuffix(words[1], ",")) && strings.HasSuffix(words[1], ",") && isInteger(words[2]) &&
			(words[1] != words[2]+"," || words[2] == "0")
	})
	enter("initializes", "a list of ranges such as (0, 8)", func(a ssa.Attribute) bool {
		return strings.Count(a.Value, ",")+1 == 2*strings.Count(a.Value, "(") && allItems(a.Value, func(item string) bool { return isInteger(strings.Trim(item, "()")) })
	})
	enter("nofpclass denormal_fpenv prefalign", "an argument", func(a ssa.Attribute) bool { return a.Value != "" })
	enter("dead_on_return", "a number or nothing", func(a ssa.Attribute) bool { return a.Value == "" || isInteger(a.Value) })
	return byName
}()

// number returns the value of an unsigned decimal number, or 0 if the text is not one.
func number(text string) uint64 {
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

func isInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && !strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' })
}

func allItems(list string, holds func(item string) bool) bool {
	for item := range strings.SplitSeq(list, ", ") {
		if !holds(item) {
			return false
		}
	}
	return true
}

func isMemoryItem(item string) bool {
	if _, access, hasLocation := strings.Cut(item, ": "); hasLocation {
		item = access
	}
	return item == "none" || item == "read" || item == "write" || item == "readwrite"
}

func isCaptureItem(item string) bool {
	return slices.Contains([]string{"none", "address", "address_is_null", "provenance", "read_provenance"}, strings.TrimPrefix(item, "ret: "))
}

// exclusions has, for an attribute, those that may not stand beside it. Each pair is listed once.
var exclusions = map[string][]string{
	"zeroext": {"signext"}, "byval": {"byref", "sret", "inalloca", "nest"}, "byref": {"sret", "inalloca", "nest"}, "inalloca": {"sret", "nest"},
	"nest": {"sret"}, "alwaysinline": {"noinline"}, "optnone": {"optsize", "minsize"},
}

// signature is what a list of attributes belongs to: a function's header, or a call.
type signature struct {
	result *ssa.Type
	count  int
	param  func(i int) *ssa.Type
	isCall bool
	// isSpecial is set for an intrinsic and for inline assembly.
	isSpecial bool
}

func (c *checker) attributes(list *ssa.AttrList, s signature) {
	c.attrSet(list.Func, onFunction, nil)
	c.attrSet(list.Result, onResult, s.result)
	if !s.isCall && list.Func.Has(ssa.AttrOptNone) && !list.Func.Has(ssa.AttrNoInline) {
		c.failf("optnone needs noinline")
	}
	var seen ssa.Attr
	for i := range s.count {
		set := list.Param(i)
		if set == nil {
			continue
		}
		c.attrSet(set, onParam, s.param(i))
		switch {
		case set.Has(seen & (ssa.AttrStructRet | ssa.AttrReturned)):
			c.failf("only one parameter can be sret, and only one returned")
		case set.Has(ssa.AttrStructRet) && i > 1 && !s.isSpecial: // a statepoint has the arguments of the call that it wraps
			c.failf("sret belongs on the first or second parameter, not on number %d", i+1)
		case set.Has(ssa.AttrStructRet) && !s.isCall && s.result.Kind != ssa.VoidType:
			c.failf("a function with an sret parameter returns void, not %s", s.result)
		case set.Has(ssa.AttrReturned) && !s.result.Matches(s.param(i)) && !ssa.CanCast(ssa.OpBitCast, s.param(i), s.result):
			c.failf("a returned parameter has the type of the result: expected %s, found %s", s.result, s.param(i))
		case set.Has(ssa.AttrPinned) && !s.isSpecial && set.Contains(ssa.Attribute{Name: "immarg"}):
			c.failf("only an intrinsic has immarg parameters")
		}
		seen |= set.Summary().Set
	}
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
		rule, found := attrRules[a.Name]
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
		for _, other := range rule.excludes {
			if _, has := set.Find(other); has {
				c.failf("%s and %s exclude each other", a.Name, other)
			}
		}
	}
	set.Verified.Store(use)
}
