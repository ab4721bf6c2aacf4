package syntax

import "strings"

// OneLine returns a piece of a model's text without its comments and line breaks, for quoting in a message.
func OneLine(source string) string {
	var joined string
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(withoutComment(line))
		switch {
		case line == "":
		case joined == "":
			joined = line
		case breakSeparates(joined, line):
			joined += ", " + line
		default:
			joined += " " + line
		}
	}
	return joined
}

// breakSeparates reports whether a line break stands between two arms or statements, and does not just continue one.
func breakSeparates(before, after string) bool {
	lastWord := before[strings.LastIndexByte(before, ' ')+1:]
	firstWord, _, _ := strings.Cut(after, " ")
	switch {
	case strings.ContainsAny(before[len(before)-1:], "{[(,;:=+-*/^<>"), strings.ContainsAny(after[:1], "}])+*/"):
		return false
	case lastWord == "and", lastWord == "or", lastWord == "then", lastWord == "else", firstWord == "else", firstWord == "then":
		return false
	}
	opener := strings.LastIndexAny(before, "{")
	return opener >= 0 && strings.Count(before[opener:], "(")+strings.Count(before[opener:], "[") ==
		strings.Count(before[opener:], ")")+strings.Count(before[opener:], "]")
}

func withoutComment(line string) string {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch char := line[i]; {
		case quote != 0 && char == '\\':
			i++
		case char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\''):
			quote = char
		case quote == 0 && char == '#':
			return line[:i]
		}
	}
	return line
}
