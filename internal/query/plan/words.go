package plan

// A plan is worded either in the model's code, or for a player who has not read the model.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// Wording says who reads a plan. People get everyday words if the style asks for them, or if the process has labels.
type Wording struct {
	Style    report.Style
	Audience write.Audience
}

// Code is the wording for programs.
var Code = Wording{Audience: write.Programs}

// subject is the process that a plan is for.
type subject struct {
	name       string // as it was asked for
	label      string
	players    []value.Value
	objectives []process.Objective
	labels     resolve.ProcessLabels
	items      map[string][]value.Value // the lists that labels name between braces
}

// listInLabel finds `{Fodder}` in "{Fodder} left", which labels each item of a state by the same item of Fodder.
var listInLabel = regexp.MustCompile(`\{([^{}]+)\}`)

func (r Request) subjectOf(ctx context.Context, name string, e *ir.Expr) (s subject, err error) {
	s = subject{name: name, players: e.Process.Players, objectives: process.ObjectivesOf(e), items: map[string][]value.Value{}}
	for _, known := range processesOf(r.Model) {
		if definition := r.Model.Definition(known); definition.Def.Body.Span.Start == e.Span.Start && definition.Def.Body.Span.File.Name == e.Span.File.Name {
			s.label, s.labels = definition.Label, definition.Labels
		}
	}
	for _, label := range s.labels.Variables {
		found := listInLabel.FindStringSubmatch(label.Label)
		if found == nil || r.Model.Definition(found[1]) == nil {
			continue
		}
		list, err := r.evaluate(ctx, found[1])
		if err != nil {
			return s, err
		}
		s.items[found[1]] = list.Items()
	}
	return s, nil
}

// text returns the k-th objective as it is written. The one after the last is the turns.
func (s subject) text(k int) string {
	if k == len(s.objectives) {
		return "turns"
	}
	return syntax.OneLine(s.objectives[k].Expr.Span.Source())
}

func (s subject) isChance(k int) bool {
	return k < len(s.objectives) && s.objectives[k].Expr.Type.Is(value.KindBool)
}

func (s subject) direction(k int) string {
	if s.objectives[k].Minimize {
		return "minimize"
	}
	return "maximize"
}

func (s subject) aim(k int) string {
	if s.players == nil {
		return s.direction(k) + "d"
	}
	return s.direction(k) + "d by " + written(s.players[ir.FirstPlayer])
}

// player names the one who makes a choice, or is "" if the process is not a game.
func (s subject) player(choose *ir.Expr) string {
	if s.players == nil {
		return ""
	}
	return written(s.players[choose.Index])
}

func (s subject) stated(k int) resolve.PartLabel {
	if k < len(s.labels.Objectives) {
		return s.labels.Objectives[k]
	}
	return resolve.PartLabel{}
}

func (s subject) objectiveLabel(k int) string {
	text := s.text(k)
	switch state := s.labels.Variables[text].Label; {
	case s.stated(k).Label != "":
		return s.stated(k).Label
	case s.isChance(k):
		return "Chance that " + text
	case state != "":
		return state + ", on average"
	}
	return "Average " + strings.ReplaceAll(text, "_", " ")
}

// format returns that of an objective, or else one with no more digits than a player has use for.
func (o outlook) format(k int) num.Format {
	const significant = 4
	if format := cmp.Or(o.stated(k).Format, o.labels.Variables[o.text(k)].Format); format.Kind != num.Plain {
		return format
	}
	if o.isChance(k) {
		return num.Format{Kind: num.Percent, Places: 2}
	}
	text := o.means[k].Guess().Significant(significant)
	if _, decimals, _ := strings.Cut(text, "."); !strings.Contains(text, "e") {
		return num.Format{Kind: num.Decimal, Places: len(decimals)}
	}
	return num.Format{}
}

// words writes the parts of a plan.
type words struct {
	outlook
	style      report.Style
	isEveryday bool
}

func (o outlook) wordsIn(in Wording) words {
	return words{o, in.Style, in.Style.Everyday || in.Audience == write.People && o.labels.HasAny()}
}

