package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/engine/situation"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// Advice is the best move in a situation, with what each other one loses. Its values are those from there on.
type Advice struct {
	outlook
	names     []string // of the situation's variables
	situation []value.Value
	choices   []ratedChoice // several if they are made at once
}

// ratedChoice is a `choose` with its options, the best first.
type ratedChoice struct {
	choose  *ir.Expr
	mix     []process.Share
	options []process.Option
	after   []earlier
}

// earlier is what a player has drawn from a mix, on an earlier line of the same `at once`.
type earlier struct {
	name   string
	option value.Value
}

func (a *asking) adviceOf(best *eval.Plan, at *situation.Point, values []value.Value) *Advice {
	advice := &Advice{outlook: outlookOf(a.subject, best), situation: values}
	advice.names = seqs.Map(at.Variables, func(v situation.Variable) string { return v.Key })
	advice.means[len(a.objectives)] = num.FromFloat(math.NaN()) // the turns count from the situation, and would mislead
	slices.SortFunc(best.Decisions, inTextOrder)
	for _, d := range best.Decisions {
		for _, c := range d.Cases {
			choice := ratedChoice{choose: d.Choose, mix: mixOf(c), options: d.Options(c)}
			slices.SortStableFunc(choice.options, choice.byMerit)
			for i, v := range d.Variables {
				if slices.ContainsFunc(d.Cases, func(other process.Case) bool { return !value.Same(other.State[i], c.State[i]) }) {
					choice.after = append(choice.after, earlier{v.Name, c.State[i]})
				}
			}
			advice.choices = append(advice.choices, choice)
		}
	}
	return advice
}

// optionsHeading names a choice in a situation.
func (w words) optionsHeading(c ratedChoice) string {
	heading := w.heading(c.choose, true)
	for _, e := range c.after {
		heading += ", with " + w.value(e.name, e.option)
	}
	return heading
}

// chanceOf returns how often the plan takes an option.
func (c ratedChoice) chanceOf(option process.Option) num.Num {
	i := slices.IndexFunc(c.mix, func(s process.Share) bool { return value.Same(s.Option, option.Value) })
	if i < 0 {
		return num.Int(0)
	}
	return c.mix[i].Chance
}

// byMerit puts the options that are taken first, and then those that lose on a later objective, or less on the same.
func (c ratedChoice) byMerit(a, b process.Option) int {
	rank := func(o process.Option) int {
		switch o.ShortOn {
		case markov.Tied, markov.TooClose:
			return math.MinInt32
		case markov.MayNeverEnd:
			return 1
		}
		return -o.ShortOn
	}
	least := func(o process.Option) num.Num {
		lower, _ := o.Loss.Lower()
		return lower
	}
	return cmp.Or(c.chanceOf(b).Guess().Cmp(c.chanceOf(a).Guess()), rank(a)-rank(b), least(a).Cmp(least(b)))
}

// Title says what the advice is for.
func (a *Advice) Title(in Wording) string {
	w := a.wordsIn(in)
	var parts []string
	for i, name := range a.names {
		if !w.isEveryday {
			parts = append(parts, name+" = "+a.situation[i].Label().Literal())
			continue
		}
		for part, v := range a.partsOf(name, a.situation[i]) {
			parts = append(parts, w.variable(part)+": "+w.value(part, v))
		}
	}
	switch {
	case parts == nil:
		return "Best move in " + a.name
	case w.isEveryday:
		return "Best move with " + strings.Join(parts, "; ")
	}
	return "Best move in " + a.name + " when " + strings.Join(parts, ", ")
}

// Move is the best move of one choice, in words.
type Move struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Moves returns the best move of each choice.
func (a *Advice) Moves(in Wording) []Move {
	w := a.wordsIn(in)
	return seqs.Map(a.choices, func(c ratedChoice) Move { return Move{w.optionsHeading(c), w.choice(c.choose.Var.Name, c.mix)} })
}

// Sections lists the options of each choice.
func (a *Advice) Sections(in Wording) []Section {
	w := a.wordsIn(in)
	return seqs.Map(a.choices, func(c ratedChoice) Section {
		name := c.choose.Var.Name
		s := Section{Heading: w.optionsHeading(c), Header: []string{w.plain("option"), w.lossHeading("Loses")}}
		for _, option := range c.options {
			s.Rows = append(s.Rows, []string{w.value(name, option.Value), w.verdict(c, option)})
		}
		return s
	})
}

func (w words) verdict(c ratedChoice, option process.Option) string {
	chance := c.chanceOf(option)
	switch {
	case chance.IsZero():
		return w.loss(shortfall{option.ShortOn, option.Loss, option.Loss})
	case len(c.mix) > 1:
		return "best: " + w.share(chance)
	case slices.ContainsFunc(c.options, func(other process.Option) bool { return other.ShortOn == markov.TooClose }):
		return "best, or too close to call"
	}
	return "best"
}

// Table returns all the options as one table.
func (a *Advice) Table(in Wording) *write.Table { return a.joined(in, a.Title(in), a.Sections(in)) }

// OptionsJSON is the options of one `choose` in a situation, the best first. Of a mix, Choose is the likeliest.
type OptionsJSON struct {
	Name    string            `json:"name"`
	Line    int               `json:"line"`
	Player  string            `json:"player,omitempty"`
	After   map[string]string `json:"after,omitempty"`
	Choose  string            `json:"choose"`
	Options []OptionJSON      `json:"options"`
}

// OptionJSON is one option, with how often the plan takes it, and what it loses on the first objective where it falls short.
type OptionJSON struct {
	Option      string             `json:"option"`
	Chance      report.AnswerJSON  `json:"chance"`
	Loses       *report.AnswerJSON `json:"loses,omitempty"`
	TooClose    bool               `json:"too_close,omitempty"`
	MayNeverEnd bool               `json:"may_never_end,omitempty"`

	// Answers has the chance and then any loss.
	Answers []report.Answer `json:"-"`
}

// Choices returns the options of each choice.
func (a *Advice) Choices() []OptionsJSON {
	return seqs.Map(a.choices, func(c ratedChoice) OptionsJSON {
		out := OptionsJSON{Name: c.choose.Var.Name, Player: a.player(c.choose), Choose: written(c.mix[0].Option)}
		out.Line, _ = c.choose.Span.Position()
		out.After = map[string]string{}
		for _, e := range c.after {
			out.After[e.name] = written(e.option)
		}
		out.Options = seqs.Map(c.options, func(option process.Option) OptionJSON { return a.optionJSON(c, option) })
		return out
	})
}

func (a *Advice) optionJSON(c ratedChoice, option process.Option) OptionJSON {
	chance := a.chance(c.chanceOf(option))
	out := OptionJSON{Option: written(option.Value), Chance: chance.JSON(report.Style{}), Answers: []report.Answer{chance}}
	out.TooClose, out.MayNeverEnd = option.ShortOn == markov.TooClose, option.ShortOn == markov.MayNeverEnd
	if !out.MayNeverEnd {
		loss := a.answer(max(option.ShortOn, 0), option.Loss)
		out.Loses, out.Answers = new(loss.JSON(report.Style{})), append(out.Answers, loss)
	}
	return out
}

// JSON returns the advice as programs read it, with nothing rounded.
func (a *Advice) JSON(style report.Style) any {
	values := map[string]string{}
	for i, name := range a.names {
		values[name] = written(a.situation[i])
	}
	return struct {
		outlookJSON
		Situation map[string]string `json:"situation"`
		Choices   []OptionsJSON     `json:"choices"`
	}{a.json(style), values, a.Choices()}
}
