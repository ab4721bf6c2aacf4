package diag

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// Style decorates the parts of a rendered message. A nil field leaves its part plain.
type Style struct {
	Place, Error, Marker, Hint func(string) string
	Wording                    Wording
}

// A long line is cut to this many characters on either side of the mistake.
const excerptReach = 80

// All returns the mistakes in err. Any other error becomes one with no place.
func All(err error) List {
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if one, ok := errors.AsType[*Error](err); ok {
		return List{one}
	}
	return List{{Message: err.Error(), Cause: err}}
}

// Render writes each mistake, with a blank line between them.
func (l List) Render(style Style) string {
	parts := make([]string, len(l))
	for i, e := range l {
		parts[i] = e.Render(style)
	}
	return strings.Join(parts, "\n\n")
}

// Render writes the place and the cause, the line with a marker under it, the notes and the fix.
func (e *Error) Render(style Style) string {
	var b strings.Builder
	writeMessage(&b, style, e.Span, paint(style.Error, "error: ")+Printable(e.Message))
	for _, note := range e.Notes {
		b.WriteByte('\n')
		writeMessage(&b, style, note.Span, "note: "+Printable(note.Words(style.Wording)))
	}
	if help := e.Help(style.Wording); help != "" {
		b.WriteString("\n" + paint(style.Hint, "hint: ") + Printable(help))
	}
	return b.String()
}

func writeMessage(b *strings.Builder, style Style, at Span, message string) {
	if at.File == nil {
		b.WriteString(message)
		return
	}
	line, column := at.Position()
	before, marked, after := excerpt(at)
	gutter := fmt.Sprintf("  %d", line)
	fmt.Fprintf(b, "%s %s\n", paint(style.Place, fmt.Sprintf("%s:%d:%d:", Printable(at.File.Name), line, column)), message)
	fmt.Fprintf(b, "%s | %s\n", gutter, before+marked+after)
	fmt.Fprintf(b, "%*s | %*s%s", len(gutter), "", displaywidth.String(before), "",
		paint(style.Marker, strings.Repeat("^", max(1, displaywidth.String(marked)))))
}

// excerpt splits the span's first line around it, made safe and short enough for a terminal.
func excerpt(at Span) (before, marked, after string) {
	rest, _, _ := strings.Cut(at.File.Text[at.Start:], "\n")
	rest = strings.TrimRight(rest, "\r")
	end := min(len(rest), at.End-at.Start)
	head := columns(at.File.Text[at.lineStart():at.Start])
	middle := columns(rest[:end])
	tail := columns(rest[end:])
	if len(head) > excerptReach {
		head = append([]rune("…"), head[len(head)-excerptReach:]...)
	}
	if len(middle) > excerptReach {
		middle, tail = middle[:excerptReach], []rune("…")
	}
	if len(tail) > excerptReach {
		tail = append(tail[:excerptReach], '…')
	}
	return string(head), string(middle), string(tail)
}

// Printable keeps a user's text from commanding the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

// columns returns part of a line with no tabs, so that a marker lines up under it.
func columns(part string) []rune { return []rune(strings.ReplaceAll(Printable(part), "\t", " ")) }

func paint(with func(string) string, s string) string {
	if with == nil {
		return s
	}
	return with(s)
}