// Title says what the plan is for.
func (o outlook) Title(in Wording) string {
	if o.label == "" || !o.wordsIn(in).isEveryday {
		return "Best plan for " + o.name
	}
	return o.label
}

// variable words the name of a variable or of a part of one, such as `stock`, `stock[4]`, `len(stock)` or `gear.ring`.
func (w words) variable(name string) string {
	if !w.isEveryday {
		return name
	}
	if list, isLength := strings.CutPrefix(name, "len("); isLength {
		return w.variable(strings.TrimSuffix(list, ")")) + ": how many"
	}
	if own := w.labels.Variables[name].Label; own != "" {
		return listInLabel.ReplaceAllString(own, "$1")
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("[].", r) })
	if len(parts) == 0 || !syntax.IsName(parts[0]) {
		return inWords(name)
	}
	label, parts := cmp.Or(w.labels.Variables[parts[0]].Label, inWords(parts[0])), parts[1:]
	if found := listInLabel.FindStringSubmatch(label); found != nil && len(parts) > 0 {
		position, _ := strconv.Atoi(parts[0])
		if items := w.items[found[1]]; 1 <= position && position <= len(items) {
			label, parts = strings.Replace(label, found[0], items[position-1].String(), 1), parts[1:]
		}
	}
	label = listInLabel.ReplaceAllString(label, "$1")
	if len(parts) > 0 {
		label += ": " + strings.Join(seqs.Map(parts, partInWords), ", ")
	}
	return label
}

// partInWords writes a field's name, or an item's position as an ordinal.
func partInWords(part string) string {
	position, err := strconv.Atoi(part)
	if err != nil {
		return strings.ReplaceAll(part, "_", " ")
	}
	return part + cmp.Or(map[int]string{1: "st", 2: "nd", 3: "rd"}[position], "th") // only short lists are taken apart
}

func inWords(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(name[size:], "_", " ")
}

func written(v value.Value) string { return report.Key(v).Text }

// value writes what a variable holds, or an option of the choice that has that name.
func (w words) value(name string, v value.Value) string {
	text := written(v)
	if !w.isEveryday {
		return text
	}
	label := w.labels.Variables[wholeOf(name)]
	switch {
	case label.Options[text] != "":
		return label.Options[text]
	case v.Kind() == value.KindBool:
		return map[bool]string{true: "yes", false: "no"}[v.IsTrue()]
	case v.Kind() == value.KindList && len(v.Items()) == 0:
		return "none"
	case label.Format.Kind != num.Plain && v.IsExact():
		return v.Label().Format(func(x num.Num) string { return inFull(label.Format, x) })
	}
	return text
}

// inFull writes a state in its format, with more places if those would round it.
func inFull(format num.Format, x num.Num) string {
	const mostPlaces = 6
	answer := report.Answer{Question: report.Question{Format: format}, Result: eval.Result{Value: value.Number(x)}}
	for answer.Figure(report.Style{}).Rounded && answer.Format.Places < mostPlaces {
		answer.Format.Places++
	}
	return answer.Figure(report.Style{}).Text
}

func (w words) values(name string, values []value.Value) []string {
	return seqs.Map(values, func(v value.Value) string { return w.value(name, v) })
}

