package sweep

import (
	"cmp"
	"context"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/table/write"
)

// DefaultMaxCells is the most cells that a table may have, unless the user raises it.
const DefaultMaxCells = 100_000_000

// A whole line is held in memory, so its length is bounded.
const mostColumns = 1_000_000

// Layout says which inputs vary, and where. Each list holds axes as ParseAxis reads them, outermost first.
type Layout struct {
	Pages, Rows, Columns []string
	From                 *read.Records // rows that set inputs, outside any other row axes; or nil
	MaxCells             int           // 0 for DefaultMaxCells
	Selection
	KeepGoing bool // mark a cell that fails, and go on
}

// Sweep is a query compiled for a layout.
type Sweep struct {
	model     *resolve.Model
	questions []report.Question
	program   *ir.Program
	options   eval.Options
	// The levels nest like the digits of a number: pages, then rows, then columns.
	pages, rows, columns []level
	notes                []diag.Note

	keepGoing  bool
	conditions int // how many of the first questions are conditions: a case ends at the first that does not hold
	// If the rows are selected, only the kept lines are worked out, in their order.
	isSelected bool
	kept       []keptLine
	keyOf      []int      // for each question, the sort key with the same expression, or -1
	failures   failureLog // of the selection
}

// level is one dimension of a sweep.
type level interface {
	length() int
	headings() []string
	// apply moves a machine to the i-th position from the previous one, which is -1 at first.
	apply(machine *eval.Machine, i, previous int)
	appendKeys(keys []write.Cell, i int, audience write.Audience) []write.Cell
	// describe names the inputs at a position, for an error there.
	describe(i int) diag.Note
	// fault returns why a position cannot be worked out at all, or nil.
	fault(i int) error
}

// axisLevel is an axis, and its place among the varied names.
type axisLevel struct {
	*Axis
	slot int          // or -1 if it sets nothing
	keys []write.Cell // as plain values, written once unless the axis is too long for that
}

func newAxisLevel(axis *Axis, slot int) axisLevel {
	const mostKept = 1 << 14
	l := axisLevel{Axis: axis, slot: slot}
	if axis.Len() <= mostKept {
		for i := range axis.Len() {
			l.keys = append(l.keys, report.Key(axis.At(i)))
		}
	}
	return l
}

func (l axisLevel) length() int        { return l.Len() }
func (l axisLevel) headings() []string { return []string{l.Name} }
func (l axisLevel) fault(int) error    { return nil }

func (l axisLevel) apply(machine *eval.Machine, i, _ int) {
	if l.slot >= 0 {
		machine.Set(l.slot, l.At(i))
	}
}

func (l axisLevel) appendKeys(keys []write.Cell, i int, audience write.Audience) []write.Cell {
	if isPercent := l.domain != nil && l.domain.Percent; l.keys != nil && !isPercent {
		return append(keys, l.keys[i])
	}
	return append(keys, l.Key(l.At(i), audience))
}

func (l axisLevel) describe(i int) diag.Note {
	return diag.Note{Message: l.Name + " = " + l.At(i).Brief()}
}

// New checks a layout and compiles the query for it.
func New(ctx context.Context, model *resolve.Model, query Query, layout Layout, options eval.Options) (*Sweep, error) {
	everything := query
	everything.Expressions = slices.Concat(query.Expressions, layout.Where, layout.Sort)
	scope, err := NewScope(model, everything, slices.Concat(layout.Pages, layout.Rows, layout.Columns), options)
	if err != nil {
		return nil, err
	}
	if layout.From != nil {
		scope.Model = scope.Model.WithFreeNames(everything.mentioned(func(name string) bool { return headsSpareColumn(scope.Model, layout.From, name) }))
	}
	model = scope.Model
	s := &Sweep{model: model, options: options, keepGoing: layout.KeepGoing}
	axisCount := len(scope.Varied)
	if layout.From != nil {
		file, err := bindRecords(model, layout.From, layout.KeepGoing)
		if err != nil {
			return nil, err
		}
		file.first = axisCount
		for _, b := range file.bound {
			scope.Varied = append(scope.Varied, b.input.Name)
		}
		s.rows, s.notes = []level{file}, file.notes(model)
	}
	if err := s.addAxes(ctx, scope, layout); err != nil {
		return nil, err
	}
	if err := refuseRepeats(scope, axisCount); err != nil {
		return nil, err
	}
	if s.questions, s.program, err = query.Compile(model, scope.Varied); err != nil {
		return nil, err
	}
	s.noteSurprises(model, scope.Varied[:axisCount])
	if err := s.checkSize(cmp.Or(layout.MaxCells, DefaultMaxCells)); err != nil {
		return nil, err
	}
	return s, s.selectLines(ctx, scope, query, layout)
}

