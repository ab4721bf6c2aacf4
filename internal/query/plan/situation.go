package plan

// The best move in one situation, which the plan need not reach.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/situation"
	"github.com/savant/savant/internal/lang/ir"
)

// Situation is a state of a process, at one of its choices.
type Situation struct {
	// Choice is the name of what is chosen, with ":" and its line if several have that name.
	// If it is "", the first choice that fits the Values is taken.
	Choice string
	// Values are as they were typed, by the name of a variable or of a part of one, such as `stock[2]`.
	// A state that is left out has its starting value.
	Values map[string]string
	// UsesExamples gives whatever is left out the value that Forms shows.
	UsesExamples bool
}

// Form is what a player has to say of a situation at one choice.
type Form struct {
	Choice string  `json:"choice"` // as a Situation names it
	Label  string  `json:"label"`
	Fields []Field `json:"fields"`
}

// Field is one variable of a Form, or one part of a list or a record.
type Field struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Kind    string `json:"kind"` // "number", "switch" or "text"
	Example string `json:"example"`
}

// asking is a process whose situations can be asked about.
type asking struct {
	Request
	subject
	*eval.Situations
}

func (r Request) ask(ctx context.Context) (*asking, error) {
	machine, name, err := r.start()
	if err != nil {
		return nil, err
	}
	situations, err := machine.Situations(ctx, 0)
	if err != nil {
		return nil, err
	}
	about, err := r.subjectOf(ctx, name, situations.Process)
	return &asking{r, about, situations}, err
}

// Forms returns a form for each choice of a process. It does not solve the process.
func Forms(ctx context.Context, r Request) ([]Form, error) {
	a, err := r.ask(ctx)
	if err != nil {
		return nil, err
	}
	w := words{outlook: outlook{subject: a.subject}, isEveryday: true}
	return seqs.Map(a.Points, func(at *situation.Point) Form {
		labels := seqs.Map(at.Chooses(), func(choose *ir.Expr) string { return w.variable(choose.Var.Name) })
		form := Form{Choice: a.choiceName(at), Label: diag.Join(labels, "and"), Fields: []Field{}}
		if _, line, isShared := strings.Cut(form.Choice, ":"); isShared {
			form.Label += " (line " + line + ")"
		}
		for _, v := range at.Variables {
			for name, example := range a.partsOf(v.Key, v.Example) {
				form.Fields = append(form.Fields, Field{name, w.variable(name), kindOf(example), a.typed(name, example)})
			}
		}
		return form
	}), nil
}

// choiceName returns the shortest name that picks a point.
func (a *asking) choiceName(at *situation.Point) string {
	name := at.Chooses()[0].Var.Name
	if len(a.pointsNamed(name)) == 1 {
		return name
	}
	line, _ := at.Chooses()[0].Span.Position()
	return fmt.Sprint(name, ":", line)
}

func (a *asking) pointsNamed(name string) []*situation.Point {
	hasName := func(choose *ir.Expr) bool {
		line, _ := choose.Span.Position()
		return name == "" || name == choose.Var.Name || name == fmt.Sprint(choose.Var.Name, ":", line)
	}
	return slices.DeleteFunc(slices.Clone(a.Points), func(at *situation.Point) bool { return !slices.ContainsFunc(at.Chooses(), hasName) })
}

// Advise rates the options in a situation.
func Advise(ctx context.Context, r Request, s Situation) (advice *Advice, err error) {
	a, err := r.ask(ctx)
	if err != nil {
		return nil, err
	}
	defer catch(a.Process, &err)
	points := a.pointsNamed(s.Choice)
	if len(points) == 0 {
		names := seqs.Map(a.Points, a.choiceName)
		return nil, diag.Unplaced("`%s` has no choice called `%s`", a.name, s.Choice).WithHint("it has %s", diag.Join(names, "and")).Suggest(s.Choice, names)
	}
	if err := a.checkNames(points, s); err != nil {
		return nil, err
	}
	given := seqs.Map(slices.Collect(maps.Keys(s.Values)), wholeOf)
	points = seqs.Map(points, func(at *situation.Point) *situation.Point { return at.Given(given) })
	// The choice that reads most of what was given is likeliest to be meant.
	slices.SortStableFunc(points, func(p, q *situation.Point) int { return countGiven(q, s) - countGiven(p, s) })
	var misfit error
	for _, at := range points {
		advice, isMisfit, err := a.adviseAt(ctx, at, s)
		if !isMisfit {
			return advice, err
		}
		misfit = cmp.Or(misfit, err)
	}
	return nil, misfit
}

// wholeOf returns the variable that a name is of, as `stock` for `stock[2]`.
func wholeOf(name string) string {
	whole, _, _ := strings.Cut(strings.ReplaceAll(name, ".", "["), "[")
	return whole
}

func countGiven(at *situation.Point, s Situation) (count int) {
	for name := range s.Values {
		if slices.ContainsFunc(at.Variables, func(v situation.Variable) bool { return v.Key == wholeOf(name) }) {
			count++
		}
	}
	return count
}

func (a *asking) checkNames(points []*situation.Point, s Situation) error {
	var keys []string
	for _, at := range points {
		for _, v := range at.Variables {
			seqs.AddNew(&keys, v.Key)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		if whole := wholeOf(name); !slices.Contains(keys, whole) && !points[0].Has(whole) {
			return diag.Unplaced("`%s` has no variable `%s`", a.name, whole).WithHint("a situation there has %s", diag.Join(keys, "and")).Suggest(whole, keys)
		}
	}
	return nil
}

// adviseAt reports a misfit if the situation is not one of that point's, so that another may be meant.
func (a *asking) adviseAt(ctx context.Context, at *situation.Point, s Situation) (advice *Advice, isMisfit bool, err error) {
	values := make([]value.Value, len(at.Variables))
	for i, v := range at.Variables {
		_, isGiven := s.Values[v.Key]
		if !isGiven && !v.IsAtStart && !s.UsesExamples {
			return nil, true, diag.Unplaced("the situation does not say what `%s` is", v.Key).
				WithRemedy(diag.Set("at", "give it", v.Key+"="+a.typed(v.Key, v.Example)))
		}
		if values[i], err = a.read(ctx, v, s); err != nil {
			return nil, false, err
		}
	}
	best, resumed, err := a.Plan(at, values)
	switch {
	case err != nil:
		return nil, false, err
	case resumed.IsOver:
		return nil, true, diag.Unplaced("in that situation it is already over").WithNote(resumed.Failed.Span, "this ends it")
	case best == nil:
		return nil, true, diag.Unplaced("that choice does not come up in that situation").WithNote(resumed.Failed.Span, "this decides it")
	}
	for _, name := range slices.Sorted(maps.Keys(resumed.Derived)) {
		if err := a.checkDerived(ctx, name, resumed.Derived[name], s); err != nil {
			return nil, true, err
		}
	}
	return a.adviceOf(best, at, values), false, nil
}

// checkDerived refuses a value that contradicts the variables that it follows from.
func (a *asking) checkDerived(ctx context.Context, name string, derived value.Value, s Situation) error {
	text, isGiven := s.Values[name]
	if !isGiven {
		return nil
	}
	given, err := a.parse(ctx, name, text, derived)
	if err == nil && !value.Same(given, derived) {
		return diag.Unplaced("`%s` follows from the other variables, which make it %s", name, derived.Brief()).WithHint("give those instead")
	}
	return err
}
