package eval

// Runs that never end: the note that gives their chance, and the statistics that they leave defined.

import (
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Unending says that a process, with some arguments, may never end.
type Unending struct {
	Process string // as a model would call it
	Chance  num.Num
	Sampled bool // Chance is the share of the plays that were made
}

// Note words the fact for a reader.
func (u Unending) Note() diag.Note {
	const digits = 6
	percent := u.Chance.Guess().Mul(num.Int(100)).Significant(digits)
	if u.Sampled {
		return diag.Notef("`%s` never ends in %s%% of the plays", u.Process, percent)
	}
	return diag.Notef("`%s` never ends with chance %s%%", u.Process, percent)
}

// unendingLog is what has been seen of one process since its inputs last changed.
type unendingLog struct {
	found []Unending
	valid bool
	plays playCounts // on a helper, during one sample
}

// playCounts counts the plays of a process by how they came out.
type playCounts struct{ all, endless, cutOff int64 }

func (m *Machine) unendingLogOf(e *ir.Expr) *unendingLog {
	if m.unending == nil {
		m.unending = map[*ir.Expr]*unendingLog{}
	}
	if m.unending[e] == nil {
		m.unending[e] = &unendingLog{}
		m.watch(e.Needs&^fixedNeeds, &m.unending[e].valid)
	}
	return m.unending[e]
}

// noteUnending records the chance that the process e never ends, unless that is 0.
func (m *Machine) noteUnending(e *ir.Expr, args []value.Value, chance num.Num, sampled bool) {
	const mostNoted = 3
	if chance.IsZero() {
		return
	}
	log := m.unendingLogOf(e)
	if !log.valid {
		log.found, log.valid = nil, true
	}
	name := e.Span.Source()
	var settings []string
	for i, arg := range args {
		settings = append(settings, e.Process.Shared.Body.Free[i].Name+" = "+arg.Brief())
	}
	if settings != nil {
		name += "(" + strings.Join(settings, ", ") + ")"
	}
	log.found = slices.DeleteFunc(log.found, func(u Unending) bool { return u.Process == name })
	if len(log.found) < mostNoted {
		log.found = append(log.found, Unending{name, chance, sampled})
	}
}

// gatherUnending adds up what the helpers have counted. A play that was cut off may or may not have ended, so it leaves the share open.
func (m *Machine) gatherUnending() {
	sums := map[*ir.Expr]playCounts{}
	for _, helper := range m.helpers {
		for e, log := range helper.unending {
			sum := sums[e]
			sums[e] = playCounts{sum.all + log.plays.all, sum.endless + log.plays.endless, sum.cutOff + log.plays.cutOff}
			log.plays = playCounts{}
		}
	}
	for e, sum := range sums {
		if sum.endless > 0 && sum.cutOff == 0 {
			m.noteUnending(e, nil, num.Frac(sum.endless, sum.all), true)
		}
	}
}

// unendingIn returns what is known of the processes that e uses, in the order of their names.
func (m *Machine) unendingIn(e *ir.Expr) []Unending {
	if m.unending == nil {
		return nil
	}
	byName := map[string]Unending{}
	ir.WalkCalls(e, func(node *ir.Expr) {
		if log := m.unending[node]; log != nil && log.valid {
			for _, u := range log.found {
				byName[u.Process] = u
			}
		}
	})
	return slices.SortedFunc(maps.Values(byName), func(a, b Unending) int { return strings.Compare(a.Process, b.Process) })
}

// withoutEndlessRuns returns a distribution that has the same statistic e as d, but no outcome from a run that
// never ends. That is possible only for a quantile which lies between the infinite outcomes.
func (m *Machine) withoutEndlessRuns(e *ir.Expr, d *dist.Dist, share num.Num) *dist.Dist {
	var chances [3]num.Num // of minus infinity, of nothing and of infinity
	var finite []num.Num
	for i := range d.Len() {
		if v := d.Value(i); v.Kind() == value.KindNever {
			chances[v.Infinite()+1] = chances[v.Infinite()+1].Add(d.Probability(i))
		} else if x, isNumber := v.Num(); isNumber {
			finite = append(finite, x)
		}
	}
	below, nothing, above := chances[0], chances[1], chances[2]
	if e.Op == ir.OpMost {
		share = num.Int(1)
	}
	isOrdinal := e.Is(ir.OpQuantile, ir.OpLeast, ir.OpMost)
	isFinite := finite != nil && (below.IsZero() || share.Cmp(below) > 0) && share.Add(above).Cmp(num.Int(1)) <= 0
	if !isOrdinal || !isFinite || !nothing.IsZero() {
		chance := spelledOut(value.Number(below.Add(nothing).Add(above)))
		panic(diag.Errorf(e.Span, "this has no value, since the process never ends with chance %s", chance).
			WithHint("add a limit to `until`, as in `or turns >= 1000`"))
	}
	// An infinity is ranked as a number that is no nearer than any other outcome.
	least, most := finite[0], finite[0]
	for _, x := range finite {
		least, most = least.Min(x), most.Max(x)
	}
	return dist.Map(m.meter, d, func(v value.Value) value.Value {
		switch v.Infinite() {
		case 1:
			return value.Number(most)
		case -1:
			return value.Number(least)
		}
		return v
	})
}

// withOneNever returns roll with all that comes from runs that never end as one outcome, as readers see it.
func (m *Machine) withOneNever(roll rolling) rolling {
	return func() *dist.Dist {
		d := roll()
		if d.Len() < 2 || d.Value(d.Len()-2).Kind() != value.KindNever {
			return d
		}
		return dist.Map(m.meter, d, value.Value.Absorbed)
	}
}
