package program

import (
	"bytes"
	"fmt"
	"hash/crc64"
	"strings"
	"sync"
)

// Outcome is how a run ended and what it printed.
type Outcome struct {
	// Status is such as "exit status 0" or "signal: aborted".
	Status    string
	Succeeded bool

	stdout, stderr stream
}

// maxHead is how much of a stream is held to show where two differ. The rest is only summed.
const maxHead = 1 << 20

var crcTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(crc64.ECMA) })

// stream is the start, the size and the checksum of what a program wrote.
type stream struct {
	head []byte
	size int64
	sum  uint64
}

func (s *stream) Write(p []byte) (int, error) {
	s.head = append(s.head, p[:min(len(p), maxHead-len(s.head))]...)
	s.size += int64(len(p))
	s.sum = crc64.Update(s.sum, crcTable(), p)
	return len(p), nil
}

// Difference says how another run's outcome differs from o, or is empty if it does not.
func (o *Outcome) Difference(other *Outcome, ignoreOutput bool) string {
	var found []string
	if o.Status != other.Status {
		found = append(found, fmt.Sprintf("%s against %s", o.Status, other.Status))
	}
	if !ignoreOutput && !o.stdout.equal(other.stdout) {
		found = append(found, "standard output "+o.stdout.difference(other.stdout))
	}
	if !ignoreOutput && !o.stderr.equal(other.stderr) {
		found = append(found, "standard error "+o.stderr.difference(other.stderr))
	}
	return strings.Join(found, "; ")
}

func (s stream) equal(other stream) bool { return s.size == other.size && s.sum == other.sum }

func (s stream) difference(other stream) string {
	if bytes.Equal(s.head, other.head) {
		return fmt.Sprintf("differs after its first %d bytes", maxHead)
	}
	at := 0
	for at < len(s.head) && at < len(other.head) && s.head[at] == other.head[at] {
		at++
	}
	const margin = 40 // the bytes shown on each side of the first difference
	start := max(bytes.LastIndexByte(s.head[:at], '\n')+1, at-margin)
	excerpt := func(text []byte) []byte {
		if end := bytes.IndexByte(text[at:], '\n'); end >= 0 {
			text = text[:at+end+1]
		}
		return text[start:min(len(text), at+margin)]
	}
	line := bytes.Count(s.head[:at], []byte("\n")) + 1
	return fmt.Sprintf("has %q against %q in line %d", excerpt(s.head), excerpt(other.head), line)
}
