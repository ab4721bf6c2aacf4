package report

import (
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/table/write"
)

// Plays is a question rolled for real, once or more.
type Plays struct {
	Question
	Seed uint64
	All  []eval.Play
}

// Tell writes rolls and choices in the order that they happened.
func Tell(events []eval.Event) string {
	parts := make([]string, len(events))
	for i, event := range events {
		switch v := event.Value; {
		case event.Player != "":
			parts[i] = event.Player + ": " + event.Formula + " = " + Key(v).Text
		case event.IsChoice:
			parts[i] = "choose " + event.Formula + " = " + Key(v).Text
		case v.IsTrue():
			parts[i] = event.Formula + ": yes"
		case v.IsFalse():
			parts[i] = event.Formula + ": no"
		default:
			parts[i] = event.Formula + ": " + Key(v).Text
		}
	}
	return strings.Join(parts, ", ")
}

// PlaysJSON is Plays as programs read it.
type PlaysJSON struct {
	Expression string     `json:"expression"`
	Seed       uint64     `json:"seed"`
	Samples    []playJSON `json:"samples"`
}

type playJSON struct {
	Value     string      `json:"value"`
	Events    []eventJSON `json:"events,omitempty"`
	Processes []storyJSON `json:"processes,omitempty"`
}

type eventJSON struct {
	Roll   string `json:"roll,omitempty"`
	Choice string `json:"choice,omitempty"`
	Player string `json:"player,omitempty"`
	Value  string `json:"value"`
}

type storyJSON struct {
	Name  string     `json:"name"`
	Turns []turnJSON `json:"turns"`
}

type turnJSON struct {
	Turn   int               `json:"turn"`
	Events []eventJSON       `json:"events,omitempty"`
	State  map[string]string `json:"state"`
}

// JSON returns all that was recorded of each play.
func (p Plays) JSON() PlaysJSON {
	out := PlaysJSON{Expression: p.Expression, Seed: p.Seed}
	for _, play := range p.All {
		one := playJSON{Value: play.Value.String(), Events: eventsJSON(play.Events)}
		for _, story := range play.Stories {
			told := storyJSON{Name: story.Name}
			for i, turn := range story.Turns {
				state := map[string]string{}
				for j, v := range turn.States {
					state[story.States[j]] = v.String()
				}
				told.Turns = append(told.Turns, turnJSON{i, eventsJSON(turn.Events), state})
			}
			one.Processes = append(one.Processes, told)
		}
		out.Samples = append(out.Samples, one)
	}
	return out
}

func eventsJSON(events []eval.Event) []eventJSON {
	out := make([]eventJSON, len(events))
	for i, event := range events {
		out[i].Value = event.Value.String()
		if event.IsChoice {
			out[i].Choice, out[i].Player = event.Formula, event.Player
		} else {
			out[i].Roll = event.Formula
		}
	}
	return out
}

// Table gives a line to each play or, for a single play of one process, to each turn.
func (p Plays) Table() *write.Table {
	if len(p.All) == 1 && len(p.All[0].Stories) == 1 {
		return StoryTable(p.All[0].Stories[0])
	}
	return write.Plain([]string{p.Heading()}, func(yield func([]write.Cell) bool) {
		for _, play := range p.All {
			if !yield([]write.Cell{Key(play.Value)}) {
				return
			}
		}
	})
}

// StoryTable gives a line to the start of a process and to each turn, with the state after it.
func StoryTable(story *eval.Story) *write.Table {
	header := append(append([]string{"turn"}, story.States...), "what happened")
	return write.Plain(header, func(yield func([]write.Cell) bool) {
		for i, turn := range story.Turns {
			line := []write.Cell{Key(value.Int(int64(i)))}
			for _, v := range turn.States {
				line = append(line, Key(v))
			}
			if !yield(append(line, write.Cell{Text: Tell(turn.Events)})) {
				return
			}
		}
	})
}
