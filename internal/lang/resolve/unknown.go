package resolve

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
)

// This file words the error for a name that is not defined.

// foreignNames explains names that other languages and spreadsheets have. ours lists the functions that can take each one's place.
var foreignNames = map[string]struct{ ours, hint string }{
	"int":       {"trunc floor", "write `trunc(x)` to round toward zero, or `floor(x)` to round down"},
	"log":       {"ln log2 log10", "write `ln`, `log2` or `log10`"},
	"pow":       {"", "write a power as `x ^ y`"},
	"mod":       {"", "write a remainder as `x mod y`"},
	"avg":       {"mean", "write `mean(roll)`"},
	"average":   {"mean", "write `mean(roll)`"},
	"median":    {"", "write `quantile(roll, 50%)`"},
	"ceiling":   {"ceil", "write `ceil(x)`"},
	"length":    {"len", "write `len(list)`"},
	"range":     {"", "write a range as `1..9`"},
	"rand":      {"", randomHint},
	"random":    {"", randomHint},
	"if":        {"", "write `if condition then a else b`"},
	"rounddown": {"trunc", "write `trunc(x)`, or `trunc(x, places = 2)` to keep two decimals"},
	"roundup":   {"", "write `ceil(x)`, or `ceil(x, places = 2)` to keep two decimals"},
	"math":      {"", "a function needs no prefix: write `floor(x)`"},
	"factorial": {"", "write `product(1..n)`"},
	"turns":     {"", "`turns` is known inside a process; outside, write the process's name first, as in `fight.turns`"},
}

const randomHint = "write `uniform(lo, hi)` for a whole number, or `chance(p)` for true or false"

func (s *scope) unknownName(name *syntax.Name) *diag.Error {
	if s.module.modules[name.Name] != nil {
		return diag.Errorf(name.Span, "`%s` is a model, not a value", name.Name).
			WithHint("name one of its definitions, as in `%s.name`", name.Name)
	}
	var candidates []string
	for _, l := range slices.Backward(s.locals) {
		if s.visible[l.Name] == l {
			candidates = append(candidates, l.Name)
		}
	}
	candidates = slices.Concat(candidates, s.module.qualifiedNames(), BuiltinNames(), []string{"true", "false"})
	err := diag.Errorf(name.Span, "`%s` is not defined", name.Name)
	foreign, isForeign := foreignNames[strings.ToLower(name.Name)]
	switch {
	case isForeign && diag.Nearest(name.Name, s.module.order) == "":
		err.Hint = foreign.hint
		for ours := range strings.FieldsSeq(foreign.ours) {
			err.WithReplacement(name.Span, ours)
		}
	case syntax.NotDice(name) != nil:
		return syntax.NotDice(name)
	case s.module.file.Decls == nil:
		err.WithHint("put it in quotes if it is a text").WithRemedy(diag.Set("model", "name the model that it belongs to"))
		err.Suggest(name.Name, candidates)
	default:
		err.Hint = "define it, or put it in quotes if it is a text"
		err.Suggest(name.Name, candidates)
	}
	return err
}
