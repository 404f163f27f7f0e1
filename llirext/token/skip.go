package token

// SkipBrackets moves past the bracket that is the current token and all that it holds.
// It works on bytes, which is several times as fast as reading tokens. If refer is not
// nil, it is told where each !N and @name inside starts.
func (l *Lexer) SkipBrackets(refer func(offset int)) { l.skip(classStop|classBracket, refer) }

// SkipBody is SkipBrackets for a function's body. It counts braces alone, which leaves a
// stray bracket for the reader to report where it stands.
func (l *Lexer) SkipBody(refer func(offset int)) { l.skip(classStop, refer) }

func (l *Lexer) skip(stops uint8, refer func(offset int)) {
	src, depth := l.Src, 0
	for i := int(l.Start); i < len(src); i++ {
		c := src[i]
		if classes[c]&stops == 0 {
			continue
		}
		switch c {
		case '"':
			i = l.stringEnd(i) - 1
		case ';', '/':
			i = max(i, l.CommentEnd(i)-1)
		case '!', '@':
			if refer != nil {
				refer(i)
			}
		case '(', '[', '{', '<':
			depth++
			if depth > MaxNesting {
				l.Failf(int32(i), "brackets nest deeper than the limit of %d", MaxNesting)
			}
		default:
			depth--
			if depth == 0 {
				l.MoveTo(int32(i + 1))
				return
			}
		}
	}
	l.Failf(l.Start, "this '%c' is not closed; is the file truncated?", l.Kind)
}

// SkipItem moves past one token, or past a bracket and all that it holds.
func (l *Lexer) SkipItem(refer func(offset int)) {
	switch l.Kind {
	case '(', '[', '{', '<':
		l.SkipBrackets(refer)
	case EOF, ',', ')', ']', '}', '>':
		l.Expected("a value")
	default:
		if refer != nil {
			refer(int(l.Start))
		}
		l.Next()
	}
}

// SkipNode moves past a metadata node or string, or a reference to one.
func (l *Lexer) SkipNode(refer func(offset int)) {
	switch l.Kind {
	case MetaID:
	case Meta:
		l.Next()
		if l.Kind != '(' {
			l.Expected("'('")
		}
	case '!':
		l.Next()
	default:
		l.Expected("a metadata node")
	}
	l.SkipItem(refer)
}

// SkipUseListOrder moves past a uselistorder directive, which ends with ", { ... }".
func (l *Lexer) SkipUseListOrder() {
	for last := false; !last; {
		l.Next()
		for l.Kind == '(' || l.Kind == '[' || l.Kind == '{' || l.Kind == '<' {
			l.SkipBrackets(nil)
		}
		if l.Kind == EOF {
			l.Expected("the order of the uses")
		}
		last = l.Kind == ',' && l.FollowedBy('{')
	}
	l.Next()
	l.SkipBrackets(nil)
}

// Globals calls visit with the place of each @name in the text. Like [Lexer.SkipBrackets], it works on bytes.
func (l *Lexer) Globals(visit func(start, end int)) {
	for i := 0; i < len(l.Src); i++ {
		switch l.Src[i] {
		case '"':
			i = l.stringEnd(i) - 1
		case ';', '/':
			i = max(i, l.CommentEnd(i)-1)
		case '@':
			end := l.NameEnd(i)
			visit(i, end)
			i = end - 1
		}
	}
}
