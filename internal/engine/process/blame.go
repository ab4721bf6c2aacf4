package process

// What a process that is too large says: which variables make it so, and what can be done.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
)

// blame is deferred around long work. It turns a Stop at a limit into an error that names the largest variables.
func (c *Chain) blame() {
	cause := recover()
	if stop, ok := cause.(*budget.Stop); ok && stop.Limit != "" {
		panic(c.tooLarge(stop))
	} else if cause != nil {
		panic(cause)
	}
}

func (c *Chain) tooLarge(stop *budget.Stop) *diag.Error {
	why := stop.Message
	if stop.Excess != "" {
		why = "it " + stop.Excess
	}
	err := diag.Errorf(c.source.Span, "`%s` is too large: %s", c.name(), why)
	err.Cause = stop
	if c.complete && stop.Limit == budget.Outcomes {
		return err.WithHint("limit each total in the question, as in `min(…, 1000)`").WithRemedy(diag.Try(diag.Sample), diag.Raise(stop.Limit))
	}
	sizes := c.largest()
	for _, s := range sizes {
		err.WithNote(s.Span, "`%s` takes %s", s.Name, s.describe())
	}
	if len(sizes) > 0 {
		err.Hint = c.shrink(sizes[0])
		if sizes[0].readAt != nil {
			err.WithNote(sizes[0].readAt.Span, "this reads `%s`, so each of its values makes other states", sizes[0].Name)
		}
	}
	var methods []string
	if !c.float && stop.Limit.FloatsHelp() {
		methods = append(methods, diag.Float)
	}
	if !c.hasChoices() { // a plan needs every state
		methods = append(methods, diag.Sample)
		if !c.complete && c.turnLimit == Endless && c.reach == Endless {
			err.WithRemedy(diag.Advise("ask only about the first turns, as in `prob(%s.turns <= 100)`", c.name()))
		}
	}
	if len(methods) > 0 {
		err.WithRemedy(diag.Try(methods...))
	}
	raise := diag.Raise(stop.Limit)
	if !c.complete {
		raise.Text = "if its states do come to an end, " + raise.Text
	}
	return err.WithRemedy(raise)
}

// shrink says how a variable could be given fewer values.
func (c *Chain) shrink(s size) string {
	least, _ := s.least.Int()
	most, _ := s.most.Int()
	switch {
	case !s.isWhole || c.complete:
		return fmt.Sprintf("make the state smaller (`%s` has the most values)", s.Name)
	case -least > most/10:
		return fmt.Sprintf("limit `%s` in `until`, as in `or abs(%[1]s) >= 1000`", s.Name)
	case s.readAt != nil:
		return fmt.Sprintf("cap `%s` where it is read, as in `min(%[1]s, 1000)`", s.Name)
	}
	return fmt.Sprintf("limit `%s` in `until`, as in `or %[1]s >= 1000`", s.Name)
}

// size is the range of one variable over the nodes.
type size struct {
	*variable
	values            int
	isNumber, isWhole bool
	least, most       value.Value // if it is a number
}

func (s size) describe() string {
	text := diag.Count(s.values, "value")
	if s.isNumber {
		text += fmt.Sprintf(", from %s to %s", s.least.Brief(), s.most.Brief())
	}
	return text
}

// largest returns the named variables that have the most values.
func (c *Chain) largest() (sizes []size) {
	const mostNamed = 3
	seen := map[*variable]*[]int32{}
	lists := make([][]*[]int32, len(c.points)) // by point and place in its key
	for _, at := range c.points {
		for _, v := range at.key {
			seen[v] = cmp.Or(seen[v], new([]int32))
			lists[at.index] = append(lists[at.index], seen[v])
		}
	}
	for node := range int32(c.nodes.len()) {
		row := c.nodes.row(node)
		for i, list := range lists[row[0]] {
			if last := len(*list) - 1; last < 0 || (*list)[last] != row[1+i] {
				*list = append(*list, row[1+i])
			}
		}
	}
	for v, list := range seen {
		slices.Sort(*list)
		if codes := slices.Compact(*list); v.Name != "" && len(codes) > 1 {
			sizes = append(sizes, c.sizeOf(v, codes))
		}
	}
	slices.SortFunc(sizes, func(a, b size) int { return cmp.Or(b.values-a.values, a.Span.Start-b.Span.Start) })
	return sizes[:min(len(sizes), mostNamed)]
}

func (c *Chain) sizeOf(v *variable, codes []int32) size {
	first := c.codes.value(codes[0])
	s := size{v, len(codes), true, true, first, first}
	for _, code := range codes {
		x := c.codes.value(code)
		if _, _, isSmall := x.Small(); !isSmall { // long numbers are slow to compare, and say little
			return size{variable: v, values: len(codes)}
		}
		_, isWhole := x.Int()
		s.isWhole = s.isWhole && isWhole
		if value.Cmp(x, s.least) < 0 {
			s.least = x
		} else if value.Cmp(x, s.most) > 0 {
			s.most = x
		}
	}
	return s
}
