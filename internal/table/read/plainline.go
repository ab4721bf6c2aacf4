package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
)

// How one line of plain text is split into fields.

func (r *pageReader) classify(l line, run []plainLine) plainLine {
	text := l.content()
	if len(text) > longestLine || headingLevel(text) > 0 && !strings.Contains(text, "  ") && !strings.Contains(text, "\t") {
		return plainLine{line: l}
	}
	if fields := barFields(l); len(fields) > 1 && !strings.Contains(text, "[[") && !strings.Contains(text, "{{") {
		return plainLine{line: l, kind: barred, fields: fields}
	}
	if strings.Contains(text, "\t") || strings.Contains(l.text, "\t") && len(run) > 0 && run[0].kind == tabbed {
		return plainLine{line: l, kind: tabbed, fields: splitLine(l, "\t")}
	}
	if fields := r.delimitedFields(l, run); fields != nil {
		return plainLine{line: l, kind: delimited, fields: fields}
	}
	next := plainLine{line: l, kind: spaced, fields: withoutBlanks(splitLine(l, "  "))}
	width := 0
	if len(run) > 0 && run[0].kind == spaced {
		width = len(run[len(run)-1].words)
	}
	if pair := r.nameAndValue(l); pair != nil && len(next.fields) <= 2 {
		return plainLine{line: l, kind: paired, fields: pair}
	}
	next.words = r.spacedFields(l, width)
	if len(next.fields) > 1 && !slices.ContainsFunc(next.fields, func(f line) bool { return strings.Count(f.text, " ") > 3*longestLabel }) {
		return next
	}
	if len(next.words) < 2 || width > 0 && r.isSignOff(next.words, run[0].words, width) {
		return plainLine{line: l}
	}
	// The next heading may be glued to the last figure.
	if last := next.words[len(next.words)-1]; len(next.words) > 2 && !r.isValue(last) &&
		(strings.HasSuffix(last.text, ":") || len(next.words) == width+1) {
		next.words = next.words[:len(next.words)-1]
		next.text = l.text[:last.start-l.start]
	}
	return next
}

// isSignOff reports whether a line under rows of the given width is a remark with numbers in it:
// its label is long, or it is short and does not start the next block.
func (r *pageReader) isSignOff(fields, firstRow []line, width int) bool {
	label := fields[0]
	startsBlock := len(firstRow) > 0 && Key(label.text) == Key(firstRow[0].text)
	return strings.Count(label.text, " ") >= longestLabel-2 || 2*len(fields) <= width && !r.isValue(label) && !startsBlock
}

// delimitedFields splits a line of CSV that stands among other text. Prose has a space after each comma.
func (r *pageReader) delimitedFields(l line, run []plainLine) []line {
	isHeader := len(run) == 0 || run[0].kind != delimited
	for _, mark := range []string{";", ","} {
		if !strings.Contains(l.text, mark) || strings.ContainsAny(l.text, `"&`) {
			continue
		}
		fields := splitLine(l, mark)
		isProse := strings.Contains(l.text+" ", mark+" ")
		if isHeader && !isProse && !chars.HasDigits(l.text) || !isHeader && len(fields) == len(run[0].fields) && (chars.HasDigits(l.text) || !isProse) {
			return fields
		}
	}
	return nil
}

// nameAndValue splits "Level 5: 120 XP", "Size = large" and "3. 75%", but not a label before a row of figures.
func (r *pageReader) nameAndValue(l line) []line {
	if number, rest, found := strings.Cut(l.text, ". "); found && number != "" && chars.AllDigits(number) && r.isValue(l.from(rest)) {
		return []line{{l.start, number}, l.from(rest)}
	}
	for _, mark := range []string{": ", " = ", " -> ", " → ", " - ", " – ", leaderIn(l.text)} {
		name, value, found := strings.Cut(l.text, mark)
		bare := strings.TrimLeft(name, "*•- \x00")
		if !found || bare == "" || len(strings.Fields(bare)) > longestLabel || len(strings.Fields(value)) > longestLabel {
			continue
		}
		if strings.HasPrefix(strings.TrimLeft(name, "- \x00"), "**") || bare[0] != ' ' && strings.HasSuffix(name, "-"+bare) {
			bare = strings.TrimLeft(name, " ")
		}
		pair := []line{{l.start + len(name) - len(bare), bare}, {l.end() - len(value), value}}
		isOneValue := len(r.spacedFields(pair[1], 0)) < 2 || r.isValue(pair[1]) && !chars.AllDigits(strings.ReplaceAll(value, " ", ""))
		if mark == " - " || mark == " – " { // which may also be a range or a blank cell
			isOneValue = isOneValue && r.isValue(pair[1]) && !chars.IsDigit(bare[0]) && len(r.spacedFields(pair[0], 0)) <= 2
		}
		if isOneValue {
			return pair
		}
	}
	return nil
}

