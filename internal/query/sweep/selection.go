package sweep

// A table that filters, sorts or cuts its rows is worked out in two passes. The first asks
// each row only for its conditions and, if they hold, its sort keys. The second fills the
// cells of the rows that are kept. So a row that is left out costs little, and cannot fail in a cell.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query/report"
)

// MostHeld is the default limit on the cells or rows of a table that cannot be written as it is worked out.
const MostHeld = 3_000_000

// Selection says which rows each page of a table has, and in what order.
type Selection struct {
	Where []string // conditions that a row must all meet
	Sort  []string // expressions, each of which breaks the ties of those before it; `-E` sorts by E, descending
	Top   int      // if above 0, the most rows to keep
}

func (s Selection) isEmpty() bool { return len(s.Where)+len(s.Sort) == 0 && s.Top <= 0 }

// sortKey reads `E` or `-E`, where E may also be the heading of one of the questions.
func sortKey(text string, questions []report.Question) (expression string, isDescending bool) {
	expression, isDescending = strings.CutPrefix(strings.TrimSpace(text), "-")
	expression = strings.TrimSpace(expression)
	for _, question := range questions {
		if question.Label != "" && question.Label == unquote(expression) {
			return question.Expression, isDescending
		}
	}
	return expression, isDescending
}

// checkSigns refuses a key such as `-a + b`, whose minus may belong to `a` or ask for the highest first.
func (s Selection) checkSigns(questions []report.Question) error {
	for _, text := range s.Sort {
		expression, isDescending := sortKey(text, questions)
		if !isDescending || !strings.HasSuffix(strings.TrimSpace(text), expression) {
			continue // a heading
		}
		node, _ := syntax.Reader{}.ParseExpr(&diag.File{Text: text})
		if binary, isBinary := node.(*syntax.Binary); isBinary && (binary.Op == "+" || binary.Op == "-") {
			return diag.Unplaced("the minus in the sort key `%s` could mean two things", text).
				WithHint("for the highest `%s` first, write `-(%[1]s)`; for the lowest `%s` first, write `(%[2]s)`", expression, text)
		}
	}
	return nil
}

// query returns what the first pass asks: the conditions, and then the sort keys.
// A heading that has the form of a name stands for its column there.
func (s Selection) query(model *resolve.Model, shown Query) Query {
	questions := shown.Questions(model)
	asked := Query{Expressions: slices.Clone(s.Where), Settings: slices.Clone(shown.Settings)}
	for _, text := range s.Sort {
		expression, _ := sortKey(text, questions)
		asked.Expressions = append(asked.Expressions, expression)
	}
	names := syntax.Names(strings.Join(asked.Expressions, " "))
	for _, question := range questions {
		isOwnName := slices.Contains(syntax.Names(question.Expression), question.Label)
		if slices.Contains(names, question.Label) && model.Definition(question.Label) == nil && !isOwnName {
			asked.Settings = append(asked.Settings, resolve.Setting{Name: question.Label, Value: question.Expression})
		}
	}
	return asked
}

// keptLine is a row that the first pass has kept.
type keptLine struct {
	number int // among all the lines, in reading order
	keys   []rankedValue
}

// rankedValue is a row's value of one sort key.
type rankedValue struct {
	value.Value
	class   sortClass
	isFinal bool // a cell that asks for the same expression needs nothing more
}

// sortClass orders values of different kinds, alike in both directions.
type sortClass uint8

const (
	numbers sortClass = iota
	otherValues
	blanks
	errorCells
)

// selector is the state of the first pass.
type selector struct {
	Selection
	pass       *Sweep
	descending []bool
	mostKept   int

	accuracy          num.Accuracy
	failures          failureLog
	kept, page        []keptLine
	undecided, ranked int // the rows whose condition is undecided, and those that met it
	isOrderUndecided  bool
}

