package plan

// Reading the values of a situation as a player types them. An example says which kind of value is wanted.

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/situation"
	"github.com/savant/savant/internal/lang/ir"
)

var setting = regexp.MustCompile(`(?:^|[\s,;])([\pL_][\pL\pN_.\[\]]*)\s*=`)

// ParseValues reads texts such as `hp=5, dice=6,6,2` for a Situation.
func ParseValues(texts ...string) (map[string]string, error) {
	values := map[string]string{}
	for _, text := range texts {
		found := setting.FindAllStringSubmatchIndex(text, -1)
		if len(found) == 0 && strings.TrimSpace(text) != "" || len(found) > 0 && strings.TrimSpace(text[:found[0][0]]) != "" {
			return nil, diag.Unplaced("`%s` is not a situation", text).WithHint("give each variable a value, as in `hp=5, foe=9`")
		}
		for i, at := range found {
			name, end := text[at[2]:at[3]], len(text)
			if i+1 < len(found) {
				end = found[i+1][0]
			}
			if _, isTwice := values[name]; isTwice {
				return nil, diag.Unplaced("the situation gives `%s` twice", name).WithHint("leave one out")
			}
			values[name] = strings.Trim(text[at[1]:end], " \t,;")
		}
	}
	return values, nil
}

func isRow(v value.Value) bool { return v.Shape() != nil && v.Shape().IsRow }

// partName names an item of a list, or a field of a record.
func partName(name string, whole value.Value, i int) string {
	if whole.Shape() != nil {
		return name + "." + whole.Shape().Names[i]
	}
	return fmt.Sprintf("%s[%d]", name, i+1)
}

// partsOf yields the fields of a record, or the items of a list if they have labels, and otherwise the whole value.
func (s subject) partsOf(name string, v value.Value) iter.Seq2[string, value.Value] {
	hasLabels := listInLabel.MatchString(s.labels.Variables[name].Label)
	for i := range v.Items() {
		hasLabels = hasLabels || s.labels.Variables[partName(name, v, i)].Label != ""
	}
	return func(yield func(string, value.Value) bool) {
		if isRow(v) || v.IsPool() || v.Shape() == nil && !hasLabels {
			yield(name, v)
			return
		}
		for i, item := range v.Items() {
			if !yield(partName(name, v, i), item) {
				return
			}
		}
	}
}

func kindOf(v value.Value) string {
	switch v.Kind() {
	case value.KindNumber:
		return "number"
	case value.KindBool:
		return "switch"
	}
	return "text"
}

// typed writes a value so that parse reads it back.
func (s subject) typed(name string, v value.Value) string {
	x, _ := v.Num()
	switch {
	case v.Kind() == value.KindNumber && s.labels.Variables[wholeOf(name)].Format.Kind == num.Percent && x.Mul(num.Int(1e6)).IsWhole():
		return value.Readable(x.Mul(num.Int(100))) + "%"
	case v.Kind() == value.KindList && len(v.Items()) > 0 && v.Items()[0].Kind() != value.KindList:
		return strings.Join(seqs.Map(v.Items(), value.Value.Literal), ", ")
	case isNamed(v):
		return v.String()
	}
	return v.Literal()
}

// read returns the value of a variable in a situation.
func (a *asking) read(ctx context.Context, variable situation.Variable, s Situation) (v value.Value, err error) {
	v = variable.Start
	if !variable.IsAtStart || s.UsesExamples {
		v = variable.Example
	}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		if wholeOf(name) == variable.Key && err == nil {
			v, err = a.withTyped(ctx, variable.Key, v, name, s.Values[name])
		}
	}
	return v, err
}

// withTyped returns a value, which has a name, with what was typed for it or for a part of it.
func (a *asking) withTyped(ctx context.Context, name string, v value.Value, target, text string) (value.Value, error) {
	if name == target {
		return a.parse(ctx, name, text, v)
	}
	for i, item := range v.Items() {
		part := partName(name, v, i)
		if rest, isInside := strings.CutPrefix(target, part); isInside && wholeOf(rest) == "" && !isRow(v) && !v.IsPool() {
			item, err := a.withTyped(ctx, part, item, target, text)
			return withPart(v, []int{i}, item), err
		}
	}
	return v, diag.Unplaced("there is no `%s` to give", target).WithHint("`%s` is %s", name, v.Brief())
}

// parse reads a value like an example. A text or a row needs no quotes, and a list no brackets.
func (a *asking) parse(ctx context.Context, name, text string, example value.Value) (value.Value, error) {
	text = strings.TrimSpace(text)
	isSwitch := example.Kind() == value.KindBool
	names, isBare := namesIn(text, example)
	switch {
	case isSwitch && strings.EqualFold(text, "yes"), isSwitch && strings.EqualFold(text, "no"):
		return value.Bool(strings.EqualFold(text, "yes")), nil
	case isBare:
		return a.shapedLike(name, names, example)
	case isNamed(example) && !strings.HasPrefix(text, `"`):
		return a.shapedLike(name, value.Text(text), example)
	case example.Kind() == value.KindList && !strings.HasPrefix(text, "[") && !strings.Contains(text, ".."):
		if !strings.ContainsAny(text, `,"`) {
			text = strings.Join(strings.Fields(text), ", ")
		}
		text = "[" + text + "]"
	}
	v, err := a.evaluate(ctx, text)
	if err != nil {
		return v, diag.Unplaced("`%s` cannot be `%s`: %s", name, text, diag.All(err)[0].Message).WithHint("write it as in `%s`", a.typed(name, example))
	}
	return a.shapedLike(name, v, example)
}

