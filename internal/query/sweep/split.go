package sweep

import (
	"iter"
	"strings"
)

// outside yields the position of each byte of text that is not within brackets or double quotes, nor one of them.
func outside(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, quoted := 0, false
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case c == '"':
				quoted = !quoted
			case quoted && c == '\\':
				i++
			case quoted:
			case c == '(' || c == '[' || c == '{':
				depth++
			case depth > 0 && (c == ')' || c == ']' || c == '}'):
				depth--
			case depth == 0 && !yield(i):
				return
			}
		}
	}
}

// splitOutside splits text at each separator that is outside brackets and quotes.
func splitOutside(text string, separator byte) []string {
	var parts []string
	start := 0
	for i := range outside(text) {
		if text[i] == separator {
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}

// SplitAxis returns an axis for each of the values or ranges that `name=values` lists.
func SplitAxis(text string) (axes []string) {
	name, values, hasValues := strings.Cut(text, "=")
	if !hasValues {
		return []string{text}
	}
	for _, piece := range splitOutside(values, ',') {
		axes = append(axes, name+"="+piece)
	}
	return axes
}

// cutOutside is strings.Cut at the first separator that is outside brackets and quotes.
func cutOutside(text, separator string) (before, after string, found bool) {
	for i := range outside(text) {
		if strings.HasPrefix(text[i:], separator) {
			return text[:i], text[i+len(separator):], true
		}
	}
	return text, "", false
}

func unquote(text string) string {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}
