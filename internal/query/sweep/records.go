package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/table/write"
)

// recordLevel is a file's rows, each of which sets several inputs at once.
type recordLevel struct {
	records *read.Records
	bound   []boundColumn
	first   int           // where its inputs begin among the varied names
	faults  map[int]error // by row: its first bad cell
}

// boundColumn is a column that sets an input.
type boundColumn struct {
	column int
	input  *resolve.Input
	values []value.Value // by row; unused where the cell is blank
}

// bindRecords matches columns to inputs, and reads all their cells, so that a bad one is found before any work is done.
func bindRecords(model *resolve.Model, records *read.Records, keepGoing bool) (*recordLevel, error) {
	if len(records.Rows) == 0 {
		return nil, diag.Errorf(records.Header[0].Span, "the table has a header but no rows")
	}
	bound, err := matchColumns(model, records.Header)
	if err != nil {
		return nil, err
	}
	level := &recordLevel{records: records, bound: bound, faults: map[int]error{}}
	for row := range records.Rows {
		for i := range bound {
			b := &bound[i]
			v, err := readCell(level.cell(row, b.column), b.input)
			if err != nil && !keepGoing {
				return nil, OfferToGoOn(err)
			}
			if err != nil && level.faults[row] == nil {
				level.faults[row] = err
			}
			b.values = append(b.values, v)
		}
	}
	return level, nil
}

// matchColumns goes by names first, and then by labels and aliases for the columns and inputs that are left.
func matchColumns(model *resolve.Model, header []read.Cell) ([]boundColumn, error) {
	byName := func(in *resolve.Input) []string { return []string{in.Name} }
	byLabel := func(in *resolve.Input) []string { return append([]string{in.Label}, in.Aliases...) }
	var bound []boundColumn
	for _, spellings := range []func(*resolve.Input) []string{byName, byLabel} {
		settled := len(bound)
		for column, heading := range header {
			if slices.ContainsFunc(bound, func(b boundColumn) bool { return b.column == column }) {
				continue
			}
			input, err := inputCalled(model, heading, spellings)
			if err != nil {
				return nil, err
			}
			switch rival := slices.IndexFunc(bound, func(b boundColumn) bool { return b.input == input }); {
			case input != nil && rival < 0:
				bound = append(bound, boundColumn{column: column, input: input})
			case rival >= settled:
				return nil, diag.Errorf(heading.Span, "two columns set `%s`", input.Name).
					WithNote(header[bound[rival].column].Span, "this is the other").WithHint("rename one of them")
			}
		}
	}
	if len(bound) == 0 {
		return nil, diag.Errorf(header[0].Span, "no column names an input of the model").WithRemedy(offerInputs(model)...)
	}
	slices.SortFunc(bound, func(a, b boundColumn) int { return a.column - b.column })
	return bound, nil
}

// NamesInput reports whether a heading is the name, label or alias of an input.
func NamesInput(model *resolve.Model, heading string) bool {
	input, err := InputNamed(model, heading)
	return input != nil || err != nil
}

// InputNamed returns the input that a heading is the name, label or alias of, or nil.
func InputNamed(model *resolve.Model, heading string) (*resolve.Input, error) {
	return inputCalled(model, read.Cell{Text: heading}, func(in *resolve.Input) []string { return append([]string{in.Name, in.Label}, in.Aliases...) })
}

// headsSpareColumn reports whether name is the heading of a column that sets none of the model's inputs.
func headsSpareColumn(model *resolve.Model, records *read.Records, name string) bool {
	return slices.ContainsFunc(records.Header, func(heading read.Cell) bool {
		return read.Key(heading.Text) == read.Key(name) && !NamesInput(model, heading.Text)
	})
}

// inputCalled returns the input that a heading spells, or nil.
func inputCalled(model *resolve.Model, heading read.Cell, spellings func(*resolve.Input) []string) (*resolve.Input, error) {
	var names []string
	key := read.Key(heading.Text)
	for _, input := range model.Inputs {
		if input.Name == heading.Text {
			return input, nil
		}
		if key != "" && slices.ContainsFunc(spellings(input), func(s string) bool { return read.Key(s) == key }) {
			names = append(names, input.Name)
		}
	}
	switch len(names) {
	case 0:
		return nil, nil
	case 1:
		return model.Input(names[0]), nil
	}
	return nil, diag.Errorf(heading.Span, "this heading could mean %s", diag.Join(names, "or")).WithHint("head the column with one of those names")
}

