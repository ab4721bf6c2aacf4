package readings

import (
	"fmt"
	"slices"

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
	return rows, slices.Compact(skipped) // a row with a range has become several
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
