// Package chars holds the small questions about text that every stage of reading a table asks.
package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tidy makes texts that look alike equal: single plain spaces, composed
// accents, ordinary digits, and nothing invisible.
func Tidy(text string) string {
	text = strings.Trim(text, " ")
	if isTidy(text) {
		return text
	}
	text = withoutColours(text)
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), strings.ContainsRune("\u00ad\u200b\u200e\u200f\u2060\ufeff", r):
			return -1
		case r >= '０' && r <= '９', strings.ContainsRune("％＋－．", r):
			return r - '０' + '0'
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

// withoutColours drops a terminal's colour codes.
func withoutColours(text string) string {
	pieces := strings.Split(text, "\x1b[")
	for i, piece := range pieces[1:] {
		pieces[i+1] = strings.TrimPrefix(strings.TrimLeft(piece, "0123456789;"), "m")
	}
	return strings.Join(pieces, "")
}

func isTidy(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf-1 || c == ' ' && text[i+1] == ' ' {
			return false
		}
	}
	return true
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// HasDigits reports whether text has an ASCII digit.
func HasDigits(text string) bool { return strings.ContainsAny(text, "0123456789") }

// HasPrefixFold is strings.HasPrefix in any letter case.
func HasPrefixFold(text, prefix string) bool {
	const smallLetter = 0x20 // most prefixes differ in their first byte
	if len(text) < len(prefix) || prefix != "" && text[0]|smallLetter != prefix[0]|smallLetter {
		return false
	}
	return strings.EqualFold(text[:len(prefix)], prefix)
}

// AllDigits reports whether text has nothing but ASCII digits.
func AllDigits(text string) bool {
	for i := range len(text) {
		if !IsDigit(text[i]) {
			return false
		}
	}
	return true
}

// StartsWithLetter reports whether text starts with a letter of any script.
func StartsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}

// IsOneOf reports whether word is among the words, which are parted by spaces.
func IsOneOf(word, words string) bool {
	for other := range strings.SplitSeq(words, " ") {
		if other == word {
			return true
		}
	}
	return false
}

// IndexFold is strings.Index in any letter case, for a target that starts with a mark.
func IndexFold(s, target string) int {
	for at := range len(s) {
		if s[at] == target[0] && HasPrefixFold(s[at:], target) {
			return at
		}
	}
	return -1
}
