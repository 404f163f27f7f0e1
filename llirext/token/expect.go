package token

import "strconv"

// FollowedBy reports whether the token after the current one is of a kind.
func (l *Lexer) FollowedBy(k Kind) bool {
	ahead := *l
	ahead.Next()
	return ahead.Kind == k
}

// Is reports whether the current token is a keyword.
func (l *Lexer) Is(word string) bool { return l.Kind == Word && l.Text() == word }

// Accept moves past the current token if it is of a kind.
func (l *Lexer) Accept(k Kind) bool {
	if l.Kind != k {
		return false
	}
	l.Next()
	return true
}

// AcceptWord moves past the current token if it is a keyword.
func (l *Lexer) AcceptWord(word string) bool {
	if !l.Is(word) {
		return false
	}
	l.Next()
	return true
}

// Expect moves past a token that must be some punctuation.
func (l *Lexer) Expect(k Kind) {
	if l.Kind != k {
		l.Expected("'" + string(rune(k)) + "'")
	}
	l.Next()
}

// ExpectWord moves past a token that must be a keyword.
func (l *Lexer) ExpectWord(word string) {
	if !l.AcceptWord(word) {
		l.Expected("'" + word + "'")
	}
}

// Take returns the text of the current token, which must be of a kind, and moves on.
func (l *Lexer) Take(k Kind, what string) string {
	if l.Kind != k {
		l.Expected(what)
	}
	text := l.Text()
	l.Next()
	return text
}

// Count reads an unsigned decimal number.
func (l *Lexer) Count() uint64 {
	at := l.Start
	n, err := strconv.ParseUint(l.Take(Int, "a number"), 10, 64)
	if err != nil {
		l.Failf(at, "this number is out of range")
	}
	return n
}

// Expected fails on the current token.
func (l *Lexer) Expected(what string) {
	if l.Kind == EOF {
		l.Failf(l.PrevEnd, "expected %s, but the file ends; is it truncated?", what)
	}
	text := l.Text()
	if l.Kind == Word && l.Known != nil && !l.Known(text) {
		err := l.File.Errorf(int(l.Start), "unknown word '%.60s' where %s is expected", text, what)
		err.Unknown = true
		panic(err)
	}
	l.Failf(l.Start, "expected %s, found '%.60s'", what, text)
}

// List reads comma-separated items up to and including a closing bracket.
func (l *Lexer) List(closing Kind, item func()) {
	if l.Accept(closing) {
		return
	}
	item()
	for l.Accept(',') {
		item()
	}
	l.Expect(closing)
}
