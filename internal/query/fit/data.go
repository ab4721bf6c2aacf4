package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/table/read"
)

// Data is a table of observations.
type Data struct {
	Target  Column
	Inputs  []Column
	Skipped []readings.Skipped
	Notes   []diag.Note // choices made in reading that the user should hear of

	cells    []read.Cell // of the target
	readings *readings.Column
}

// Column is the target or an input.
type Column struct {
	Name    string    // in the model
	Heading string    // in the table
	Values  []float64 // by row; for text, the index among Choices
	Choices []string  // nil for numbers

	exact     []value.Value
	isPercent bool // 12.5% was read as 12.5
}

const (
	fewestRows  = 3
	mostInputs  = 8
	mostChoices = 24
)

// Read takes the observations from a table. With no target it takes the last
// column of numbers, and with no inputs every other column that could be one.
func Read(records *read.Records, target string, inputs []string) (*Data, error) {
	targetAt, notes, err := readings.FindTarget(records, target)
	if err != nil {
		return nil, err
	}
	d := &Data{Notes: notes}
	inputsAt, err := d.findInputs(records, targetAt, inputs)
	if err != nil {
		return nil, err
	}
	d.Notes = slices.Concat(records.Notes, d.Notes)
	rows, skipped := readings.CompleteRows(records, append([]int{targetAt}, inputsAt...))
	d.Skipped = skipped
	if len(rows) < fewestRows {
		return nil, diag.Errorf(records.Header[targetAt].Span, "the table has %s, and a fit needs at least %d",
			diag.Count(len(rows), "complete row"), fewestRows)
	}
	d.cells = readings.Cells(rows, targetAt)
	d.readings, err = readings.Read(d.cells)
	if err != nil {
		return nil, err
	}
	d.Target = numberColumn(records.Header[targetAt], d.readings)
	for _, at := range inputsAt {
		column, err := readInput(records, at, readings.Cells(rows, at))
		if err != nil {
			return nil, err
		}
		d.Inputs = append(d.Inputs, column)
	}
	d.nameColumns()
	return d, nil
}

func numberColumn(heading read.Cell, numbers *readings.Column) Column {
	c := Column{Heading: heading.Name(), isPercent: numbers.Percent}
	for _, x := range numbers.Values {
		c.add(value.Number(x), x.Float64())
	}
	return c
}

func (c *Column) add(exact value.Value, x float64) {
	c.exact = append(c.exact, exact)
	c.Values = append(c.Values, x)
}

func (d *Data) findInputs(records *read.Records, target int, names []string) ([]int, error) {
	var found []int
	for _, name := range names {
		at, err := readings.Find(records, name)
		switch {
		case err != nil:
			return nil, err
		case at == target:
			return nil, diag.Errorf(records.Header[at].Span, "`%s` cannot be both the target and an input", name)
		case !slices.Contains(found, at):
			readings.Respell(records, at, true)
			found = append(found, at)
		}
	}
	if len(names) == 0 {
		found = d.likelyInputs(records, target)
	}
	switch {
	case len(found) == 0:
		return nil, diag.Errorf(records.Header[target].Span, "the table has no other column for this one to depend on")
	case len(found) > mostInputs:
		return nil, diag.Errorf(records.Header[found[mostInputs]].Span, "a fit takes at most %d inputs, not %d", mostInputs, len(found)).
			WithRemedy(diag.Set("inputs", "choose those that matter", "a,b"))
	}
	return found, nil
}

// likelyInputs leaves out names, remarks and columns that are mostly blank.
func (d *Data) likelyInputs(records *read.Records, target int) []int {
	var found []int
	var ignored []string
	for at, heading := range records.Header {
		if at == target {
			continue
		}
		readings.Respell(records, at, false)
		filled := slices.DeleteFunc(readings.Cells(records.Rows, at), readings.IsBlank)
		choices := len(choicesOf(filled))
		isChoice := choices > 1 && choices <= min(mostChoices, len(filled)/3)
		switch {
		case 2*len(filled) > len(records.Rows) && (isChoice || readings.HoldsNumbers(records, at)):
			found = append(found, at)
		case len(filled) > 0:
			ignored = append(ignored, strconv.Quote(heading.Text))
		}
	}
	if len(ignored) > 0 {
		d.Notes = append(d.Notes, diag.Notef("not used as inputs: %s", diag.Join(ignored, "and")))
	}
	return found
}

