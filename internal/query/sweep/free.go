package sweep

import (
	"slices"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
)

// prepare returns the model as the query sees it: with the data files that it names, and with an
// input for each undefined name that it both mentions and gives values, by a setting or as one of varied.
func (q Query) prepare(model *resolve.Model, varied []string) (*resolve.Model, error) {
	model, err := model.WithData(q.Settings)
	if err != nil {
		return nil, err
	}
	given := slices.Clone(varied)
	for _, setting := range q.Settings {
		given = append(given, setting.Name)
	}
	return model.WithFreeNames(q.mentioned(func(name string) bool { return slices.Contains(given, name) })), nil
}

// mentioned returns the names in the expressions and in the settings' values that are wanted.
func (q Query) mentioned(wanted func(name string) bool) []string {
	var names []string
	for _, text := range q.Expressions {
		_, expression := cutLabel(text)
		names = append(names, syntax.Names(expression)...)
	}
	for _, setting := range q.Settings {
		names = append(names, slices.DeleteFunc(syntax.Names(setting.Value), func(name string) bool { return name == setting.Name })...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !wanted(name) })
}
