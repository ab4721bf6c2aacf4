package audit

import (
	"iter"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// reading is a series taken as one result, for the inputs that some keys give.
type reading struct {
	*series
	candidate
	block    *read.Block
	keys     []key    // those that the result depends on; a key of outcomes comes last
	varied   []string // the names that they set, and then any that is sought
	probe    *probe
	notation judge.Notation
	trial

	shownProbe     *probe // for asShown
	assumesAverage bool   // single figures stand for a random result, and nothing says that they are averages
}

// change puts another value in place of a key's cell.
type change struct {
	axis  *axis
	value value.Value
}

const templateReason = "it is made by a template, which only the wiki can expand"

// newReading picks the keys that a candidate depends on.
func (s *survey) newReading(one *series, c candidate, keys []key) *reading {
	r := &reading{series: one, candidate: c, block: s.block}
	r.assumesAverage = c.term.isRandom && c.statistic == judge.Itself && one.style.MostlySingle
	var names []string
	for _, k := range keys {
		isApart := k.direction == across && !slices.ContainsFunc(one.columns, func(j int) bool { return k.parts[j].text() != "" })
		earlier := slices.Index(names, k.term.expression)
		switch {
		case k.isOutcome, k.isIn(one), isApart, !c.term.uses[k.term.expression]:
		case earlier < 0 || k.direction != down:
			r.keys, names = append(r.keys, k), append(names, k.term.expression)
		case k.column < one.columns[0]:
			r.keys[earlier] = k
		}
	}
	if c.sought != nil {
		names = append(names, c.sought.expression)
	}
	if c.statistic >= judge.Breakpoint {
		r.keys = append(r.keys, keys[slices.IndexFunc(keys, func(k key) bool { return k.isOutcome })])
	}
	r.varied = names
	return r
}

// connect compiles the reading's questions, and reports whether the model can be asked so.
func (a *auditor) connect(r *reading) bool {
	if r.asShown != nil {
		r.shownProbe = a.probeFor(r.asShown, r.varied)
	}
	r.probe = a.probeFor(r.term, r.varied)
	return r.probe != nil
}

func (r *reading) cell(at place) read.Cell { return r.block.Rows[at.row][at.column] }

// places yields the series' cells in some rows, in the order of the block.
func (s *series) places(from, to int) iter.Seq[place] {
	return func(yield func(place) bool) {
		for i := from; i < to; i++ {
			for _, j := range s.columns {
				if !yield(place{i, j}) {
					return
				}
			}
		}
	}
}

// check judges one cell, with at most one of its inputs changed. A cell with no figure in it is skipped, and never in doubt.
func (r *reading) check(at place, changed change) judge.Verdict {
	cell := r.cell(at)
	figure := cell.Figure()
	switch {
	case cell.Text == "":
		return judge.Verdict{}
	case figure.Shape == numeral.Blank:
		return judge.Skip("it gives no figure")
	case cell.Unexpanded():
		return judge.Doubt(templateReason)
	}
	answers, v := r.answers(at, changed)
	switch {
	case answers != nil:
		v = r.notation.Judge(cell, figure, answers)
	case r.hasFigures && !chars.HasDigits(cell.Text) && (judge.GivesNoFigure(cell) || cell.Span == r.block.Rows[at.row][0].Span && at.column > 0):
		return judge.Skip("it is not a figure") // or it is a heading that spans its row
	}
	if v.Outcome != judge.Right && r.isAtEdge(at) {
		return r.judgeAtEdge(at, changed)
	}
	if v.Outcome != judge.Wrong || r.shownProbe == nil {
		return v
	}
	// The page may have worked from its own rounded figures.
	shown := *r
	shown.probe, shown.shownProbe = r.shownProbe, nil
	other := shown.check(at, changed)
	if other.Outcome == judge.Right {
		return other
	}
	v.NoFix = v.NoFix || other.Outcome == judge.Wrong && !slices.Equal(v.Changes, other.Changes)
	return v
}

// answers asks the model about every combination of the values that a cell's keys stand for. Without answers, the verdict says why.
func (r *reading) answers(at place, changed change) ([]eval.Result, judge.Verdict) {
	choices, outcomes, problem := r.keyValues(at, changed)
	if problem.Outcome != judge.Empty {
		return nil, problem
	}
	cases := 1
	for _, values := range choices {
		cases *= len(values)
		if cases > mostValues {
			return nil, judge.Doubt("its inputs stand for too many values")
		}
	}
	answers, values := make([]eval.Result, cases), make([]value.Value, len(choices))
	for n := range answers {
		for i, rest := 0, n; i < len(choices); i, rest = i+1, rest/len(choices[i]) {
			values[i] = choices[i][rest%len(choices[i])]
		}
		var err error
		answers[n], err = r.answer(values, outcomes, changed.axis != nil)
		if err != nil {
			return nil, judge.Doubt("the model cannot work it out: %s", diag.All(err)[0].Message)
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
		p := k.partAt(at)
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
			return nil, nil, judge.Doubt("%s", unread)
		case values == nil:
			values = []value.Value{byDefault}
		}
		if k.direction == down {
			columns++
			if p.text() == "" {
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
		return nil, nil, judge.Doubt("it has no input beside it")
	}
	return choices, outcomes, judge.Verdict{}
}

func (r *reading) answer(values, outcomes []value.Value, isWhatIf bool) (eval.Result, error) {
	r.probe.meter.Spend(cellSteps)
	if r.sought != nil {
		return r.leastInput(values, outcomes)
	}
	result, err := r.probe.answer(values, isWhatIf)
	if err != nil {
		return result, err
	}
	if result.Accuracy == num.Sampled {
		r.probe.isSampled = true
		return r.estimate(result, outcomes), nil
	}
	return r.statistic.Of(result, outcomes), nil
}

// inputsAt writes the inputs that a cell is for, as the table gives them.
func (r *reading) inputsAt(at place) string {
	var settings []string
	for _, k := range r.keys {
		if text := k.partAt(at).text(); text != "" {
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
