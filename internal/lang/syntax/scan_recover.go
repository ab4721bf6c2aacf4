package syntax

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// unreadable is the text of a symbol that stands for whatever the scanner has refused. No rule of the grammar takes it.
const unreadable = "\ufffd"

// scanOrSkip reads a token, or else skips a mistake. It reports false if that was only a comment of another language.
func (s *scanner) scanOrSkip(t *token) bool {
	start := s.pos
	err := s.tryToken(t)
	if err == nil {
		return true
	}
	if s.recovered == nil {
		panic(err)
	}
	mistake := diag.All(err)[0]
	s.pos = start
	if length := s.foreignComment(t); length > 0 {
		s.pos += length
		s.recovered.report(mistake)
		s.recovered.damage(&Bad{Span: s.since(start)})
		return false
	}
	if len(mistake.Fixes) > 0 { // then it is sure, even beside another
		s.recovered.Mistakes = append(s.recovered.Mistakes, mistake)
	} else {
		s.recovered.report(mistake)
	}
	s.pos = s.endOfMistake(mistake)
	t.kind, t.Span, t.text = symbolToken, s.since(start), unreadable
	s.recovered.damage(&Bad{Span: wholeLine(t.Span)})
	return true
}

func (s *scanner) tryToken(t *token) (err error) {
	defer catch(&err)
	start := s.pos
	t.kind = s.scanToken(t)
	t.Span = s.since(start)
	t.text = t.Source()
	return nil
}

// foreignComment returns the length of the comment that comes next, as another language would read it, or 0.
func (s *scanner) foreignComment(t *token) int {
	if s.sees("/*") {
		if end := strings.Index(s.rest()[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	if s.sees("/*") || t.startsLine() && (s.sees("//") || s.sees("-- ")) {
		return wholeLine(s.ahead(0)).End - s.pos
	}
	return 0
}

// endOfMistake returns where to read on, after a mistake in the token that comes next.
func (s *scanner) endOfMistake(mistake *diag.Error) int {
	if s.sees(`"`) || s.sees("'") {
		return s.pos + textLength(s.file.Text[s.pos:wholeLine(s.ahead(0)).End])
	}
	end := max(s.pos+1, mistake.Span.End)
	for _, fix := range mistake.Fixes {
		end = max(end, fix.Edits[len(fix.Edits)-1].Span.End)
	}
	return end
}

// textLength measures the quoted text that opens the rest of a line. One that is never closed leaves the line its last brackets.
func textLength(line string) int {
	for i := 1; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case line[0]:
			return i + 1
		}
	}
	return len(strings.TrimRight(line, "()[]{}, "))
}

func wholeLine(at diag.Span) diag.Span {
	text := at.File.Text
	length := strings.IndexAny(text[at.End:], "\r\n")
	if length < 0 {
		length = len(text) - at.End
	}
	return diag.Span{File: at.File, Start: strings.LastIndexAny(text[:at.Start], "\r\n") + 1, End: at.End + length}
}

// mendBrackets deals with a closer, or the end, that does not match the innermost open bracket.
// It gives brackets up as never closed until one matches, unless t itself seems to be the slip.
func (s *scanner) mendBrackets(t *token) {
	for len(s.open) > 0 && !s.closesInnermost(t) {
		if t.kind != endToken && s.isSpare(t) {
			break
		}
		s.bracketMistake(s.unclosed(s.innermost().Span, t))
		isMistyped := t.kind != endToken && !s.closesAnother(t) && s.likelyEnd(s.open[len(s.open)-1]) == len(s.tokens)
		s.unclosedOnes = append(s.unclosedOnes, s.open[len(s.open)-1])
		s.open = s.open[:len(s.open)-1]
		if isMistyped { // as in `[1, 2)`
			t.text = unreadable
			return
		}
	}
	if t.kind != endToken && !s.closesInnermost(t) {
		s.bracketMistake(closesNothing(t))
		t.text = unreadable
	}
}

func (s *scanner) bracketMistake(mistake *diag.Error) {
	if s.recovered == nil {
		panic(mistake)
	}
	s.recovered.report(mistake)
	s.recovered.damage(&Bad{Span: wholeLine(mistake.Span)})
}

// isSpare reports whether a closer that does not match the innermost bracket is simply one too many: either the
// right closer follows on its line, or it stands among the lines of a block and matches nothing outside that.
func (s *scanner) isSpare(t *token) bool {
	opener, line := s.innermost(), wholeLine(t.Span)
	rest := s.file.Text[t.End:line.End]
	isClosedLater := strings.Count(rest, closers[opener.text]) > strings.Count(rest, opener.text)
	if line.Touches(opener.Span) {
		return isClosedLater
	}
	return opener.is("{") && !t.startsLine() && !s.closesAnother(t)
}

// closesAnother reports whether any of the open brackets matches t.
func (s *scanner) closesAnother(t *token) bool {
	return slices.ContainsFunc(s.open, func(i int) bool { return closers[s.tokens[i].text] == t.text })
}

// likelyEnd returns the index at which a bracket's closer is missing: that of the first line which is indented no further than its own.
func (s *scanner) likelyEnd(opener int) int {
	indent := indentation(s.tokens[opener].Span)
	at := opener + 1
	for at < len(s.tokens) {
		t := &s.tokens[at]
		if t.kind == endToken || t.isCloser() || t.startsLine() && indentation(t.Span) <= indent {
			break
		}
		at = max(at, t.closer) + 1
	}
	return at
}

// supplyClosers closes each bracket that was given up.
func (s *scanner) supplyClosers() {
	slices.Sort(s.unclosedOnes)
	for _, opener := range slices.Backward(s.unclosedOnes) {
		at := s.likelyEnd(opener)
		for i := range s.tokens {
			if s.tokens[i].closer >= at {
				s.tokens[i].closer++
			}
		}
		closer := token{Span: s.tokens[at-1].Span, kind: symbolToken, text: closers[s.tokens[opener].text]}
		closer.Start = closer.End
		s.tokens = slices.Insert(s.tokens, at, closer)
		s.tokens[opener].closer = at
		s.recovered.damage(&Bad{Span: wholeLine(s.tokens[opener].Span).To(closer.Span)})
		s.offerCloser(opener)
	}
}

// offerCloser makes a supplied closer the fix for its bracket, if it follows a whole value on that bracket's line.
func (s *scanner) offerCloser(index int) {
	opener := &s.tokens[index]
	last, closer := &s.tokens[opener.closer-1], &s.tokens[opener.closer]
	endsValue := last.isAtom() && !last.isOperator() && !last.isJoiningWord() || last.isCloser()
	if !endsValue || !wholeLine(opener.Span).Touches(closer.Span) {
		return
	}
	for _, mistake := range s.recovered.Mistakes {
		if mistake.Span == opener.Span {
			mistake.WithFix("Add `"+closer.text+"` after "+diag.Quote(last.text), closer.Append(closer.text))
		}
	}
}
