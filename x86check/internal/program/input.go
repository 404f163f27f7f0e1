package program

import (
	"io"
	"sync"
)

// Input gives several runs the same bytes. It reads its source only as far as a run asks, so the
// source need not end.
type Input struct {
	source io.Reader
	// reading is held during a read of the source, which may block for ever.
	reading sync.Mutex

	mu   sync.Mutex
	seen []byte
	err  error
}

// NewInput returns the input that source gives. Nil stands for none.
func NewInput(source io.Reader) *Input {
	if source == nil {
		return &Input{err: io.EOF}
	}
	return &Input{source: source}
}

// Reader returns a reader of the input from its start.
func (in *Input) Reader() io.Reader { return &replay{in: in} }

// from returns what has been read beyond an offset, and the error that follows it.
func (in *Input) from(offset int) ([]byte, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.seen[offset:], in.err
}

// extend reads the source once, unless another reader has got beyond offset meanwhile.
func (in *Input) extend(offset int, buffer []byte) {
	in.reading.Lock()
	defer in.reading.Unlock()
	if ahead, err := in.from(offset); len(ahead) > 0 || err != nil {
		return
	}
	n, err := in.source.Read(buffer)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.seen, in.err = append(in.seen, buffer[:n]...), err
}

type replay struct {
	in     *Input
	offset int
}

func (r *replay) Read(p []byte) (int, error) {
	ahead, err := r.in.from(r.offset)
	if len(ahead) == 0 && err == nil {
		r.in.extend(r.offset, p)
		ahead, err = r.in.from(r.offset)
	}
	if len(ahead) == 0 {
		return 0, err
	}
	n := copy(p, ahead)
	r.offset += n
	return n, nil
}
