package irgen

import (
	"regexp"
	"strings"
)

var location = regexp.MustCompile(`,? !dbg !(?:\d+|DILocation\(line: 0, scope: !\d+\))`)

// WithoutDebug returns the function definitions of a module, less their debug records and
// locations. It is the same text for both forms of [Options].
func WithoutDebug(module string) string {
	var text strings.Builder
	inside := false
	for line := range strings.Lines(module) {
		inside = inside || strings.HasPrefix(line, "define ")
		if inside && !strings.HasPrefix(strings.TrimSpace(line), "#dbg_") {
			text.WriteString(location.ReplaceAllString(line, ""))
		}
		inside = inside && line != "}\n"
	}
	return text.String()
}
