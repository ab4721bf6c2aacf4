package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// Scope is what the values of an axis are read against.
type Scope struct {
	Model    *resolve.Model
	Settings []resolve.Setting
	Options  eval.Options
	Varied   []string // names that have no one value, so that an axis may not depend on them
}

// NewScope returns the scope of a query's axes, each written as ParseAxis reads it.
func NewScope(model *resolve.Model, query Query, axes []string, options eval.Options) (Scope, error) {
	options.Printed = 0 // the values of an axis must be exact
	varied := AxisNames(axes)
	model, err := query.prepare(model, varied)
	return Scope{model, query.Settings, options, varied}, err
}

// AxisNames returns the name in each `name` or `name=values`.
func AxisNames(axes []string) []string { return seqs.Map(axes, AxisName) }

// AxisName returns the name in `name` or `name=values`.
func AxisName(text string) string {
	name, _, _ := strings.Cut(text, "=")
	return strings.TrimSpace(name)
}

// ParseAxis reads `name=values`, or the bare name of an input for all that it can be.
// Commas separate the values; each is a choice, a range or an expression, which may give a list.
func (s Scope) ParseAxis(ctx context.Context, text string) (*Axis, error) {
	return s.parseAxis(ctx, text, false)
}

// ParseUnknown is ParseAxis for a search, in which a range with no step has the input's own, so that it skips no value.
func (s Scope) ParseUnknown(ctx context.Context, text string) (*Axis, error) {
	return s.parseAxis(ctx, text, true)
}

func (s Scope) parseAxis(ctx context.Context, text string, keepsStep bool) (*Axis, error) {
	p := axisParser{Scope: s, ctx: ctx, keepsStep: keepsStep, file: &diag.File{Name: "axis", Text: text}, axis: &Axis{Name: AxisName(text)}}
	name, values, hasValues := strings.Cut(text, "=")
	if err := p.lookUp(p.span(0, name)); err != nil {
		return nil, err
	}
	if !hasValues {
		return p.axis, p.addDomain(p.span(0, name))
	}
	pieces := splitOutside(values, ',')
	if p.axis.domain != nil && slices.Contains(report.Choices(p.axis.domain, write.Programs), values) {
		pieces = []string{values} // one choice, even if it has a comma in it
	}
	start := len(name) + 1
	for _, piece := range pieces {
		if err := p.addPiece(p.span(start, piece)); err != nil {
			return nil, err
		}
		start += len(piece) + 1
	}
	return p.axis, nil
}

type axisParser struct {
	Scope
	ctx  context.Context
	file *diag.File
	axis *Axis

	keepsStep bool
}

// span returns the place of a piece that begins at start, without the spaces around it.
func (p *axisParser) span(start int, piece string) diag.Span {
	trimmed := strings.TrimSpace(piece)
	start += strings.Index(piece, trimmed)
	return diag.Span{File: p.file, Start: start, End: start + len(trimmed)}
}

func (p *axisParser) lookUp(at diag.Span) error {
	name := p.axis.Name
	if input := p.Model.Input(name); input != nil {
		p.axis.domain = input.Domain
		return nil
	}
	if first, second, isList := strings.Cut(name, ","); isList {
		return diag.Errorf(at, "an axis has one input").WithRemedy(diag.Set("rows", "give an axis for each", first, second))
	}
	if !isName(name) {
		return diag.Errorf(at, "an axis starts with the name of an input").WithHint("write it like `level=1..9` or `level=1,5,8`")
	}
	if p.Model.Definition(name) != nil {
		return nil
	}
	return diag.Errorf(at, "the model has no input or definition named `%s`", name).
		WithRemedy(offerInputs(p.Model)...).Suggest(name, p.Model.Names())
}

func offerInputs(model *resolve.Model) []diag.Remedy {
	if len(model.Inputs) == 0 {
		return []diag.Remedy{diag.Advise("use the name in an expression"), diag.Set("model", "name a model that has it")}
	}
	names := make([]string, len(model.Inputs))
	for i, input := range model.Inputs {
		names[i] = input.Name
	}
	return []diag.Remedy{diag.Advise("the model's inputs are %s", diag.Join(names, "and"))}
}

