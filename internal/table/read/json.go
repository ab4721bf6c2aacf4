package read

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

// jsonNode is a JSON value that knows its place.
type jsonNode struct {
	Cell           // a plain value's text
	kind     byte  // '{', '[' or 0
	key      *Cell // its name, in an object
	children []jsonNode
}

// bareJSON blanks out comment lines and code fences around JSON, and keeps every offset.
func bareJSON(text string) string {
	isAside := func(line string) bool {
		line = strings.TrimSpace(line)
		return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
	}
	if !strings.Contains(text, "//") && !strings.Contains(text, "```") {
		return text
	}
	var b strings.Builder
	for line := range strings.Lines(text) {
		if isAside(line) {
			line = strings.Repeat(" ", len(line))
		}
		b.WriteString(line)
	}
	return b.String()
}

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(bareJSON(text))
	if text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	rest := strings.TrimLeft(text, "[ \t\n")
	if inner, isObject := strings.CutPrefix(rest, "{"); isObject {
		return strings.IndexAny(strings.TrimSpace(inner), `"}`) == 0
	}
	return strings.HasPrefix(rest, `"`) || json.Valid([]byte(text))
}

var errTooManyValues = errors.New("too many values")

type jsonReader struct {
	file       *diag.File
	text       string // as the decoder sees it
	decoder    *json.Decoder
	room       *cellRoom
	valuesLeft int64
	tables     []*Table
}

// readJSON reads one JSON value, or one on each line.
func readJSON(file *diag.File, room *cellRoom, limits budget.Reading) ([]*Table, error) {
	r := jsonReader{file: file, text: bareJSON(file.Text), room: room, valuesLeft: mostBytes(limits) / bytesPerLine}
	r.decoder = json.NewDecoder(strings.NewReader(r.text))
	r.decoder.UseNumber()
	root := jsonNode{kind: '[', Cell: Cell{Span: pointAt(file, 0)}}
	for strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\n") != "" {
		node, err := r.node(0)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("it ends too soon")
		}
		if errors.Is(err, errTooManyValues) {
			return nil, tooLarge(file, mostBytes(limits)/bytesPerLine, "values")
		}
		if err != nil {
			return nil, diag.Errorf(pointAt(file, r.nextToken()), "this is not valid JSON: %v", err)
		}
		root.children = append(root.children, node)
	}
	if len(root.children) == 1 && (root.children[0].kind != '{' || !root.children[0].holdsOnly(0)) {
		root = root.children[0]
	}
	err := r.find(root, nil)
	return r.tables, err
}

func (r *jsonReader) nextToken() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\n,:"))
}

func (r *jsonReader) node(depth int) (jsonNode, error) {
	const deepest = 64
	start := r.nextToken()
	token, err := r.decoder.Token()
	if err != nil {
		return jsonNode{}, err
	}
	node := jsonNode{Cell: Cell{Span: diag.Span{File: r.file, Start: start, End: int(r.decoder.InputOffset())}}}
	switch token := token.(type) {
	case string:
		node.Cell = storedCell(token, trimmed(r.file, start+1, node.Span.End-1))
	case json.Number:
		node.Text, node.traits = node.Span.Source(), typed
	case bool:
		node.Text = strconv.FormatBool(token)
	case json.Delim:
		if depth > deepest {
			return node, errors.New("it is nested too deeply")
		}
		node.kind = byte(token)
		return node, r.readChildren(&node, depth+1)
	}
	return node, nil
}

func (r *jsonReader) readChildren(node *jsonNode, depth int) error {
	for r.decoder.More() {
		child, err := r.node(depth)
		if err == nil && node.kind == '{' {
			key := child.Cell
			key.traits |= heading
			child, err = r.node(depth)
			if err != nil {
				return err
			}
			if answer, isAnswer := child.answer(); isAnswer && depth > 1 {
				child = jsonNode{Cell: answer} // which takes far less memory
			}
			child.key = &key
		}
		if err != nil {
			return err
		}
		if r.valuesLeft--; r.valuesLeft < 0 {
			return errTooManyValues
		}
		node.children = append(node.children, child)
	}
	_, err := r.decoder.Token()
	return err
}

func (n jsonNode) holdsOnly(kind byte) bool {
	return len(n.children) > 0 && !slices.ContainsFunc(n.children, func(child jsonNode) bool { return child.kind != kind })
}

// holdsAlike reports whether the children are all objects that start with one key, or all flat arrays.
func (n jsonNode) holdsAlike(kind byte) bool {
	return n.holdsOnly(kind) && !slices.ContainsFunc(n.children, func(child jsonNode) bool {
		if kind == '[' {
			return !child.holdsOnly(0) || n.kind == '{' && len(child.children) != len(n.children[0].children)
		}
		return len(child.children) == 0 || len(n.children[0].children) == 0 || child.children[0].key.Text != n.children[0].children[0].key.Text
	})
}

