package verify

import (
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// argument is what the brackets of an attribute hold.
type argument struct {
	what  string
	holds func(a ssa.Attribute) bool
}

// argumentsByName returns the argument of each attribute that takes one.
func argumentsByName() map[string]*argument {
	byName := map[string]*argument{}
	enter := func(words, what string, holds func(a ssa.Attribute) bool) {
		for word := range strings.FieldsSeq(words) {
			byName[word] = &argument{what, holds}
		}
	}
	enter("byval byref inalloca preallocated", "a type that has a size", func(a ssa.Attribute) bool { return a.Type != nil && hasSize(a.Type) })
	enter("elementtype sret", "a type", func(a ssa.Attribute) bool { return a.Type != nil })
	enter("align alignstack", "a power of two", func(a ssa.Attribute) bool { return isAlignment(number(a.Value)) })
	enter("dereferenceable dereferenceable_or_null", "a number above 0", func(a ssa.Attribute) bool { return number(a.Value) > 0 })
	enter("allocsize", "one number, or two different ones", func(a ssa.Attribute) bool {
		size, count, _ := strings.Cut(a.Value, ", ")
		return isOneOrTwoNumbers(a.Value) && size != count
	})
	enter("vscale_range", "a minimum above 0, and perhaps a maximum that is 0 or no less", isScaleRange)
	enter("allockind", "a string with one of alloc, realloc and free, and the words that fit it", isAllocKind)
	enter("uwtable", "sync, async or nothing", func(a ssa.Attribute) bool { return a.Value == "" || a.Value == "sync" || a.Value == "async" })
	enter("memory", "a list such as read, argmem: readwrite", isMemory)
	enter("captures", "a list such as address, ret: provenance", isCaptures)
	enter("range", "a type and two different bounds that fit it", isRange)
	enter("initializes", "a list of ranges that ascend and do not touch, such as (0, 4), (8, 12)", isRangeList)
	enter("nofpclass", "classes such as nan and inf, or their mask", isClassMask)
	enter("denormal_fpenv prefalign", "an argument", func(a ssa.Attribute) bool { return a.Value != "" })
	enter("dead_on_return", "a number or nothing", func(a ssa.Attribute) bool { return a.Value == "" || isInteger(a.Value) })
	return byName
}

// number returns the value of an unsigned decimal number, or 0 if the text is not one.
func number(text string) uint64 {
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

func isAlignment(n uint64) bool {
	const largest = 1 << 32 // that LLVM can hold
	return bits.OnesCount64(n) == 1 && n <= largest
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

func isOneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

func isOneOrTwoNumbers(list string) bool {
	return strings.Count(list, ",") < 2 && allItems(list, func(item string) bool { return item == "0" || number(item) > 0 })
}

func isScaleRange(a ssa.Attribute) bool {
	first, second, _ := strings.Cut(a.Value, ", ")
	least, most := number(first), number(second)
	return isOneOrTwoNumbers(a.Value) && least > 0 && (most == 0 || least <= most)
}

func isAllocKind(a ssa.Attribute) bool {
	kinds, isString := strings.CutPrefix(a.Value, `"`)
	actions, modifiers := map[string]bool{}, map[string]bool{}
	for word := range strings.SplitSeq(strings.TrimSuffix(kinds, `"`), ",") {
		switch word {
		case "alloc", "realloc", "free":
			actions[word] = true
		case "uninitialized", "zeroed", "aligned":
			modifiers[word] = true
		default:
			return false
		}
	}
	contradicts := actions["free"] && len(modifiers) > 0 || modifiers["uninitialized"] && modifiers["zeroed"]
	return isString && len(actions) == 1 && !contradicts
}

// isMemory demands that the access without a location, which is the default, come before those with one.
func isMemory(a ssa.Attribute) bool {
	afterLocation := false
	return allItems(a.Value, func(item string) bool {
		location, access, hasLocation := strings.Cut(item, ": ")
		if !hasLocation {
			return !afterLocation && isAccess(item)
		}
		afterLocation = true
		isKnown := isOneOf(location, "argmem inaccessiblemem errnomem") || strings.HasPrefix(location, "target_mem")
		return isKnown && isAccess(access)
	})
}

func isAccess(word string) bool { return isOneOf(word, "none read write readwrite") }

// isCaptures demands that none stand alone, before "ret:" and after it.
func isCaptures(a ssa.Attribute) bool {
	isComponent := func(item string) bool { return isOneOf(item, "address address_is_null provenance read_provenance") }
	for list := range strings.SplitSeq(strings.TrimPrefix(a.Value, "ret: "), ", ret: ") {
		if list != "none" && !allItems(list, isComponent) {
			return false
		}
	}
	return true
}

// isRange takes each bound as signed or as unsigned. The empty range is written 0, 0.
func isRange(a ssa.Attribute) bool {
	typeName, bounds, _ := strings.Cut(a.Value, " ")
	lowText, highText, _ := strings.Cut(bounds, ", ")
	width := number(strings.TrimPrefix(typeName, "i"))
	low, high := bound(lowText, width), bound(highText, width)
	return low != nil && high != nil && (low.Cmp(high) != 0 || low.Sign() == 0)
}

// bound returns the bits of a decimal number as an unsigned integer of some width, or nil if it does not fit.
func bound(text string, width uint64) *big.Int {
	n, isNumber := new(big.Int).SetString(text, 10)
	if !isNumber || width > ssa.MaxIntBits {
		return nil
	}
	if n.Sign() >= 0 && uint64(n.BitLen()) <= width {
		return n
	}
	if n.Sign() < 0 && uint64(new(big.Int).Not(n).BitLen()) < width {
		return n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return nil
}

func isRangeList(a ssa.Attribute) bool {
	var last *big.Int
	ascends := allItems(a.Value, func(item string) bool {
		previous := last
		last, _ = new(big.Int).SetString(strings.Trim(item, "()"), 10)
		return last != nil && (previous == nil || previous.Cmp(last) < 0)
	})
	return ascends && strings.Count(a.Value, ",")+1 == 2*strings.Count(a.Value, "(")
}

func isClassMask(a ssa.Attribute) bool {
	const allClasses = 1<<10 - 1
	if isInteger(a.Value) {
		return number(a.Value) > 0 && number(a.Value) <= allClasses
	}
	isUnknown := func(word string) bool {
		return !isOneOf(word, "all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero")
	}
	return a.Value != "" && !slices.ContainsFunc(strings.Fields(a.Value), isUnknown)
}
