package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
)

// A scanner cuts a whole text into tokens and pairs its brackets, so that the
// parser can look ahead freely. A mistake in a token is a panic with a *diag.Error.
type scanner struct {
	maxDepth int // of brackets, and of texts inside texts
	file     *diag.File
	pos      int
	tokens   []token
	open     []int // the brackets not yet closed, as indexes into tokens
	// outdented is the first bracket whose closer stands to the left of its
	// line. If a closer turns out to be missing, it is probably this one's.
	outdented diag.Span
	// hole is the `{` in a text that this scanner reads the inside of, if any.
	hole  diag.Span
	depth int // of texts within texts

	recovered    *Recovered // takes the mistakes, or is nil if the first ends the scanning
	unclosedOnes []int      // the brackets that have been given up
}

// symbols lists the longer ones first.
var symbols = strings.Fields("== != <= >= += -= .. + - * / ^ < > = ( ) [ ] { } , ; : .")

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func scan(file *diag.File, maxDepth int, recovered *Recovered) []token {
	s := &scanner{file: file, maxDepth: maxDepth, recovered: recovered}
	// Tokens are large, and most of the time would otherwise go to copying them as the slice grows.
	const bytesPerToken, mostReserved = 3, 1 << 15
	s.tokens = make([]token, 0, min(len(file.Text)/bytesPerToken+1, mostReserved))
	return s.run()
}

// run scans to the end of the file or of the hole. The last token is an endToken.
func (s *scanner) run() []token {
	for {
		t := s.skipBlanks()
		for !s.scanOrSkip(&t) {
			breaks := t.breaks
			t = s.skipBlanks()
			t.breaks += breaks
		}
		s.pairBrackets(&t)
		s.tokens = append(s.tokens, t)
		if t.kind == endToken {
			s.supplyClosers()
			return s.tokens
		}
	}
}

func (s *scanner) rest() string            { return s.file.Text[s.pos:] }
func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.rest(), prefix) }
func (s *scanner) since(start int) diag.Span {
	return diag.Span{File: s.file, Start: start, End: s.pos}
}
func (s *scanner) inHole() bool    { return s.hole.File != nil }
func (s *scanner) atLineEnd() bool { return s.rest() == "" || s.sees("\n") || s.sees("\r") }

// ahead returns the span of the next n bytes.
func (s *scanner) ahead(n int) diag.Span {
	return diag.Span{File: s.file, Start: s.pos, End: s.pos + n}
}

// skipBlanks passes white space and comments, and returns a token that records them.
func (s *scanner) skipBlanks() token {
	var t token
	start := s.pos
	if start == 0 {
		t.breaks = 1
	}
	for {
		r, size := utf8.DecodeRuneInString(s.rest())
		switch {
		case s.inHole() && (s.atLineEnd() || r == '#'):
			panic(s.unclosedHole())
		case r == '#':
			lineStart := s.pos
			for !s.atLineEnd() {
				s.pos++
			}
			text := strings.TrimRightFunc(s.since(lineStart).Source(), isBlank)
			t.comments = append(t.comments, comment{text, t.breaks})
			t.breaks = 0
		case isBlank(r):
			if r == '\n' || r == '\r' && !s.sees("\r\n") {
				t.breaks++
			}
			s.pos += size
		default:
			t.spaced = s.pos > start
			return t
		}
	}
}

func (s *scanner) scanToken(t *token) tokenKind {
	r, size := utf8.DecodeRuneInString(s.rest())
	switch {
	case size == 0:
		return endToken
	case r == '}' && s.inHole() && len(s.open) == 0:
		s.pos++
		return endToken
	case startsName(r):
		if dice := s.scanWord(); dice != nil {
			t.literal = dice
			return numberToken
		}
		return wordToken
	case s.seesDigit(0) || r == '.' && s.seesDigit(1):
		t.literal = s.scanNumber()
		return numberToken
	case r == '"' || r == '\'':
		t.parts = s.scanText()
		return textToken
	}
	if err := s.foreignSymbol(t); err != nil {
		panic(err)
	}
	for _, symbol := range symbols {
		if s.sees(symbol) {
			s.pos += len(symbol)
			return symbolToken
		}
	}
	switch {
	case r == utf8.RuneError && size == 1:
		panic(diag.Errorf(s.ahead(1), "this text is not in UTF-8").WithHint("save the file as UTF-8"))
	case !unicode.IsGraphic(r):
		panic(diag.Errorf(s.ahead(size), "unexpected invisible character %U", r).WithHint("delete it").WithRemoval(s.ahead(size)))
	case s.inHole():
		panic(diag.Errorf(s.ahead(size), "unexpected character `%c` between `{` and `}`", r).WithHint(plainBraceHint))
	}
	panic(diag.Errorf(s.ahead(size), "unexpected character `%c`", r))
}

// pairBrackets keeps track of open brackets; t is about to join s.tokens.
func (s *scanner) pairBrackets(t *token) {
	if t.isOpener() {
		s.open = append(s.open, len(s.tokens))
		if len(s.open) > s.maxDepth {
			panic(tooDeep(t.Span, s.maxDepth))
		}
		return
	}
	if t.kind != endToken && !t.isCloser() {
		return
	}
	if !s.closesInnermost(t) {
		s.mendBrackets(t)
	}
	if t.kind == endToken || t.text == unreadable {
		return
	}
	opener := s.innermost()
	if s.outdented.File == nil && t.startsLine() && indentation(t.Span) < indentation(opener.Span) {
		s.outdented = opener.Span
	}
	opener.closer = len(s.tokens)
	s.open = s.open[:len(s.open)-1]
}

func (s *scanner) innermost() *token { return &s.tokens[s.open[len(s.open)-1]] }

func (s *scanner) closesInnermost(t *token) bool {
	return len(s.open) > 0 && t.text == closers[s.innermost().text]
}

func closesNothing(t *token) *diag.Error {
	return diag.Errorf(t.Span, "this `%s` closes nothing", t.text).WithHint("remove it, or add the opening bracket").WithRemoval(t.Span)
}

func (s *scanner) unclosed(opener diag.Span, found *token) *diag.Error {
	if found.kind == endToken && s.outdented.Start > opener.Start && s.outdented.Source() == opener.Source() {
		opener = s.outdented
	}
	err := diag.Errorf(opener, "this `%s` is never closed", opener.Source()).
		WithHint("add the missing `%s`", closers[opener.Source()])
	if found.kind != endToken {
		return err.WithNote(found.Span, "this `%s` does not match it", found.text)
	}
	return err
}

// indentation measures the white space that opens the line on which at starts.
func indentation(at diag.Span) int {
	text := at.File.Text
	line := text[strings.LastIndexAny(text[:at.Start], "\r\n")+1 : at.Start]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
