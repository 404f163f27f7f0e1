// Package slab hands out memory that is given back all at once, so that the work on one
// function reuses the memory of the one before and leaves the garbage collector idle.
package slab

// Slab allocates values of one type. The zero value is ready to use.
type Slab[T any] struct {
	chunks [][]T
	used   int // how many chunks are in use
	free   []T
}

// New returns a zeroed value.
func (s *Slab[T]) New() *T {
	if len(s.free) == 0 {
		s.grow(1)
	}
	v := &s.free[0]
	s.free = s.free[1:]
	return v
}

// Make returns a zeroed slice of length and capacity n.
func (s *Slab[T]) Make(n int) []T {
	if len(s.free) < n {
		s.grow(n)
	}
	v := s.free[:n:n]
	s.free = s.free[n:]
	return v
}

// Copy returns a copy of a slice.
func (s *Slab[T]) Copy(from []T) []T {
	to := s.Make(len(from))
	copy(to, from)
	return to
}

func (s *Slab[T]) grow(n int) {
	const firstChunk, maxDoublings = 8, 6 // a small function takes little, and no chunk wastes much
	size := max(n, firstChunk<<min(s.used, maxDoublings))
	if s.used == len(s.chunks) {
		s.chunks = append(s.chunks, nil)
	}
	if len(s.chunks[s.used]) < size {
		s.chunks[s.used] = Zeroed[T](nil, size)
	}
	s.free = s.chunks[s.used]
	s.used++
}

// Reserve makes the first chunk of an unused slab hold exactly n values.
func (s *Slab[T]) Reserve(n int) { s.free = make([]T, n) }

// Reset takes back everything that was handed out.
func (s *Slab[T]) Reset() {
	for i, chunk := range s.chunks[:s.used] {
		if i == s.used-1 {
			chunk = chunk[:len(chunk)-len(s.free)]
		}
		clear(chunk)
	}
	s.used, s.free = 0, nil
}

// Zeroed returns s with length n and every element zero, reusing its memory if it can.
// It writes even new memory: a page that is first read, as by a nil check, faults twice,
// and the second fault interrupts every other core.
func Zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		s = make([]T, max(n+n/8+16, 2*cap(s)))
	}
	s = s[:n]
	clear(s)
	return s
}

// Grown returns s with room for n more elements. It at least doubles what it must replace: append adds
// only a quarter to a large slice, and so leaves four times its size behind as garbage.
func Grown[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(len(s)+n, 2*cap(s))), s...)
}

// Extended returns s with a length of at least n. New elements are zero.
func Extended[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(Grown(s, n-len(s)), make([]T, n-len(s))...)
}

// Emptied returns an empty map, which is m if that is small. Clearing a large one would cost every later use its size.
func Emptied[K comparable, V any](m map[K]V) map[K]V {
	const small = 128
	if m == nil || len(m) > small {
		return map[K]V{}
	}
	clear(m)
	return m
}
