package read

// encoding/json judges whether a text is JSON, and undoes escapes. But it gives a value's place
// only token by token, at a tenth of its usual speed, and messages and fixes need every place.
// So this file walks text that the library has passed, and makes a cell of each value.

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
)

const (
	jsonSpace   = " \t\n"
	deepestJSON = 64
)

// jsonWalker makes cells of valid JSON.
type jsonWalker struct {
	file               *diag.File
	text               string // the file's, with asides blanked out
	at                 int
	values, mostValues int64
	keys               []Cell // of the objects that are open
	items              []Cell // of the objects and arrays that are open
	// keyLists holds the latest keys that start with each key, for objects of one shape to share.
	keyLists map[string][]Cell
	err      error
}

// parseJSON reads one JSON value, or several that follow each other.
func parseJSON(file *diag.File, mostValues int64) ([]Cell, error) {
	w := jsonWalker{file: file, text: bareJSON(file.Text), mostValues: mostValues, keyLists: map[string][]Cell{}}
	if err := w.validate(); err != nil {
		return nil, err
	}
	var values []Cell
	for w.skip(); w.at < len(w.text) && w.err == nil; w.skip() {
		values = append(values, w.value(0))
	}
	return values, w.err
}

// bareJSON blanks out comment lines and code fences around JSON, and keeps every offset.
func bareJSON(text string) string {
	if !strings.Contains(text, "//") && !strings.Contains(text, "```") {
		return text
	}
	var blanked []byte
	at := 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if strings.HasPrefix(content, "//") || strings.HasPrefix(content, "```") {
			if blanked == nil {
				blanked = []byte(text)
			}
			copy(blanked[at:], strings.Repeat(" ", len(line)))
		}
		at += len(line)
	}
	if blanked == nil {
		return text
	}
	return string(blanked)
}

func (w *jsonWalker) validate() error {
	if json.Valid([]byte(w.text)) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(w.text))
	for {
		start := int(decoder.InputOffset())
		err := decoder.Decode(new(json.RawMessage))
		switch {
		case err == nil:
			continue
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return diag.Errorf(pointAt(w.file, len(strings.TrimRight(w.text, jsonSpace))), "this is not valid JSON: it ends too soon")
		}
		// A decoder's offsets leave out the space between values, so the faulty one is read again alone.
		if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(w.text[start:]), new(any))); ok {
			start += int(fault.Offset) - 1
		}
		return diag.Errorf(pointAt(w.file, start), "this is not valid JSON: %v", err)
	}
}

// skip passes the space and the punctuation between values.
func (w *jsonWalker) skip() {
	for w.at < len(w.text) && (w.text[w.at] <= ' ' || w.text[w.at] == ',' || w.text[w.at] == ':') {
		w.at++
	}
}

func (w *jsonWalker) from(start int) diag.Span {
	return diag.Span{File: w.file, Start: start, End: w.at}
}

func (w *jsonWalker) value(depth int) Cell {
	start := w.at
	word := func(text string, kind trait) Cell {
		w.at += len(text)
		return Cell{Text: text, Span: w.from(start), traits: kind}
	}
	switch w.text[start] {
	case '"':
		return w.quoted()
	case '[', '{':
		return w.container(depth)
	case 't':
		return word("true", 0)
	case 'f':
		return word("false", 0)
	case 'n':
		w.at += len("null")
		return Cell{Span: w.from(start)}
	}
	end := start
	for end < len(w.text) && (chars.IsDigit(w.text[end]) || strings.IndexByte("+-.eE", w.text[end]) >= 0) {
		end++
	}
	return word(w.text[start:end], typed)
}

func (w *jsonWalker) quoted() Cell {
	start, hasEscapes := w.at, false
	for w.at++; w.text[w.at] != '"'; w.at++ {
		if w.text[w.at] == '\\' {
			hasEscapes = true
			w.at++
		}
	}
	w.at++
	text := w.text[start+1 : w.at-1]
	if hasEscapes {
		text = unquoted(w.text[start:w.at])
	}
	cell := storedCell(text, trimmed(w.file, start+1, w.at-1))
	cell.traits |= quoted
	return cell
}

func unquoted(literal string) (text string) {
	_ = json.Unmarshal([]byte(literal), &text) // it is known to be valid
	return text
}

// container reads an array or an object.
func (w *jsonWalker) container(depth int) Cell {
	start, firstKey, firstItem := w.at, len(w.keys), len(w.items)
	cell := Cell{traits: array}
	if w.text[start] == '{' {
		cell.traits = object
	}
	if depth > deepestJSON {
		w.err = diag.Errorf(pointAt(w.file, start), "this JSON is nested too deeply")
	}
	w.at++
	for w.skip(); w.err == nil && w.text[w.at] != ']' && w.text[w.at] != '}'; w.skip() {
		if cell.is(object) {
			key := w.quoted()
			key.traits = heading
			w.keys = append(w.keys, key)
			w.skip()
		}
		item := w.value(depth + 1)
		if item.is(object) && cell.is(object) && depth > 0 {
			item = item.asAnswer()
		}
		w.items = append(w.items, item)
		w.values++
		if w.values > w.mostValues {
			w.err = tooLarge(w.file, w.mostValues, "values")
		}
	}
	w.at++
	cell.Span = w.from(start)
	cell.detail = &detail{keys: w.shared(w.keys[firstKey:]), items: slices.Clone(w.items[firstItem:])}
	w.keys, w.items = w.keys[:firstKey], w.items[:firstItem]
	return cell
}

// shared returns an earlier object's keys if they are the same, and otherwise a copy.
func (w *jsonWalker) shared(keys []Cell) []Cell {
	if len(keys) == 0 {
		return nil
	}
	earlier := w.keyLists[keys[0].Text]
	if slices.EqualFunc(earlier, keys, func(a, b Cell) bool { return a.Text == b.Text }) {
		return earlier
	}
	seen := map[string]bool{}
	for _, key := range keys {
		if seen[key.Verbatim()] && w.err == nil {
			w.err = diag.Errorf(key.Span, "this object has the key %q twice", key.Text).WithHint("remove or rename one of them")
		}
		seen[key.Verbatim()] = true
	}
	keys = slices.Clone(keys)
	w.keyLists[keys[0].Text] = keys
	return keys
}

// asAnswer turns an object that Savant wrote for one result into its figure: its value, or else its mean.
func (c Cell) asAnswer() Cell {
	accuracy, isAnswer := c.field("accuracy")
	if !isAnswer || !chars.IsOneOf(accuracy.Text, "exact bounded float sampled") {
		return c
	}
	for _, name := range []string{"value", "mean"} {
		if figure, ok := c.field(name); ok && !figure.is(array|object) {
			figure.traits = typed
			return figure
		}
	}
	return Cell{Span: pointAt(c.Span.File, c.Span.Start)}
}

func (c Cell) field(name string) (Cell, bool) {
	i := slices.IndexFunc(c.keys(), func(key Cell) bool { return key.Text == name })
	if i < 0 {
		return Cell{}, false
	}
	return c.items()[i], true
}

func (c Cell) keys() []Cell {
	if c.detail == nil {
		return nil
	}
	return c.detail.keys
}

func (c Cell) items() []Cell {
	if c.detail == nil {
		return nil
	}
	return c.detail.items
}
