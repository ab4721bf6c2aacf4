package lua

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
)

type comment struct {
	file      *diag.File
	lineStart int
	text      string
}

// asComment puts a space after the dashes, so that no text can open a long comment, and none can end a line.
// It normalises the text, as a wiki would.
func asComment(text string) string {
	var lines []string
	for line := range strings.SplitSeq(norm.NFC.String(text), "\n") {
		line = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, line)
		lines = append(lines, strings.TrimSpace("-- "+line))
	}
	return strings.Join(lines, "\n")
}

func withoutMarks(comment string) string {
	return strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(comment), "#"), " ")
}

// commentAbove returns the comments between a definition and the code before it, but not those that open the file.
func commentAbove(def *ir.Def) string {
	file := def.Span.File
	if file == nil {
		return ""
	}
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	lineStart := func(at int) int { return strings.LastIndexByte(file.Text[:at], '\n') + 1 }
	var lines []string
	start := lineStart(def.Span.Start)
	for ; start > 0; start = lineStart(start - 1) {
		line := file.Text[lineStart(start-1) : start-1]
		if !isBlank(line) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			break
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	if start == 0 {
		lines = lines[max(slices.IndexFunc(lines, isBlank), 0):]
	}
	var written []string
	for _, line := range lines {
		if isBlank(line) {
			written = append(written, "")
		} else {
			written = append(written, asComment(withoutMarks(line)))
		}
	}
	return strings.TrimLeft(strings.Join(written, "\n"), "\n")
}

// beforeComment matches a line of a model up to the first # that is not in quotes.
var beforeComment = regexp.MustCompile(`^([^"#]|"(\\.|[^"\\])*")*#`)

// commentsIn returns the comments on the lines of a definition.
func commentsIn(def *ir.Def, body *ir.Expr) []comment {
	file := def.Span.File
	if file == nil || body.Span.File != file {
		return nil
	}
	var comments []comment
	for at := def.Span.Start; at < body.Span.End; {
		line, _, _ := strings.Cut(file.Text[at:], "\n")
		if code := beforeComment.FindString(line); code != "" {
			comments = append(comments, comment{file, at, withoutMarks(line[len(code):])})
		}
		at += len(line) + 1
	}
	return comments
}
