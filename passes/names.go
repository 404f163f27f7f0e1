package passes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// aliases are opt's names, old and new, for work that is part of some of our passes.
var aliases = []struct{ names, runs string }{
	{"early-cse early-cse<memssa> early-cse-memssa instsimplify loop-instsimplify sccp constprop", "gvn<no-pre;no-load-pre>"},
	{"correlated-propagation", "gvn<no-pre;no-load-pre>,constraint-elimination,jump-threading"},
	{"reassociate", "instcombine,gvn<no-pre;no-load-pre>"},
	{"adce", "dce,simplifycfg,dce"},
	{"die", "dce"},
	{"unreachableblockelim", "clean-cfg"},
	{"loop-simplifycfg simplify-cfg", "simplifycfg"},
	{"gvn-sink", "simplifycfg<sink-common-insts>"},
	{"mldst-motion", "gvn-hoist,simplifycfg<sink-common-insts>"},
	{"sroa<modify-cfg> scalarrepl", "sroa"},
	{"instcombine<no-verify-fixpoint>", "instcombine"},
	{"licm<allowspeculation> lnicm", "licm"},
	{"loop-unswitch", "simple-loop-unswitch"},
	{"module-inline inliner-wrapper", "inline"},
	{"rpo-function-attrs functionattrs prune-eh", "function-attrs"},
	{"ipconstprop", "ipsccp"},
	{"argpromotion", "deadargelim"},
	{"elim-avail-extern", "globaldce"},
}

// resolveAlias returns the passes that a name of opt's stands for, or "".
func resolveAlias(name string) string {
	for _, a := range aliases {
		for alias := range strings.SplitSeq(a.names, " ") {
			if alias == name {
				return a.runs
			}
		}
	}
	return ""
}

// lacking has opt's passes that llopt does not have, each with the nearest thing to try.
var lacking = sync.OnceValue(func() map[string]string {
	advice := map[string]string{}
	for text, names := range map[string]string{
		"try instcombine": `bdce nary-reassociate slsr float2int vector-combine infer-alignment
			alignment-from-assumptions separate-const-offset-from-gep libcalls-shrinkwrap`,
		"try gvn":                        "loop-load-elim called-value-propagation",
		"try gvn-hoist":                  "speculative-execution",
		"try simplifycfg":                "mergereturn flatten-cfg flattencfg mergeicmps",
		"try jump-threading":             "dfa-jump-threading callsite-splitting chr",
		"try indvars":                    "irce loop-predication loop-bound-split loop-flatten",
		"try licm":                       "loop-versioning-licm loop-versioning loop-sink",
		"try loop-unroll":                "loop-unroll-and-jam loop-interchange loop-distribute loop-fusion loop-reroll",
		"try inline,sroa":                "partial-inliner",
		"try function-attrs":             "attributor attributor-light attributor-cgscc attributor-light-cgscc",
		"try globaldce":                  "strip-dead-prototypes constmerge global-merge globalsplit",
		"try --whole-program -O2":        "lto",
		"try -O2":                        "lto-pre-link thinlto thinlto-pre-link function-simplification std-compile-opts std-link-opts",
		"try verify":                     "lint",
		"try print<dot>":                 "dot-cfg dot-cfg-only view-cfg",
		"leave it out: llc does that":    "sink loop-reduce codegenprepare consthoist lower-switch lowerswitch expand-memcmp partially-inline-libcalls",
		"leave it out: no pass needs it": "loop-simplify lcssa break-crit-edges require invalidate basic-aa basicaa tbaa scoped-noalias-aa globals-aa domtree",
		"run opt with it after llopt":    "load-store-vectorizer scalarizer hotcoldsplit reg2mem instnamer strip strip-debug asan msan tsan",
		"run opt with it before llopt":   "coro-early coro-split coro-elide coro-cleanup lower-invoke lower-atomic forceattrs",
	} {
		for name := range strings.FieldsSeq(names) {
			advice[name] = text
		}
	}
	return advice
})

// Lacking lists the passes of opt's that [ParsePipeline] refuses with advice on what to try.
func Lacking() []string { return slices.Sorted(maps.Keys(lacking())) }

// unknownPass is the error for a name that is neither a row nor an alias.
func unknownPass(text string, known []string) error {
	name, _, hasOptions := strings.Cut(text, "<")
	switch {
	case lacking()[name] != "":
		return fmt.Errorf("there is no pass %s here; %s", name, lacking()[name])
	case hasOptions && resolveAlias(name) != "":
		return fmt.Errorf("pass %s runs %s, and does not take the options in %q", name, resolveAlias(name), text)
	}
	return fmt.Errorf("unknown pass %q; the passes are %s", text, strings.Join(known, ", "))
}
