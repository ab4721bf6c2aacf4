package eval

import (
	"context"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Play is one run of a query with real rolls.
type Play struct {
	Value   value.Value
	Events  []Event // outside any process
	Stories []*Story
}

// Event is a roll or a choice, and how it came out.
type Event struct {
	Formula  string // the roll as written, or the name that is chosen
	IsChoice bool
	Player   string // who chooses, in a game
	Value    value.Value
}

// Story is a process told turn by turn.
type Story struct {
	Name   string
	States []string
	Turns  []Turn // the first is the start, before any turn

	journal *journal
}

// Turn is what happened in one turn, and the states after it.
type Turn struct {
	Events []Event
	States []value.Value
}

// journal records a play. What happens inside a call is told as the call's one outcome, unless it is a process.
type journal struct {
	play   *Play
	events *[]Event // where the next event goes; nil inside a call
	story  *Story   // the process being told
	told   int      // the events so far
}

// Play runs a query once. The same seed and number give the same play.
func (m *Machine) Play(ctx context.Context, query int, number uint64) (play Play, err error) {
	if err := m.begin(ctx); err != nil {
		return Play{}, err
	}
	defer m.catch(query, &err)
	defer func() { m.journal = nil }()
	m.reseed(number)
	e := m.program.Queries[query].Body
	const mostTries = 1_000_000
	for range mostTries {
		play = Play{}
		m.journal = &journal{play: &play, events: &play.Events}
		m.meter.Spend(20)
		play.Value = m.player(e).play()
		if play.Value.Opaque() != (rejected{}) {
			return play, nil
		}
	}
	return Play{}, m.impossible(findGiven(e))
}

// shownOperands compiles the operands of a roll so that each that is worked out leaves its value in a slot. The other slots are nil.
func (c compiler) shownOperands(roll *ir.Expr) ([]scalar, layout) {
	operands, shown := c.operands(roll), make(layout, len(roll.Args))
	for i, operand := range operands {
		if roll.Args[i].Op != ir.OpConst {
			slot := c.newSlot()
			shown[i], operands[i] = slot, func() value.Value {
				*slot = operand()
				return *slot
			}
		}
	}
	return operands, shown
}

// told returns a roll or a random call that writes its outcome in the journal, when there is one.
func (m *Machine) told(e *ir.Expr, operands layout, draw scalar) scalar {
	return func() value.Value {
		j := m.journal
		if j == nil || j.events == nil {
			return draw()
		}
		events, stories := j.events, len(j.play.Stories)
		j.events = nil
		defer func() { j.events = events }()
		v := draw()
		if event, ok := eventOf(e, operands, v); ok && len(j.play.Stories) == stories {
			j.told++
			m.meter.NeedItems(float64(j.told))
			*events = append(*events, event)
		}
		return v
	}
}

// eventOf tells a roll with the numbers that went into it. A `pick` is several rolls, of which only the deciding one is told.
func eventOf(e *ir.Expr, operands layout, outcome value.Value) (Event, bool) {
	if arms := e.Value.Items(); e.Op == ir.OpChance && arms != nil {
		if outcome.IsTrue() {
			return Event{Formula: "pick", Value: arms[0]}, true
		}
		return Event{Formula: "pick", Value: arms[len(arms)-1]}, len(arms) > 1
	}
	var values []placedValue
	for i, slot := range operands {
		if slot == nil || slot.Kind() != value.KindNumber {
			continue
		}
		at, text := e.Args[i].Span, written(*slot)
		if x, _ := slot.Num(); e.Op == ir.OpChance || e.Op == ir.OpBinomial && i == 1 {
			text = x.Guess().Mul(num.Int(100)).Significant(4) + "%"
		}
		values = append(values, placedValue{at, at.Source() + " = " + text})
	}
	return Event{Formula: formulaText(e.Span, values), Value: outcome}, true
}

// tellChoice writes a choice in the journal, when there is one.
func (m *Machine) tellChoice(process, choice *ir.Expr, v value.Value) {
	j := m.journal
	if j == nil || j.events == nil {
		return
	}
	event := Event{Formula: choice.Var.Name, IsChoice: true, Value: v}
	if players := process.Process.Players; players != nil {
		event.Player = players[choice.Index].Label().String()
	}
	*j.events = append(*j.events, event)
}

// beginStory starts telling a process. It returns nil, whose methods do
// nothing, if no play is being told or another process is.
func (m *Machine) beginStory(e *ir.Expr) *Story {
	j := m.journal
	if j == nil || j.story != nil {
		return nil
	}
	story := &Story{Name: e.Span.Source(), journal: j}
	for _, v := range e.Process.States {
		story.States = append(story.States, v.Name)
	}
	j.play.Stories, j.story, j.events = append(j.play.Stories, story), story, new([]Event)
	return story
}

func (s *Story) endTurn(states layout) {
	if s != nil {
		s.Turns = append(s.Turns, Turn{*s.journal.events, states.store(nil)})
		s.journal.events = new([]Event)
	}
}

func (s *Story) end() {
	if s != nil {
		s.journal.story, s.journal.events, s.journal = nil, nil, nil
	}
}
