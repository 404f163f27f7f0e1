package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// fit says how the attributes of a callee suit those of a caller.
type fit struct {
	// differs names an attribute that changes what code means, or how it is compiled, and that the two do not share.
	differs string
	// lacksFeatures is set if the callee needs more of the processor than the caller has, and sameFeatures if exactly as much.
	lacksFeatures, sameFeatures bool
}

// mustStay are the attributes that a caller must have if its callee has them, by the start of their names.
var mustStay = []string{`"no-builtin`, `"split-stack`, "null_pointer_is_valid", `"null-pointer-is-valid`}

// mustMatch are the attributes that two functions must agree on, by the start of their names.
var mustMatch = []string{
	"sanitize_", "safestack", "shadowcallstack", "noprofile", "skipprofile", "nosanitize_", "disable_sanitizer_instrumentation",
	"denormal_fpenv", `"denormal-fp-math`, `"use-sample-profile`, `"use-soft-float`, `"sign-return-address`, `"ptrauth-`,
	`"aarch64_`, `"instrument-function-`, `"target-abi`, "vscale_range", "strictfp", `"branch-protection-pauth-lr`,
}

// missing returns the name of an attribute of one set that is of some kinds and that another lacks, or "".
func missing(from, other *ssa.AttrSet, kinds []string) string {
	for _, a := range from.List() {
		isOfKind := slices.ContainsFunc(kinds, func(start string) bool { return strings.HasPrefix(a.Name, start) })
		if isOfKind && isOn(a) && !other.Contains(a) {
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

// needsProcessor reports whether a callee is compiled for a processor that may have more than its caller's.
func needsProcessor(caller, callee *ssa.AttrSet) bool {
	cpu, stated := callee.Find(`"target-cpu"`)
	return stated && !caller.Contains(cpu) && cpu.Value != `"x86-64"` && cpu.Value != `"generic"`
}

func compare(caller, callee *ssa.AttrSet, triple string) fit {
	has, needs := features(caller, triple), features(callee, triple)
	isLacking := func(feature string) bool { return feature[0] != '-' && !slices.Contains(has, feature) }
	isForbidden := func(feature string) bool { return feature[0] == '-' && !slices.Contains(needs, feature) }
	cpu := []string{`"target-cpu"`}
	return fit{
		differs: cmp.Or(missing(callee, caller, mustMatch), missing(caller, callee, mustMatch), missing(callee, caller, mustStay)),
		lacksFeatures: slices.ContainsFunc(needs, isLacking) || slices.ContainsFunc(has, isForbidden) || needsProcessor(caller, callee) ||
			slices.Contains(has, "+thumb-mode") != slices.Contains(needs, "+thumb-mode"),
		sameFeatures: slices.Equal(has, needs) && missing(caller, callee, cpu) == "" && missing(callee, caller, cpu) == "",
	}
}

// mismatch says which attributes keep a callee out of the function at hand, or returns "".
func (p *Pass) mismatch(callee *program.Candidate, always bool) string {
	key := [2]*ssa.AttrSet{p.ed.Written.Func, callee.Body.Written.Func}
	f, known := p.fits[key]
	if !known {
		f = compare(key[0], key[1], p.ed.Module.Triple)
		p.fits[key] = f
	}
	existsOnlyHere := always && callee.Body.Linkage == ssa.LinkageAvailableExternally
	switch {
	case !f.sameFeatures && callee.PassesVectors && !existsOnlyHere:
		return "the caller's target features would change how it passes vectors"
	case always:
	case f.lacksFeatures:
		return "it is compiled for other target features"
	case f.differs != "":
		return "the two differ in " + f.differs
	}
	return ""
}
