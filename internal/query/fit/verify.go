package fit

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/search"
)

// Settings are values for the inputs. In JSON they are one object.
type Settings []resolve.Setting

// MarshalJSON implements json.Marshaler.
func (s Settings) MarshalJSON() ([]byte, error) {
	byName := map[string]string{}
	for _, setting := range s {
		byName[setting.Name] = setting.Value
	}
	return json.Marshal(byName)
}

func (s Settings) String() string {
	texts := make([]string, len(s))
	for i, setting := range s {
		texts[i] = setting.Name + " = " + setting.Value
	}
	return strings.Join(texts, ", ")
}

func (d *Data) settings(point []value.Value, write func(value.Value) string) Settings {
	settings := make(Settings, len(point))
	for i, v := range point {
		settings[i] = resolve.Setting{Name: d.Inputs[i].Name, Value: write(v)}
	}
	return settings
}

func (d *Data) point(row int) []value.Value {
	point := make([]value.Value, len(d.Inputs))
	for i, input := range d.Inputs {
		point[i] = input.exact[row]
	}
	return point
}

// load returns the exact engine, loaded with one formula.
func (d *Data) load(e *formula.Expr) (*eval.Machine, error) {
	model, err := resolve.Source{}.Parse("", d.declarations(e))
	if err != nil {
		return nil, err
	}
	request := resolve.Request{Exprs: []string{d.Target.Name}}
	for _, input := range d.Inputs {
		request.Vary = append(request.Vary, input.Name)
	}
	program, err := model.Compile(request)
	if err != nil {
		return nil, err
	}
	return eval.New(program, eval.Options{Digits: 15}), nil
}

// verify tries a formula on every row.
func (d *Data) verify(ctx context.Context, e *formula.Expr, bits float64) (*Formula, error) {
	machine, err := d.load(e)
	if err != nil {
		return nil, err
	}
	f := &Formula{Text: e.Text(d.names()), Bits: int(math.Round(bits)), Typos: []Typo{}, expr: e, length: bits}
	values := e.Values(d.columns())
	ties := d.table().Ties(e, values)
	for row, cell := range d.cells {
		for i, v := range d.point(row) {
			machine.Set(i, v)
		}
		result, err := machine.Eval(ctx, 0)
		x, ok := result.Value.Num()
		if ok && err == nil && x.Sub(d.readings.Values[row]).Abs().Compare(d.readings.Slack[row])&num.Greater == 0 {
			continue
		}
		expected := show(values[row])
		if ok && err == nil && x.IsExact() {
			expected = readings.Show(result.Value)
		}
		list := &f.Ties
		if _, isTie := slices.BinarySearch(ties, row); !isTie {
			list = &f.Typos
			f.missed = append(f.missed, row)
		}
		if len(f.missed) <= search.Typos(len(d.cells)) {
			*list = append(*list, Typo{
				Row: row, Line: readings.Line(cell), Inputs: d.settings(d.point(row), readings.Show),
				Published: readings.Show(d.Target.exact[row]), Expected: expected,
			})
		}
	}
	f.Matched = len(d.cells) - len(f.missed)
	return f, ctx.Err()
}

// verifyAll returns the first few candidates that the exact engine bears out, best first.
func (d *Data) verifyAll(ctx context.Context, candidates []*search.Candidate) ([]*Formula, error) {
	const mostVerified, surpriseBits = 12, 12
	var fitting []*Formula
	for _, c := range candidates[:min(len(candidates), mostVerified, 2+100_000/len(d.cells))] {
		f, err := d.verify(ctx, c.Expr.Familiar(), c.Bits)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			continue // it calls a function that a column's name hides
		}
		f.found = c
		f.length += surpriseBits * float64(max(0, len(f.missed)-c.Misses))
		if len(f.missed) <= search.Typos(len(d.cells)) {
			f.Bits = int(math.Round(f.length))
			fitting = append(fitting, f)
		}
	}
	slices.SortStableFunc(fitting, func(a, b *Formula) int { return cmp.Compare(a.length, b.length) })
	return fitting, nil
}
