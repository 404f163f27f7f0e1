package cli

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestStreamAtAndPastTheLimit(t *testing.T) {
	if text, err := ReadInput(Stdio, strings.NewReader("12345"), 5); err != nil || string(text) != "12345" {
		t.Errorf("at the limit: got %q, %v", text, err)
	}
	endless := rand.NewChaCha8([32]byte{})
	const want = "cannot read <stdin>: it is larger than the limit of 5 bytes"
	if _, err := ReadInput(Stdio, endless, 5); err == nil || err.Error() != want {
		t.Errorf("past the limit: got %v", err)
	}
}

func TestStreamOfManyChunks(t *testing.T) {
	want := strings.Repeat("0123456789\n", 1<<20)
	if got, err := ReadInput(Stdio, strings.NewReader(want), int64(len(want))); err != nil || string(got) != want {
		t.Errorf("got %d bytes of %d, or others: %v", len(got), len(want), err)
	}
	failing := io.MultiReader(strings.NewReader(want), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := ReadInput(Stdio, failing, 1<<30); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a stream that breaks off gave %v", err)
	}
}
