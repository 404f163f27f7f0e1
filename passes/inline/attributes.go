package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/program"
)

// fit says how the attributes of a callee suit those of a caller.
type fit struct {
	// differs names an attribute that changes what code means, or how it is compiled, and that the two do not share.
	differs string
	// lacksFeatures is set if the callee needs more of the processor than the caller has, and sameFeatures if exactly as much.
	lacksFeatures, sameFeatures bool
	// strict is set if not even alwaysinline can overrule the difference.
	strict bool
}

// mustMatch are the attributes that two functions must agree on, by the start of their names.
var mustMatch = []string{
	"sanitize_", "safestack", "shadowcallstack", "noprofile", "skipprofile", "nosanitize_", "disable_sanitizer_instrumentation",
	"denormal_fpenv", `"denormal-fp-math`, `"use-sample-profile`, `"use-soft-float`, `"sign-return-address`, `"ptrauth-`,
	`"aarch64_`, `"instrument-function-`, `"target-abi`, "vscale_range",
}

// mustStay are the attributes that a caller must have if its callee has them, by the start of their names.
var mustStay = []string{`"no-builtin`, "noimplicitfloat", "speculative_load_hardening", `"no-jump-tables`, `"probe-stack`, `"split-stack`}

// mustNotGain are the attributes that a callee must have if its caller has them, by the start of their names.
var mustNotGain = []string{
	`"no-infs-fp-math"`, `"no-nans-fp-math"`, `"no-signed-zeros-fp-math"`, `"unsafe-fp-math"`, `"approx-func-fp-math"`, `"less-precise-fpmad"`,
}

// missing returns the name of an attribute of one set that is of some kinds and that another lacks, or "".
func missing(from, other *ssa.AttrSet, kinds []string) string {
	for _, a := range from.List() {
		isOfKind := slices.ContainsFunc(kinds, func(start string) bool { return strings.HasPrefix(a.Name, start) })
		if isOfKind && a.Value != `"false"` && !other.Contains(a) {
			return a.Name
		}
	}
	return ""
}

// baseline is what every x86-64 has. rustc names these on some functions, and not on their callers.
var baseline = []string{"+sse", "+sse2", "+x87", "+cx8", "+fxsr", "+mmx", "+cmov"}

func features(set *ssa.AttrSet, triple string) []string {
	attr, _ := set.Find(`"target-features"`)
	list := strings.FieldsFunc(attr.Value, func(r rune) bool { return r == ',' || r == '"' })
	if strings.HasPrefix(triple, "x86_64") {
		list = slices.DeleteFunc(list, func(feature string) bool { return slices.Contains(baseline, feature) })
	}
	return list
}

func compare(caller, callee *ssa.AttrSet, triple string) fit {
	const meaning = ssa.AttrStrictFP | ssa.AttrNullIsValid
	var f fit
	has, needs := features(caller, triple), features(callee, triple)
	f.lacksFeatures = slices.ContainsFunc(needs, func(feature string) bool { return feature[0] != '-' && !slices.Contains(has, feature) }) ||
		slices.ContainsFunc(has, func(feature string) bool { return feature[0] == '-' && !slices.Contains(needs, feature) }) ||
		missing(callee, caller, []string{`"target-cpu"`}) != "" || slices.Contains(has, "+thumb-mode") != slices.Contains(needs, "+thumb-mode")
	f.sameFeatures = slices.Equal(has, needs) && missing(caller, callee, []string{`"target-cpu"`}) == ""
	if caller.Summary().Set&meaning != callee.Summary().Set&meaning {
		f.differs, f.strict = "strictfp or null_pointer_is_valid", true
		return f
	}
	for _, name := range [...]string{
		missing(callee, caller, mustMatch), missing(caller, callee, mustMatch), missing(callee, caller, mustStay), missing(caller, callee, mustNotGain),
	} {
		if name != "" {
			f.differs = name
		}
	}
	return f
}

// mismatch says which attributes keep a callee out of the function at hand, or returns "".
func (p *Pass) mismatch(callee *program.Candidate, always bool) string {
	key := [2]*ssa.AttrSet{p.ed.Global.Written.Func, callee.Body.Global.Written.Func}
	f, known := p.fits[key]
	if !known {
		f = compare(key[0], key[1], p.ed.Module.Triple)
		p.fits[key] = f
	}
	switch {
	case f.lacksFeatures:
		return "it is compiled for other target features"
	case !f.sameFeatures && callee.PassesVectors:
		return "the caller's target features would change how it passes vectors"
	case f.differs != "" && (f.strict || !always):
		return "the two differ in " + f.differs
	}
	return ""
}

// protections are the stack protectors, weakest first.
var protections = []string{"ssp", "sspstrong", "sspreq"}

func protection(set *ssa.AttrSet) int {
	level := -1
	for _, a := range set.List() {
		level = max(level, slices.Index(protections, a.Name))
	}
	return level
}

const vectorWidth = `"min-legal-vector-width"`

// adoptAttributes makes the caller's attributes fit for a callee's code too.
func adoptAttributes(ed *edit.Editor, callee *ssa.Func) {
	ours, theirs := ed.Written.Func, callee.Written.Func
	if ours == theirs {
		return
	}
	drop := func(names ...string) {
		ours = ours.Without(func(a ssa.Attribute) bool { return slices.Contains(names, a.Name) })
	}
	if ours.Has(ssa.AttrMustProgress) && !theirs.Has(ssa.AttrMustProgress|ssa.AttrWillReturn) {
		drop("mustprogress")
	}
	if level := protection(theirs); level >= 0 && protection(ours) >= 0 && level > protection(ours) {
		drop(protections...)
		ours = ours.With(ssa.Attribute{Name: protections[level]})
	}
	// Without this attribute every width is legal.
	if have, limited := ours.Find(vectorWidth); limited {
		need, stated := theirs.Find(vectorWidth)
		if !stated {
			drop(vectorWidth)
		} else if width(need) > width(have) {
			ours = ours.With(need)
		}
	}
	list := ed.Written
	list.Func = ours
	ed.SetAttributes(list)
}

func width(a ssa.Attribute) int {
	n, _ := strconv.Atoi(strings.Trim(a.Value, `"`)) // what is no number asks for nothing
	return n
}