// choicesOf returns the different texts of the cells, each as it is first spelled, in order.
func choicesOf(cells []read.Cell) []string {
	var choices []string
	for _, cell := range cells {
		if len(choices) <= mostChoices && indexOfChoice(choices, cell) < 0 {
			choices = append(choices, cell.Name())
		}
	}
	slices.Sort(choices)
	return choices
}

func indexOfChoice(choices []string, cell read.Cell) int {
	return slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, cell.Name()) })
}

func readInput(records *read.Records, at int, cells []read.Cell) (Column, error) {
	heading := records.Header[at]
	column := Column{Heading: heading.Name()}
	if readings.HoldsNumbers(records, at) {
		numbers, err := readings.Read(cells)
		if err != nil {
			return column, err
		}
		return numberColumn(heading, numbers), nil
	}
	if !slices.ContainsFunc(cells, isNotYesOrNo) {
		for _, cell := range cells {
			if truth, _ := judge.TruthOf(cell.Name()); truth {
				column.add(value.Bool(true), 1)
			} else {
				column.add(value.Bool(false), 0)
			}
		}
		return column, nil
	}
	column.Choices = choicesOf(cells)
	if len(column.Choices) > mostChoices {
		return column, diag.Errorf(heading.Span, "this column holds more than %d different texts, too many for an input", mostChoices)
	}
	for _, cell := range cells {
		i := indexOfChoice(column.Choices, cell)
		column.add(value.Text(column.Choices[i]), float64(i))
	}
	return column, nil
}

func isNotYesOrNo(cell read.Cell) bool {
	_, ok := judge.TruthOf(cell.Name())
	return !ok
}

func (c *Column) isBool() bool { return c.exact[0].Kind() == value.KindBool }

// step returns the last decimal place that a column of numbers uses.
func (c *Column) step() float64 {
	const finest = 1e-4
	step := 1.0
	for _, x := range c.Values {
		for step > finest && math.Abs(x/step-math.Round(x/step)) > 1e-6 {
			step /= 10
		}
	}
	return step
}

// valueAt returns the input's value that a float stands for.
func (c *Column) valueAt(x float64) value.Value {
	if row := slices.Index(c.Values, x); row >= 0 {
		return c.exact[row]
	}
	exact, _ := num.Parse(strconv.FormatFloat(x, 'g', 12, 64))
	return value.Number(exact)
}

// nameColumns gives each column a name of its own, that is valid and hides none of the functions that most formulas need.
func (d *Data) nameColumns() {
	needed := []string{"floor", "ceil", "round", "min", "max", "clamp", "sqrt", "ln", "abs"}
	taken := map[string]bool{}
	name := func(c *Column) {
		base := c.Heading
		if !syntax.IsName(base) {
			words := strings.FieldsFunc(strings.ToLower(base), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			base = strings.Join(words, "_")
		}
		if !syntax.IsName(base) {
			base = strings.TrimSuffix("value_"+base, "_")
		} else if slices.Contains(needed, base) || !canNameAnInput(base) {
			d.Notes = append(d.Notes, diag.Notef("`%s` means something in the language, so that column is called %s_value", base, base))
			base += "_value"
		}
		c.Name = base
		for n := 2; taken[c.Name]; n++ {
			c.Name = base + "_" + strconv.Itoa(n)
		}
		taken[c.Name] = true
	}
	name(&d.Target)
	for i := range d.Inputs {
		name(&d.Inputs[i])
	}
}

// canNameAnInput asks the language itself, which knows its dice and its keywords.
func canNameAnInput(name string) bool {
	model := fmt.Sprintf("input %[1]s: number = 1\nshow %[1]s_twice = %[1]s * 2 + %[1]s\ncheck %[1]s_twice(%[1]s = 1) == 3", name)
	_, err := resolve.Source{}.Parse("", model)
	return err == nil
}
