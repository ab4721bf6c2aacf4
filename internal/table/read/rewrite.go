package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/inline"
	"github.com/savant/savant/internal/table/numeral"
)

// Edit is the changes to one cell.
type Edit struct {
	Cell    Cell
	Changes []numeral.Change
}

// Rewrite returns the file with the edits made. Every other byte stays: markup, encoding and line ends.
// It also returns its text as File has it.
func (p *Page) Rewrite(edits []Edit) (data []byte, text string, err error) {
	if p.File.Text == "" {
		return nil, "", fmt.Errorf("%s is a workbook, and only text is rewritten", p.File.Name)
	}
	changes := make([]numeral.Change, len(edits))
	for i, edit := range edits {
		source, err := p.editedSource(edit)
		if err != nil {
			return nil, "", err
		}
		changes[i] = numeral.Change{Start: edit.Cell.Span.Start, End: edit.Cell.Span.End, Text: source}
	}
	slices.SortFunc(changes, func(a, b numeral.Change) int { return cmp.Compare(a.Start, b.Start) })
	changes = slices.CompactFunc(changes, func(a, b numeral.Change) bool { return a.Start == b.Start })
	text = numeral.Apply(p.File.Text, changes)
	data, err = p.saved.Encode(numeral.Apply(p.saved.Text, withSavedOffsets(changes, p.saved.Text)))
	return data, text, err
}

// withSavedOffsets moves sorted changes from the text with plain line ends to the text as it was saved.
func withSavedOffsets(changes []numeral.Change, saved string) []numeral.Change {
	plainAt, savedAt := 0, 0
	advance := func(to int) int {
		for ; plainAt < to; plainAt, savedAt = plainAt+1, savedAt+1 {
			if strings.HasPrefix(saved[savedAt:], "\r\n") {
				savedAt++
			}
		}
		return savedAt
	}
	for i, change := range changes {
		changes[i].Start = advance(change.Start)
		changes[i].End = advance(change.End)
		if strings.Contains(saved[changes[i].Start:changes[i].End], "\r\n") {
			changes[i].Text = strings.ReplaceAll(change.Text, "\n", "\r\n")
		}
	}
	return changes
}

// editedSource makes a cell's changes in its source, and keeps the result one cell.
func (p *Page) editedSource(edit Edit) (string, error) {
	cell := edit.Cell
	source, text := cell.Span.Source(), cell.Text
	for _, change := range slices.Backward(edit.Changes) {
		wanted := numeral.Apply(text, []numeral.Change{change})
		edited, ok := replacedInSource(source, cell.traits, text[change.Start:change.End], change.Text, wanted)
		if !ok {
			return "", diag.Errorf(cell.Span, "this cell's markup hides where its figure is").WithHint("change it by hand to %s", numeral.Apply(cell.Text, edit.Changes))
		}
		source, text = edited, wanted
	}
	before := p.File.Text[:cell.Span.Start]
	if p.delimiter != "" && isFormula(source) && !isFormula(cell.Span.Source()) {
		source = "'" + source
	}
	switch {
	case cell.is(wikiMarkup) && gainsWikiMarkup(cell.Span.Source(), source):
		return "", diag.Errorf(cell.Span, "the right text would be markup in this cell").WithHint("change it by hand to %s", text)
	case cell.is(wikiMarkup) && (strings.HasSuffix(before, "\n|") || strings.HasSuffix(before, "\n"+pipeWord)) && strings.IndexAny(source, "-+") == 0:
		return " " + source, nil // "|-5" would start a row
	case p.delimiter != "" && strings.Contains(source, p.delimiter) && !strings.HasSuffix(strings.TrimRight(before, " "), `"`):
		return `"` + source + `"`, nil
	}
	return source, nil
}

// isFormula reports whether a spreadsheet would run a field.
func isFormula(field string) bool {
	if strings.IndexAny(field, "+-") == 0 {
		return Cell{Text: field}.Figure().Shape == numeral.Words
	}
	return strings.IndexAny(field, "=@") == 0
}

// gainsWikiMarkup finds what a wiki would expand, though it reads as text here.
func gainsWikiMarkup(before, after string) bool {
	return slices.ContainsFunc([]string{"{{", "~~~", "__", "|"}, func(mark string) bool {
		return strings.Count(after, mark) > strings.Count(before, mark)
	})
}

// replacedInSource finds the stretch of source that shows as old, by trying each until the whole cell reads as wanted.
func replacedInSource(source string, kinds trait, old, replacement, wanted string) (string, bool) {
	shown := func(s string) string {
		text, _ := inline.Text(s, kinds.markup())
		return unguarded(text)
	}
	try := func(start, end int) (string, bool) {
		text := replacement
		for _, space := range []string{"\u00a0", "\u202f", "\u2009", "&nbsp;", "&#160;", "&thinsp;"} {
			if strings.Contains(source[start:end], space) {
				text = strings.ReplaceAll(text, " ", space)
			}
		}
		if strings.Contains(source[start:end], "&minus;") {
			text = strings.ReplaceAll(text, "−", "&minus;")
		}
		edited := source[:start] + text + source[end:]
		return edited, shown(edited) == wanted
	}
	// An entity makes a figure's source longer than its text.
	for _, stretch := range []int{0, 4 * len("&thinsp;")} {
		for start := 0; start+len(old) <= len(source) && len(source) <= inline.Reach; start++ {
			for end := start + len(old); end <= min(start+len(old)+stretch, len(source)); end++ {
				if source[start:end] != old && (stretch == 0 || source[start] == ' ' || shown(source[start:end]) != old) {
					continue
				}
				if edited, ok := try(start, end); ok {
					return edited, true
				}
			}
		}
	}
	return "", false
}
