package prepare

import (
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
)

// DefineAlwaysInline returns a module's text with code for the functions that are
// available_externally and alwaysinline. No library has them, and llc does not inline, so a
// front end's own C++ would not link.
func DefineAlwaysInline(module *llirext.Module) string {
	e := editor{text: module.Source()}
	lexer := module.Lexer()
	for _, fn := range module.Funcs {
		if fn.Linkage != ssa.LinkageAvailableExternally || !fn.Attrs.Has(ssa.AttrAlwaysInline) {
			continue
		}
		lexer.MoveTo(fn.Span.Start)
		for !lexer.Is(fn.Linkage.String()) {
			lexer.Next()
		}
		e.replace(lexer.Span, ssa.LinkageLinkOnceODR.String())
	}
	return e.result()
}