// shapedLike returns a value as the process would hold it: a pool with its faces, and a table's row for its name.
func (a *asking) shapedLike(name string, v, example value.Value) (value.Value, error) {
	isOfItsKind := v.Kind() == example.Kind() || v.Kind() <= value.KindBool && example.Kind() == value.KindNumber
	switch {
	case isRow(example) && !isRow(v), example.Kind() == value.KindText && v.Kind() == value.KindText:
		return a.known(name, v, example)
	case !isOfItsKind, v.Shape() != nil && !slices.Equal(v.Shape().Names, example.Shape().Names):
		return v, diag.Unplaced("`%s` cannot be %s", name, v.Brief()).WithHint("write it as in `%s`", a.typed(name, example))
	case isRow(v) || v.Kind() != value.KindList && v.Kind() != value.KindRecord:
		return v, nil
	}
	items := slices.Clone(v.Items())
	faces, hasFaces := example.PossibleFaces()
	for i, item := range items {
		var err error
		if like, has := itemLike(example, i, item); has && like.Kind() > value.KindBool {
			items[i], err = a.shapedLike(partName(name, v, i), item, like)
		}
		if err != nil {
			return v, err
		}
		if hasFaces && example.IsPool() && !slices.ContainsFunc(faces.Items(), func(face value.Value) bool { return value.Same(face, items[i]) }) {
			return v, diag.Unplaced("`%s` cannot hold %s", name, item.Brief()).WithHint("its faces are %s", faces.Brief())
		}
	}
	if example.IsPool() {
		slices.SortFunc(items, value.Descending)
	}
	return withItems(example, items), nil
}

// usualItems returns what a list or a record like the example is known to hold.
func usualItems(example value.Value) []value.Value {
	faces, _ := example.PossibleFaces()
	return slices.Concat(example.Items(), faces.Items())
}

// itemLike returns an example for the i-th item of a list or a record. In a list of several kinds, it is of the item's own.
func itemLike(example value.Value, i int, item value.Value) (like value.Value, has bool) {
	usual := usualItems(example)
	if len(usual) == 0 {
		return like, false
	}
	like = usual[min(i, len(usual)-1)]
	isOfItsKind := func(v value.Value) bool { return v.Label().Kind() == item.Label().Kind() }
	if other := slices.IndexFunc(usual, isOfItsKind); other >= 0 && example.Shape() == nil && !isOfItsKind(like) {
		like = usual[other]
	}
	return like, true
}

// isNamed reports whether a value is typed by its name, as a text or a table's row is.
func isNamed(v value.Value) bool { return v.Kind() == value.KindText || isRow(v) }

// namesIn reads a list of texts or rows that is typed without quotes.
func namesIn(text string, example value.Value) (names value.Value, isBare bool) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	usual := usualItems(example)
	isOther := func(v value.Value) bool { return !isNamed(v) }
	if example.Kind() != value.KindList || len(usual) == 0 || slices.ContainsFunc(usual, isOther) || text == "" || strings.ContainsAny(text, `"[{`) {
		return names, false
	}
	return value.List(seqs.Map(strings.Split(text, ","), func(name string) value.Value { return value.Text(strings.TrimSpace(name)) })), true
}

// known finds a text, or the row that it names, among the constants that the process uses.
func (a *asking) known(name string, v, example value.Value) (value.Value, error) {
	var candidates []value.Value
	var gather func(constant value.Value)
	gather = func(constant value.Value) {
		if constant.Kind() == example.Kind() && (!isRow(example) || constant.Shape().HasColumnsOf(example.Shape())) {
			candidates = append(candidates, constant)
		}
		for _, item := range constant.Items() {
			gather(item)
		}
	}
	isOpen := false // it also makes up texts
	gather(example)
	ir.WalkCalls(a.Process, func(e *ir.Expr) {
		isOpen = isOpen || e.Op == ir.OpText && !isRow(example)
		if e.Op == ir.OpConst {
			gather(e.Value)
		}
	})
	for _, isSame := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, candidate := range candidates {
			if isSame(candidate.String(), v.String()) || isSame(candidate.Key().String(), v.String()) {
				return candidate, nil
			}
		}
	}
	if isOpen {
		return v, nil
	}
	return v, diag.Unplaced("`%s` is never %s", name, v.Brief()).WithHint("write it as in `%s`", example).Suggest(v.String(), seqs.Map(candidates, value.Value.String))
}
