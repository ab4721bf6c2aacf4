package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// tally counts the right cells of a series, and how many of them are templates.
type tally struct{ right, presumed int }

func (t *tally) add(cell read.Cell) {
	if t.right++; cell.Presumed() {
		t.presumed++
	}
}

func (t tableCheck) checkBlock(ctx context.Context, p *plan) {
	if p.isTooWide {
		t.skip(p.block.Rows[0][0], "", unmatchedReason([]*plan{p}), 0)
		return
	}
	if reason, ok := p.isAboutOtherThings(ctx); ok {
		for _, r := range p.readings {
			t.skipSeries(p, r.series, reason)
		}
		return
	}
	for _, k := range p.keys {
		if len(p.readings) > 0 && (k.direction != above || p.isUsed(k)) {
			t.match(k.match())
		}
	}
	tallies, findings := t.judgeCells(ctx, p)
	if ctx.Err() != nil {
		return
	}
	for _, m := range p.blameInputs(ctx, findings) {
		t.addWrong(m.part.cell, m.key.heading, "", m.Verdict)
	}
	byReading := map[*reading][]finding{}
	for _, f := range findings {
		byReading[f.reading] = append(byReading[f.reading], f)
	}
	for i, r := range p.readings {
		t.record(ctx, p, r, tallies[i], byReading[r])
	}
	for _, one := range p.series {
		if p.isLeftOver(one) {
			t.skipSeries(p, one, p.whyLeftOver(one))
		}
	}
}

// A page's report names at most this many cells.
const mostFindings = 1_000_000

// judgeCells counts the right cells of each reading, and lists the others.
func (t tableCheck) judgeCells(ctx context.Context, p *plan) (tallies []tally, findings []finding) {
	tallies = make([]tally, len(p.readings))
	for i, r := range p.readings {
		isPartial := false
		for at := range r.places {
			if ctx.Err() != nil {
				return nil, nil
			}
			v := r.check(ctx, at, change{})
			switch isPartial = isPartial || v.IsPartial; {
			case v.Outcome == judge.Right:
				tallies[i].add(r.cell(at))
			case v.Outcome == judge.Empty:
			case len(findings)+len(t.report.Wrong) >= mostFindings:
				t.skip(r.cell(at), r.heading, judge.Doubt("too many cells disagree to list them all"), 1)
			default:
				findings = append(findings, finding{r, at, v})
			}
		}
		if isPartial {
			t.note(fmt.Sprintf("in %q, what stands in brackets after a figure is not checked", r.heading))
		}
	}
	return tallies, findings
}

// record reports a series, unless its errors look more like an input that is missing.
func (t tableCheck) record(ctx context.Context, p *plan, r *reading, count tally, findings []finding) {
	distrustTemplates(count.presumed, findings)
	rights, errors := count.right, 0
	for _, f := range findings {
		if f.Outcome == judge.Right {
			rights++
		} else if f.Outcome == judge.Wrong && !f.IsRounding {
			errors++
		}
	}
	t.match(r.match())
	isSuspect := errors > rights && errors > 1 && len(r.probe.assumed) > 0 && !r.isNegated
	if reason := t.missingInput(ctx, p, r, errors > 0, isSuspect); reason != "" {
		t.skipSeries(p, r.series, judge.Doubt(reason))
		return
	}
	if r.isNegated && r.certainty != byMap {
		t.note(fmt.Sprintf("%q has the opposite sign throughout; if the page means it so, add --map '%[1]s=-%s'", r.heading, r.describe()))
	} else if isSuspect {
		t.note(fmt.Sprintf("most of %q disagrees; if the table is not for the default inputs, set them with NAME=VALUE", r.heading))
	}
	for _, name := range r.probe.assumed {
		if slices.ContainsFunc(p.keys, func(k key) bool { return k.term.expression == name && p.isUsed(k) }) {
			t.note(fmt.Sprintf("%q gives no value of `%s`, so it is checked at the default", r.heading, name))
		} else if !slices.Contains(t.Assumed, name) {
			t.Assumed = append(t.Assumed, name)
		}
	}
	if !r.isConstantWord() {
		t.Checked += rights
	}
	for n, f := range findings {
		switch cell := r.cell(f.at); f.Outcome {
		case judge.Wrong:
			if (f.Reason == "" || f.Reason == judge.OneDigit) && n < mostSuspects {
				if shifted := f.shiftedInput(ctx); shifted != "" {
					f.Reason = "off by one: it is the figure for " + shifted
				}
			}
			f.NoFix = f.NoFix || (isSuspect || r.isNegated) && r.certainty != byMap
			t.addWrong(cell, cmp.Or(p.headings[f.at.column], r.heading), r.inputsAt(f.at), f.Verdict)
		case judge.Skipped, judge.Doubtful:
			t.skip(cell, r.heading, f.Verdict, 1)
		}
	}
	t.checkTotals(ctx, r, errors == 0)
}

// distrustTemplates withdraws the verdicts on templates if they are not mostly right, as then they may show something else than they are given.
func distrustTemplates(right int, findings []finding) {
	var wrong []*finding
	for i := range findings {
		if f := &findings[i]; f.Outcome == judge.Wrong && f.reading.cell(f.at).Presumed() {
			wrong = append(wrong, f)
		}
	}
	for i := 0; i < len(wrong) && len(wrong) > right; i++ {
		wrong[i].Verdict = judge.Doubt(templateReason + ", and what it is given is not the model's figure")
	}
}

// isConstantWord reports whether the series repeats one word that no input changes, such as "Auto". That tests nothing, so it does not count.
func (r *reading) isConstantWord() bool {
	sample := r.sample(r.block)
	return len(r.term.uses) == 0 && len(sample) > 1 && r.cell(sample[0]).Figure().Shape == numeral.Words
}
