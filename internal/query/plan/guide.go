package plan

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Guide is a plan for a player who has not read the model: in its labels, and with every row spelled out.
type Guide struct {
	plan   *Plan
	title  string
	labels resolve.ProcessLabels
	items  map[string][]value.Value // the lists that labels name between braces
}

// listInLabel finds `{Fodder}` in "{Fodder} left", which labels each item of a state by the same item of Fodder.
var listInLabel = regexp.MustCompile(`\{([^{}]+)\}`)

// FindGuide is Find for a player.
func FindGuide(ctx context.Context, model *resolve.Model, query sweep.Query, options eval.Options) (*Guide, error) {
	best, err := find(ctx, model, query, options, true)
	if err != nil {
		return nil, err
	}
	g := &Guide{plan: best, title: best.Title(), items: map[string][]value.Value{}}
	name, _, _ := strings.Cut(best.process, "(")
	if process := model.Definition(strings.TrimSpace(name)); process != nil {
		g.title, g.labels = cmp.Or(process.Label, g.title), process.Labels
	}
	for _, label := range g.labels.States {
		found := listInLabel.FindStringSubmatch(label)
		if found == nil || model.Definition(found[1]) == nil {
			continue
		}
		query.Expressions = found[1:]
		_, program, err := query.Compile(model, nil)
		if err != nil {
			return nil, err
		}
		list, err := eval.New(program, options).Eval(ctx, 0)
		if err != nil {
			return nil, err
		}
		g.items[found[1]] = list.Value.Items()
	}
	return g, nil
}

// Values is that of the Plan, with a Label for each, and no more digits than a player has use for.
func (g *Guide) Values() []report.Answer {
	answers := g.plan.Values()
	for k := range answers {
		answers[k].Label, answers[k].Format = g.objectiveLabel(k), g.format(k)
	}
	return answers
}

func (g *Guide) stated(k int) resolve.ObjectiveLabel {
	if k < len(g.labels.Objectives) {
		return g.labels.Objectives[k]
	}
	return resolve.ObjectiveLabel{}
}

func (g *Guide) isChance(k int) bool {
	return k < len(g.plan.objectives) && g.plan.objectives[k].Expr.Type.Is(value.KindBool)
}

func (g *Guide) objectiveLabel(k int) string {
	text := g.plan.text(k)
	switch {
	case g.stated(k).Label != "":
		return g.stated(k).Label
	case g.isChance(k):
		return "Chance that " + text
	case g.labels.States[text] != "":
		return g.labels.States[text] + ", on average"
	}
	return "Average " + strings.ReplaceAll(text, "_", " ")
}

func (g *Guide) format(k int) num.Format {
	const significant = 4
	if format := g.stated(k).Format; format.Kind != num.Plain {
		return format
	}
	if g.isChance(k) {
		return num.Format{Kind: num.Percent, Places: 2}
	}
	mean := g.plan.turns
	if k < len(g.plan.objectives) {
		mean = g.plan.objectives[k].Mean
	}
	text := mean.Guess().Significant(significant)
	if _, decimals, _ := strings.Cut(text, "."); !strings.Contains(text, "e") {
		return num.Format{Kind: num.Decimal, Places: len(decimals)}
	}
	return num.Format{}
}

// columnLabel words a column's name, such as `stock`, `stock[4]`, `len(stock)` or `gear.ring`.
func (g *Guide) columnLabel(name string) string {
	if list, isLength := strings.CutPrefix(name, "len("); isLength {
		return g.columnLabel(strings.TrimSuffix(list, ")")) + ": how many"
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("[].", r) })
	label, parts := cmp.Or(g.labels.States[parts[0]], inWords(parts[0])), parts[1:]
	if found := listInLabel.FindStringSubmatch(label); found != nil && len(parts) > 0 {
		position, _ := strconv.Atoi(parts[0])
		if items := g.items[found[1]]; 1 <= position && position <= len(items) {
			label, parts = strings.Replace(label, found[0], items[position-1].String(), 1), parts[1:]
		}
	}
	label = listInLabel.ReplaceAllString(label, "$1")
	if len(parts) > 0 {
		label += ": " + strings.ReplaceAll(strings.Join(parts, ", "), "_", " ")
	}
	return label
}

func inWords(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(name[size:], "_", " ")
}

func spoken(values []value.Value) (texts []string) {
	for _, v := range values {
		switch {
		case v.IsTrue():
			texts = append(texts, "yes")
		case v.Kind() == value.KindBool:
			texts = append(texts, "no")
		default:
			texts = append(texts, written(v))
		}
	}
	return texts
}

// loss says what the next best choice costs, and of what unless that is the first objective.
func (g *Guide) loss(r rule, style report.Style) string {
	if len(r.nextBest) == 0 || r.shortOn < 0 {
		return g.plan.loss(r, style)
	}
	text := lossRange(r, g.format(r.shortOn), g.plan.accuracy, style)
	if r.shortOn > 0 {
		text += " (" + g.objectiveLabel(r.shortOn) + ")"
	}
	return text
}

// Table returns all the rules as one table. With several choices, its first column says which.
func (g *Guide) Table(style report.Style) *write.Table {
	var variables, header []string
	decisions := g.plan.decisions
	if len(decisions) > 1 {
		header = append(header, "To decide")
	}
	for _, d := range decisions {
		for _, name := range d.variables {
			if !slices.Contains(variables, name) {
				variables, header = append(variables, name), append(header, g.columnLabel(name))
			}
		}
	}
	choice := "Best choice"
	if len(decisions) == 1 {
		choice = inWords(decisions[0].name)
	}
	header = append(header, choice, "Next best", "Its loss ("+g.objectiveLabel(0)+")")
	var rows [][]string
	for _, d := range decisions {
		for _, r := range d.rules {
			rows = append(rows, g.row(d, r, variables, style))
		}
	}
	table := write.Texts(header, rows)
	first := g.Values()[0]
	table.Caption = g.title + ". " + first.Label + ": " + first.Figure(style).Text
	return table
}

func (g *Guide) row(d decision, r rule, variables []string, style report.Style) (cells []string) {
	add := func(text string) { cells = append(cells, text) }
	if len(g.plan.decisions) > 1 {
		add(inWords(d.name))
	}
	for _, name := range variables {
		switch i := slices.Index(d.variables, name); {
		case i < 0:
			add("")
		case r.when[i].isRange:
			add(r.when[i].String())
		case len(r.when[i].values) == 2 && r.when[i].values[1].IsTrue():
			add("either")
		default:
			add(diag.Join(spoken(r.when[i].values), "or"))
		}
	}
	add(spoken([]value.Value{r.choice})[0])
	add(diag.Join(spoken(r.nextBest), "or"))
	add(g.loss(r, style))
	return cells
}
