package read

import (
	"strings"
	"unicode/utf8"
)

// line is one line of the copy.
type line struct {
	start int
	text  string
}

func (l line) end() int { return l.start + len(l.text) }

// from returns the end of the line, which rest is.
func (l line) from(rest string) line { return line{l.end() - len(rest), rest} }

// content is the line without the space around it.
func (l line) content() string { return strings.Trim(l.text, " \t\u00a0\x00") }

func (r *pageReader) lines() []line {
	var lines []line
	start, blanks := 0, 0
	for text := range strings.SplitSeq(string(r.rest), "\n") {
		// Of the blank lines that reading leaves behind, a few part what is around them as well as many.
		const enough = 3
		l := line{start, text}
		blanks++
		if l.content() != "" {
			blanks = 0
		}
		if blanks <= enough {
			lines = append(lines, l)
		}
		start += len(text) + 1
	}
	return lines
}

// between returns the part of the line from one word to another.
func (l line) between(first, last line) line {
	return line{first.start, l.text[first.start-l.start : last.end()-l.start]}
}

func splitLine(l line, separator string) []line {
	var fields []line
	at := l.start
	for field := range strings.SplitSeq(l.text, separator) {
		fields = append(fields, line{at, field})
		at += len(field) + len(separator)
	}
	return fields
}

func withoutBlanks(fields []line) []line {
	kept := fields[:0]
	for _, field := range fields {
		if text := field.content(); text != "" {
			kept = append(kept, line{field.start + strings.Index(field.text, text), text})
		}
	}
	return kept
}

// wordsOf splits at spaces, and keeps a bracket with the word before it.
func wordsOf(l line) []line {
	var words []line
	depth := 0
	for _, word := range withoutBlanks(splitLine(line{l.start, strings.ReplaceAll(l.text, "\u00a0", "  ")}, " ")) {
		if len(words) > 0 && (depth > 0 || word.text[0] == '(' || word.text == "%") {
			words[len(words)-1] = l.between(words[len(words)-1], word)
		} else {
			words = append(words, word)
		}
		depth += strings.Count(word.text, "(") - strings.Count(word.text, ")")
	}
	return words
}

func (r *pageReader) cells(fields []line, kinds trait) []Cell {
	row := make([]Cell, len(fields))
	for j, field := range fields {
		row[j] = r.cell(field.start, field.end(), kinds)
	}
	return row
}

// isRule reports whether a line is only drawn.
func isRule(text string) bool {
	return len(text) >= 3 && strings.TrimFunc(text, func(r rune) bool {
		return r >= '─' && r <= '╿' || strings.ContainsRune("-=+|:_~* ", r)
	}) == "" && (strings.Contains(text, "--") || strings.ContainsAny(text, "=_─━═~*"))
}

const bars = "|│┃║"

// barFields splits a line at its pipes or box-drawing bars. Those at its ends are only a frame.
func barFields(l line) []line {
	var fields []line
	start := 0
	for at, c := range l.text {
		if (c == '|' || c >= utf8.RuneSelf) && strings.ContainsRune(bars, c) && (at == 0 || l.text[at-1] != '\\') {
			fields = append(fields, line{l.start + start, l.text[start:at]})
			start = at + utf8.RuneLen(c)
		}
	}
	if last := (line{l.start + start, l.text[start:]}); last.content() != "" {
		fields = append(fields, last)
	}
	// Where lines have no frame, a wide blank before the first bar is an empty cell.
	isFramed := l.from(l.text[start:]).content() == ""
	if len(fields) > 0 && strings.Trim(fields[0].content(), "> ") == "" && (isFramed || len(fields[0].text) < 3) {
		return fields[1:]
	}
	return fields
}
