package diff

import (
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

var figureHeadings = []string{"Before", "After", "Change", "Relative"}

// fieldCells returns the cells under figureHeadings for a field of a row.
func (p presenter) fieldCells(change RowChange) []write.Cell {
	cells := make([]write.Cell, len(figureHeadings))
	values := []*value.Value{change.Before, change.After}
	for i, v := range values {
		switch {
		case v == nil:
		case isBlank(*v):
			cells[i].Text = "(blank)"
		case v.Kind() == value.KindRecord:
			cells[i].Text = strings.TrimSuffix(strings.TrimPrefix(v.Format(value.Readable), "{"), "}")
		default:
			cells[i] = report.Key(*v)
		}
	}
	if change.Status != Changed {
		return cells
	}
	if change.Before.Kind() != change.After.Kind() && !isBlank(*change.Before) && !isBlank(*change.After) {
		cells[Old], cells[New] = write.Cell{Text: change.Before.Literal()}, write.Cell{Text: change.After.Literal()}
	}
	if change.Before.Kind() == value.KindNumber && change.After.Kind() == value.KindNumber {
		cells[2], cells[3] = p.riseCells(cells[Old].Value, cells[New].Value, report.Answer{}, report.Style{})
	}
	return cells
}

// answerCells returns the cells under figureHeadings for a case. Figures that differ get as many places as it takes to show it.
func (p presenter) answerCells(change Change) []write.Cell {
	const mostPlaces = 40
	cells, style := make([]write.Cell, len(figureHeadings)), p.Style
	fill := func() {
		for side, answer := range change.Answers {
			switch {
			case answer == nil:
			case answer.Err != nil:
				cells[side] = report.FailedCell(answer.Err)
			default:
				cells[side], _ = answer.Cell(style, p.audience)
			}
		}
	}
	fill()
	before, after, isNumeric := change.figures()
	if !isNumeric {
		return cells
	}
	like := change.Answers[New].Answer
	isApart := before.Compare(after)&num.Equal == 0
	for places := max(style.Places, like.Format.Places) + 1; isApart && cells[Old].Text == cells[New].Text && places <= mostPlaces; places++ {
		style = report.Style{HasPlaces: true, Places: places}
		fill()
	}
	like.Accuracy = max(like.Accuracy, change.Answers[Old].Accuracy)
	cells[2], cells[3] = p.riseCells(before, after, like, style)
	return cells
}

// riseCells writes a difference with its sign, in the format of an answer like it, and then as a share of the old figure.
func (p presenter) riseCells(before, after num.Num, like report.Answer, style report.Style) (rise, share write.Cell) {
	signed := func(x num.Num, format num.Format, style report.Style) write.Cell {
		figure := report.Answer{Question: report.Question{Format: format}}
		figure.Value, figure.Accuracy = value.Number(x), like.Accuracy
		cell, _ := figure.Cell(style, p.audience)
		if !x.IsZero() && !strings.ContainsAny(cell.Text, "123456789") {
			figure.Format = num.Format{}
			cell, _ = figure.Cell(report.Style{}, p.audience)
			if format.Kind == num.Percent {
				cell.Text = x.Guess().Mul(num.Int(100)).Significant(2) + "%"
			}
		}
		if p.audience == write.People && cell.Kind == write.Number && x.IsPositive() {
			cell.Text = "+" + cell.Text
		}
		return cell
	}
	format := like.Format
	if format.Kind == num.Odds {
		format = num.Format{}
	}
	rise = signed(after.Sub(before), format, style)
	if relative, err := after.Sub(before).Div(before.Abs()); err == nil && before.Compare(num.Int(0))&num.Equal == 0 {
		share = signed(relative, num.Format{Kind: num.Percent, Places: 1}, report.Style{})
	}
	return rise, share
}
