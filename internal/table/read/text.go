package read

import (
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/diag"
)

// trimmed returns the span of file.Text[start:end] without the space around it.
func trimmed(file *diag.File, start, end int) diag.Span {
	source := file.Text[start:end]
	rest := strings.TrimLeftFunc(source, unicode.IsSpace)
	if rest == "" {
		return pointAt(file, start)
	}
	start += len(source) - len(rest)
	return diag.Span{File: file, Start: start, End: start + len(strings.TrimRightFunc(rest, unicode.IsSpace))}
}

func pointAt(file *diag.File, at int) diag.Span { return diag.Span{File: file, Start: at, End: at} }

// lineEnd returns where the line that holds text[at] ends.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

// Key is a header without its letter case, spacing and punctuation: equal keys name the same column.
func Key(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}