func (p *axisParser) addDomain(at diag.Span) error {
	if p.axis.domain != nil {
		if count, finite := p.axis.domain.Len(); finite && count <= longestAxis {
			p.axis.add(int(count), func(i int) value.Value { return p.axis.domain.At(int64(i)) })
			p.axis.even = p.axis.domain.Kind == ir.DomainRange
			return nil
		}
	}
	return diag.Errorf(at, "`%s` has no list of values to sweep", p.axis.Name).
		WithHint("give them, as in `%s=1..10` or `%[1]s=1,5,8`", p.axis.Name)
}

func (p *axisParser) addPiece(at diag.Span) error {
	text := at.Source()
	if text == "" {
		return diag.Errorf(at, "a value for `%s` is missing here", p.axis.Name)
	}
	if p.axis.domain != nil {
		if choice, ok := p.axis.domain.Match(text); ok {
			return p.addValues(at, choice)
		}
		if p.axis.domain.Kind == ir.DomainText {
			return p.addValues(at, value.Text(unquote(text)))
		}
	}
	if from, rest, isRange := cutOutside(text, ".."); isRange {
		return p.addRange(at, from, rest)
	}
	if from, to, ok := cutForeignRange(text); ok {
		return diag.Errorf(at, "a range is written with two dots").WithHint("write `%s..%s`", from, to)
	}
	v, err := p.evaluate(at, text)
	if err != nil && !budget.IsAbort(err) && p.mayBeWords(text) {
		v, err = value.Text(text), nil
	}
	switch {
	case err != nil:
		return err
	case v.Kind() == value.KindList && !p.admits(v):
		return p.addValues(at, v.Items()...)
	}
	return p.addValues(at, v)
}

// cutForeignRange reads `1-5` or `1:5`, the first of which would otherwise be taken for a subtraction.
func cutForeignRange(text string) (from, to string, ok bool) {
	at := strings.LastIndexAny(text, "-:")
	if at <= 0 {
		return "", "", false
	}
	from, to = text[:at], text[at+1:]
	_, fromErr := num.Parse(from)
	_, toErr := num.Parse(to)
	return from, to, fromErr == nil && toErr == nil && !strings.ContainsAny(text, " /eE")
}

// mayBeWords reports whether text is more likely a text without quotes, or a misspelt choice, than a faulty expression.
func (p *axisParser) mayBeWords(text string) bool {
	hasChoices := p.axis.domain != nil && len(report.Choices(p.axis.domain, write.Programs)) > 0
	return hasChoices && !strings.ContainsAny(text, "([") || resolve.MayBeWords(p.Model.Definition(p.axis.Name).Def, text) && !strings.Contains(text, "[")
}

// admits reports whether v is itself one of the input's choices.
func (p *axisParser) admits(v value.Value) bool {
	if p.axis.domain == nil {
		return false
	}
	_, err := p.axis.domain.Admit(v)
	return err == nil
}

func (p *axisParser) addValues(at diag.Span, values ...value.Value) error {
	if len(values) == 0 {
		return diag.Errorf(at, "this gives `%s` no values", p.axis.Name)
	}
	admitted := make([]value.Value, len(values))
	for i, v := range values {
		var err error
		if admitted[i], err = admit(at, p.axis.domain, v); err != nil {
			return err
		}
	}
	p.axis.add(len(admitted), func(i int) value.Value { return admitted[i] })
	return nil
}

// admit checks a value against a domain, if there is one.
func admit(at diag.Span, domain *ir.Domain, v value.Value) (value.Value, error) {
	if domain == nil {
		return v, nil
	}
	admitted, err := domain.Admit(v)
	if err != nil {
		cause := diag.All(err)[0]
		return v, &diag.Error{Span: at, Message: cause.Message, Hint: cause.Hint, Remedies: cause.Remedies}
	}
	return admitted, nil
}

