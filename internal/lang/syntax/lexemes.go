package syntax

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// LexemeKind is what sort of token a Lexeme is.
type LexemeKind uint8

// The kinds of Lexeme.
const (
	Symbol  LexemeKind = iota // or something that cannot be read
	Word                      // a name or a keyword
	Numeral                   // a number or dice
	Quoted                    // a text, which may lack its closing quote
)

// Lexeme is a token as an editor needs it.
type Lexeme struct {
	diag.Span
	Kind       LexemeKind
	StartsLine bool
	Partner    int        // of an opening bracket: the index of its closer. Otherwise 0
	Inner      [][]Lexeme // of a text: what stands in each `{…}`
}

// Lexemes cuts up a text that may have mistakes. Every bracket is paired: a closer that the text lacks has an empty span.
// It returns nothing for a text that is past the limits.
func (r Reader) Lexemes(source *diag.File) []Lexeme {
	var pastLimits error
	defer catch(&pastLimits)
	return lexemesOf(r.newParser(source, &Recovered{}).tokens)
}

func lexemesOf(tokens []token) []Lexeme {
	lexemes := make([]Lexeme, len(tokens)-1) // the last is the end
	for i := range lexemes {
		t := &tokens[i]
		lexeme := Lexeme{Span: t.Span, StartsLine: t.startsLine(), Partner: t.closer}
		switch {
		case t.kind == wordToken:
			lexeme.Kind = Word
		case t.kind == numberToken:
			lexeme.Kind = Numeral
		case strings.IndexAny(t.Source(), `"'`) == 0:
			lexeme.Kind = Quoted
		}
		for _, part := range t.parts {
			if part.tokens != nil {
				lexeme.Inner = append(lexeme.Inner, lexemesOf(part.tokens))
			}
		}
		lexemes[i] = lexeme
	}
	return lexemes
}