// leaderIn returns the row of dots in "Level 1 ....... 5%", or else the shortest that there can be.
func leaderIn(text string) string {
	const shortest = "...."
	if at := strings.Index(text, shortest); at >= 0 {
		return text[at : len(text)-len(strings.TrimLeft(text[at:], ". "))]
	}
	return shortest
}

func (r *pageReader) knows(name line) bool { return r.known != nil && r.known(name.text) }

func (r *pageReader) isValue(field line) bool {
	if chars.AllDigits(field.text) {
		return true
	}
	cell := r.cell(field.start, field.end(), anyMarkup)
	return cell.isFigure() || cell.Text != "" && numeral.IsBlank(cell.Text)
}

// labelledSeries splits a header such as "Lvl 1 Lvl 2 Lvl 3", perhaps after a corner, or returns nil.
func (r *pageReader) labelledSeries(l line, words []line) []line {
	const fewest = 3
	var fields []line
	end := len(words)
	for ; end >= 2; end -= 2 {
		label, value := words[end-2], words[end-1]
		if label.text != words[len(words)-2].text || !chars.StartsWithLetter(label.text) || r.isValue(label) || !r.isValue(value) {
			break
		}
		fields = append(fields, l.between(label, value))
	}
	corner := words[:end]
	if len(fields) < fewest || len(corner) > longestLabel || slices.ContainsFunc(corner, r.isValue) {
		return nil
	}
	if len(corner) > 0 {
		fields = append(fields, l.between(corner[0], corner[end-1]))
	}
	slices.Reverse(fields)
	return fields
}

// spacedFields splits a line at single spaces, or returns nil if it is prose.
// width is the number of fields in the row above, or 0.
func (r *pageReader) spacedFields(l line, width int) []line {
	words := wordsOf(l)
	if series := r.labelledSeries(l, words); series != nil {
		return series
	}
	var fields []line
	values, run, afterValue := 0, 0, false
	for i := 0; i < len(words); i++ {
		word := words[i]
		isValue := r.isValue(word)
		switch {
		case len(word.text) == 1 && strings.Contains("=+/^", word.text):
			return nil // a formula
		case afterValue && i+1 < len(words) && chars.IsOneOf(word.text, "to & in –") && r.isValue(words[i+1]):
			i++
			fields[len(fields)-1] = l.between(fields[len(fields)-1], words[i])
			continue
		case afterValue && len(fields) > 0 && numeral.IsCommonUnit(word.text) && !isValue:
			fields[len(fields)-1] = l.between(fields[len(fields)-1], word)
			continue
		case isValue:
			fields = append(fields, word)
			values = values + 1
			run = 0
		case run > 0 && word.text != words[i-1].text && (values == 0 || width == 0 || len(fields)+len(words)-i != width):
			fields[len(fields)-1] = l.between(fields[len(fields)-1], word)
			run++
		default:
			fields = append(fields, word)
			run = 1
		}
		afterValue = isValue
		if run > longestLabel {
			return nil
		}
	}
	// A row of words, as "BTH Auto Auto Auto" is, is known by its length.
	if extra := len(words) - width; width > 3 && extra >= 0 && extra < 3 && len(fields) != width && len(fields) > width/2 && !r.isValue(words[extra]) {
		label := l.between(words[0], words[extra])
		if values == 0 || chars.HasDigits(words[extra+1].text) || r.knows(label) && !r.knows(fields[0]) {
			return append([]line{label}, words[extra+1:]...)
		}
	}
	if (values == 0 || 2*values < len(fields)-1) && len(fields) != width || strings.HasSuffix(l.content(), ".") {
		return nil
	}
	return fields
}
