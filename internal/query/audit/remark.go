package audit

import (
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
)

// bearsOutRemark reports whether the model accounts for what stands in brackets after a right figure. That may be
// the same result in another form, as in "9 (2d6 + 2)", or the gain on the row before, as in "150 (+25)".
func (r *reading) bearsOutRemark(at place) bool {
	remark := r.cell(at)
	figure := remark.Figure()
	remark.Text = figure.Remark
	answers, _ := r.answers(at, change{})
	if figure.Average != nil || answers == nil {
		return false
	}
	agrees := func(answers ...eval.Result) bool {
		return r.notation.Judge(remark, remark.Figure(), answers).InFull().Outcome == judge.Right
	}
	if agrees(answers...) {
		return true
	}
	if remark.Figure().Shape != numeral.Single || strings.IndexAny(remark.Text, "+-−") != 0 {
		return false
	}
	if at.row == 0 {
		return judge.IsZero(remark)
	}
	above := place{at.row - 1, at.column}
	earlier, _ := r.answers(above, change{})
	both, ok := judge.NumbersIn(append(earlier, answers...))
	if !ok || len(earlier) != 1 || len(answers) != 1 {
		return false
	}
	isGain := func(x num.Num) bool { return agrees(eval.Result{Value: value.Number(x)}) }
	shown := r.notation.ValueOf(r.cell(at), both[1]).Sub(r.notation.ValueOf(r.cell(above), both[0]))
	return isGain(both[1].Sub(both[0])) || isGain(shown)
}