// readCell takes a cell as data, never as an expression.
func readCell(cell read.Cell, input *resolve.Input) (value.Value, error) {
	v := value.Text(cell.Text)
	if cell.Text == "" || input.Domain.Kind == ir.DomainText {
		return v, nil
	}
	if x, ok := cell.Value(); ok {
		v = value.Number(x)
		if admitted, err := input.Domain.Admit(v); err == nil {
			return admitted, nil
		}
	}
	if choice, ok := input.Domain.Match(cell.Text); ok {
		v = choice
	} else if fault := cell.Fault(); fault != nil {
		return v, fault
	}
	return admit(cell.Span, input.Domain, v)
}

func (l *recordLevel) cell(row, column int) read.Cell { return l.records.Rows[row][column] }

func (l *recordLevel) length() int { return len(l.records.Rows) }

func (l *recordLevel) fault(row int) error { return l.faults[row] }

func (l *recordLevel) headings() []string {
	headings := make([]string, len(l.records.Header))
	for i, cell := range l.records.Header {
		headings[i] = cell.Text
	}
	return headings
}

func (l *recordLevel) apply(machine *eval.Machine, row, previous int) {
	for i, b := range l.bound {
		switch text := l.cell(row, b.column).Text; {
		case previous >= 0 && text == l.cell(previous, b.column).Text:
		case text == "":
			machine.Unset(l.first + i)
		default:
			machine.Set(l.first+i, b.values[row])
		}
	}
}

// appendKeys passes every column through. A number that sets an input is
// respelt if the file has its own notation, so that it reads like the results beside it.
func (l *recordLevel) appendKeys(keys []write.Cell, row int, _ write.Audience) []write.Cell {
	start := len(keys)
	for column := range l.records.Header {
		cell := l.cell(row, column)
		key := write.Cell{Text: cell.Verbatim()}
		if strings.Trim(strings.TrimLeft(cell.Text, "+-"), "0123456789.,/%eE") == "" {
			if x, ok := cell.Value(); ok {
				key = write.Cell{Kind: write.Number, Text: cell.Text, Value: x}
			}
		}
		keys = append(keys, key)
	}
	for _, b := range l.bound {
		if key := &keys[start+b.column]; b.values[row].Kind() == value.KindNumber {
			if x, err := num.Parse(key.Text); err != nil || !value.Same(value.Number(x), b.values[row]) {
				*key = report.Key(b.values[row])
			}
		}
	}
	return keys
}

func (l *recordLevel) describe(row int) diag.Note {
	var settings []string
	var place diag.Span
	for _, b := range slices.Backward(l.bound) {
		if cell := l.cell(row, b.column); cell.Text != "" {
			settings = append(settings, b.input.Name+" = "+b.values[row].Brief())
			place = cell.Span
		}
	}
	if settings == nil {
		return diag.Note{Message: fmt.Sprintf("row %d leaves every input at its default", row+1)}
	}
	slices.Reverse(settings)
	return diag.Note{Span: place, Message: strings.Join(settings, ", ")}
}

// notes say what became of each column.
func (l *recordLevel) notes(model *resolve.Model) []diag.Note {
	var used, unset, passed []string
	var suggestions []diag.Note
	for _, input := range model.Inputs {
		if !slices.ContainsFunc(l.bound, func(b boundColumn) bool { return b.input == input }) {
			unset = append(unset, input.Name)
		}
	}
	for column, heading := range l.headings() {
		switch i := slices.IndexFunc(l.bound, func(b boundColumn) bool { return b.column == column }); {
		case i >= 0 && read.Key(heading) == read.Key(l.bound[i].input.Name):
			used = append(used, l.bound[i].input.Name)
		case i >= 0:
			used = append(used, fmt.Sprintf("%s (headed %q)", l.bound[i].input.Name, heading))
		default:
			passed = append(passed, fmt.Sprintf("%q", heading))
			isHeading := func(name string) bool { return read.Key(name) == read.Key(heading) }
			if nearest := diag.Nearest(heading, unset); nearest != "" && !slices.ContainsFunc(model.Names(), isHeading) {
				suggestions = append(suggestions, diag.Notef("the column %q sets nothing; did you mean `%s`?", heading, nearest))
			}
		}
	}
	note := "columns used as inputs: " + strings.Join(used, ", ")
	if len(passed) > 0 {
		note += "; only copied: " + diag.Join(passed, "and")
	}
	return slices.Concat(l.records.Notes, []diag.Note{{Message: note}}, suggestions)
}
