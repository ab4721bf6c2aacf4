package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/inline"
	"github.com/savant/savant/internal/table/numeral"
)

// A list may name each figure on every line, as "Lv 1 - Damage: 4-14, Speed: 1.05"
// and "10 pulls: 1600 gems, 18% chance" do. Lines with the same names make a table.

// labelledField is a value, and the words that stand before or after it.
type labelledField struct{ label, value line }

func (r *pageReader) readLabelled() {
	var table *Table
	var labels []string
	const longestGap = len("</li><li>\n\n")
	end := 0
	finish := func() {
		if table != nil && len(table.Rows) > 2 {
			r.tables = append(r.tables, table)
			r.blankOut(table.Span.Start, end)
		}
		table = nil
	}
	for _, l := range r.lines() {
		if l.content() == "" {
			continue
		}
		if list := r.inlineList(l); list != nil {
			finish()
			r.tables = append(r.tables, list)
			r.blankOut(l.start, l.end())
			continue
		}
		fields := r.labelledFields(l)
		if fields == nil {
			fields = r.sentenceFields(l)
		}
		header := make([]line, len(fields))
		row := make([]line, len(fields))
		keys := make([]string, len(fields))
		for j, field := range fields {
			header[j], row[j], keys[j] = field.label, field.value, strings.TrimSuffix(Key(field.label.text), "s")
		}
		if table != nil && (!slices.Equal(keys, labels) || strings.TrimSpace(r.file.Text[end:l.start]) != "" && l.start-end > longestGap) {
			finish()
		}
		labels = keys
		if fields == nil {
			continue
		}
		if table == nil {
			table = &Table{Span: pointAt(r.file, l.start), Rows: [][]Cell{r.cells(header, anyMarkup|heading)}}
		}
		table.Rows, end = append(table.Rows, r.cells(row, anyMarkup)), l.end()
	}
	finish()
}

// inlineList reads a whole list on one line, as "Cost: Lv 1 = 10, Lv 2 = 20, Lv 3 = 40" is, or gives nil.
func (r *pageReader) inlineList(l line) *Table {
	const fewest = 3
	if len(l.text) > inline.Reach || strings.Count(l.text, ", ") < fewest-1 {
		return nil
	}
	pieces := listPieces(l)
	title, pairs := pieces[:len(pieces)%2], pieces[len(pieces)%2:]
	table := &Table{Span: pointAt(r.file, l.start), Captions: r.cells(title, anyMarkup)}
	for pair := range slices.Chunk(pairs, 2) {
		row := r.cells(pair, anyMarkup)
		key, mark := row[0].Figure(), l.text[pair[0].end()-l.start:pair[1].start-l.start]
		if key.Shape < numeral.Single || !row[1].isFigure() || !strings.ContainsAny(mark, ":=→>") ||
			table.Rows != nil && key.Label != table.Rows[0][0].Figure().Label {
			return nil
		}
		table.Rows = append(table.Rows, row)
	}
	if len(table.Rows) < fewest {
		return nil
	}
	return table
}

// labelledFields returns nil unless a line has three or more values, each but the first with a name.
func (r *pageReader) labelledFields(l line) []labelledField {
	const fewest, longest = 3, 500
	if len(l.text) > longest || strings.Count(l.text, " ") < fewest {
		return nil
	}
	pieces := listPieces(l)
	var fields []labelledField
	for i := 0; i < len(pieces) && len(pieces) >= fewest; i++ {
		field, ok := r.labelledValue(pieces[i])
		isName := !chars.HasDigits(pieces[i].text) && strings.Count(pieces[i].text, " ") < longestLabel
		switch {
		case isName && i+1 < len(pieces) && r.isValue(pieces[i+1]) && strings.ContainsAny(l.between(pieces[i], pieces[i+1]).text, ":="):
			field = labelledField{pieces[i], pieces[i+1]}
			i++
		case ok:
		case i == 0 && (isName || r.isValue(pieces[i])):
			field = labelledField{line{start: l.start}, pieces[i]}
		default:
			return nil
		}
		fields = append(fields, field)
	}
	if len(fields) < fewest {
		return nil
	}
	return fields
}

// sentenceFields reads "At level 2 you get 600 gold.", if it has several figures and the caller knows a word beside each.
func (r *pageReader) sentenceFields(l line) (fields []labelledField) {
	const longest, mostWords = 200, 3
	if r.known == nil || len(l.text) > longest || !strings.HasSuffix(l.content(), ".") || !chars.HasDigits(l.text) {
		return nil
	}
	words := wordsOf(l)
	for i, word := range words {
		words[i].text = strings.TrimRight(word.text, ".,;:")
	}
	free := 0 // the first word that no field has taken
	for i, word := range words {
		if !chars.HasDigits(word.text) {
			continue
		}
		field, end := labelledField{value: word}, i+1
		for n := 1; n <= mostWords; n++ {
			if i-n >= free && r.knows(l.between(words[i-n], words[i-1])) {
				field.label, end = l.between(words[i-n], words[i-1]), i+1
			} else if field.label.text == "" && i+n < len(words) && r.knows(l.between(words[i+1], words[i+n])) {
				field.label, end = l.between(words[i+1], words[i+n]), i+n+1
			}
		}
		if field.label.text == "" || !r.isValue(word) {
			return nil
		}
		fields = append(fields, field)
		free = end
	}
	if len(fields) < 2 {
		return nil
	}
	return fields
}

// listPieces cuts a line at its punctuation, and drops its bullet.
func listPieces(l line) []line {
	for _, bullet := range []string{"* ", "- ", "• ", "[*]"} {
		if rest, found := strings.CutPrefix(strings.TrimLeft(l.text, " "), bullet); found {
			l = l.from(rest)
		}
	}
	pieces := []line{{l.start, strings.TrimRight(l.text, ". ")}}
	for _, mark := range []string{":** ", ": ", ", ", "; ", " - ", " – ", " — ", " | ", " = ", " -> ", " → "} {
		for i := 0; strings.Contains(l.text, mark) && i < len(pieces); i++ {
			parts := splitLine(pieces[i], mark)
			pieces = slices.Replace(pieces, i, i+1, parts...)
			i += len(parts) - 1
		}
	}
	for i, piece := range pieces {
		text := strings.Trim(piece.text, "* \x00")
		pieces[i] = line{piece.start + strings.Index(piece.text, text), text}
	}
	return withoutBlanks(pieces)
}

// labelledValue splits "Level 5" or "18% chance".
func (r *pageReader) labelledValue(piece line) (labelledField, bool) {
	words := wordsOf(piece)
	last := len(words) - 1
	if last < 1 || last > longestLabel {
		return labelledField{}, false
	}
	for _, field := range []labelledField{{piece.between(words[0], words[last-1]), words[last]}, {piece.between(words[1], words[last]), words[0]}} {
		if chars.HasDigits(field.value.text) && !chars.HasDigits(field.label.text) && r.isValue(field.value) {
			return field, true
		}
	}
	return labelledField{}, false
}
