package ssa

import (
	"regexp"
	"strings"
	"sync"
)

// calledUnseen matches the symbols that no IR needs to name: what the back end calls for an instruction
// or an intrinsic, and what replaces a function that the C and C++ libraries call themselves.
var calledUnseen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join([]string{
		`mem(cpy|move|set|cmp|chr)|mempcpy|memset_pattern16|bcmp|bzero|strlen|abort`,
		`(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10)?|log(2|10)?|pow|sqrt|cbrt|fma|fmod|fmin|fmax|f(min|max)imum(_num)?|ldexp|frexp|modf|` +
			`floor|ceil|trunc|l?l?round|roundeven|l?l?rint|nearbyint|copysign)(f|l|f128)?|fe[gs]et(env|mode)`,
		`__[a-z]+[bhsdtxk][ifc][234]?|__gnu_[fh]2[fh]_ieee`,
		`__(aeabi|atomic|sync|stack_chk|emutls|tls_get|chkstk|safestack|morestack|cyg_profile|security|sincos|(a|hwa|m|t|ub|l)san).*|_*(chkstk|mcount|fentry__|fltused)`,
		`_Unwind_.*|__cxa_(end_cleanup|atexit)|__dso_handle`,
		`(m|c|re|v|pv|aligned_)alloc|reallocarray|free|(posix_)?memalign|malloc_usable_size|_Z(nw|na|dl|da).*`,
	}, "|") + `)$`)
})

// MayBeCalledUnseen reports whether machine code may call a global by its name although no IR does, as it calls floor for llvm.floor.
func (g *Global) MayBeCalledUnseen() bool { return calledUnseen().MatchString(g.Name) }
