package audit

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/audit/phrase"
)

// mapping says what a header means. Its term is nil for a header that is to be left out.
type mapping struct {
	header string
	term   *term
	used   bool
}

// mappedTo returns the EXPR of each "Header=EXPR".
func mappedTo(maps []string) []string {
	expressions := make([]string, len(maps))
	for i, text := range maps {
		_, expression, _ := strings.Cut(text, "=")
		expressions[i] = strings.TrimSpace(expression)
	}
	return expressions
}

func (v *vocabulary) addMap(text string) error {
	header, expression, found := strings.Cut(text, "=")
	m := &mapping{header: strings.TrimSpace(header)}
	if !found || m.header == "" {
		return diag.Errorf(diag.Span{}, "a mapping is Header=EXPR, not %q", text).
			WithRemedy(diag.Set("map", "give both", "Fail chance=miscast_chance"))
	}
	expression = strings.TrimSpace(expression)
	m.term = v.expression(expression)
	if m.term == nil && expression != "" {
		_, err := v.compile(expression)
		return err
	}
	v.maps = append(v.maps, m)
	return nil
}

// mapped returns the mapping for any of the given spellings of a header.
func (v *vocabulary) mapped(headers ...string) *mapping {
	for _, header := range headers {
		for _, m := range v.maps {
			if header == m.header || phrase.Of(header).Same(phrase.Of(m.header)) {
				m.used = true
				return m
			}
		}
	}
	return nil
}

func (v *vocabulary) unusedMap(headers []string) error {
	i := slices.IndexFunc(v.maps, func(m *mapping) bool { return !m.used })
	if i < 0 {
		return nil
	}
	slices.Sort(headers)
	headers = slices.DeleteFunc(slices.Compact(headers), func(header string) bool { return header == "" })
	return diag.Errorf(diag.Span{}, "a mapping names the header %q, which no table has", v.maps[i].header).
		WithHint("the headers are %s", diag.Join(headers, "and")).Suggest(v.maps[i].header, headers)
}
