package audit

// A survey goes by names alone. It lists what each part of a block may be:
// which lines of cells may give inputs, and which columns may hold results.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/read"
)

type survey struct {
	*auditor
	block     *read.Block
	paths     [][]read.Cell
	headings  []string     // each column's headers, joined
	context   phrase.Words // the words of the nearest titles
	titles    []string     // what is left of them once their settings are out
	axes      []*axis
	series    []*series
	isTooWide bool // so that it has no series
}

// The names by which a mapping reaches a grid that has no header for them.
const (
	gridCells   = "cells"
	gridRows    = "rows"
	gridColumns = "columns"
)

// A block with more columns or series than this is not read. It may still be when it is turned.
const (
	mostColumns = 20_000
	mostSeries  = 500
)

// A longer title is prose, whose words do not name results.
const longestTitle = 12

func (a *auditor) survey(block *read.Block, captions []read.Cell) *survey {
	a.meter.Spend(blockSteps)
	s := &survey{auditor: a, block: block, paths: block.Paths()}
	for _, title := range slices.Concat(block.Titles, captions) {
		s.readTitle(title)
	}
	if len(s.paths) > mostColumns {
		s.isTooWide = true
		return s
	}
	for _, path := range s.paths {
		s.headings = append(s.headings, strings.Join(textsOf(path), " "))
	}
	margin := slices.DeleteFunc(s.readHeader(), s.takeLabel)
	if len(s.series) > mostSeries {
		s.series, s.axes, s.isTooWide = nil, nil, true
		return s
	}
	for _, one := range s.series {
		one.takeSample(block)
		s.nameSeries(one)
	}
	for _, j := range margin {
		s.addColumnAxis(j, j == margin[0] || len(s.series) > len(margin) || j < len(s.paths)-1 && j < 4)
	}
	s.addListAxis()
	return s
}

// takeLabel drops a first column that only names the one row of its block: "Value", or a result under the names of the header's inputs.
func (s *survey) takeLabel(j int) bool {
	label := s.block.Rows[0][j].Name()
	if len(s.block.Rows) > 1 || j > 0 || len(s.series) < 2 || s.choices[read.Key(label)] != nil {
		return false
	}
	isCorner := len(s.axes) > 0 && !slices.ContainsFunc(textsOf(s.paths[j]), func(text string) bool { return s.settable(text, false) == nil })
	if !strings.EqualFold(label, "value") && (!isCorner || !s.knows(label)) {
		return false
	}
	s.series, s.titles = s.series[1:], append([]string{label}, s.titles...)
	return true
}

// columnNumber is the name by which a mapping reaches a column that has no header.
func columnNumber(j int) string { return fmt.Sprint("#", j+1) }

func textsOf(cells []read.Cell) []string {
	var texts []string
	for _, cell := range cells {
		if cell.Text != "" {
			texts = append(texts, cell.Name())
		}
	}
	return texts
}

// readTitle takes a title's words as context, and its settings as inputs that may or may not hold for the table.
func (s *survey) readTitle(title read.Cell) {
	settings, rest := s.readHeading(title)
	words := phrase.Of(rest)
	if len(words) <= longestTitle {
		s.context, s.titles = append(s.context, words...), append(s.titles, rest)
	}
	for _, given := range settings {
		s.addTitleAxis(title.Text, given.value, s.inputsFor(given)).isCaption = len(words) <= longestName
	}
}

// addTitleAxis adds a value that may hold for the whole block, unless it suits none of the inputs.
func (s *survey) addTitleAxis(heading string, value part, inputs []candidate) *axis {
	a := &axis{heading: heading, direction: above, parts: []part{value}}
	for _, c := range inputs {
		if !s.isSet(c.term.expression) {
			a.offer(c, false)
		}
	}
	a.options = slices.DeleteFunc(a.options, func(b binding) bool { return b.isUnfit })
	if len(a.options) > 0 {
		a.options = append(a.options, binding{})
		s.axes = append(s.axes, a)
	}
	return a
}

// addListAxis lets a cell such as "80 / 125 / 170" run through an input that has just as many values.
func (s *survey) addListAxis() {
	row := s.block.Rows[0]
	j := slices.IndexFunc(row, func(c read.Cell) bool { return len(c.Figure().Numbers) > 2 })
	for i := 0; j >= 0 && i < len(s.inputs); i++ {
		domain := s.inputs[i].domain
		if count, _ := domain.Len(); domain.Kind == ir.DomainRange && count == int64(len(row[j].Figure().Numbers)) {
			all := wholeOf(read.Cell{Text: value.Readable(domain.Lo) + " to " + value.Readable(domain.Hi), Span: row[j].Span})
			s.addTitleAxis(row[j].Text, all, []candidate{{term: s.inputs[i], certainty: byName}})
		}
	}
}

// offerAny offers every input, first those that the titles mention.
func (s *survey) offerAny(a *axis) {
	for _, t := range s.inputs {
		if slices.ContainsFunc(t.spellings, func(spelling phrase.Words) bool { return spelling.Within(s.context) }) {
			a.offer(candidate{term: t, certainty: byWords}, false)
		}
	}
	for _, t := range s.inputs {
		a.offer(candidate{term: t, certainty: byFigures}, false)
	}
}

