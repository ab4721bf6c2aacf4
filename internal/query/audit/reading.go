package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// reading is a series taken as one result, for the inputs that some keys give.
type reading struct {
	*series
	candidate
	block    *read.Block
	keys     []key // those that the result depends on; a key of outcomes comes last
	probe    *probe
	notation judge.Notation
	trial    trial

	isNegated      bool // the figures would agree with the opposite sign
	hintsAtPercent bool // the table or the model speaks of percentages
	assumesAverage bool // single figures stand for a random result, and nothing says that they are averages
}

// change puts another value in place of a key's cell.
type change struct {
	axis  *axis
	value value.Value
}

const templateReason = "it is made by a template, which only the wiki can expand"

// newReading returns nil if the model cannot be asked so.
func (a *auditor) newReading(block *read.Block, one *series, c candidate, keys []key, isGuess bool) *reading {
	r := &reading{series: one, candidate: c, block: block}
	var names []string
	for _, k := range keys {
		isOwn := k.direction == down && k.column == one.columns[0]
		isApart := k.direction == across && !slices.ContainsFunc(one.columns, func(j int) bool { return k.parts[j].text() != "" })
		if !k.isOutcome && !isOwn && !isApart && c.term.uses[k.term.expression] {
			r.keys, names = append(r.keys, k), append(names, k.term.expression)
		}
	}
	if c.sought != nil {
		names = append(names, c.sought.expression)
	}
	if c.statistic >= judge.Breakpoint {
		r.keys = append(r.keys, keys[slices.IndexFunc(keys, func(k key) bool { return k.isOutcome })])
	}
	if r.probe = a.probeFor(c.term.expression, names, isGuess); r.probe == nil {
		return nil
	}
	return r
}

func (r *reading) cell(at place) read.Cell { return r.block.Rows[at.row][at.column] }

// places yields the series' cells in the order of the block.
func (r *reading) places(yield func(place) bool) {
	for i := range r.block.Rows {
		for _, j := range r.columns {
			if !yield(place{i, j}) {
				return
			}
		}
	}
}

// check judges one cell, with at most one of its inputs changed.
func (r *reading) check(ctx context.Context, at place, changed change) judge.Verdict {
	cell := r.cell(at)
	figure := cell.Figure()
	switch {
	case cell.Text == "":
		return judge.Verdict{}
	case figure.Shape == numeral.Blank:
		return judge.Skip("it gives no figure")
	case cell.Unexpanded():
		return judge.Skip(templateReason)
	}
	answers, v := r.answers(ctx, at, changed)
	if answers != nil {
		v = r.notation.Judge(cell, figure, answers)
	}
	if v.Outcome != judge.Right && r.isAtEdge(at) {
		return judge.Skip("it would need a value of `" + r.edge.input.expression + "` beyond its range")
	}
	return v
}

// answers asks the model about every combination of the values that a cell's keys stand for. Without answers, the verdict says why.
func (r *reading) answers(ctx context.Context, at place, changed change) ([]eval.Result, judge.Verdict) {
	choices, outcomes, problem := r.keyValues(at, changed)
	if problem.Outcome != judge.Empty {
		return nil, problem
	}
	cases := 1
	for _, values := range choices {
		if cases *= len(values); cases > mostValues {
			return nil, judge.Skip("its inputs stand for too many values")
		}
	}
	answers, values := make([]eval.Result, cases), make([]value.Value, len(choices))
	for n := range answers {
		for i, rest := 0, n; i < len(choices); i, rest = i+1, rest/len(choices[i]) {
			values[i] = choices[i][rest%len(choices[i])]
		}
		var err error
		if answers[n], err = r.answer(ctx, values, outcomes); err != nil {
			return nil, judge.Doubt("the model cannot work it out: " + diag.All(err)[0].Message)
		}
	}
	return answers, judge.Verdict{}
}

// keyValues reads the values that each input has at a place, and the outcomes that it names.
func (r *reading) keyValues(at place, changed change) (choices [][]value.Value, outcomes []value.Value, problem judge.Verdict) {
	misplaced := judge.Doubt("its line has too few or too many cells to tell which is which")
	if r.cell(at).Adrift() || r.block.Excess(r.block.Rows[at.row]) != nil {
		return nil, nil, misplaced
	}
	blanks, columns := 0, 0
	for _, k := range r.keys {
		p := k.parts[k.index(at)]
		if len(stepEnds(r.cell(at).Text)) == 2 {
			k.stepEnd = 0 // the result is given for both ends
		}
		values, unread := k.read(p)
		switch {
		case k.axis == changed.axis:
			values = []value.Value{changed.value}
		case p.cell.Adrift():
			return nil, nil, misplaced
		case unread != "":
			return nil, nil, judge.Skip(unread)
		case values == nil:
			values = []value.Value{byDefault}
		}
		if k.direction == down {
			if columns++; p.text() == "" {
				blanks++
			}
		}
		if k.isOutcome {
			outcomes = values
		} else {
			choices = append(choices, values)
		}
	}
	if blanks > 0 && blanks == columns {
		return nil, nil, judge.Skip("it has no input beside it")
	}
	return choices, outcomes, judge.Verdict{}
}

func (r *reading) answer(ctx context.Context, values, outcomes []value.Value) (eval.Result, error) {
	if r.sought != nil {
		return r.leastInput(ctx, values, outcomes)
	}
	result, err := r.probe.answer(ctx, values)
	if err != nil {
		return result, err
	}
	return r.statistic.Of(result, outcomes), nil
}

// inputsAt writes the inputs that a cell is for, as the table gives them.
func (r *reading) inputsAt(at place) string {
	var settings []string
	for _, k := range r.keys {
		if text := k.parts[k.index(at)].text(); text != "" {
			settings = append(settings, k.term.expression+" = "+text)
		}
	}
	return strings.Join(settings, ", ")
}

func (r *reading) hasKey(k key) bool {
	return slices.ContainsFunc(r.keys, func(used key) bool { return used.axis == k.axis })
}

// usesTable reports whether the table's own cells give some of the result's inputs.
func (r *reading) usesTable() bool {
	return slices.ContainsFunc(r.keys, func(k key) bool { return k.direction != above })
}

// describe writes what the series is taken for, as the language does.
func (r *reading) describe() string {
	if r.assumesAverage {
		return judge.Average.Describe(r.term.expression)
	}
	return r.statistic.Describe(r.term.expression)
}
