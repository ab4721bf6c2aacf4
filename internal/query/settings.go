package query

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// The values of inputs. The terminal and markers type them as `NAME=VALUE`, which sweep.ParseQuery reads.
// A page's controls give plain values, and a program gives Go values.

// InputText writes a value so that PlainSettings reads it back. The input may be nil.
func InputText(in *resolve.Input, v value.Value) string {
	if in == nil {
		return report.Key(v).Text
	}
	return report.InputKey(in.Domain, v, write.People).Text
}

// NumberText is InputText for a number.
func NumberText(in *resolve.Input, x num.Num) string { return InputText(in, value.Number(x)) }

// BadInput is a value that an input does not take.
type BadInput struct {
	error
	Name string
}

func (b BadInput) Unwrap() error { return b.error }

// PlainSettings reads values that are never expressions. So the model alone tells which results an input changes.
func PlainSettings(model *resolve.Model, values map[string]string) (settings []resolve.Setting, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		input := model.Input(name)
		if input == nil {
			return nil, mistake("the model has no input `%s`", name)
		}
		domain := input.Domain
		v, err := domain.Admit(plainValue(domain, values[name]))
		if err != nil && domain.Percent && domain.Kind == ir.DomainRange {
			err = mistake("`%s` must be from %s to %s, in steps of %s",
				name, NumberText(input, domain.Lo), NumberText(input, domain.Hi), NumberText(input, domain.Step))
		}
		if err != nil {
			return nil, BadInput{err, name}
		}
		setting := resolve.Setting{Name: name, Value: v.String()}
		if domain.Kind == ir.DomainText {
			setting.Value = v.Literal()
		}
		settings = append(settings, setting)
	}
	return settings, nil
}

func plainValue(domain *ir.Domain, text string) value.Value {
	if choice, ok := domain.Match(text); ok {
		return choice
	}
	if x, err := num.Parse(strings.TrimSpace(text)); err == nil && domain.Kind != ir.DomainText {
		return value.Number(x)
	}
	return value.Text(text)
}

// GoSettings reads bools, numbers, and strings that hold what would be typed.
func GoSettings(values map[string]any) (settings []resolve.Setting, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text, ok := spell(values[name])
		if !ok {
			return nil, mistake("`%s` cannot be set to the %T %[2]v", name, values[name]).WithHint("use a bool, a string or a finite number")
		}
		settings = append(settings, resolve.Setting{Name: name, Value: text})
	}
	return settings, nil
}

// spell writes a Go value as it would be typed.
func spell(x any) (string, bool) {
	switch x := x.(type) {
	case *big.Int:
		return x.String(), x != nil
	case *big.Rat:
		return fmt.Sprint(x), x != nil
	}
	switch v := reflect.ValueOf(x); {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0)
	}
	return "", false
}