// Along compiles a query for axes that are ready, outermost first, and keeps going past a case that fails.
// An axis whose name is not among those that the scope varies only repeats the cases.
func (s Scope) Along(query Query, axes []*Axis) (*Sweep, error) {
	if err := refuseRepeats(s, len(s.Varied)); err != nil {
		return nil, err
	}
	along := &Sweep{model: s.Model, options: s.Options, keepGoing: true}
	for _, axis := range axes {
		along.rows = append(along.rows, axisLevel{Axis: axis, slot: slices.Index(s.Varied, axis.Name)})
	}
	var err error
	along.questions, along.program, err = query.Compile(s.Model, s.Varied)
	return along, err
}

func (s *Sweep) addAxes(ctx context.Context, scope Scope, layout Layout) error {
	slot := 0
	places := []*[]level{&s.pages, &s.rows, &s.columns}
	for place, texts := range [][]string{layout.Pages, layout.Rows, layout.Columns} {
		for _, text := range texts {
			axis, err := scope.ParseAxis(ctx, text)
			if err != nil {
				return err
			}
			*places[place] = append(*places[place], newAxisLevel(axis, slot))
			slot++
		}
	}
	return nil
}

// refuseRepeats finds a name that gets its value from two places. The first axisCount names are axes, and the rest columns.
func refuseRepeats(scope Scope, axisCount int) error {
	for i, name := range scope.Varied {
		source := "an axis"
		if i >= axisCount {
			source = "a column of the file"
		}
		if slices.Contains(scope.Varied[:i], name) {
			return diag.Unplaced("`%s` is already an axis, and cannot also be %s", name, source)
		}
		if slices.ContainsFunc(scope.Settings, func(s resolve.Setting) bool { return s.Name == name }) {
			return diag.Unplaced("`%s` is %s, and cannot also be set to one value", name, source).
				WithHint("leave out one of the two")
		}
	}
	return nil
}

func (s *Sweep) noteSurprises(model *resolve.Model, axes []string) {
	var used, random []string
	for i, question := range s.questions {
		used = append(used, s.program.Inputs(i)...)
		if s.program.Queries[i].Random {
			random = append(random, question.Expression)
		}
	}
	for _, name := range axes {
		if model.Input(name) != nil && !slices.Contains(used, name) {
			s.notes = append(s.notes, diag.Notef("nothing in the table depends on `%s`", name))
		}
	}
	if len(random) > 0 {
		s.notes = append(s.notes, diag.Notef("`%s` is random; for one number in each cell, ask for its mean(…) or a prob(…)", random[0]))
	}
}

func (s *Sweep) checkSize(maxCells int) error {
	size := func(levels []level) float64 {
		n := float64(len(s.questions))
		for _, l := range levels {
			n *= float64(l.length())
		}
		return n
	}
	if cells := size(s.levels()); cells > float64(min(maxCells, longestAxis)) {
		return diag.Unplaced("the table would have %.0f cells, and the limit is %d", cells, maxCells).
			WithHint("give the axes fewer values").WithRemedy(diag.Raise(budget.Cells))
	}
	if columns := size(s.columns); columns > mostColumns {
		return diag.Unplaced("the table would have %.0f columns, and the limit is %d", columns, mostColumns).
			WithHint("put the long axis on the rows")
	}
	return nil
}

func (s *Sweep) levels() []level { return slices.Concat(s.pages, s.rows, s.columns) }

// size returns the number of cases that are worked out.
func (s *Sweep) size() int {
	if s.isSelected {
		return len(s.kept) * combinations(s.columns)
	}
	return combinations(s.levels())
}

// caseAt returns the number, among all the cases, of the one that is worked out at a position.
func (s *Sweep) caseAt(position int) int {
	if !s.isSelected {
		return position
	}
	columns := combinations(s.columns)
	return s.kept[position/columns].number*columns + position%columns
}

// combinations returns the number of positions that the levels have together.
func combinations(levels []level) int {
	n := 1
	for _, l := range levels {
		n *= l.length()
	}
	return n
}
