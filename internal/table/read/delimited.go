package read

// encoding/csv does not say where a field ends, which a fix needs. It also either refuses a stray
// quote, as in `"Big" sword` or `"a" , "b"`, or reads on to the next quote and so loses rows.
// Hence this scanner, which a test holds to the library on all that both accept.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

// A delimiter is chosen from this much of the file.
const (
	sampleRows  = 200
	sampleBytes = 1 << 20
)

// fieldScanner splits CSV and its kin.
type fieldScanner struct {
	file      *diag.File
	at        int
	delimiter string
	isPadded  bool // the spaces around its fields are only layout
}

func readDelimited(file *diag.File, delimiter string) (*Table, error) {
	scanner := fieldScanner{file: file, delimiter: delimiter}
	if declared, end := declaredDelimiter(file.Text); declared != "" {
		scanner.at = end
	}
	table := &Table{Span: pointAt(file, scanner.at)}
	width, hasHeader := 1, false
	for scanner.at < len(file.Text) {
		if !hasHeader {
			header := file.Text[scanner.at:lineEnd(file.Text, scanner.at)]
			scanner.isPadded = strings.Contains(header, delimiter+" ") || delimiter != "\t" && strings.Contains(header, delimiter+"\t") || strings.Contains(header, " "+delimiter)
		}
		row, err := scanner.row(width)
		if err != nil {
			return nil, err
		}
		if len(row) > 1 || !strings.HasPrefix(row[0].Text, "```") {
			table.Rows = append(table.Rows, row)
			width, hasHeader = len(row), hasHeader || filled(row) > 1
		}
	}
	return table, nil
}

// declaredDelimiter reads Excel's "sep=;" line, and returns where the next line starts.
func declaredDelimiter(text string) (delimiter string, end int) {
	end = lineEnd(text, 0)
	line := strings.Trim(text[:end], `"`)
	if !chars.HasPrefixFold(line, "sep=") || utf8.RuneCountInString(line) != len("sep=;") {
		return "", 0
	}
	return line[len("sep="):], min(end+1, len(text))
}

// findDelimiter returns the delimiter that splits the most rows into equally
// many fields, and the share of the rows that it so splits. A tie goes against
// the comma, which is also found inside numbers and prose.
func findDelimiter(file *diag.File) (delimiter string, share float64) {
	if declared, _ := declaredDelimiter(file.Text); declared != "" {
		return declared, 1
	}
	delimiter = ","
	for _, candidate := range []string{"\t", ";", ",", "|"} {
		if candidate == "\t" && tabsOnlyAlign(file.Text[:min(len(file.Text), sampleBytes)]) {
			continue
		}
		scanner := fieldScanner{file: file, delimiter: candidate}
		rowsOfWidth := map[int]int{}
		rows, most := 0, 0
		for rows < sampleRows && scanner.at < min(len(file.Text), sampleBytes) {
			row, err := scanner.row(1)
			if err != nil {
				break
			}
			if len(row) > 1 {
				rowsOfWidth[len(row)]++
				most = max(most, rowsOfWidth[len(row)])
			}
			if len(row) > 1 || row[0].Text != "" {
				rows++
			}
		}
		if agreeing := float64(most) / float64(max(rows, 2)); agreeing > share {
			delimiter, share = candidate, agreeing
		}
	}
	return delimiter, share
}

// tabsOnlyAlign reports whether every run of tabs follows a comma or a semicolon.
func tabsOnlyAlign(text string) bool {
	pieces := strings.Split(text, "\t")
	return !slices.ContainsFunc(pieces[:len(pieces)-1], func(before string) bool {
		before = strings.TrimRight(before, " ")
		return before != "" && !strings.HasSuffix(before, ",") && !strings.HasSuffix(before, ";")
	})
}

func (s *fieldScanner) row(width int) ([]Cell, error) {
	row := make([]Cell, 0, width)
	for {
		cell, err := s.field()
		if err != nil {
			return nil, err
		}
		row = append(row, cell)
		if !strings.HasPrefix(s.file.Text[s.at:], s.delimiter) {
			s.at++
			return row, nil
		}
		s.at += len(s.delimiter)
		for s.delimiter == " " && strings.HasPrefix(s.file.Text[s.at:], " ") {
			s.at++
		}
	}
}

// field reads up to the next delimiter or line end. Quotes count only when they enclose the whole field.
func (s *fieldScanner) field() (Cell, error) {
	text := s.file.Text
	start := s.at
	s.at = s.fieldEnd(start)
	span := trimmed(s.file, start, s.at)
	source := span.Source()
	if strings.HasPrefix(source, `="`) {
		span.Start++
	} else if !strings.HasPrefix(source, `"`) {
		if !s.isPadded {
			source = text[start:s.at]
		}
		return storedCell(unguarded(source), span), nil
	}
	closing := closingQuote(text, span.Start+1)
	if closing < 0 {
		return Cell{}, diag.Errorf(diag.Span{File: s.file, Start: span.Start, End: span.Start + 1}, "this quote is never closed").
			WithHint(`close it; a quote inside a quoted field is written twice ("")`)
	}
	end := s.fieldEnd(closing + 1)
	if strings.TrimSpace(text[closing+1:end]) != "" {
		return storedCell(source, span), nil
	}
	s.at = end
	return storedCell(unguarded(strings.ReplaceAll(text[span.Start+1:closing], `""`, `"`)), trimmed(s.file, span.Start+1, closing)), nil
}

func (s *fieldScanner) fieldEnd(at int) int {
	text := s.file.Text
	for at < len(text) && text[at] != '\n' && (text[at] != s.delimiter[0] || !strings.HasPrefix(text[at:], s.delimiter)) {
		at++
	}
	return at
}

func closingQuote(text string, at int) int {
	for {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		at += i
		if !strings.HasPrefix(text[at:], `""`) {
			return at
		}
		at += 2
	}
}

// unguarded drops the apostrophe that keeps a spreadsheet from taking text for a formula or a date.
func unguarded(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte("=+-@0123456789", text[1]) >= 0 {
		return text[1:]
	}
	return text
}