// answer returns the figure in an object that Savant wrote for one result: its value, or else its mean.
func (n jsonNode) answer() (Cell, bool) {
	named := func(name string) int {
		return slices.IndexFunc(n.children, func(child jsonNode) bool { return child.key.Text == name && child.kind == 0 })
	}
	if n.kind != '{' || named("accuracy") < 0 || !chars.IsOneOf(n.children[named("accuracy")].Text, "exact bounded float sampled") {
		return Cell{}, false
	}
	if i := max(named("value"), named("mean")); i >= 0 {
		figure := n.children[i].Cell
		figure.traits |= typed
		return figure, true
	}
	return Cell{Span: pointAt(n.Span.File, n.Span.Start)}, true
}

func (n jsonNode) values() []Cell {
	cells := make([]Cell, len(n.children))
	for i, child := range n.children {
		cells[i] = child.Cell
	}
	return cells
}

// find adds the tables in a value. header is a list of names that stands beside it.
func (r *jsonReader) find(node jsonNode, header []Cell) error {
	table := &Table{Span: pointAt(r.file, node.Span.Start)}
	switch {
	case node.kind == '[' && node.holdsOnly('{'), node.kind == '{' && len(node.children) > 1 && node.holdsAlike('{'):
		if err := r.fillRecords(table, node.children); err != nil {
			return err
		}
	case node.holdsAlike('['):
		if header != nil && node.kind == '[' {
			table.Rows = append(table.Rows, header)
		}
		for _, child := range node.children {
			row := child.values()
			if child.key != nil {
				row = slices.Insert(row, 0, *child.key)
			}
			table.Rows = append(table.Rows, row)
		}
		if node.kind == '{' {
			table.Rows = turned(table.Rows)
		}
	default:
		return r.findWithin(node)
	}
	if node.key != nil {
		table.Captions = []Cell{*node.key}
	}
	if countFilledRows(table) > 0 {
		r.tables = append(r.tables, table)
	}
	return table.square(r.room)
}

func (r *jsonReader) findWithin(node jsonNode) error {
	var header []Cell
	for _, child := range node.children {
		if child.key != nil && child.kind == '[' && child.holdsOnly(0) && chars.IsOneOf(Key(child.key.Text), "columns header headers fields") {
			header = child.values()
		}
	}
	for _, child := range node.children {
		if err := r.find(child, header); err != nil {
			return err
		}
	}
	return nil
}

// fillRecords makes a column of each key. The keys of a nested object stand under that object's key.
func (r *jsonReader) fillRecords(table *Table, records []jsonNode) error {
	columns := map[string]int{}
	var groups, names []Cell
	var row []Cell
	put := func(group, name, value Cell) {
		path := strings.ToLower(group.Text + "\n" + name.Text)
		j, seen := columns[path]
		if !seen {
			j, columns[path] = len(names), len(names)
			if group.Text == "" {
				group = name
			}
			groups, names = append(groups, group), append(names, name)
		}
		for len(row) <= j {
			row = append(row, Cell{Span: pointAt(r.file, value.Span.Start)})
		}
		row[j] = value
	}
	var flatten func(group Cell, object jsonNode)
	flatten = func(group Cell, object jsonNode) {
		for _, field := range object.children {
			switch answer, isAnswer := field.answer(); {
			case field.kind == 0:
				put(group, *field.key, field.Cell)
			case isAnswer:
				put(group, *field.key, answer)
			case field.kind == '{':
				inner := *field.key
				inner.Text = strings.TrimSpace(group.Text + " " + inner.Text)
				flatten(inner, field)
			case field.holdsOnly(0):
				put(group, *field.key, joined(field.values()))
			}
		}
	}
	for _, record := range records {
		row = make([]Cell, 0, len(names))
		if record.key != nil {
			put(Cell{}, Cell{Text: "key", Span: table.Span, traits: heading}, Cell{Text: record.key.Text, Span: record.key.Span})
		}
		flatten(Cell{}, record)
		for len(row) < len(names) {
			row = append(row, Cell{Span: pointAt(r.file, record.Span.Start)})
		}
		if err := r.room.take(len(row), table); err != nil {
			return err
		}
		table.Rows = append(table.Rows, row)
	}
	if table.Rows = slices.Insert(table.Rows, 0, names); !slices.Equal(groups, names) {
		table.Rows = slices.Insert(table.Rows, 0, groups)
	}
	return nil
}

func joined(items []Cell) Cell {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return Cell{Text: strings.Join(texts, ", "), Span: items[0].Span.To(items[len(items)-1].Span)}
}
