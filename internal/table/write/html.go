package write

import (
	"slices"
	"strconv"
	"strings"
)

// HTML is written as bare tables, for a page whose own style sheet dresses them.
var htmlMarkup = markup{open: openHTML, row: addHTMLRow, close: "</table>\n"}

func openHTML(out *buffer, first piece) {
	out.add(`<table style="text-align: ` + first.alignment() + "\">\n")
	if title := &first.title; title.Text != "" {
		out.add("<caption" + title.attributes(1, 1) + ">" + escapeHTML(title.Text) + "</caption>\n")
	}
}

func addHTMLRow(out *buffer, m matrix, i int) {
	out.add("<tr>")
	for j, b := range m[i] {
		tag := "th"
		if b.role == figure {
			tag = "td"
		}
		if rows, columns := m.span(i, j); rows > 0 {
			out.add("<" + tag + b.attributes(rows, columns) + ">" + escapeHTML(b.Text) + "</" + tag + ">")
		}
	}
	out.add("</tr>\n")
}

// attributes returns those of a cell in HTML or wikitext, each after a space.
func (b *box) attributes(rows, columns int) string {
	var all string
	if b.role == sideHeader { // a screen reader takes any other header to be a column's
		all = ` scope="row"`
	}
	if rows > 1 {
		all += ` rowspan="` + strconv.Itoa(rows) + `"`
	}
	if columns > 1 {
		all += ` colspan="` + strconv.Itoa(columns) + `"`
	}
	if b.paint != (paint{}) {
		all += ` style="` + b.paint.css() + `"`
	}
	return all
}

// alignment suits the figures that a page starts with.
func (p piece) alignment() string {
	isWords := func(b *box) bool { return b.role == figure && b.Kind != Number && b.Text != "" }
	if slices.ContainsFunc(p.rows, func(row []*box) bool { return slices.ContainsFunc(row, isWords) }) {
		return "center"
	}
	return "right"
}

// Braces and square brackets are escaped too, since many sites pass their pages through a template engine or a wiki.
var htmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "{", "&#123;", "[", "&#91;")

func escapeHTML(text string) string { return htmlEscapes.Replace(oneLine(text)) }
