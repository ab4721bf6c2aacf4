package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/table/write"
)

// AnswerJSON is an answer as programs read it. Exact numbers are strings, as JSON numbers would lose digits.
type AnswerJSON struct {
	Expression string        `json:"expression,omitempty"`
	Label      string        `json:"label,omitempty"`
	Accuracy   string        `json:"accuracy"`
	Value      *string       `json:"value,omitempty"`
	Decimal    *float64      `json:"decimal,omitempty"`
	Text       string        `json:"text,omitempty"`
	Lower      string        `json:"lower,omitempty"`
	Upper      string        `json:"upper,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Samples    int64         `json:"samples,omitempty"`
	Notes      []string      `json:"notes,omitempty"`
	Mean       string        `json:"mean,omitempty"`
	Outcomes   []OutcomeJSON `json:"outcomes,omitempty"`
}

// OutcomeJSON is one outcome of a distribution.
type OutcomeJSON struct {
	Value       string `json:"value"`
	Probability string `json:"probability"`
	Lower       string `json:"lower,omitempty"`
	Upper       string `json:"upper,omitempty"`
	Text        string `json:"text,omitempty"`
}

// JSON returns the whole answer, with nothing rounded or left out.
func (a Answer) JSON(s Style) AnswerJSON {
	out := a.headJSON(s)
	if a.Dist != nil {
		out.Outcomes = make([]OutcomeJSON, a.Dist.Len())
		for i := range out.Outcomes {
			out.Outcomes[i] = a.outcomeJSON(i)
		}
	}
	return out
}

// WriteJSON writes what JSON returns, an outcome at a time, as they may come to gigabytes.
func (a Answer) WriteJSON(w io.Writer, s Style) error {
	text := bytes.TrimSuffix(Encode(a.headJSON(s)), []byte("}\n"))
	if a.Dist != nil {
		text = append(text, `,"outcomes":[`...)
		for i := range a.Dist.Len() {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = Encode(a.outcomeJSON(i))
			text[len(text)-1] = ','
		}
		text[len(text)-1] = ']'
	}
	_, err := w.Write(append(text, '}'))
	return err
}

// JSONSize returns about how many bytes the outcomes of a random answer take.
func (a Answer) JSONSize() int64 {
	const bytesAround, bitsPerDigit = 32, 3.32
	return int64(float64(a.Dist.Len()) * (bytesAround + 2*float64(a.Dist.Total().Bits())/bitsPerDigit))
}

// headJSON leaves out the outcomes.
func (a Answer) headJSON(s Style) AnswerJSON {
	out := AnswerJSON{Expression: a.Expression, Accuracy: a.Accuracy.String(), Reason: a.Reason(), Samples: a.Samples}
	out.Label, out.Notes = cmp.Or(a.Label, a.Description), diag.Wording(nil).Notes(a.Notes())
	if a.Dist != nil {
		if mean, ok := a.Mean(); ok {
			out.Mean = a.inFull(value.Number(mean))
		}
		return out
	}
	out.Value = new(a.inFull(a.Value))
	if a.Format.Kind != num.Plain || s.HasPlaces {
		out.Text = a.Figure(s).Text
	}
	if lo, hi, ok := a.ends(); ok {
		out.Lower, out.Upper = writeEnds(lo, hi)
	} else if x, _ := a.Value.Num(); a.IsProved && a.Value.Kind() == value.KindNumber && x.IsExact() {
		out.Lower, out.Upper = writeExactEnds(x)
	}
	if x, _ := a.Value.Num(); a.Value.Kind() == value.KindNumber && !x.IsTail() && a.isOneNumber(x) {
		if decimal := x.Guess().Float64(); !math.IsInf(decimal, 0) {
			out.Decimal = &decimal
		}
	}
	return out
}

// inFull writes all that is known of a value.
func (a Answer) inFull(v value.Value) string {
	if a.Accuracy <= num.Bounded {
		return v.String()
	}
	return notation{significant: spreadsheetDigits, accuracy: a.Accuracy}.value(v).Text
}

// isOneNumber is false for an interval too wide to have any digits.
func (a Answer) isOneNumber(x num.Num) bool {
	return x.IsExact() || notation{significant: tableDigits, accuracy: a.Accuracy}.number(x).IsNumber
}

func (a Answer) outcomeJSON(i int) OutcomeJSON {
	chance := Answer{Result: eval.Result{Value: value.Number(a.Chance(i))}}
	out := OutcomeJSON{Value: a.Dist.Value(i).String(), Probability: a.inFull(chance.Value)}
	if x, _ := a.Dist.Value(i).Num(); a.Histogram != nil && x.Tail().HasLo && x.Tail().HasHi && x.IsTail() {
		out.Value = x.Tail().Lo.String() + " to " + x.Tail().Hi.String()
	}
	if lo, hi, ok := chance.ends(); ok {
		out.Lower, out.Upper = writeEnds(lo, hi)
	} else if a.IsProved {
		out.Lower, out.Upper = writeExactEnds(a.Chance(i))
	}
	if a.Format.Kind != num.Plain {
		out.Text = a.outcomeCell(i, Style{}, write.People).Text
	}
	return out
}

// Step is one step of the working, with the steps that it used.
type Step struct {
	Kind    StepKind `json:"kind"`
	Name    string   `json:"name,omitempty"`
	Label   string   `json:"label,omitempty"`
	Formula string   `json:"formula,omitempty"`
	Working string   `json:"working,omitempty"`
	Because string   `json:"because,omitempty"`
	Value   string   `json:"value"`
	Steps   []Step   `json:"steps,omitempty"`
	// Accuracy is "float" or "sampled" if the value rests on such a figure.
	Accuracy string `json:"accuracy,omitempty"`

	Decimal   string `json:"-"` // a Value that is a fraction, rounded
	IsProcess bool   `json:"-"` // the working does not show its turns
	HasPlan   bool   `json:"-"`
}

// StepKind tells what a Step shows.
type StepKind string

// The kinds of step.
const (
	StepInput      StepKind = "input"
	StepDefinition StepKind = "definition"
	StepRounding   StepKind = "rounding"
	StepRoll       StepKind = "roll"
)

var stepKinds = map[eval.StepKind]StepKind{
	eval.StepInput:      StepInput,
	eval.StepDefinition: StepDefinition,
	eval.StepCall:       "call",
	eval.StepAssign:     "assignment",
	eval.StepRounding:   StepRounding,
	eval.StepRoll:       StepRoll,
}

// Working returns a step as the front ends show it.
func Working(step *eval.Step) Step {
	out := Step{
		Kind: stepKinds[step.Kind], Name: step.Name, Label: step.Label, Formula: step.Formula,
		Working: step.Working, Because: step.Because, Value: step.Value, Decimal: step.Decimal,
		IsProcess: step.Process != nil, HasPlan: step.Process != nil && len(step.Process.Minimize) > 0,
	}
	if step.Accuracy != num.Exact {
		out.Accuracy = step.Accuracy.String()
	}
	for _, used := range step.Steps {
		out.Steps = append(out.Steps, Working(used))
	}
	return out
}

// Encode returns one of this package's shapes as a line of JSON, with `<` and `>` left readable.
func Encode(shape any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(shape); err != nil {
		panic(err) // the shapes hold only strings and finite numbers
	}
	return b.Bytes()
}
