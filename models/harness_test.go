package models_test

import (
	"encoding/csv"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/models"
)

func load(t *testing.T, name string) *resolve.Model {
	t.Helper()
	model, err := resolve.Source{Files: os.DirFS("."), Builtins: models.FS}.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// ask gives the exact value of each expression. The settings are NAME=VALUE, as on the command line.
func ask(t *testing.T, model *resolve.Model, settings []string, exprs ...string) []value.Value {
	t.Helper()
	request := resolve.Request{Exprs: exprs}
	for _, setting := range settings {
		name, text, _ := strings.Cut(setting, "=")
		request.Set = append(request.Set, resolve.Setting{Name: name, Value: text})
	}
	program, err := model.Compile(request)
	if err != nil {
		t.Fatal(err)
	}
	return answers(t, eval.New(program, eval.Options{}), exprs)
}

func answers(t *testing.T, machine *eval.Machine, exprs []string) []value.Value {
	t.Helper()
	values := make([]value.Value, len(exprs))
	for i, expr := range exprs {
		result, err := machine.Eval(t.Context(), i)
		if err != nil {
			t.Fatalf("%s: %v", expr, err)
		}
		if result.Accuracy != num.Exact {
			t.Fatalf("%s is %v, not exact", expr, result.Accuracy)
		}
		values[i] = result.Value
	}
	return values
}

// row is a line of a reference table, by column name.
type row map[string]string

func readTable(t *testing.T, file string) (columns []string, rows []row) {
	t.Helper()
	f, err := os.Open(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	lines, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines[1:] {
		cells := row{}
		for i, column := range lines[0] {
			cells[column] = line[i]
		}
		rows = append(rows, cells)
	}
	return lines[0], rows
}

// comparison sets a model's inputs from each row of a table, and compares results with its columns.
type comparison struct {
	model   string
	fixed   []resolve.Setting
	inputs  []string          // columns, each named like the input or definition that it sets
	results map[string]string // the expression that each column must equal
}

func (c comparison) run(t *testing.T, rows []row) {
	t.Helper()
	if len(rows) == 0 {
		t.Fatal("no rows to compare")
	}
	model := load(t, c.model)
	var columns, exprs []string
	for column, expr := range c.results {
		columns, exprs = append(columns, column), append(exprs, expr)
	}
	program, err := model.Compile(resolve.Request{Exprs: exprs, Set: c.fixed, Vary: c.inputs})
	if err != nil {
		t.Fatal(err)
	}
	machine := eval.New(program, eval.Options{})
	for _, cells := range rows {
		for i, name := range c.inputs {
			v := cellValue(cells[name])
			if input := model.Input(name); input != nil {
				if v, err = input.Domain.Admit(v); err != nil {
					t.Fatalf("%s=%s: %v", name, cells[name], err)
				}
			}
			machine.Set(i, v)
		}
		for i, got := range answers(t, machine, exprs) {
			if want := cells[columns[i]]; !value.Same(got, cellValue(want)) {
				t.Fatalf("%s = %v, want %s, in the row %v", exprs[i], got, want, cells)
			}
		}
	}
}

func cellValue(text string) value.Value {
	if number, ok := new(big.Rat).SetString(text); ok {
		return value.Number(num.FromBig(number.Num(), number.Denom()))
	}
	return value.Text(text)
}

// sameNames pairs each column with the result of the same name.
func sameNames(columns ...string) map[string]string {
	results := map[string]string{}
	for _, column := range columns {
		results[column] = column
	}
	return results
}
