package report

import (
	"io"
	"strings"
	"testing"
)

func TestUnsettledFileIsNamed(t *testing.T) {
	var stderr strings.Builder
	printer := NewPrinter(io.Discard, &stderr, 1, Options{})
	printer.Add(File{Name: "a.ll", Changed: true, Unsettled: true})
	status := printer.Close(0)
	if status != 0 || !strings.HasPrefix(stderr.String(), "a.ll: the text never stops changing") {
		t.Errorf("status %d after %q", status, stderr.String())
	}
}
