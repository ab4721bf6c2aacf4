package read

import (
	"path"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

// formatOf goes by the text wherever the text is clear, as files are often misnamed.
func formatOf(file *diag.File, opts Options) string {
	extension := strings.ToLower(path.Ext(file.Name))
	switch {
	case opts.ReadAs != "":
		return opts.ReadAs
	case opts.Delimiter != "":
		return "csv"
	case looksLikeJSON(file.Text):
		return "json"
	}
	const shortest, longest = 16 << 10, 256 << 10
	sample := &diag.File{Text: file.Text[:min(lineEnd(file.Text, min(len(file.Text), shortest)), longest)]}
	delimiter, share := findDelimiter(sample)
	namedCSV := extension == ".csv" || extension == ".tsv"
	switch {
	case namedCSV && share >= 0.5 && delimiter != "|":
		return "csv"
	case hasTableMarkup(file.Text), hasColumnRule(file.Text[:min(len(file.Text), sampleBytes)]), !namedCSV && strings.HasPrefix(sample.Text, "<") && strings.Contains(sample.Text, "</"):
		return "page"
	case !namedCSV && share > 0 && share < 0.5:
		return "page"
	}
	// The reading that finds more figures is the right one.
	room := roomFor(sample, opts.Limits)
	asPage := readMarkup(sample, opts.Known, &room).tables
	asCSV, err := readDelimited(sample, delimiter)
	switch {
	case len(asPage) > 0 && (delimiter == "|" || share == 0):
		return "page"
	case err != nil || len(asCSV.Rows) == 0:
		return "csv"
	case share == 1 && countFigures(asCSV.Rows[0]) == 0 && !strings.Contains(sample.Text, "  ") && !strings.Contains(sample.Text[:lineEnd(sample.Text, 0)], ": "):
		return "csv"
	case !namedCSV && share == 0 && 2*countAllFigures(asCSV) < len(asCSV.Rows):
		return "page"
	}
	lead := countAllFigures(asPage...) - countAllFigures(asCSV)
	if lead > 0 || lead == 0 && len(asPage) > 0 && !startsLikeCSV(asCSV, asPage[0]) {
		return "page"
	}
	return "csv"
}

// startsLikeCSV reports whether the first line could be a title or a header, rather than prose or figures with commas in them.
func startsLikeCSV(asCSV, asPage *Table) bool {
	first := asCSV.Rows[0]
	return len(first) <= len(asPage.Rows[0]) && countFigures(first[min(1, len(first)-1):]) == 0
}

func countAllFigures(tables ...*Table) int {
	n := 0
	for _, table := range tables {
		for _, row := range table.Rows {
			n += countFigures(row)
		}
	}
	return n
}

func hasTableMarkup(text string) bool {
	return strings.Contains(text, "{|") || strings.Contains(text, "}}\n{{") || chars.IndexFold(text, "<table") >= 0 || chars.IndexFold(text, "[table") >= 0
}

// hasColumnRule reports whether a line is drawn under a header, with a stroke for each column.
func hasColumnRule(text string) bool {
	for l := range strings.Lines(text) {
		if l = strings.TrimSpace(l); isMarkdownRule(l) || isStrokedRule(l) {
			return true
		}
	}
	return false
}
