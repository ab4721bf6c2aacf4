package process

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

// ends merges the ends that are alike in the fields that are read.
type ends struct {
	*Chain
	questions []question
	records   *value.Table // the fields that the nodes hold, and last whether the end is undecided
	labels    map[markov.Node]int32
	isCutOff  bool // a run that is stopped before a turn does not count
}

func (e *ends) label(node markov.Node) int32 {
	if label, ok := e.labels[node]; ok {
		return label
	}
	if e.isUnsure(node) {
		return unsureLabel
	}
	tuple := make([]value.Value, len(e.questions)+1)
	switch at := e.load(node); {
	case at == e.undecided:
		tuple[len(e.questions)] = value.Unknown(e.doubt)
	case at == e.never, at == e.turn && e.isCutOff:
		tuple[len(e.questions)] = value.EndlessRun()
	default:
		for i, q := range e.questions {
			if x := *e.field(q.field).slot; !q.isCounted || x.Kind() == value.KindNever {
				tuple[i] = x
			}
		}
	}
	label, _ := e.records.Add(tuple)
	e.labels[node] = int32(label)
	return int32(label)
}

func (e *ends) record(outcome markov.Outcome) value.Value {
	if outcome.End == markov.Never {
		return value.EndlessRun()
	}
	held := e.records.Row(int(outcome.End))
	if whole := held[len(e.questions)]; whole.Absorbs() {
		return whole
	}
	shape, counted := e.source.Type.Shape, outcome.Counters
	fields := make([]value.Value, len(shape.Names))
	for i, q := range e.questions {
		switch {
		case !q.isCounted:
			fields[q.field] = held[i]
		case e.tallies[q.Counter].vague:
			fields[q.field], counted = value.Number(e.tallies[q.Counter].blur(counted[0], counted[1])), counted[2:]
		default:
			fields[q.field], counted = value.Number(counted[0]), counted[1:]
		}
		if held[i].Kind() == value.KindNever {
			fields[q.field] = held[i]
		}
	}
	return value.Record(shape, fields)
}

// standingIn returns records whose totals have an outcome's moments.
func (e *ends) standingIn(outcome markov.Outcome) *dist.Dist {
	totals, chances := standIns(outcome.Counters, outcome.Covariances)
	var records []value.Value
	for _, outcome.Counters = range totals {
		records = append(records, e.record(outcome))
	}
	return dist.Weighted(e.meter, records, dist.Weights(chances...))
}
