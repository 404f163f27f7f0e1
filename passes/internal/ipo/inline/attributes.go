package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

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

// fit says how the attributes of a callee suit those of a caller.
type fit struct {
	// differs names an attribute that changes what code means, or how it is compiled, and that the two do not share.
	differs string
	// runs is set if the caller's processor runs the callee's code, and passesAlike if the two pass vectors alike.
	runs, passesAlike bool
	// runsIfPortable is set if the caller asks for no processor, and the callee only for clang's default.
	runsIfPortable bool
}

func compare(caller, callee *ssa.Func) fit {
	ours, theirs := caller.Written.Func, callee.Written.Func
	has, needs := target.Of(caller), target.Of(callee)
	differs := cmp.Or(missing(theirs, ours, mustMatch), missing(ours, theirs, mustMatch), missing(theirs, ours, mustStay))
	return fit{differs, has.Runs(&needs), has.PassesVectorsLike(&needs), has.IsUnstated() && needs.IsClangsDefault()}
}

// mismatch says which attributes keep a callee out of the function at hand, or returns "".
func (p *Pass) mismatch(callee *program.Candidate, always bool) string {
	key := [2]*ssa.AttrSet{p.ed.Written.Func, callee.Body.Written.Func}
	f, known := p.fits[key]
	if !known {
		f = compare(p.ed.Func, callee.Body)
		p.fits[key] = f
	}
	existsOnlyHere := always && callee.Body.Linkage == ssa.LinkageAvailableExternally
	switch {
	case !f.passesAlike && callee.PassesVectors && !existsOnlyHere:
		return "the caller's target features would change how it passes vectors"
	case always:
	case !f.runs && (!f.runsIfPortable || callee.NamesProcessor):
		return "it is compiled for other target features"
	case f.differs != "":
		return "the two differ in " + f.differs
	}
	return ""
}
