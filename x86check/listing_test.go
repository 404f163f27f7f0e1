package x86check_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/x86check"
)

func TestAssemblyShowsItsOwnConstants(t *testing.T) {
	module := file(`define double @triple(double %x) {
  %y = fmul double %x, 3.0
  ret double %y
}
define double @same(double %x) {
  ret double %x
}`)
	for _, triple := range []string{"x86_64-linux-gnu", "x86_64-apple-macos", "x86_64-windows-msvc"} {
		module := withTriple(module, triple)
		report := compare(t, module, module, x86check.Options{})
		for name, want := range map[string]bool{"triple": true, "same": false} {
			if text := function(t, report, name).After.Assembly; strings.Contains(text, "4008000000000000") != want {
				t.Errorf("%s, @%s:\n%s", triple, name, text)
			}
		}
	}
}
