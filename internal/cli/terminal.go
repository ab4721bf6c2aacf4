package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/write"
)

// stream is standard output or standard error.
type stream struct {
	io.Writer
	palette
	isTerminal bool
	width      int // in columns; 0 if it is not known
}

func newStream(w io.Writer) *stream {
	s := &stream{Writer: w}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file) {
		s.isTerminal, s.coloured = true, os.Getenv("NO_COLOR") == ""
		s.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return s
}

func isTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// palette colours text, or leaves it plain.
type palette struct{ coloured bool }

func (p palette) paint(code, text string) string {
	if !p.coloured || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p palette) bold(text string) string   { return p.paint("1", text) }
func (p palette) dim(text string) string    { return p.paint("2", text) }
func (p palette) bad(text string) string    { return p.paint("1;31", text) }
func (p palette) good(text string) string   { return p.paint("32", text) }
func (p palette) accent(text string) string { return p.paint("36", text) }

var printable = diag.Printable

// printer builds the text form of a result.
type printer struct {
	strings.Builder
	palette
}

func (p *printer) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// gap leaves a blank line, except at the start.
func (p *printer) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

// heading starts a part of the text, with a title that may be a user's.
func (p *printer) heading(title string) {
	p.gap()
	p.line("%s", p.bold(printable(title)))
}

// columns prints rows with their cells lined up.
func (p *printer) columns(indent string, layout write.Columns, rows [][]string) {
	columns := slices.Clone(layout)
	for _, row := range rows {
		for i := range row {
			row[i] = strings.ReplaceAll(printable(row[i]), "\n", " ")
		}
		columns.Measure(row)
	}
	for _, row := range rows {
		p.line("%s%s", indent, strings.TrimSuffix(string(columns.AppendLine(nil, row)), "\n"))
	}
}

// bar draws a share of the given width, in eighths of a column.
func bar(share float64, width int) string {
	eighths := int(share*float64(width*8) + 0.5)
	partial := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return strings.Repeat("█", eighths/8) + partial[eighths%8]
}