// nameSeries lists the results that a series may hold.
func (s *survey) nameSeries(one *series) {
	parts := strings.Split(one.heading, "\n")
	one.heading = strings.Join(parts, " ")
	inner := parts[len(parts)-1]
	isGrid := len(one.columns) > 1 || one.heading != s.headings[one.columns[0]]
	var spellings []string
	for _, title := range s.titles {
		spellings = append(spellings, title+" "+one.heading)
	}
	spellings = append(spellings, one.heading, inner, columnNumber(one.columns[0]))
	if isGrid {
		spellings = append(spellings, gridCells)
	}
	if m := s.mapped(spellings...); m != nil {
		one.leftOut = m.term == nil
		if !one.leftOut {
			one.candidates = []candidate{{term: m.term, certainty: byMap}}
		}
		if isGrid {
			one.heading = cmp.Or(one.heading, gridCells)
		}
		return
	}
	one.candidates = s.lookUp(one.heading, s.context)
	weaken := func(found []candidate) {
		for _, c := range found {
			c.certainty = byWords
			one.candidates = append(one.candidates, c)
		}
	}
	if len(parts) > 1 {
		weaken(s.lookUp(inner, phrase.Of(one.heading)))
	}
	if one.heading == "" {
		one.heading = gridCells
		if !isGrid {
			one.heading = columnNumber(one.columns[0])
		}
		unit := s.block.Rows[0][one.columns[0]].Figure().Unit
		for _, title := range slices.Concat(s.titles[:min(len(s.titles), 2)], textsOf(s.paths[0]), []string{unit}) {
			if isGrid {
				one.candidates = append(one.candidates, s.lookUp(title, nil)...)
			} else {
				weaken(s.lookUp(title, nil))
			}
		}
		one.candidates = slices.DeleteFunc(one.candidates, func(c candidate) bool { return c.term.domain != nil })
	}
	slices.SortStableFunc(one.candidates, func(a, b candidate) int { return cmp.Compare(b.certainty, a.certainty) })
}

// addColumnAxis lists the inputs that a column may give. Only a column near the left may give one that its header does not name.
func (s *survey) addColumnAxis(j int, mayBeUnnamed bool) {
	own := s.series[slices.IndexFunc(s.series, func(one *series) bool { return one.columns[0] == j })]
	a := columnAxis(cmp.Or(s.headings[j], columnNumber(j)), s.block, j)
	if last := a.parts[len(a.parts)-1].cell; s.headings[j] == "" && len(a.parts) > 1 && last.Span == a.parts[0].cell.Span && s.knows(last.Text) {
		s.series = slices.DeleteFunc(s.series, func(one *series) bool { return one == own })
		return // it names the next column
	}
	found := slices.Clone(own.candidates)
	if m := s.mapped(gridRows); m != nil && m.term != nil && j == 0 {
		found = []candidate{{term: m.term, certainty: byMap}}
	}
	if own.leftOut || len(own.sample) == 0 {
		return
	}
	if len(found) == 0 || found[0].certainty < byName {
		found = append(found, s.otherNames(a)...)
		slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.certainty, a.certainty) })
	}
	isNamed := len(found) > 0 && found[0].certainty >= byName
	isResultFirst := isNamed && found[0].term.domain == nil
	if isResultFirst {
		a.options = []binding{{}}
	}
	for _, c := range found {
		if c.statistic != judge.Itself || isNamed && c.certainty < byName {
			continue
		}
		if c.term.domain != nil || c.term.isName && s.isUsedBeside(own, c.term) {
			a.offer(c, false)
		}
		if c.term.isRolled && s.hasChances() {
			a.offer(c, true)
		}
	}
	if !isNamed && mayBeUnnamed {
		s.offerAny(a)
		for _, t := range s.terms {
			if t.isRolled && t.isShown && s.hasChances() && j == 0 {
				a.offer(candidate{term: t}, true)
			}
		}
	}
	// A column that names an input can be nothing else, unless it does not suit it and resembles something too.
	isInput := len(a.options) > 0 && a.options[0].namesInput() && (!a.options[0].isUnfit || len(found) == 1)
	if !isInput && !isResultFirst {
		a.options = append(a.options, binding{})
	}
	if isInput || len(a.options) > 1 {
		s.axes = append(s.axes, a)
	}
}

// otherNames finds a column's input by its innermost header, by half of a corner, by a cell that spans its side, or by its cells: "Level 5", or a choice.
func (s *survey) otherNames(a *axis) []candidate {
	var found []candidate
	if texts := textsOf(s.paths[a.column]); len(texts) > 0 {
		for _, name := range cornerNames(texts[len(texts)-1]) {
			if name != a.heading {
				found = append(found, s.settable(name, true)...)
			}
		}
	}
	if j := a.column - 1; j >= 0 && s.block.Rows[0][j].Span == s.block.Rows[len(s.block.Rows)-1][j].Span {
		found = append(found, s.settable(s.block.Rows[0][j].Name(), true)...)
	}
	for _, p := range spread(a.parts, 3) {
		if settings, rest := s.readHeading(p.cell); len(settings) == 1 && (rest == "" || settings[0].name != "") {
			for _, c := range s.inputsFor(settings[0]) {
				if settings[0].name == "" {
					c.certainty = min(c.certainty, byWords)
				}
				found = append(found, c)
			}
		}
	}
	return found
}

// isUsedBeside reports whether another series may depend on t, so that t's column may be what sets it.
func (s *survey) isUsedBeside(own *series, t *term) bool {
	return slices.ContainsFunc(s.series, func(other *series) bool {
		uses := func(c candidate) bool { return c.term.uses[t.expression] }
		return other != own && (len(other.candidates) == 0 || slices.ContainsFunc(other.candidates, uses))
	})
}

func (s *survey) hasChances() bool {
	return slices.ContainsFunc(s.series, func(one *series) bool { return namesChance(one.heading) })
}
