package diff

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/sweep"
)

// axis has every value that either version gives to one name.
type axis struct {
	names  [2]string // "" for a version that has no such name, and so is the same all along the axis
	points []point
}

// point is one value of an axis, as each version sees it.
type point struct {
	values [2]value.Value
	has    [2]bool
}

// shown returns the side that a point is named by.
func (p point) shown() Side {
	if p.has[New] {
		return New
	}
	return Old
}

// values returns those that a side has, in order.
func (a axis) values(side Side) (values []value.Value) {
	for _, p := range a.points {
		if p.has[side] {
			values = append(values, p.values[side])
		}
	}
	return values
}

// axisReader reads one axis against both versions.
type axisReader struct {
	*comparison
	axis
	scopes  [2]sweep.Scope
	domains [2]*ir.Domain
	keys    renames
	places  map[string][]int // of the points, by the new key of their value
}

func (c *comparison) readAxis(ctx context.Context, scopes [2]sweep.Scope, text string) (axis, error) {
	r := axisReader{comparison: c, scopes: scopes, places: map[string][]int{}}
	name := sweep.AxisName(text)
	for _, side := range sides {
		if c.isOnlyOn(side.other(), name) {
			c.note("the %s version has no `%s`, so it is the same for every value of that", side, name)
			continue
		}
		r.axis.names[side] = c.names.on(side, name)
		if input := scopes[side].Model.Input(r.axis.names[side]); input != nil {
			r.domains[side] = input.Domain
		}
	}
	if domain := r.domains[New]; domain != nil {
		r.keys = c.keys[domain.Table]
	}
	err := r.read(ctx, text)
	return r.axis, err
}

// axisOn returns an axis as a side would write it.
func (c *comparison) axisOn(side Side, text string) string {
	name := sweep.AxisName(text)
	return c.names.on(side, name) + text[len(name):]
}

// read takes a list that neither version can read whole a piece at a time, as it may name a row of each.
func (r *axisReader) read(ctx context.Context, text string) error {
	var parsed [2]*sweep.Axis
	var failure error
	for _, side := range sides {
		if r.axis.names[side] == "" {
			continue
		}
		found, err := r.scopes[side].ParseAxis(ctx, r.axisOn(side, text))
		switch {
		case budget.IsAbort(err):
			return err
		case err != nil:
			failure = err
		case found.Len() > r.MaxCases:
			return tooMany(r.MaxCases)
		default:
			parsed[side] = found
		}
	}
	if parsed[Old] != nil || parsed[New] != nil {
		r.add(parsed)
		return nil
	}
	pieces := sweep.SplitAxis(text)
	if len(pieces) == 1 {
		return failure
	}
	for _, piece := range pieces {
		if err := r.read(ctx, piece); err != nil {
			return err
		}
	}
	return nil
}

// add pairs the values that the sides have read. Each side is offered those that only the other has.
func (r *axisReader) add(parsed [2]*sweep.Axis) {
	start := len(r.points)
	for _, side := range []Side{New, Old} {
		for i := 0; parsed[side] != nil && i < parsed[side].Len(); i++ {
			r.place(side, parsed[side].At(i))
		}
	}
	added := r.points[start:]
	for _, side := range sides {
		choices := r.choices(side)
		for i := range added {
			if p := &added[i]; !p.has[side] {
				p.values[side], p.has[side] = r.admit(side, p.values[side.other()], choices)
			}
		}
	}
	isNumber := func(p point) bool { return p.values[p.shown()].Kind() == value.KindNumber }
	isRange := parsed[Old] != nil && parsed[New] != nil && parsed[Old].IsEven() && parsed[New].IsEven()
	if isRange && len(added) > parsed[New].Len() && isNumber(added[0]) {
		slices.SortFunc(added, func(a, b point) int { return value.Cmp(a.values[a.shown()], b.values[b.shown()]) })
	}
	clear(r.places)
}

func (r *axisReader) keyOf(side Side, v value.Value) string {
	if side == Old {
		return r.keys.on(New, v.Key().String())
	}
	return v.Key().String()
}

// place gives a value to the first point that waits for it, or to a new one.
func (r *axisReader) place(side Side, v value.Value) {
	key, at := r.keyOf(side, v), len(r.points)
	switch waiting := r.places[key]; {
	case side == Old && len(waiting) > 0:
		at, r.places[key] = waiting[0], waiting[1:]
	case side == New:
		r.places[key] = append(waiting, at)
		fallthrough
	default:
		r.points = append(r.points, point{})
	}
	r.points[at].values[side], r.points[at].has[side] = v, true
}

// choices returns a side's rows or choices by their keys, or nil if its values are not listed.
func (r *axisReader) choices(side Side) map[string]value.Value {
	if r.domains[side] == nil || r.domains[side].Kind != ir.DomainData && r.domains[side].Kind != ir.DomainChoice {
		return nil
	}
	choices := map[string]value.Value{}
	for _, choice := range r.domains[side].Choices {
		choices[r.keyOf(side, choice)] = choice
	}
	return choices
}

// admit returns what a side makes of a value of the other's.
func (r *axisReader) admit(side Side, v value.Value, choices map[string]value.Value) (value.Value, bool) {
	switch {
	case choices != nil:
		own, found := choices[r.keyOf(side.other(), v)]
		return own, found
	case r.domains[side] == nil:
		return v, true
	}
	own, err := r.domains[side].Admit(v)
	return own, err == nil
}

func tooMany(limit int) error {
	return diag.Unplaced("there are more than %d cases to compare", limit).
		WithHint("give the axes fewer values").WithRemedy(diag.Raise(budget.Cells))
}
