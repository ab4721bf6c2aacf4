package read

import (
	"path"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

// formatOf goes by the options, and then by the extension.
func formatOf(file *diag.File, opts Options) string {
	extension := strings.ToLower(path.Ext(file.Name))
	switch {
	case opts.ReadAs != "":
		return opts.ReadAs
	case opts.Delimiter != "", chars.IsOneOf(extension, ".csv .tsv .tab"):
		return "csv"
	case chars.IsOneOf(extension, ".json .jsonl .ndjson"):
		return "json"
	case chars.IsOneOf(extension, ".wiki .wikitext .mediawiki .html .htm .xhtml .md .markdown .bbcode .bb"):
		return "page"
	}
	return guessFormat(file.Text)
}

// refuseMisnamed keeps JSON or a page from being read as CSV only because of its name.
func refuseMisnamed(file *diag.File, opts Options) error {
	if opts.ReadAs != "" || opts.Delimiter != "" {
		return nil
	}
	start := strings.TrimSpace(file.Text[:min(len(file.Text), 1<<10)])
	firstLine, _, _ := strings.Cut(start, "\n")
	var format string
	switch {
	case strings.IndexAny(start, "[{") == 0 && looksLikeJSON(file.Text):
		format = "json"
	case hasTableMarkup(firstLine), strings.HasPrefix(start, "<!"), strings.HasPrefix(start, "|") && hasColumnRule(start):
		format = "page"
	default:
		return nil
	}
	return diag.Unplaced("%s is named as CSV, but it does not look like that", file.Name).
		WithRemedy(diag.Set("read-as", "name its format", format), diag.Advise("rename it"))
}

// guessFormat is for text that was pasted, or whose name says nothing. What is not plainly JSON or CSV is a page, which may hold anything.
func guessFormat(text string) string {
	const enough = 16 << 10
	sample := text[:min(lineEnd(text, min(len(text), enough)), sampleBytes)]
	switch {
	case looksLikeJSON(text):
		return "json"
	case hasTableMarkup(text), hasColumnRule(text[:min(len(text), sampleBytes)]), strings.HasPrefix(text, "<") && strings.Contains(sample, "</"):
		return "page"
	}
	file := &diag.File{Text: sample}
	delimiter, share := findDelimiter(file)
	table, err := readDelimited(file, delimiter)
	switch {
	case err != nil && share >= 0.5:
		return "csv" // for the sake of its message
	case err != nil, len(table.Rows) == 0:
		return "page"
	case share == 0 && 2*countLoneFigures(table) >= len(table.Rows):
		return "csv" // of one column
	case share >= 0.5 && delimiter != "|" && (delimiter == "\t" || !splitsText(table)):
		return "csv"
	}
	return "page"
}

// splitsText reports whether the first line with a delimiter is no header, but prose or
// figures with commas in them, as in "Level 2: 1,250 XP" and "2   1,250".
func splitsText(table *Table) bool {
	const digits = "0123456789"
	row := table.Rows[max(slices.IndexFunc(table.Rows, func(row []Cell) bool { return len(row) > 1 }), 0)]
	first := row[0].Span.To(row[len(row)-1].Span).Source()
	isProse := strings.Contains(first, ": ") || strings.Contains(first, ", ") && strings.TrimRight(first, ".:!?") != first
	hasGap := slices.ContainsFunc(row, func(c Cell) bool { return strings.Contains(c.Span.Source(), "  ") })
	isBetweenDigits := len(row) > 1 && strings.TrimRight(row[0].Text, digits) != row[0].Text && strings.IndexAny(row[1].Text, digits) == 0
	cutsFigures := isBetweenDigits && strings.Contains(row[0].Text+row[1].Text, " ")
	return isProse || hasGap || cutsFigures
}

// countLoneFigures counts the rows that start with a figure that could not be two, as "1 -> 5" could.
func countLoneFigures(table *Table) int {
	n := 0
	for _, row := range table.Rows {
		if row[0].isFigure() && len(strings.Fields(row[0].Text)) == 1 {
			n++
		}
	}
	return n
}

func countAllFigures(table *Table) int {
	n := 0
	for _, row := range table.Rows {
		n += countFigures(row)
	}
	return n
}

func hasTableMarkup(text string) bool {
	return hasWikiTable(text) || strings.Contains(text, "}}\n{{") || chars.IndexFold(text, "<table") >= 0 || chars.IndexFold(text, "[table") >= 0
}

// hasColumnRule reports whether a line is drawn under a header, with a stroke for each column.
func hasColumnRule(text string) bool {
	for l := range strings.Lines(text) {
		l = strings.TrimSpace(l)
		if isMarkdownRule(l) || isStrokedRule(l) {
			return true
		}
	}
	return false
}
