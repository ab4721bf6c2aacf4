package lua

import (
	"cmp"
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

//go:embed runtime/*.lua
var runtime embed.FS

const guide = `
To edit it:
* m.x is the value of x, m:f(2) calls a formula, and with(m, { x = 3 }).y is y if x were 3.
* + - * / % ^ are exact, as long as one side is a model's value or is written as N(2).
* Write N(...) round a plain number that is compared or put in a variable: m.x < N(45).
* Test for equality with equal(m.x, 45). Lists count from 1.
What cannot be worked out exactly is an error, and never a wrong figure.`

const declarations = `local show, left_out, input, define, formula, remembered, random, data, look_ups = {}, {}, {}, {}, {}, {}, {}, {}, {}

-- The runtime, at the end, provides these.
local N, about, between, floor, ceil, trunc, round, round_even, min, max, clamp, abs, sign
local sqrt, ln, log2, log10, exp, equal, compare, plus, truth, text, split, join, fail
local list, record, faulty, rows, row, range, in_range, contains, changed, items, each, flatten
local len, sort, reverse, sum, product, count, any, all, with, apply, value_of, admit, look_up, roll, statistic`

// reservedNames are those that a definition's code may use, so that no variable can have them.
var reservedNames = strings.Fields(strings.ReplaceAll(declarations[strings.Index(declarations, "local N"):], ",", "") + " m " + spillTable)

// paragraph writes the lines that are not empty, after a blank one.
func (w *writer) paragraph(lines ...string) {
	w.out.WriteString("\n" + strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n") + "\n")
}

func (w *writer) heading(title string) {
	rule := strings.Repeat("-", lineWidth-20)
	w.paragraph(rule, asComment(title), rule)
}

func (w *writer) module(leftOut []Omission) string {
	w.introduction()
	w.paragraph(declarations)
	w.listResults(leftOut)
	w.inputs()
	w.definitions()
	w.dataTables()
	w.lookupTables()
	w.heading("The runtime, which does not depend on the model")
	isUnused := map[string]bool{"5-chance.lua": !w.hasPlays, "6-wide.lua": len(w.open) == 0}
	files, _ := runtime.ReadDir("runtime") // embedded files can always be read
	for _, file := range files {
		if !isUnused[file.Name()] {
			text, _ := runtime.ReadFile("runtime/" + file.Name())
			w.paragraph(strings.TrimSpace(string(text)))
		}
	}
	return w.out.String()
}

// modelName leaves out the folders of a user's file, which are nothing to the wiki.
func (w *writer) modelName() string {
	if w.request.ModelName != "" {
		return w.request.ModelName
	}
	if len(w.model.Files) > 0 && strings.HasSuffix(w.model.Name, ".savant") {
		return path.Base(strings.ReplaceAll(w.model.Name, `\`, "/"))
	}
	return w.model.Name
}

func (w *writer) introduction() {
	text := strings.TrimSpace(w.model.Doc.Label + "\n" + w.model.Doc.Help + "\n\nSavant wrote this module from the model " + w.modelName() + ".")
	if len(w.results) > 0 {
		example := "{{#invoke:" + cmp.Or(w.request.Title, "Name") + "|" + w.results[0].name
		for _, input := range w.model.Inputs {
			def := w.model.Definition(input.Name).Def
			if w.isOpen(def) && def.Body.Op == ir.OpConst && w.graph.DependsOn(w.results[0].def, def) {
				example += "|" + input.Name + "=" + def.Body.Value.Format(value.Readable)
				break
			}
		}
		text += "\nUse it as " + example + "}}, on a page or in a template.\n" +
			"An input that is left out or blank has its default, and digits=2 sets the decimal places."
	}
	w.out.WriteString(asComment(text+"\n"+guide) + "\n")
}

func (w *writer) listResults(leftOut []Omission) {
	w.heading("Results, and how each is written")
	var lines []string
	for _, r := range w.results {
		line := member("show", r.name) + " = " + quoted(cmp.Or(r.format.String(), "plain"))
		if r.label != "" {
			line += " " + asComment(r.label)
		}
		lines = append(lines, line)
	}
	for _, omission := range leftOut {
		lines = append(lines, member("left_out", omission.Name)+" = "+quoted(strings.ReplaceAll(omission.Reason, "`", "")))
	}
	w.paragraph(lines...)
}

// definitions keeps the order of the source: the model's own file first, then those that it uses.
func (w *writer) definitions() {
	defs := slices.DeleteFunc(slices.Clone(w.needed.defs), func(def *ir.Def) bool { return def.Kind == ir.DefInput || w.shapeOfRows(def) != nil })
	place := func(def *ir.Def) string {
		if def.Span.File.Text == w.model.Text {
			return ""
		}
		return def.Span.File.Name
	}
	slices.SortStableFunc(defs, func(a, b *ir.Def) int {
		return cmp.Or(strings.Compare(place(a), place(b)), a.Span.Start-b.Span.Start)
	})
	for i, def := range defs {
		if i == 0 || place(def) != place(defs[i-1]) {
			w.heading("Formulas from " + cmp.Or(strings.TrimSuffix(path.Base("/"+place(def)), "/"), w.modelName()))
		}
		table, name := "define", w.names[def]
		if def.Kind == ir.DefFunction {
			table = "formula"
		}
		params, lines := w.body(def, w.graph.Body(def))
		remark := ""
		if w.recurs[def] && def.Kind == ir.DefFunction {
			remark = member("remembered", name) + " = true -- it calls itself, so each case is worked out only once"
		}
		w.paragraph(commentAbove(def), asFunction(table, name, params, lines), cmp.Or(remark, w.markIfRandom(def)))
	}
}

// markIfRandom tells the runtime which names each play must work out again.
func (w *writer) markIfRandom(def *ir.Def) string {
	if !w.hasPlays || def.Kind == ir.DefFunction || !w.graph.MayRoll(def) || w.tables[w.graph.Body(def)] != nil || w.hardDefault[def] {
		return ""
	}
	return member("random", w.names[def]) + " = true"
}

func asFunction(table, name string, params []string, lines string) string {
	opening := member(table, name) + " = function"
	if isIdentifier(name) {
		opening = "function " + member(table, name)
	}
	return opening + "(" + strings.Join(params, ", ") + ")\n" + indented(lines) + "\nend"
}

func (w *writer) dataTables() {
	tables := slices.DeleteFunc(slices.Clone(w.needed.defs), func(def *ir.Def) bool { return w.shapeOfRows(def) == nil })
	for i, def := range tables {
		if i == 0 {
			w.heading("Data. A row is found by its first field")
		}
		lines := header(w.shapeOfRows(def)) + ","
		for _, row := range def.Body.Value.Items() {
			fields, _ := literals(row.Items(), nil)
			lines += "\n{ " + strings.Join(fields, ", ") + " },"
		}
		w.paragraph(commentAbove(def), asFunction("data", w.names[def], nil, "return rows{\n"+indented(lines)+"\n}"))
	}
}

func (w *writer) lookupTables() {
	for i, table := range w.needed.tables {
		if i == 0 {
			w.heading("Look-up tables, for what involves chance\nThey do not follow an edit of the formulas above: change the model, and export it again.")
		}
		var axes, lines []string
		var keys [][]string
		for _, key := range table.keys {
			var listed []string
			for _, v := range w.valuesOf(key) {
				text := quoted(v.Format(value.Readable))
				c, _ := literal(v, nil)
				if c.isPlain || v.Kind() == value.KindBool {
					text = c.text
				}
				listed = append(listed, text)
			}
			keys, axes = append(keys, listed), append(axes, braced(append([]string{"name = " + quoted(w.names[key])}, listed...)))
		}
		lines = append(lines, "axes = "+braced(axes)+",")
		run := 1
		if len(keys) > 0 {
			run = len(keys[len(keys)-1])
		}
		for start := 0; start < len(table.entries); start += run {
			var where []string
			for k, rest := len(keys)-2, start/run; k >= 0; k-- {
				where = slices.Insert(where, 0, w.names[table.keys[k]]+" = "+keys[k][rest%len(keys[k])])
				rest = rest / len(keys[k])
			}
			if len(where) > 0 {
				lines = append(lines, asComment(strings.Join(where, ", ")))
			}
			lines = append(lines, filled(table.entries[start:start+run]))
		}
		source := asComment(strings.Join(strings.Fields(table.query.Span.Source()), " "))
		w.paragraph(source, asFunction("look_ups", table.name, nil, "return {\n"+indented(strings.Join(lines, "\n"))+"\n}"))
	}
}
