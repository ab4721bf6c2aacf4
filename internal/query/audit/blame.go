package audit

// A typo in an input's cell makes every figure beside it look wrong. The input
// is blamed in their place when another value makes them all right, and the
// table itself speaks for that value: it restores the steps or the order of the
// inputs around it, or it is one slip away and mends several figures at once.

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
)

// finding is the verdict on a cell of a series.
type finding struct {
	reading *reading
	at      place
	judge.Verdict
}

// misprint is an input's cell that is wrong.
type misprint struct {
	key  key
	part part
	judge.Verdict
}

// Beyond this many cells in question, the fault is not a typo.
const mostSuspects = 2000

// blameInputs returns the misprinted inputs, and marks the findings that they explain as right.
func (p *plan) blameInputs(ctx context.Context, findings []finding) []misprint {
	var misprints []misprint
	for _, k := range p.keys {
		if k.stepEnd > 0 {
			misprints = append(misprints, k.unevenSteps(findings)...)
		}
		if k.direction == above || k.isOutcome || len(findings) == 0 {
			continue
		}
		r := runOf(k)
		beside := map[int][]*finding{}
		for i := range findings {
			f := &findings[i]
			if (f.Outcome == judge.Wrong || k.cannotRead(f.at)) && f.reading.hasKey(k) && k.parts[k.index(f.at)].text() != "" {
				beside[r.cellAt(f.at)] = append(beside[r.cellAt(f.at)], f)
			}
		}
		for n := 0; n < len(r.starts) && len(beside) <= mostSuspects; n++ {
			if len(beside[n]) == 0 {
				continue
			}
			if m, ok := p.blameCell(ctx, r, n, beside[n], 2*len(beside) <= len(r.starts) || len(beside) == 1); ok {
				misprints = append(misprints, m)
			}
		}
	}
	return misprints
}

// unevenSteps finds a typo in the end of a step such as "4 → 5" that no result depends on, where all the other steps are equal.
func (k key) unevenSteps(findings []finding) (misprints []misprint) {
	isInQuestion := map[int]bool{}
	for _, f := range findings {
		isInQuestion[k.index(f.at)] = true
	}
	steps, odd := 0, 0
	for i, p := range k.parts {
		ends := p.alone().Figure().Numbers
		if len(ends) != 2 || len(stepEnds(p.text())) != 2 || p.start > 0 {
			continue
		}
		if steps++; ends[1].Value().Sub(ends[0].Value()).Cmp(k.step()) == 0 {
			continue
		}
		unused, meant := ends[0], ends[1].Value().Sub(k.step())
		if k.stepEnd == 1 {
			unused, meant = ends[1], ends[0].Value().Add(k.step())
		}
		isSlip := slices.Contains(slipsOf(meant.String()), unused.Digits.String()) && !k.joinsOn(i, ends)
		if odd++; isSlip && !isInQuestion[i] {
			v := judge.Verdict{Outcome: judge.Wrong, NoFix: true, Reason: "it is out of step with the others", Changes: unused.Replace(meant, unused.Places, numeral.Habits{})}
			misprints = append(misprints, misprint{k, p, v})
		}
	}
	if odd > 1 || steps < 4 {
		return nil
	}
	return misprints
}

// joinsOn reports whether the ith step is the last and starts where the one before ends, so that it may just be long.
func (k key) joinsOn(i int, ends []numeral.Number) bool {
	if i == 0 || i < len(k.parts)-1 {
		return false
	}
	before := k.parts[i-1].alone().Figure().Numbers
	return len(before) == 2 && before[1].Value().Cmp(ends[0].Value()) == 0
}

// blameCell tries the suspects for the nth cell of a run. isRare says that most of the run's cells have only right figures beside them.
func (p *plan) blameCell(ctx context.Context, r *run, n int, findings []*finding, isRare bool) (misprint, bool) {
	unread := r.cannotRead(findings[0].at)
	if !isRare && (r.isNumber[n] || !unread) || !unread && !slices.ContainsFunc(findings, func(f *finding) bool { return !f.IsRounding }) && r.usualStep == nil {
		return misprint{}, false
	}
	for _, suspect := range r.suspects(n, unread, len(findings)) {
		if !p.allAgree(ctx, r, n, suspect) {
			continue
		}
		for _, f := range findings {
			f.Verdict = f.reading.check(ctx, f.at, change{r.axis, suspect})
		}
		part := r.parts[r.starts[n]]
		v := judge.Restated(part.alone(), suspect, r.scale, "the figures beside it are for that value")
		for i := range v.Changes {
			v.Changes[i].Start += part.start
			v.Changes[i].End += part.start
		}
		return misprint{r.key, part, v}, true
	}
	if cell := r.parts[r.starts[n]].alone(); unread && (judge.IsMistyped(cell.Text, cell.Figure()) || r.isNumber[n] && !r.isInOrder(n, r.values[n])) {
		for _, f := range findings {
			f.Outcome = judge.Doubtful
		}
	}
	return misprint{}, false
}

// allAgree reports whether every figure beside the nth cell of a run is right for another value of it.
func (p *plan) allAgree(ctx context.Context, r *run, n int, suspect value.Value) bool {
	from, to := r.starts[n], len(r.parts)
	if n+1 < len(r.starts) {
		to = r.starts[n+1]
	}
	agreed := false
	for _, reading := range p.readings {
		rows, columns := [2]int{from, to}, reading.columns
		if r.direction == across {
			rows = [2]int{0, len(p.block.Rows)}
			columns = slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return j < from || j >= to })
		}
		for i := rows[0]; i < rows[1] && reading.hasKey(r.key); i++ {
			for _, j := range columns {
				if at := (place{i, j}); r.parts[r.index(at)].text() != "" {
					outcome := reading.check(ctx, at, change{r.axis, suspect}).Outcome
					if agreed = agreed || outcome == judge.Right; outcome == judge.Wrong {
						return false
					}
				}
			}
		}
	}
	return agreed
}

// shiftedInput returns the neighbouring value of an input for which a wrong figure would be right, as "level = 9", or "".
func (f finding) shiftedInput(ctx context.Context) string {
	for _, k := range f.reading.keys {
		values, _ := k.read(k.parts[k.index(f.at)])
		if len(values) != 1 || values[0].Kind() != value.KindNumber {
			continue
		}
		x, _ := values[0].Num()
		for _, y := range []num.Num{x.Sub(k.step()), x.Add(k.step())} {
			if k.term.domain != nil {
				if _, err := k.term.domain.Admit(value.Number(y)); err != nil {
					continue
				}
			}
			if f.reading.check(ctx, f.at, change{k.axis, value.Number(y)}).Outcome == judge.Right {
				return k.term.expression + " = " + value.Readable(y)
			}
		}
	}
	return ""
}
