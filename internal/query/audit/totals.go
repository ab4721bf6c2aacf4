package audit

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// checkTotals judges a series' cells in the rows of totals. isRight says that the figures above
// them are, and isCertain that the series may be rewritten.
func (t tableCheck) checkTotals(r *reading, isRight, isCertain bool) {
	for _, j := range r.columns {
		from := 0
		for _, row := range r.block.Totals {
			cell, to := row[j], from
			for to < len(r.block.Rows) && r.block.Rows[to][j].Span.Start < cell.Span.Start {
				to++
			}
			v := r.judgeTotal(cell, j, from, to, isRight)
			if v.Outcome != judge.Right && from > 0 && to == len(r.block.Rows) {
				if grand := r.judgeTotal(cell, j, 0, to, isRight); grand.Outcome == judge.Right || v.Outcome == judge.Doubtful {
					v = grand
				}
			}
			from = to
			v.NoFix = v.NoFix || !isCertain
			switch v.Outcome {
			case judge.Right:
				t.Checked++
			case judge.Wrong:
				t.addWrong(cell, "total of "+r.heading, "", v)
			case judge.Skipped, judge.Doubtful:
				t.skip(cell, r.heading, v, 1)
			}
		}
	}
}

// judgeTotal compares a cell with the sum of some rows of its column: of the model's values, or of
// those as the page rounds them. A figure that is far from both may be some other total.
func (r *reading) judgeTotal(cell read.Cell, column, from, to int, isRight bool) judge.Verdict {
	figure := cell.Figure()
	if judge.GivesNoFigure(cell) || cell.NamesTotal() {
		return judge.Verdict{}
	}
	var exact, rounded num.Num
	for i := from; i < to; i++ {
		at := place{i, column}
		if r.cell(at).Figure().Shape == numeral.Blank {
			continue
		}
		answers, _ := r.answers(at, change{})
		values, ok := judge.NumbersIn(answers)
		if !ok || len(values) != 1 {
			return judge.Doubt("it is a total of figures that are not all plain results")
		}
		exact, rounded = exact.Add(values[0]), rounded.Add(r.notation.ValueOf(r.cell(at), values[0]))
	}
	against := func(sum num.Num) judge.Verdict {
		return r.notation.Judge(cell, figure, []eval.Result{{Value: value.Number(sum)}}).InFull()
	}
	v := against(exact)
	gap := r.notation.ValueOf(cell, num.Num{}).Sub(exact).Abs()
	switch isNear := gap.Mul(num.Int(10)).Compare(exact.Abs()) == num.Less; {
	case v.Outcome == judge.Right, isRight && against(rounded).Outcome == judge.Right:
		return judge.Verdict{Outcome: judge.Right}
	case v.Outcome == judge.Doubtful, v.Outcome == judge.Wrong && (v.Reason != "" || isNear):
		return v
	}
	return judge.Doubt("it is a total, but not of the figures above it")
}
