package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
)

const plainBraceHint = "in a text, `{…}` holds an expression; write `\\{` for the brace itself"

var escapes = map[rune]byte{'"': '"', '\'': '\'', '\\': '\\', '{': '{', '}': '}', 'n': '\n', 't': '\t'}

// scanText reads a quoted text, which must end on its line. No part is empty.
func (s *scanner) scanText() []textPart {
	quote := s.ahead(1)
	s.pos++
	var parts []textPart
	for !s.sees(quote.Source()) {
		switch {
		case s.atLineEnd() && s.inHole():
			// In "a {b", the closing quote seems to open another text.
			panic(s.unclosedHole())
		case s.atLineEnd():
			panic(diag.Errorf(quote, "this text is never closed").
				WithHint("end it with `%s` on the same line", quote.Source()))
		case s.sees("{"):
			parts = append(parts, s.scanHole())
		default:
			parts = append(parts, s.scanCharacters(quote.Source()))
		}
	}
	s.pos++
	return parts
}

func (s *scanner) scanCharacters(quote string) textPart {
	start := s.pos
	var value strings.Builder
	for !s.atLineEnd() && !s.sees(quote) && !s.sees("{") {
		char := s.rest()[0]
		s.pos++
		if char == '\\' && !s.atLineEnd() {
			char = s.scanEscape()
		}
		value.WriteByte(char)
	}
	return textPart{Span: s.since(start), value: value.String()}
}

// scanEscape reads what follows a backslash.
func (s *scanner) scanEscape() byte {
	backslash := s.pos - 1
	r, size := utf8.DecodeRuneInString(s.rest())
	s.pos += size
	char, ok := escapes[r]
	if !unicode.IsGraphic(r) {
		panic(diag.Errorf(s.since(backslash), "unexpected invisible character %U after a backslash", r).WithHint("delete it"))
	}
	if !ok {
		panic(diag.Errorf(s.since(backslash), "unknown escape `\\%c`", r).
			WithHint("write `\\\\` for a backslash, or `/` in a path; the other escapes are `\\\"`, `\\n`, `\\t`, `\\{` and `\\}`").
			WithReplacement(s.since(backslash), `\`+s.since(backslash).Source()))
	}
	return char
}

// scanHole reads `{…}` in a text.
func (s *scanner) scanHole() textPart {
	inner := &scanner{file: s.file, pos: s.pos + 1, hole: s.ahead(1), depth: s.depth + 1, maxDepth: s.maxDepth}
	if inner.depth > s.maxDepth {
		panic(tooDeep(inner.hole, s.maxDepth))
	}
	tokens := inner.run()
	s.pos = inner.pos
	part := textPart{Span: s.since(inner.hole.Start), tokens: tokens}
	if len(tokens) == 1 {
		panic(diag.Errorf(part.Span, "there is nothing between these braces").WithHint(plainBraceHint))
	}
	return part
}

func (s *scanner) unclosedHole() *diag.Error {
	return diag.Errorf(s.hole, "this `{` is never closed").WithHint(plainBraceHint)
}
