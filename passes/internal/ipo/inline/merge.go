package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// fastMathAttributes are what a caller keeps only if its callee has it too.
var fastMathAttributes = []string{
	`"no-infs-fp-math"`, `"no-nans-fp-math"`, `"no-signed-zeros-fp-math"`, `"unsafe-fp-math"`, `"approx-func-fp-math"`, `"less-precise-fpmad"`,
}

// restrictions are what a caller gains from its callee, unless it has its own.
var restrictions = []string{
	"noimplicitfloat", "speculative_load_hardening", "null_pointer_is_valid", "strictfp",
	`"no-jump-tables"`, `"profile-sample-accurate"`, `"probe-stack"`, `"null-pointer-is-valid"`, probeSize,
}

// protections are the stack protectors, weakest first.
var protections = []string{"ssp", "sspstrong", "sspreq"}

const vectorWidth, probeSize = `"min-legal-vector-width"`, `"stack-probe-size"`

// mergeAttributes returns a caller's attributes as they must be for a callee's code too.
func mergeAttributes(ours, theirs *ssa.AttrSet) *ssa.AttrSet {
	if ours == theirs {
		return ours
	}
	ours = ours.Without(func(a ssa.Attribute) bool {
		switch a.Name {
		case "mustprogress":
			return !theirs.Has(ssa.AttrMustProgress | ssa.AttrWillReturn)
		case vectorWidth: // without it every width is legal
			_, stated := theirs.Find(vectorWidth)
			return !stated
		}
		return slices.Contains(fastMathAttributes, a.Name) && isOn(a) && !theirs.Contains(a)
	})
	for _, a := range theirs.List() {
		own, has := ours.Find(a.Name)
		gains := isOn(a) && (!has || !isOn(own)) && slices.Contains(restrictions, a.Name)
		tightens := has && (a.Name == vectorWidth && number(a) > number(own) || a.Name == probeSize && number(a) < number(own))
		if gains || tightens {
			ours = ours.With(a)
		}
	}
	// A caller that has no protector was built so on purpose.
	if level := protection(theirs); protection(ours) >= 0 && level > protection(ours) {
		ours = ours.Without(func(a ssa.Attribute) bool { return slices.Contains(protections, a.Name) })
		ours = ours.With(ssa.Attribute{Name: protections[level]})
	}
	return ours
}

func isOn(a ssa.Attribute) bool { return a.Value != `"false"` }

func protection(set *ssa.AttrSet) int {
	level := -1
	for _, a := range set.List() {
		level = max(level, slices.Index(protections, a.Name))
	}
	return level
}

func number(a ssa.Attribute) int {
	n, _ := strconv.Atoi(strings.Trim(a.Value, `"`)) // what is no number asks for nothing
	return n
}
