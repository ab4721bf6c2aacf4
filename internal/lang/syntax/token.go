package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a name or a keyword: only the parser can tell which
	numberToken           // a number or dice
	textToken
	symbolToken
)

// A token carries the white space and comments before it, so that the parser
// never has to skip them and the formatter loses none.
type token struct {
	diag.Span
	kind     tokenKind
	text     string    // as written
	breaks   int       // line breaks since the previous token or comment
	spaced   bool      // something separates it from the previous token
	comments []comment // since the previous token
	literal  Node      // of a numberToken
	parts    []textPart
	closer   int // of an opening bracket: the index of its partner
	layout
}

// A comment runs from `#` to the end of its line.
type comment struct {
	text   string
	breaks int // line breaks since the previous token or comment; 0 after code
}

// A textPart is literal characters or, if it has tokens, an expression in `{…}`.
type textPart struct {
	diag.Span
	value  string
	tokens []token
}

// layout is what the parser learns about a token for the formatter.
type layout struct {
	tightBefore, tightAfter bool
	// A token that starts a line is indented one level more than the line of
	// the token at index anchor, or the same if it is flush.
	anchor int
	flush  bool
	placed bool
}

func (l *layout) place(anchor int, flush bool) { l.anchor, l.flush, l.placed = anchor, flush, true }

// margin is the anchor of a top-level declaration.
const margin = -1

func (t *token) startsLine() bool { return t.breaks > 0 }

func (t *token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

func (t *token) isOpener() bool     { return t.is("(", "[", "{") }
func (t *token) isCloser() bool     { return t.is(")", "]", "}") }
func (t *token) isAssignment() bool { return t.is("=", "+=", "-=") }

// isOperator reports whether t can stand between two operands.
func (t *token) isOperator() bool { return precedences[t.text] != 0 && !t.is("not") }

// isJoiningWord reports whether t is a word that can follow a whole operand.
func (t *token) isJoiningWord() bool {
	return t.kind == wordToken && (t.isOperator() || t.is("then", "else", "step"))
}

// isAtom reports whether t is a word or a literal.
func (t *token) isAtom() bool { return t.kind != endToken && t.kind != symbolToken }

func (t *token) startsOperand() bool { return t.isAtom() || t.isOpener() || t.is("-", "+") }

// describe names the token in a message.
func (t *token) describe() string {
	switch {
	case t.text == "":
		return "the end of the text"
	case t.kind == textToken:
		return "a quoted text"
	}
	return "`" + t.text + "`"
}

// IsName reports whether s can be written as a name in a model.
func IsName(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return startsName(first) && nameLength(s) == len(s)
}

// Names returns the words of a text that could be names, without parsing it.
func Names(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return !continuesName(r) }), func(word string) bool { return !IsName(word) })
}

func continuesName(r rune) bool { return startsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// nameLength counts the bytes at the start of s that may be part of a name.
func nameLength(s string) int {
	return len(s) - len(strings.TrimLeftFunc(s, continuesName))
}

// isBlank reports whether r is white space, or one of the invisible
// characters that editors and web pages leave behind.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\ufeff\u200b\u200e\u200f\u2060", r)
}
