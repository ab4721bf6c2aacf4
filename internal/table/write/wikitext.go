package write

import (
	"fmt"
	"strings"
)

// A space always follows a pipe, since "|-5" would start a row and lose the number.
var wikitext = markup{open: openWikitext, row: addWikitextRow, close: "|}\n"}

func openWikitext(out *buffer, first piece) {
	out.add(`{| class="wikitable" style="text-align: ` + first.alignment() + "\"\n")
	if first.title.Text != "" {
		out.add("|+ " + wikiCell(&first.title, 1, 1) + "\n")
	}
}

// addWikitextRow puts neighbouring headers on one line, and neighbouring figures on one line.
func addWikitextRow(out *buffer, m matrix, i int) {
	out.add("|-")
	previous := ""
	for j, b := range m[i] {
		rows, columns := m.span(i, j)
		if rows == 0 {
			continue
		}
		mark := "!"
		if b.role == figure {
			mark = "|"
		}
		if mark == previous {
			out.add(" " + mark + mark)
		} else {
			out.add("\n" + mark)
		}
		previous = mark
		if b.Text != "" || b.role != figure {
			out.add(" " + wikiCell(b, rows, columns))
		}
	}
	out.addByte('\n')
}

func wikiCell(b *box, rows, columns int) string {
	text := b.Text
	if b.Kind == Text {
		text = escapeWikitext(text)
	}
	if attributes := b.attributes(rows, columns); attributes != "" {
		return attributes[1:] + " | " + text
	}
	return text
}

// escapeWikitext writes as a character reference whatever MediaWiki would act on, and leaves the rest readable.
func escapeWikitext(text string) string {
	text = oneLine(text)
	var b strings.Builder
	for i := range len(text) {
		switch c := text[i]; {
		case !isWikiMarkup(text, i):
			b.WriteByte(c)
		case c == '&' || c == '<' || c == '>':
			b.WriteString(escapeHTML(string(c)))
		default:
			fmt.Fprintf(&b, "&#%d;", c)
		}
	}
	return b.String()
}

func isWikiMarkup(text string, i int) bool {
	c, before, after := text[i], text[:i], text[i+1:]
	isDoubled := after != "" && after[0] == c || before != "" && before[i-1] == c
	switch c {
	case '|', '[', ']', '{', '}', '<', '>', '&':
		return true
	case '\'', '~', '_', '!': // italics, signatures, switches and header cells
		return isDoubled || i == 0 || after == "" && c == '\''
	case ':': // which would complete a link, as in "https:" or "mailto:"
		return i == 0 || after != "" && after[0] != ' '
	case ' ':
		return i == 0 || strings.HasSuffix(before, "ISBN") || strings.HasSuffix(before, "RFC") || strings.HasSuffix(before, "PMID")
	case '-':
		return i == 0 && isDoubled
	}
	return i == 0 && strings.IndexByte("*#;=", c) >= 0
}
