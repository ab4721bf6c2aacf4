package syntax

// The formatter prints the tokens, not the tree, so it cannot lose a comment
// or move a line break. Parsing comes first: it rejects broken text, and leaves
// in each token's layout what only the grammar knows, such as whether a minus
// is a sign and which line a continuation hangs from.

import (
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
)

const (
	indentUnit = "  "
	commentGap = 2 // spaces between code and the comment after it
)

// Format returns a model's text with its spacing and indentation tidied. It
// keeps the line breaks, the comments and the meaning. Its error is as for Parse.
func (r Reader) Format(source *diag.File) (string, error) {
	recovered, tokens := r.read(source)
	if len(recovered.Mistakes) > 0 {
		return "", recovered.Mistakes
	}
	return joinLines(layOut(tokens)), nil
}

// A line of output. It is blank if it has neither code nor a comment.
type line struct {
	indent  int
	code    []byte
	comment string
}

func (l line) hasTrailingComment() bool { return len(l.code) > 0 && l.comment != "" }
func (l line) width() int               { return l.indent*len(indentUnit) + utf8.RuneCount(l.code) }

// layOut deals tokens and comments into lines.
func layOut(tokens []token) []line {
	var lines []line
	startLine := func(breaks, indent int) {
		if breaks > 1 && len(lines) > 0 {
			lines = append(lines, line{})
		}
		lines = append(lines, line{indent: indent})
	}
	indents := make([]int, len(tokens)) // of the line that each token is on
	for i := range tokens {
		t := &tokens[i]
		indent := t.indent(indents)
		for _, c := range t.comments {
			switch {
			case c.breaks > 0 && t.isCloser():
				startLine(c.breaks, indent+1)
			case c.breaks > 0:
				startLine(c.breaks, indent)
			}
			lines[len(lines)-1].comment = c.text
		}
		if t.kind == endToken {
			break
		}
		if t.startsLine() {
			startLine(t.breaks, indent)
		}
		current := &lines[len(lines)-1]
		if !t.startsLine() && spaceBetween(&tokens[i-1], t) {
			current.code = append(current.code, ' ')
		}
		current.code = append(current.code, t.text...)
		indents[i] = current.indent
	}
	return lines
}

// indent returns the level of a line that starts with t, given those of the tokens before it.
func (t *token) indent(indents []int) int {
	switch {
	case t.kind == endToken || t.anchor == margin:
		return 0
	case t.flush:
		return indents[t.anchor]
	}
	return indents[t.anchor] + 1
}

func spaceBetween(left, right *token) bool {
	switch {
	case left.is("..") && right.text[0] == '.':
		return true // `1...5` would not scan
	case left.tightAfter || left.is("(", "[", ".", ".."):
		return false
	case right.tightBefore || right.is(")", "]", ",", ";", ":", ".."):
		return false
	}
	return !left.is("{") || !right.is("}")
}

// joinLines writes the lines, aligning the trailing comments of neighbours.
func joinLines(lines []line) string {
	var out strings.Builder
	column := 0
	for i, l := range lines {
		out.WriteString(strings.Repeat(indentUnit, l.indent))
		out.Write(l.code)
		if l.hasTrailingComment() {
			if i == 0 || !lines[i-1].hasTrailingComment() {
				column = commentColumn(lines[i:])
			}
			out.WriteString(strings.Repeat(" ", column-l.width()))
		}
		out.WriteString(l.comment)
		out.WriteByte('\n')
	}
	return out.String()
}

// commentColumn returns where the comments go in the run of commented code that opens lines.
func commentColumn(lines []line) int {
	widest := 0
	for _, l := range lines {
		if !l.hasTrailingComment() {
			break
		}
		widest = max(widest, l.width())
	}
	return widest + commentGap
}
