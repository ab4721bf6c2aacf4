package readings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// Skipped is a row that could not be used, because of one of its cells.
type Skipped struct {
	Line   int    `json:"line"`
	Column string `json:"column"`
	Text   string `json:"text"`
}

// CompleteRows parts the rows that have a value in each of the columns from those that do not.
func CompleteRows(records *read.Records, columns []int) (rows [][]read.Cell, skipped []Skipped) {
	numeric := map[int]bool{}
	for _, at := range columns {
		numeric[at] = HoldsNumbers(records, at)
	}
	for _, row := range records.Rows {
		i := slices.IndexFunc(columns, func(at int) bool {
			_, isNumber := row[at].Number()
			return IsBlank(row[at]) || numeric[at] && !isNumber
		})
		if i < 0 {
			rows = append(rows, row)
			continue
		}
		at := columns[i]
		skipped = append(skipped, Skipped{Line(row[at]), records.Header[at].Name(), row[at].Text})
	}
	return rows, skipped
}

// Describe names the rows in a sentence, which is "" if there are none.
func Describe(skipped []Skipped) string {
	var reasons []string
	for _, s := range skipped {
		fault := "blank"
		if s.Text != "" {
			fault = diag.Quote(s.Text)
		}
		reasons = append(reasons, fmt.Sprintf("line %d (%s is %s)", s.Line, s.Column, fault))
	}
	if reasons == nil {
		return ""
	}
	return fmt.Sprintf("It leaves out %s that could not be read: %s.", diag.Count(len(skipped), "row"), diag.Join(reasons, "and"))
}

// IsBlank reports whether a cell holds nothing, or only a dash or the like.
func IsBlank(cell read.Cell) bool { return cell.Figure().Shape == numeral.Blank }

// DropLabels rewrites cells such as "Lv. 3" and "After 3" as their numbers, in a column that has one usual label.
// Where the labels vary, as in "Sword 1" and "Axe 1", they are part of a name.
func DropLabels(records *read.Records, at int) {
	labels := make([]string, len(records.Rows))
	counts, labelled := map[string]int{}, 0
	for i, row := range records.Rows {
		if figure := row[at].Figure(); figure.Shape == numeral.Single && figure.Label != "" {
			labels[i] = figure.Label
			counts[read.Key(figure.Label)]++
			labelled++
		}
	}
	for i, label := range labels {
		if label != "" && 3*counts[read.Key(label)] > 2*labelled {
			cell := &records.Rows[i][at]
			cell.Text = strings.TrimLeft(strings.TrimPrefix(cell.Text, label), " :#")
		}
	}
}
