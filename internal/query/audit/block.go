package audit

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/audit/judge"
)

// tally counts the right cells of a series, and how many of them are templates.
type tally struct{ right, presumed int }

// checkBlock judges every cell under a plan, and reports what the plan leaves over.
func (t tableCheck) checkBlock(p *plan) {
	if p.isTooWide {
		t.skip(p.block.Rows[0][0], "", judge.Doubt("it has too many columns"), 0)
	}
	var findings []finding
	tallies, starts := make([]tally, len(p.readings)), []int{0}
	for i, r := range p.readings {
		findings = t.judgeCells(r, &tallies[i], findings)
		starts = append(starts, len(findings))
	}
	for _, k := range p.keys {
		if len(p.readings) > 0 && (k.direction != above || p.isUsed(k)) {
			t.match(k.match())
			t.blameInputs(p, k, findings)
		}
	}
	for i, r := range p.readings {
		t.record(p, r, tallies[i], findings[starts[i]:starts[i+1]])
	}
	for _, one := range p.series {
		if p.isLeftOver(one) {
			t.skipSeries(p, one, p.whyLeftOver(one))
		}
	}
}

// A page's report names at most this many cells.
const mostFindings = 1_000_000

// judgeCells counts the right cells of a reading, and adds the others to the findings.
func (t tableCheck) judgeCells(r *reading, count *tally, findings []finding) []finding {
	for at := range r.places(0, len(r.block.Rows)) {
		v := r.check(at, change{})
		if v.Outcome == judge.Right && v.IsPartial && !r.bearsOutRemark(at) {
			t.skip(r.cell(at), r.heading, v.InFull(), 1)
		}
		switch {
		case v.Outcome == judge.Right:
			count.right++
			if r.cell(at).Presumed() {
				count.presumed++
			}
		case v.Outcome == judge.Empty:
		case len(findings)+len(t.report.Wrong) >= mostFindings:
			t.skip(r.cell(at), r.heading, judge.Doubt("too many cells disagree to list them all"), 1)
		default:
			findings = append(findings, finding{r, at, v})
		}
	}
	return findings
}

// record reports a series, unless its errors look more like an input that is missing.
func (t tableCheck) record(p *plan, r *reading, count tally, findings []finding) {
	distrustTemplates(count.presumed, findings)
	errors := 0
	for _, f := range findings {
		if f.Outcome == judge.Right {
			count.right++
		} else if f.Outcome == judge.Wrong && !f.IsRounding {
			errors++
		}
	}
	t.match(r.match())
	if doubt := p.doubtOf(r, errors); doubt.Outcome != judge.Empty {
		t.skipSeries(p, r.series, doubt)
		return
	}
	isCertain := errors == 0 && !r.probe.isSampled || t.isCertain(p, r, errors)
	t.noteDefaults(p, r)
	// A word that no input changes, such as "Auto", tests nothing.
	if len(r.term.uses) > 0 || r.hasFigures || len(r.sample) == 1 {
		t.Checked += count.right
	}
	for n, f := range findings {
		switch f.Outcome {
		case judge.Wrong:
			if (f.Reason == "" || f.Reason == judge.OneDigit) && n < mostSuspects {
				if shifted := f.shiftedInput(); shifted != "" {
					f.Reason = "off by one: it is the figure for " + shifted
				}
			}
			f.NoFix = f.NoFix || !isCertain || r.term.domain != nil || f.isSharedAmiss()
			t.addWrong(r.cell(f.at), cmp.Or(p.headings[f.at.column], r.heading), r.inputsAt(f.at), f.Verdict)
		case judge.Skipped, judge.Doubtful:
			t.skip(r.cell(f.at), r.heading, f.Verdict, 1)
		}
	}
	t.checkTotals(r, errors == 0, isCertain)
}

// isCertain reports whether the wrong cells of a series may be rewritten, and notes why if not.
func (t tableCheck) isCertain(p *plan, r *reading, errors int) bool {
	if r.probe.isSampled {
		t.note(diag.Notef("%q is not rewritten, as the model's figures for it are estimates", r.heading))
		return false
	}
	if r.certainty == byMap {
		return true
	}
	// A guess with several errors is certain only if one more would not overturn it.
	if r.certainty == byFigures && errors > 1 && r.score() <= typoBits {
		t.note(diag.Notef("%q is too uncertain a match to be rewritten", r.heading).With(mapAs(r.heading, r.describe())))
		return false
	}
	if other := p.otherMeaning(r); other != nil {
		t.note(diag.Notef("%q has the figures of `%s`", r.heading, other.describe()).With(mapAs(r.heading, other.describe())))
		return false
	}
	if rival := p.rivalInput(r); rival != "" {
		t.note(diag.Notef("%q may be for the input under %q", r.heading, rival).With(nameTheInput, mapAs(rival, "")))
		return false
	}
	if p.hasUnprovedDefault(r, errors) {
		t.note(diag.Notef("%q may not be for the default inputs", r.heading).With(diag.Advise("set them to have it rewritten")))
		return false
	}
	return true
}

func (t tableCheck) noteDefaults(p *plan, r *reading) {
	for _, name := range r.probe.assumed {
		if p.hasKey(func(k key) bool { return k.term.expression == name && p.isUsed(k) }) {
			t.note(diag.Notef("%q gives no value of `%s`, so it is checked at the default", r.heading, name))
		} else if !slices.Contains(t.Assumed, name) {
			t.Assumed = append(t.Assumed, name)
		}
	}
}

// isSharedAmiss reports whether a wrong cell is merged over a neighbouring place that needs something else in it.
func (f finding) isSharedAmiss() bool {
	r, rows := f.reading, f.reading.block.Rows
	i, j := f.at.row, f.at.column
	return slices.ContainsFunc([]place{{i - 1, j}, {i + 1, j}, {i, j - 1}, {i, j + 1}}, func(at place) bool {
		if at.row < 0 || at.row == len(rows) || at.column < 0 || at.column == len(rows[i]) || r.cell(at).Span != rows[i][j].Span {
			return false
		}
		return !slices.Contains(r.columns, at.column) || !slices.Equal(r.check(at, change{}).Changes, f.Changes)
	})
}

// distrustTemplates withdraws the verdicts on templates if they are not mostly right, as then they may show something else than they are given.
func distrustTemplates(right int, findings []finding) {
	var wrong []*finding
	for i := range findings {
		f := &findings[i]
		if f.Outcome == judge.Wrong && f.reading.cell(f.at).Presumed() {
			wrong = append(wrong, f)
		}
	}
	for i := 0; i < len(wrong) && len(wrong) > right; i++ {
		wrong[i].Verdict = judge.Doubt(templateReason + ", and what it is given is not the model's figure")
	}
}
