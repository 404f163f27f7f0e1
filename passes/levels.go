package passes

import "github.com/llopt/llopt/passes/internal/driver"

// When a step of a built-in pipeline runs. Every step that a user names runs always.
const (
	always          = driver.Always
	ifChanged       = driver.IfChanged
	ifChangedEnough = driver.IfChangedEnough
)

// stage is some passes, as a pipeline lists them, and when each runs.
type stage struct {
	passes string
	when   driver.Cadence
}

// defaultStages is the default pipeline. GVN goes first, since hoisting needs equal values to have equal operands. Each then
// feeds the other: what is hoisted is available to GVN, and a copy that PRE inserts may have a twin to be hoisted with.
var defaultStages = []stage{
	{"gvn,gvn-hoist", always},
	{"gvn,gvn-hoist,gvn", ifChangedEnough},
}

// optimizingStages is -O2, and with less growth -Os.
var optimizingStages = []stage{
	{"inferattrs,globalopt,globaldce,mergefunc", always},

	// Variables become values first, so that the inliner sees which arguments are constants.
	{"lower-expect,sroa,simplifycfg,inline", always},
	// Inlining leaves slots whose address no longer escapes.
	{"sroa,simplifycfg", ifChanged},
	// A callee's result is often a phi of constants that its caller tests.
	{"gvn,aggressive-instcombine,instcombine,jump-threading", always},
	// Calls may have become direct, or their arguments constant.
	{"inline,sroa,gvn", ifChangedEnough},
	// Rotation makes a loop's body sure to run, which licm needs. The counters' limits are then invariant, which the rest needs.
	{"loop-rotate,licm,constraint-elimination,simple-loop-unswitch,indvars,loop-idiom,loop-deletion,loop-unroll-full", always},
	// Unrolling makes indices constant.
	{"sroa,gvn", ifChangedEnough},
	// A slot that is merged with another, or that loses its dead stores, may now be promoted.
	{"memcpyopt,dse", always},
	{"sroa,lower-constant-intrinsics<keep-unknown>,instcombine,simplifycfg", ifChanged},
	{"tailcallelim,deadargelim<poison-only>,function-attrs", always},

	// Callers inline the function as it is here. The rest runs only on the functions that stay, once all
	// callers are known, so it is also the place for whatever would make a body harder to inline or to optimize again.
	{"ipsccp,globalopt<late>,function-specialization,inline<late>,deadargelim,lower-constant-intrinsics", always},
	// A constant argument may be a trip count.
	{"sroa,gvn,loop-deletion,loop-unroll-full", ifChangedEnough},
	// Slots that were only passed as dead arguments no longer escape.
	{"dse,sroa", ifChanged},
	{"licm,loop-vectorize", always},
	// The checks of neighbouring loops have much in common, and a loop that stays scalar may reload what it has just stored.
	{"gvn", ifChangedEnough},
	{"licm", ifChanged},
	{"slp-vectorizer,indvars<exit-tests>,loop-unroll", always},
	{"instcombine,gvn-hoist,simplifycfg<sink-common-insts;switch-to-lookup>,div-rem-pairs,dce,tailcallelim", always},
}

// level is a pipeline that has a name.
type level struct {
	stages []stage
	small  bool
}

var levels = map[string]level{
	"default":     {stages: defaultStages},
	"default<O0>": {stages: []stage{{"always-inline", always}}},
	"default<O1>": {stages: optimizingStages},
	"default<O2>": {stages: optimizingStages},
	"default<O3>": {stages: optimizingStages},
	"default<Os>": {stages: optimizingStages, small: true},
	"default<Oz>": {stages: optimizingStages, small: true},
}
