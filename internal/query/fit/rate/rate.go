// Package rate estimates a chance from counts of successes and trials.
package rate

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mathext"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/table/read"
)

// Count is how often something happened.
type Count struct {
	Label     string `json:"label,omitempty"`
	Successes int64  `json:"successes"`
	Trials    int64  `json:"trials"`
}

// Estimate is the chances that a count is consistent with. It is ready to be encoded as JSON.
type Estimate struct {
	Count
	Confidence float64  `json:"confidence"`
	Low        float64  `json:"low"`
	High       float64  `json:"high"`
	Simplest   string   `json:"simplest"` // a fraction, or "" if there was no success
	Others     []string `json:"others"`   // the next simplest
}

// mostTrials is the largest count that can be estimated from.
const mostTrials = 1e12

// UsualConfidence is how surely an interval holds the true chance, unless the user says otherwise.
const UsualConfidence = 0.95

// Estimate returns the Clopper-Pearson interval, which holds the true chance at least as often as the confidence says.
func (c Count) Estimate(confidence float64) (Estimate, error) {
	switch {
	case c.Trials < 1 || c.Trials > mostTrials:
		return Estimate{}, errors.New("the number of trials must be from 1 to 10^12")
	case c.Successes < 0 || c.Successes > c.Trials:
		return Estimate{}, errors.New("the number of successes must be from 0 to the number of trials")
	case confidence < 0.5 || confidence > 1-1e-9:
		return Estimate{}, errors.New("the confidence must be from 50% to below 100%")
	}
	e := Estimate{Count: c, Confidence: confidence, High: 1, Others: []string{}}
	hits := float64(c.Successes)
	misses := float64(c.Trials - c.Successes)
	tail := (1 - confidence) / 2
	if hits > 0 {
		e.Low = mathext.InvRegIncBeta(hits, misses+1, tail)
	}
	if misses > 0 {
		e.High = mathext.InvRegIncBeta(hits+1, misses, 1-tail)
	}
	if hits == 0 {
		return e, nil
	}
	for i, odds := range formula.Tidiest(e.Low, math.Min(e.High, 1), 4) {
		if text := odds.Num().String(); i == 0 {
			e.Simplest = text
		} else {
			e.Others = append(e.Others, text)
		}
	}
	return e, nil
}

// Read adds up the rows of a table that agree in the label columns. With none named, those are the columns of text.
func Read(records *read.Records, successes, trials string, labels []string) (counts []Count, notes []diag.Note, err error) {
	columns := make([]int, 2+len(labels))
	for i, name := range append([]string{successes, trials}, labels...) {
		find := readings.Find
		if i < 2 {
			find = readings.FindNumbers
		}
		if columns[i], err = find(records, name); err != nil {
			return nil, nil, err
		}
	}
	for at := range records.Header {
		if len(labels) == 0 && !readings.HoldsNumbers(records, at) {
			columns = append(columns, at)
		}
	}
	rows, skipped := readings.CompleteRows(records, columns[:2])
	if skipped != nil {
		notes = append(notes, diag.Notef("%s", readings.Describe(skipped)))
	}
	places := map[string]int{}
	for _, row := range rows {
		count, err := readRow(row, columns)
		if err != nil {
			return nil, nil, err
		}
		if i, known := places[count.Label]; known {
			counts[i].Successes += count.Successes
			counts[i].Trials += count.Trials
		} else if count.Trials > 0 {
			places[count.Label] = len(counts)
			counts = append(counts, count)
		}
	}
	if len(counts) == 0 {
		return nil, nil, diag.Errorf(records.Header[columns[1]].Span, "the table has no trials")
	}
	if len(counts) < len(rows) {
		notes = append(notes, diag.Notef("rows of one kind are added up").With(diag.Set("inputs", "name the columns that tell kinds apart")))
	}
	return counts, slices.Concat(records.Notes, notes), nil
}

func readRow(row []read.Cell, columns []int) (Count, error) {
	var c Count
	for i, total := range []*int64{&c.Successes, &c.Trials} {
		cell := row[columns[i]]
		figure, _ := cell.Number()
		n, whole := figure.Value().Int64()
		if !whole || n < 0 || figure.Value().Cmp(num.Int(mostTrials)) > 0 {
			return c, diag.Errorf(cell.Span, "a count must be a whole number from 0 to 10^12, not `%s`", cell.Text)
		}
		*total = n
	}
	if c.Successes > c.Trials {
		return c, diag.Errorf(row[columns[0]].Span, "there are more successes (%d) than trials (%d)", c.Successes, c.Trials)
	}
	var words []string
	for _, at := range columns[2:] {
		if name := row[at].Name(); name != "" {
			words = append(words, name)
		}
	}
	c.Label = strings.Join(words, ", ")
	return c, nil
}