// selectLines runs the first pass.
func (s *Sweep) selectLines(ctx context.Context, scope Scope, shown Query, layout Layout) error {
	if layout.isEmpty() {
		return nil
	}
	if len(s.rows) == 0 {
		return diag.Unplaced("only rows can be filtered, sorted or cut, and this table has none").
			WithRemedy(diag.Set("rows", "give an input for its rows"))
	}
	if err := layout.checkSigns(shown.Questions(scope.Model)); err != nil {
		return err
	}
	pass := *s
	pass.columns, pass.questions, pass.conditions = nil, nil, len(layout.Where)
	pass.options.Printed = 0 // a comparison may need more digits than are printed
	if asked := layout.query(scope.Model, shown); len(asked.Expressions) > 0 {
		var err error
		if pass.questions, pass.program, err = asked.Compile(scope.Model, scope.Varied); err != nil {
			return err
		}
	}
	sel := selector{Selection: layout.Selection, pass: &pass, mostKept: cmp.Or(layout.MaxCells, MostHeld)}
	for i := range pass.questions {
		if err := sel.checkQuestion(i, s.columns); err != nil {
			return err
		}
	}
	for _, text := range layout.Sort {
		_, isDescending := sortKey(text, nil)
		sel.descending = append(sel.descending, isDescending)
	}
	if err := sel.run(ctx, combinations(s.columns)); err != nil {
		return err
	}
	s.isSelected, s.kept, s.failures = true, sel.kept, sel.failures
	s.notes = append(s.notes, sel.notes()...)
	for _, question := range s.questions {
		isSame := func(key report.Question) bool {
			return key.Expression == question.Expression || key.Expression == "("+question.Expression+")"
		}
		s.keyOf = append(s.keyOf, slices.IndexFunc(pass.questions[pass.conditions:], isSame))
	}
	return nil
}

// checkQuestion refuses a condition or a sort key that has more than one value in a row.
func (sel *selector) checkQuestion(i int, columns []level) error {
	query := sel.pass.program.Queries[i]
	if query.Random && i < len(sel.Where) {
		return diag.Errorf(query.Span, "this condition is random, so it neither holds nor fails for a row").
			WithHint("compare a chance or a mean, as in `prob(%s) > 50%%`", query.Name)
	}
	if query.Random {
		return diag.Errorf(query.Span, "this is random, so rows cannot be sorted by it").WithHint("sort by its mean(…) or a prob(…)")
	}
	for _, l := range columns {
		if axis := l.(axisLevel); query.Body.Needs&ir.NeedsVariable(axis.slot) != 0 {
			return diag.Errorf(query.Span, "this depends on `%s`, which differs from column to column of one row", axis.Name).
				WithHint("say which column counts, as in `result(%s = %s)`, or put `%[1]s` on the rows", axis.Name, axis.At(0).Brief())
		}
	}
	return nil
}

func (sel *selector) run(ctx context.Context, columns int) error {
	lines, perPage := combinations(sel.pass.levels()), combinations(sel.pass.rows)
	if len(sel.pass.questions) == 0 {
		return sel.takeFirst(lines, perPage)
	}
	width := len(sel.pass.questions)
	for c := range sel.pass.chunks(ctx, report.Style{}, unwritten) {
		for i := range len(c.answers) / width {
			line := c.start + i
			answers := c.answers[i*width : (i+1)*width]
			for _, answer := range answers {
				sel.failures.add(line*columns, answer.Err)
			}
			if err := sel.consider(line, answers); err != nil {
				return err
			}
			isComplete := len(sel.Sort) == 0 && lines == perPage && sel.Top > 0 && len(sel.page) == sel.Top
			if isComplete || (line+1)%perPage == 0 {
				sel.endPage()
			}
			if isComplete {
				return nil
			}
		}
		if c.err != nil {
			return c.err
		}
	}
	return nil
}

// takeFirst cuts a table that is neither filtered nor sorted.
func (sel *selector) takeFirst(lines, perPage int) error {
	for start := 0; start < lines; start += perPage {
		for i := range min(sel.Top, perPage) {
			if err := sel.keep(keptLine{number: start + i}); err != nil {
				return err
			}
		}
		sel.endPage()
	}
	return nil
}

// consider keeps a line unless one of its conditions is false, or has failed.
func (sel *selector) consider(number int, answers []Outcome) error {
	isUndecided := false
	for i, answer := range answers[:len(sel.Where)] {
		sel.accuracy = max(sel.accuracy, answer.Accuracy)
		switch kind := answer.Value.Kind(); {
		case !answer.mayHold():
			return nil
		case kind == value.KindMaybe || kind == value.KindUnknown:
			isUndecided = true
		case kind != value.KindBool:
			return diag.Errorf(sel.pass.program.Queries[i].Span, "a condition must be true or false, and this is %s", answer.Value.Describe()).
				WithHint("compare it with something, as in `%s > 0`", answer.Expression)
		}
	}
	if isUndecided {
		sel.undecided++
	}
	line := keptLine{number: number}
	for _, answer := range answers[len(sel.Where):] {
		sel.accuracy = max(sel.accuracy, answer.Accuracy)
		line.keys = append(line.keys, rank(answer))
	}
	return sel.keep(line)
}