func (p *axisParser) addRange(at diag.Span, fromText, rest string) error {
	toText, stepText, hasStep := cutOutside(rest, " step ")
	if !hasStep {
		stepText = "1"
	}
	var parts [3]num.Num
	for i, text := range []string{fromText, toText, stepText} {
		if strings.TrimSpace(text) == "" {
			return diag.Errorf(at, "a range needs both of its ends").WithHint("write it like `1..9` or `32..12 step -2`")
		}
		v, err := p.evaluate(at, strings.TrimSpace(text))
		if err != nil {
			return err
		}
		if v.Kind() != value.KindNumber || !v.IsExact() {
			return diag.Errorf(at, "a range is made of exact numbers, and %s is not one", v.Brief())
		}
		parts[i], _ = v.Num()
	}
	from, step := parts[0], parts[2]
	if !hasStep {
		var err error
		if step, err = p.usualStep(at, parts[1].Sub(from)); err != nil {
			return err
		}
	}
	steps, err := parts[1].Sub(from).Div(step)
	if err != nil {
		return diag.Errorf(at, "a range cannot have a step of 0")
	}
	last, fits := steps.Round(num.Floor).Int64()
	switch {
	case steps.IsNegative():
		return diag.Errorf(at, "this range is empty").
			WithHint("to count the other way, write `%s..%s step %s`", fromText, strings.TrimSpace(toText), value.Readable(step.Neg()))
	case !fits || last >= longestAxis-int64(p.axis.Len()):
		return diag.Errorf(at, "this range is too long to sweep")
	}
	return p.addProgression(at, int(last)+1, func(i int) value.Value {
		return value.Number(from.Add(step.Mul(num.Int(int64(i)))))
	})
}

// usualStep returns the step of a range that gives none: 1, unless that does not suit the input or would not leave the first value.
func (p *axisParser) usualStep(at diag.Span, length num.Num) (num.Num, error) {
	one, domain := num.Int(1), p.axis.domain
	isShort := length.IsPositive() && length.IsBelow(one)
	if domain != nil && domain.Kind == ir.DomainRange {
		if stepsToOne, _ := one.Div(domain.Step); p.keepsStep || isShort || domain.Percent || !stepsToOne.IsWhole() {
			return domain.Step, nil
		}
	} else if isShort {
		return one, diag.Errorf(at, "a range goes up by 1, so this one would have only its first value").
			WithHint("give it a step, as in `%s step %s`", at.Source(), value.Readable(length.Mul(num.PowerOfTen(-1))))
	}
	return one, nil
}

// addProgression checks evenly spaced numbers. A numeric domain is evenly spaced
// too, so if it holds the first two and the last, it holds them all.
func (p *axisParser) addProgression(at diag.Span, count int, term func(i int) value.Value) error {
	if p.axis.domain != nil && !slices.Contains([]ir.DomainKind{ir.DomainRange, ir.DomainNumber, ir.DomainInteger, ir.DomainAny}, p.axis.domain.Kind) {
		for i := range count {
			if err := p.addValues(at, term(i)); err != nil {
				return err
			}
		}
		return nil
	}
	for _, i := range []int{0, min(1, count-1), count - 1} {
		if _, err := admit(at, p.axis.domain, term(i)); err != nil {
			return err
		}
	}
	p.axis.add(count, term)
	p.axis.even = true
	return nil
}

// evaluate works out one expression in the piece at the given place.
func (p *axisParser) evaluate(at diag.Span, text string) (value.Value, error) {
	if x, err := num.Parse(text); err == nil {
		return value.Number(x), nil
	}
	program, err := p.Model.Compile(resolve.Request{Exprs: []string{text}, Set: p.Settings})
	if err != nil {
		return value.Value{}, err
	}
	if program.Queries[0].Random {
		return value.Value{}, diag.Errorf(at, "the values of an axis cannot be random")
	}
	for _, name := range program.Inputs(0) {
		if slices.Contains(p.Varied, name) {
			return value.Value{}, diag.Errorf(at, "the values of an axis cannot depend on `%s`, which is swept too", name)
		}
	}
	result, err := eval.New(program, p.Options).Eval(p.ctx, 0)
	return result.Value, err
}
