package read

// A table in JSON is an array of objects, an object of objects, an array of
// arrays or an object of columns, at any depth.

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(bareJSON(text))
	if text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	rest := strings.TrimLeft(text, "["+jsonSpace)
	if inner, isObject := strings.CutPrefix(rest, "{"); isObject {
		return strings.IndexAny(strings.TrimSpace(inner), `"}`) == 0
	}
	return strings.HasPrefix(rest, `"`) || json.Valid([]byte(text))
}

// jsonReader finds the tables among JSON's values.
type jsonReader struct {
	room   *cellRoom
	nested bool // a field that is an object or an array stays one cell
	tables []*Table
}

func readJSON(file *diag.File, room *cellRoom, opts Options) ([]*Table, error) {
	values, err := parseJSON(file, mostBytes(opts.Limits)/bytesPerLine)
	if err != nil {
		return nil, err
	}
	root := Cell{Span: pointAt(file, 0), traits: array, detail: &detail{items: values}}
	if len(values) == 1 && (!values[0].is(object) || !values[0].holdsOnly(0)) {
		root = values[0]
	}
	if len(values) > 1 { // each is a row
		for _, value := range values {
			for i, field := range value.items() {
				value.items()[i] = field.asAnswer()
			}
		}
	}
	r := jsonReader{room: room, nested: opts.nested}
	err = r.find(root, nil, nil)
	if err == nil && len(r.tables) == 0 && root.holdsOnly(object) {
		err = r.addObjects(root, nil)
	}
	return r.tables, err
}

// holdsOnly reports whether there are items, and all are objects, arrays or, for 0, neither.
// An array may have null in place of an object.
func (c Cell) holdsOnly(kind trait) bool {
	found := false
	for _, item := range c.items() {
		switch {
		case item.traits&(array|object) == kind:
			found = true
		case kind != object || !c.is(array) || item.Span.Source() != "null":
			return false
		}
	}
	return found
}

// holdsAlikeObjects reports whether there are several items, and all are objects that start with one key.
func (c Cell) holdsAlikeObjects() bool {
	items := c.items()
	return len(items) > 1 && !slices.ContainsFunc(items, func(item Cell) bool {
		return len(item.keys()) == 0 || item.keys()[0].Text != items[0].keys()[0].Text
	})
}

// holdsFlatArrays reports whether the items are rows or, in an object, columns of one length.
func (c Cell) holdsFlatArrays() bool {
	items := c.items()
	return c.holdsOnly(array) && !slices.ContainsFunc(items, func(item Cell) bool {
		return !item.holdsOnly(0) || c.is(object) && len(item.items()) != len(items[0].items())
	})
}

// find adds the tables in a value. captions holds its key, and header a list of names that stands beside it.
func (r *jsonReader) find(value Cell, captions, header []Cell) error {
	switch {
	case value.is(array) && value.holdsOnly(object), value.holdsAlikeObjects():
		return r.addObjects(value, captions)
	case value.holdsFlatArrays():
		return r.addArrays(value, captions, header)
	}
	header = nil
	keys, items := value.keys(), value.items()
	for i, key := range keys {
		if items[i].is(array) && items[i].holdsOnly(0) && chars.IsOneOf(Key(key.Text), "columns header headers fields") {
			header = items[i].items()
		}
	}
	for i, item := range items {
		captions = nil
		if keys != nil {
			captions = []Cell{keys[i]}
		}
		if err := r.find(item, captions, header); err != nil {
			return err
		}
	}
	return nil
}

func (r *jsonReader) add(table *Table) error {
	if countFilledRows(table) > 0 {
		r.tables = append(r.tables, table)
	}
	return table.square(r.room)
}

func (r *jsonReader) addArrays(value Cell, captions, header []Cell) error {
	table := &Table{Span: pointAt(value.Span.File, value.Span.Start), Captions: captions}
	if header != nil && value.is(array) {
		table.Rows = append(table.Rows, slices.Clone(header))
	}
	for i, item := range value.items() {
		row := item.items()
		if value.is(object) {
			row = slices.Insert(row, 0, value.keys()[i])
		}
		table.Rows = append(table.Rows, row)
	}
	if value.is(object) {
		table.Rows = Transposed(table.Rows)
	}
	return r.add(table)
}

