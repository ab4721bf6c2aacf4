package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// The header of a grid gives the values of inputs, each for the columns under it.

// readHeader finds the axes that run across, and groups the columns into series. It returns the columns that set no input in their headers.
func (s *survey) readHeader() (margin []int) {
	axes := map[headerAxis]*axis{}
	byHeading := map[string]*series{}
	isLabelled := make([]bool, len(s.block.Header))
	for level, row := range s.block.Header {
		isLabelled[level] = s.labelsValues(row)
	}
	for j := range s.paths {
		heading, hasSettings := s.readPath(j, axes, isLabelled)
		one := byHeading[heading]
		if !hasSettings || one == nil {
			one = &series{heading: heading}
			s.series = append(s.series, one)
		}
		one.columns = append(one.columns, j)
		if hasSettings {
			byHeading[heading] = one
		} else {
			margin = append(margin, j)
		}
	}
	for _, a := range s.axes {
		if a.direction == across {
			s.nameHeaderAxis(a, margin)
		}
	}
	return margin
}

// headerAxis tells apart the axes in a header: by its row, the input's name, and its place among a cell's settings.
type headerAxis struct {
	level int
	name  string
	nth   int
}

// readPath adds the settings in a column's headers to the axes, and returns the rest of each header on a line of its own.
func (s *survey) readPath(j int, axes map[headerAxis]*axis, isLabelled []bool) (heading string, hasSettings bool) {
	var rest []string
	for level, cell := range s.paths[j] {
		settings, left := s.readHeading(cell)
		if s.mapped(s.headings[j]) != nil || cell.Text == "" {
			settings, left = nil, cell.Name()
		} else if isLabelled[level] && isLabelledValue(cell, settings) {
			left = ""
		} else if s.isSwitch(left) && s.holdsQuantities(j) && !s.hasTruthInHeader() {
			settings, left = append(settings, setting{left, wholeOf(cell).standingFor("yes")}), ""
		}
		for nth, given := range settings {
			id := headerAxis{level, strings.Join(phrase.Of(given.name), ""), nth}
			if axes[id] == nil {
				axes[id] = &axis{heading: given.name, direction: across, column: level, parts: make([]part, len(s.paths))}
				s.axes = append(s.axes, axes[id])
			}
			// The name may stand over the values.
			if n := len(rest) - 1; given.name == "" && n >= 0 && s.namesAxis(rest[n], axes[id]) {
				axes[id].heading, rest = rest[n], rest[:n]
			}
			axes[id].parts[j], hasSettings = given.value, true
		}
		if left != "" {
			rest = append(rest, left)
		}
	}
	return strings.Join(rest, "\n"), hasSettings
}

// labelsValues reports whether a row of the header gives each value of an input a name of
// the page's own, as "Limited banner (35%)" and "Standard banner (50%)" do.
func (s *survey) labelsValues(row []read.Cell) bool {
	valueOf, values := map[string]string{}, map[string]bool{}
	for _, cell := range row {
		if _, inner := cutBracket(cell.Text); inner == "" {
			continue
		}
		settings, label := s.readHeading(cell)
		if !isLabelledValue(cell, settings) {
			continue
		}
		value := settings[0].value.text()
		isResult := slices.ContainsFunc(s.lookUp(label, s.context), func(c candidate) bool { return c.term.domain == nil })
		if known, seen := valueOf[label]; isResult || seen && known != value || s.mapped(label) != nil {
			return false
		}
		valueOf[label], values[value] = value, true
	}
	return len(values) > 1 && len(values) == len(valueOf)
}

// isLabelledValue reports whether a heading's one setting is the whole of its closing bracket.
func isLabelledValue(cell read.Cell, settings []setting) bool {
	_, inner := cutBracket(cell.Text)
	return len(settings) == 1 && settings[0].name == "" && settings[0].value.text() == inner
}

// holdsQuantities reports whether most of a column is figures that cannot mean yes or no.
func (s *survey) holdsQuantities(j int) bool {
	rows := spread(s.block.Rows, sampleSize)
	others := slices.DeleteFunc(slices.Clone(rows), func(row []read.Cell) bool {
		return row[j].Figure().Shape >= numeral.Single && row[j].Text != "0" && row[j].Text != "1"
	})
	return 2*len(others) < len(rows)
}

// hasTruthInHeader reports whether the header spells out yes and no, so that an input's name in it is only a name.
func (s *survey) hasTruthInHeader() bool {
	return slices.ContainsFunc(s.block.Header, func(row []read.Cell) bool {
		return slices.ContainsFunc(row, func(c read.Cell) bool {
			_, isTruth := judge.TruthOf(c.Text)
			return isTruth || c.Text == "0"
		})
	})
}

func (s *survey) namesAxis(text string, a *axis) bool {
	if a.heading != "" {
		return a.heading == text
	}
	if t := s.named(text, nil); t != nil {
		return t.domain != nil
	}
	s.context = append(s.context, phrase.Of(text)...) // it may name the result too, as "Damage by level" does
	return len(s.settable(text, true)) > 0
}

// cornerNames splits "Level \ Skill".
func cornerNames(text string) []string {
	names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`\/↓→⧹╲|`, r) })
	if len(names) != 2 {
		names = strings.Split(text, " vs ")
	}
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

// nameHeaderAxis looks for the name of values in a header: over them, at the start of their row, in the corner, and last in the titles.
func (s *survey) nameHeaderAxis(a *axis, margin []int) {
	first := a.parts[slices.IndexFunc(a.parts, func(p part) bool { return p.text() != "" })]
	offerAll := func(found []candidate, atMost certainty) {
		for _, c := range found {
			c.certainty = min(c.certainty, atMost)
			a.offer(c, false)
		}
	}
	offerAll(s.settable(gridColumns, false), byMap)
	a.options = slices.DeleteFunc(a.options, func(b binding) bool { return b.certainty != byMap })
	if len(a.options) > 0 {
		a.heading = cmp.Or(a.heading, gridColumns)
		return
	}
	offerAll(s.inputsFor(setting{a.heading, first}), byMap)
	for _, j := range slices.Backward(margin) {
		corner := s.block.Header[a.column][j].Name()
		names := cornerNames(corner)
		isColumnsOwn := len(names) < 2 && !slices.ContainsFunc(s.paths[j][a.column+1:], func(c read.Cell) bool { return c.Text != "" }) &&
			slices.ContainsFunc(s.block.Rows, func(row []read.Cell) bool { return row[j].Text != "" })
		if a.heading == "" && corner != "" && !isColumnsOwn {
			for _, name := range slices.Backward(names) {
				a.heading = cmp.Or(a.heading, name)
				offerAll(s.settable(name, true), byMap)
			}
		}
	}
	if !slices.ContainsFunc(a.options, func(b binding) bool { return b.certainty >= byName }) {
		s.offerAny(a)
		s.offerOutcomes(a, first)
	}
	a.heading = cmp.Or(a.heading, gridColumns)
	a.options = append(a.options, binding{})
}

// offerOutcomes reads values under a result's name as its outcomes, for a table of breakpoints.
func (s *survey) offerOutcomes(a *axis, first part) {
	j := slices.Index(a.parts, first)
	for _, name := range append(textsOf(s.paths[j][:a.column]), a.heading) {
		t := s.named(name, nil)
		if t != nil && t.domain == nil && !t.isRolled {
			a.offer(candidate{term: t, certainty: byName}, true)
		}
	}
}
