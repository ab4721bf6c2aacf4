package write

import (
	"io"
	"slices"
	"strings"
	"unicode"
)

// writeMarkdown writes a pipe table for each page. Markdown has no spans, so
// row keys repeat and nested column keys share one header.
func writeMarkdown(w io.Writer, t *Table, _ Options) error {
	out := buffer{w: w}
	gap := ""
	for line, err := range t.Lines {
		if err != nil {
			return err
		}
		if line.StartsPage {
			out.add(gap)
			addMarkdownHeader(&out, t, line)
			gap = "\n"
		}
		for _, cells := range [][]Cell{line.Keys, line.Cells} {
			for _, cell := range cells {
				out.add("| " + escapeMarkdown(cell.Text) + " ")
			}
		}
		out.add("|\n")
		if err := out.spill(); err != nil {
			return err
		}
	}
	return out.flush()
}

// addMarkdownHeader aligns each column by what the page's first line holds.
func addMarkdownHeader(out *buffer, t *Table, first *Line) {
	if title := t.Title(first); title != "" {
		out.add("**" + escapeMarkdown(strings.TrimSpace(title)) + "**\n\n")
	}
	for _, name := range t.Rows {
		out.add("| " + escapeMarkdown(name) + " ")
	}
	for column := range t.Width() {
		out.add("| " + escapeMarkdown(t.flatHeading(column, t.HeadsResults())) + " ")
	}
	out.add("|\n")
	for _, cell := range slices.Concat(first.Keys, first.Cells) {
		if cell.Kind == Number {
			out.add("| ---: ")
		} else {
			out.add("| --- ")
		}
	}
	out.add("|\n")
}

// escapeMarkdown keeps text from becoming markup. An underscore inside a word
// means nothing to Markdown, and is left alone so that names stay readable.
func escapeMarkdown(text string) string {
	const special = "\\|*_`[]<&~$"
	text = oneLine(text)
	if !strings.ContainsAny(text, special) {
		return text
	}
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var b strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '&':
			b.WriteString("&amp;")
		case r == '_' && inWord(i-1) && inWord(i+1), !strings.ContainsRune(special, r):
			b.WriteRune(r)
		default:
			b.WriteString(`\` + string(r))
		}
	}
	return b.String()
}