// addObjects makes a row of each object, and a column of each key.
func (r *jsonReader) addObjects(value Cell, captions []Cell) error {
	table := &Table{Span: pointAt(value.Span.File, value.Span.Start), Captions: captions, isList: r.nested}
	columns := keyedColumns{nested: r.nested, places: map[[2]string]int{}}
	if r.nested && value.is(array) {
		columns.reserve(missingKey(value.items()))
	}
	for i, item := range value.items() {
		if !item.is(object) {
			continue
		}
		if r.nested && value.is(array) && slices.Equal(item.keys(), columns.names) {
			columns.row = item.items() // as nearly all are, and it need not be copied
		} else {
			columns.start(item)
			if value.is(object) {
				columns.putKey(value.keys()[i], table.Span)
			}
			columns.putFields(Cell{}, item)
		}
		if err := r.room.take(len(columns.row), table); err != nil {
			return err
		}
		table.Rows = append(table.Rows, columns.row)
	}
	table.Rows = slices.Insert(table.Rows, 0, columns.names)
	if !slices.Equal(columns.groups, columns.names) {
		table.Rows = slices.Insert(table.Rows, 0, columns.groups)
	}
	return r.add(table)
}

// missingKey returns the field that objects most often start with, if the first object lacks it, and otherwise nil.
// The first column is the rows' key, which one incomplete row must not change.
func missingKey(objects []Cell) *Cell {
	counts := map[string]int{}
	var first, usual []Cell // the keys of the first object, and of one that starts as most do
	for _, item := range objects {
		keys := item.keys()
		if len(keys) == 0 {
			continue
		}
		counts[keys[0].Text]++
		if first == nil {
			first = keys
		}
		if usual == nil || counts[keys[0].Text] >= counts[usual[0].Text] {
			usual = keys
		}
	}
	has := func(keys []Cell, wanted Cell) bool {
		return slices.ContainsFunc(keys, func(key Cell) bool { return strings.EqualFold(key.Text, wanted.Text) })
	}
	if first == nil || has(first, usual[0]) || counts[usual[0].Text] == 1 && !has(usual, first[0]) {
		return nil
	}
	return &usual[0]
}

// keyedColumns puts the fields of objects in columns, by their keys.
type keyedColumns struct {
	nested        bool
	places        map[[2]string]int // by group and name
	groups, names []Cell
	row           []Cell
	gap           Cell // stands for a field that the row lacks
}

// reserve gives a field the next column, before any row has it. It ignores nil.
func (k *keyedColumns) reserve(name *Cell) {
	if name != nil {
		k.putFields(Cell{}, Cell{traits: object, detail: &detail{keys: []Cell{*name}, items: []Cell{{}}}})
	}
}

func (k *keyedColumns) start(record Cell) {
	k.gap = Cell{Span: pointAt(record.Span.File, record.Span.Start)}
	k.row = slices.Repeat([]Cell{k.gap}, len(k.names))
}

// putKey gives an object's own key a column. A key is always in quotes, so one that is a plain whole number is that number.
func (k *keyedColumns) putKey(key Cell, at diag.Span) {
	key.traits = quoted
	if chars.AllDigits(strings.TrimPrefix(key.Text, "-")) && (key.Text == "0" || !strings.HasPrefix(key.Text, "0")) {
		key.traits = 0
	}
	const ownKey = "\x00" // no field's group, so that a field named "key" does not overwrite it
	k.put([2]string{ownKey}, Cell{}, Cell{Text: "key", Span: at, traits: heading}, key)
}

// putFields puts the keys of an inner object under that object's key, and joins the items of an array.
func (k *keyedColumns) putFields(group, record Cell) {
	for i, name := range record.keys() {
		field := record.items()[i]
		path := [2]string{strings.ToLower(group.Text), strings.ToLower(name.Text)}
		if j, taken := k.places[path]; taken && k.row[j] != k.gap {
			path[1] = "\x00" + name.Text // one object has the key in two letter cases
		}
		switch {
		case k.nested || !field.is(array|object):
			k.put(path, group, name, field)
		case field.is(object):
			name.Text = strings.TrimSpace(group.Text + " " + name.Text)
			k.putFields(name, field)
		case field.holdsOnly(0):
			k.put(path, group, name, joined(field.items()))
		}
	}
}

func (k *keyedColumns) put(path [2]string, group, name, value Cell) {
	j, seen := k.places[path]
	if !seen {
		if group.Text == "" {
			group = name
		}
		j = len(k.names)
		k.places[path] = j
		k.groups = append(k.groups, group)
		k.names = append(k.names, name)
		k.row = append(k.row, k.gap)
	}
	k.row[j] = value
}

func joined(items []Cell) Cell {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return Cell{Text: strings.Join(texts, ", "), Span: items[0].Span.To(items[len(items)-1].Span)}
}