func (w words) condition(name string, c condition) string {
	switch {
	case len(c.values) == 0:
		return "any"
	case !c.isRange && w.isEveryday:
		return diag.Join(w.values(name, c.values), "or")
	case !c.isRange:
		return strings.Join(w.values(name, c.values), ", ")
	}
	switch from, to := c.ends(func(v value.Value) string { return w.value(name, v) }); {
	case from == "":
		return "at most " + to
	case to == "":
		return "at least " + from
	default:
		return span(from, to)
	}
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

// choice writes an option, or a mix of some, as in "feint 8 times in 9, strike 1 time in 9".
func (w words) choice(name string, mix []process.Share) string {
	if len(mix) == 1 {
		return w.value(name, mix[0].Option)
	}
	options := seqs.Map(mix, func(s process.Share) string { return w.value(name, s.Option) })
	form := "%s %s"
	if slices.ContainsFunc(options, func(option string) bool { return strings.ContainsAny(option, "0123456789") }) {
		form = "%s (%s)" // or the figures would run together
	}
	for i, s := range mix {
		options[i] = fmt.Sprintf(form, options[i], w.share(s.Chance))
	}
	return strings.Join(options, ", ")
}

// share writes the chance of an option. In a plan that is only nearly best, a tiny one has no digits
// that mean anything: it stands for a risk that is better the more rarely it is taken, but must be taken.
func (w words) share(chance num.Num) string {
	const mostTimes, tiny = 100, 1e-7
	n, d, isSmall := chance.Small()
	switch {
	case w.isNearlyBest && chance.Float64() < tiny:
		return "once in a long while"
	case w.isNearlyBest && chance.Float64() > 1-tiny:
		return "nearly always"
	case isSmall && d <= mostTimes && !w.style.HasPlaces:
		return fmt.Sprintf("%s in %d", diag.Count(int(n), "time"), d)
	}
	return w.style.Chance(chance, w.accuracy).Text
}

// heading names a choice, and who makes it.
func (w words) heading(choose *ir.Expr, isOnlyOne bool) string {
	name, player := choose.Var.Name, w.player(choose)
	line, _ := choose.Span.Position()
	var text string
	switch {
	case w.isEveryday && player != "":
		text = inWords(player) + ": " + w.variable(name)
	case w.isEveryday:
		text = w.variable(name)
	case player != "":
		text = player + " chooses " + name
	default:
		text = "choose " + name
	}
	if w.isEveryday && isOnlyOne {
		return text
	}
	return fmt.Sprintf("%s (line %d)", text, line)
}

// shortfall is what an option loses, in some states.
type shortfall struct {
	shortOn     int // the first objective on which it falls short, as in markov.RunnerUp
	least, most num.Num
}

func (w words) loss(s shortfall) string {
	switch {
	case s.shortOn == markov.MayNeverEnd:
		return "may never end"
	case s.shortOn == markov.TooClose:
		return "too close to call"
	case s.shortOn == markov.Tied:
		return "nothing"
	case s.shortOn == 0:
		return w.lossRange(s)
	case w.isEveryday:
		return w.lossRange(s) + " (" + w.objectiveLabel(s.shortOn) + ")"
	}
	return w.lossRange(s) + " in " + w.text(s.shortOn)
}

// lossRange widens an end that bounds do not settle to a power of ten.
func (w words) lossRange(s shortfall) string {
	from, hasFrom := w.amount(s.shortOn, s.least)
	to, hasTo := w.amount(s.shortOn, s.most)
	upper, isFinite := s.most.Upper()
	switch {
	case hasFrom && hasTo:
		return span(from, to)
	case !isFinite && hasFrom:
		return "at least " + from
	case !isFinite:
		return "an unknown amount"
	case !hasTo:
		to, _ = w.amount(s.shortOn, powerOfTenAbove(upper))
	}
	return "up to " + to
}

func powerOfTenAbove(x num.Num) num.Num {
	power := int(math.Floor(math.Log10(max(x.Float64(), math.SmallestNonzeroFloat64))))
	return num.PowerOfTen(power + 1)
}

// amount writes a loss in the k-th objective, and reports whether its bounds settle it.
func (w words) amount(k int, loss num.Num) (text string, isSettled bool) {
	const digits = 3
	answer := w.answer(k, loss)
	if w.isEveryday {
		answer.Format = w.format(k)
	}
	whole := len(loss.Guess().Round(num.Floor).String())
	switch {
	case w.style.Fraction && loss.IsExact() || w.style.HasPlaces || answer.Format.Kind == num.Grouped && whole > digits:
		figure := answer.Figure(w.style)
		return figure.Text, figure.IsNumber
	case answer.Format.Kind == num.Percent:
		text = loss.Mul(num.Int(100)).Significant(digits) + "%"
	default:
		text = loss.Significant(max(digits, whole))
	}
	return text, !strings.Contains(text, " ")
}

// lossHeading heads the column of losses.
func (w words) lossHeading(everyday string) string {
	if w.isEveryday {
		return everyday + " (" + w.objectiveLabel(0) + ")"
	}
	return "loses"
}

// plain returns a fixed heading.
func (w words) plain(heading string) string {
	if w.isEveryday {
		return inWords(heading)
	}
	return heading
}