func (sel *selector) keep(line keptLine) error {
	const batch = 1024
	sel.ranked++
	sel.page = append(sel.page, line)
	if sel.Top > 0 && len(sel.page)/2 > max(sel.Top, batch) {
		slices.SortFunc(sel.page, sel.compare)
		sel.page = sel.page[:sel.Top+1] // one more, to tell whether the cut is decided
	}
	if len(sel.kept)+len(sel.page) > sel.mostKept {
		return diag.Unplaced("more than %d rows would have to be held at once", sel.mostKept).
			WithRemedy(diag.Set("top", "keep only the first of them", "100"), diag.Raise(budget.Cells))
	}
	return nil
}

func (sel *selector) endPage() {
	slices.SortFunc(sel.page, sel.compare)
	count := len(sel.page)
	if sel.Top > 0 {
		count = min(count, sel.Top)
	}
	for i := 1; i < min(count+1, len(sel.page)) && !sel.isOrderUndecided; i++ {
		sel.isOrderUndecided = isTooClose(sel.page[i-1], sel.page[i])
	}
	sel.kept = append(sel.kept, sel.page[:count]...)
	sel.page = sel.page[:0]
}

func rank(answer Outcome) rankedValue {
	ranked := rankedValue{Value: answer.Value, class: otherValues}
	ranked.isFinal = answer.Err == nil && answer.Accuracy == num.Exact && answer.Unending == nil
	switch shown := answer.Value.Label(); {
	case answer.Err != nil:
		ranked.class = errorCells
	case shown.IsOnLine() || shown.Kind() == value.KindBool:
		ranked.class = numbers
	case shown.Absorbs() || shown.Kind() == value.KindText && shown.Text() == "":
		ranked.class = blanks
	}
	return ranked
}

// compare is a total order, in which rows that tie keep their places.
func (sel *selector) compare(a, b keptLine) int {
	for i, isDescending := range sel.descending {
		x, y := &a.keys[i], &b.keys[i]
		if x.class != y.class {
			return cmp.Compare(x.class, y.class)
		}
		if isDescending {
			x, y = y, x
		}
		if order := ascending(x.Label(), y.Label()); order != 0 && x.class < blanks {
			return order
		}
	}
	return cmp.Compare(a.number, b.number)
}

// ascending orders numbers by the best guess at each, and texts as a dictionary does.
func ascending(a, b value.Value) int {
	x, xIsNumber := a.Num()
	y, yIsNumber := b.Num()
	switch {
	case a.Infinite() != b.Infinite():
		return a.Infinite() - b.Infinite()
	case xIsNumber && yIsNumber:
		return x.Guess().Cmp(y.Guess())
	case a.Kind() == value.KindText && b.Kind() == value.KindText:
		return strings.Compare(strings.ToLower(a.Text()), strings.ToLower(b.Text()))
	}
	return value.Cmp(a, b)
}

// isTooClose reports whether the bounds of two rows' keys leave their order open.
func isTooClose(a, b keptLine) bool {
	for i, x := range a.keys {
		y := b.keys[i]
		order := value.Compare(x.Value, y.Value)
		if order != num.Equal {
			return order != num.Less && order != num.Greater && (!x.IsExact() || !y.IsExact())
		}
	}
	return false
}

func (sel *selector) notes() (notes []diag.Note) {
	if sel.ranked == 0 {
		notes = append(notes, diag.Notef("no row meets the condition"))
	}
	if sel.undecided > 0 {
		notes = append(notes, diag.Notef("the condition is too close to decide for %s, which the table keeps", diag.Count(sel.undecided, "row")))
	}
	if sel.isOrderUndecided {
		notes = append(notes, diag.Notef("some rows are too close for their order to be certain"))
	}
	if word := report.Caveat(sel.accuracy); word != "" {
		notes = append(notes, diag.Notef("the rows were chosen and ordered by %s figures", word))
	}
	return notes
}
