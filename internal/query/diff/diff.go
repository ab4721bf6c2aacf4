// Package diff compares two versions of a model: their rules, the rows of their data, and their results.
//
// Rules are paired first (rules.go), which settles what has been renamed, and then the rows of each pair of tables (data.go).
// Both versions are then asked the same questions, each in its own names, along the same axes (axes.go, results.go).
// Two results are the same only if they are exactly equal or come from the same code and constants (code.go),
// and have changed only if their bounds are apart. All other pairs are undecided.
package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query/sweep"
)

// Side is an index into a pair of things, one from each version.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

var sides = [2]Side{Old, New}

func (s Side) other() Side    { return 1 - s }
func (s Side) String() string { return [2]string{"old", "new"}[s] }

// Request is two versions, and what to ask of both. It may call things by their old names or their new ones.
type Request struct {
	Models [2]*resolve.Model
	Own    [2][]resolve.Setting // the settings of one version alone
	sweep.Query
	Axes      []string
	MaxCases  int  // 0 for sweep.MostHeld
	KeepGoing bool // list a case that fails, and go on
	Options   eval.Options
}

// Status says what became of a rule, a row or a result.
type Status string

// The statuses. Only a result can have the last two.
const (
	Changed   Status = "changed"
	Added     Status = "added"
	Removed   Status = "removed"
	Renamed   Status = "renamed"
	Undecided Status = "undecided" // its bounds overlap
	Failed    Status = "failed"    // one version or both cannot work it out
)

// Report is all that differs.
type Report struct {
	Rules   []RuleChange
	Tables  []TableChange
	Axes    []string // under their new names
	Results []Result // every one that was compared
	Notes   []diag.Note

	models [2]*resolve.Model
}

// IsEmpty reports whether the versions were found to be the same.
func (r *Report) IsEmpty() bool { return len(r.Rules)+len(r.Tables) == 0 && !r.hasResultChanges() }

func (r *Report) hasResultChanges() bool {
	return slices.ContainsFunc(r.Results, func(result Result) bool { return len(result.Changes) > 0 })
}

// comparison is a report in the making.
type comparison struct {
	Request
	report *Report
	names  renames
	keys   map[string]renames // of rows, by the new name of their table
}

// renames maps, for each side, its names to the other side's, where the two differ.
type renames [2]map[string]string

func newRenames() renames { return renames{{}, {}} }

func (r renames) add(before, after string) { r[Old][before], r[New][after] = after, before }

// on returns what a side calls something that may be named as on the other.
func (r renames) on(side Side, name string) string {
	if own, isRenamed := r[side.other()][name]; isRenamed {
		return own
	}
	return name
}

// Compare finds what has changed from the old version to the new.
func Compare(ctx context.Context, request Request) (*Report, error) {
	c := comparison{Request: request, report: &Report{}, keys: map[string]renames{}}
	c.Options.Printed = 0 // a change may be smaller than the digits that are printed
	c.names = pairRules(c.Models).names
	var queries [2]sweep.Query
	for _, side := range sides {
		var err error
		queries[side].Settings = c.settings(side)
		if c.Models[side], err = c.Models[side].WithData(queries[side].Settings); err != nil {
			return nil, within(side, err)
		}
	}
	c.report.models = c.Models
	rules := pairRules(c.Models)
	c.report.Rules = rules.changes()
	for _, pair := range rules.pairs {
		c.compareTables(pair)
	}
	for _, pair := range rules.pairs {
		c.alignDefault(pair, &queries)
	}
	return c.report, c.compareResults(ctx, queries)
}

// settings returns a side's own, and those for both that it has a use for.
func (c *comparison) settings(side Side) (settings []resolve.Setting) {
	for _, setting := range c.Settings {
		if c.isOnlyOn(side.other(), setting.Name) {
			c.note("the %s version has no `%s`, so only the %s one is set", side, setting.Name, side.other())
			continue
		}
		settings = append(settings, setting)
	}
	settings = append(settings, c.Own[side]...)
	for i := range settings {
		settings[i].Name = c.names.on(side, settings[i].Name)
		if c.Models[side].Definition(settings[i].Name) == nil || !c.isLiteral(side, settings[i]) {
			settings[i].Value = c.translate(side, settings[i].Value)
		}
	}
	return settings
}

// alignDefault has both versions choose one row, where an input has no default but its table's first row and the rows have moved.
func (c *comparison) alignDefault(pair [2]*rule, queries *[2]sweep.Query) {
	for _, side := range sides {
		input, isInput := pair[side].Decl.(*syntax.Input)
		isSet := slices.ContainsFunc(queries[side].Settings, func(s resolve.Setting) bool { return s.Name == pair[side].Name })
		isAxis := slices.Contains(sweep.AxisNames(c.Axes), pair[Old].Name) || slices.Contains(sweep.AxisNames(c.Axes), pair[New].Name)
		if !isInput || input.Default != nil || isSet || isAxis || pair[side].Def.Domain.Kind != ir.DomainData || c.Models[side].Input(pair[side].Name) == nil {
			return
		}
	}
	keys := c.keys[pair[New].Def.Domain.Table]
	for _, side := range []Side{New, Old} {
		key := pair[side.other()].Def.Domain.Choices[0].Key().String()
		key = cmp.Or(keys[side.other()][key], key)
		rows := pair[side].Def.Domain.Choices
		if i := slices.IndexFunc(rows, func(row value.Value) bool { return row.Key().String() == key }); i >= 0 {
			if i > 0 {
				queries[side].Settings = append(queries[side].Settings, resolve.Setting{Name: pair[side].Name, Value: rows[i].String()})
			}
			return
		}
	}
}

// isOnlyOn reports whether one side defines a name, and the other has nothing that stands for it.
func (c *comparison) isOnlyOn(side Side, name string) bool {
	has := func(s Side) bool { return c.Models[s].Definition(c.names.on(s, name)) != nil }
	return has(side) && !has(side.other())
}

func (c *comparison) note(format string, args ...any) {
	c.report.Notes = append(c.report.Notes, diag.Notef(format, args...))
}

func within(side Side, err error) error { return diag.Within(err, "in the %s version", side) }
