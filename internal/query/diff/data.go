package diff

// Rows are paired by their keys, so their order does not count, nor that of the columns. A row that is left over
// has been renamed if it alone has some label, or if it alone has some other fields and these can hardly agree by chance.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// TableChange is what differs in one data table.
type TableChange struct {
	Name string
	Rows []RowChange
}

// RowChange is a row or a column that came, went or was renamed, or one field of a row that differs.
type RowChange struct {
	Row           string // its label
	Field         string // such as `bonuses.str` or `drops[Bones].rate`; "" for a whole row
	Status        Status
	Before, After *value.Value // nil where there is none; of a renamed row, its keys
	IsColumn      bool         // the field came or went in most rows, and no one row is meant
}

// table is one side's rows, and how they are told apart.
type table struct {
	rows    []value.Value
	key     int   // the position of the key
	derived []int // the positions of the fields that the declaration makes from others
}

func tableOf(r *rule) table {
	t := table{rows: r.Def.Body.Value.Items()}
	decl := r.Decl.(*syntax.Data)
	if len(decl.Key) > 1 {
		t.derived = append(t.derived, 0)
	}
	if decl.Label != nil && len(t.rows) > 0 {
		t.derived = append(t.derived, t.rows[0].Shape().Label)
	}
	return t
}

// name returns a row's label, or else its key.
func (t table) name(row value.Value) string {
	return cmp.Or(row.Items()[cmp.Or(row.Shape().Label, t.key)].Format(value.Readable), "(blank)")
}

// fields returns a row as a record of the fields that its file has.
func (t table) fields(row value.Value) (names []string, values []value.Value) {
	for i, name := range row.Shape().Names {
		if !slices.Contains(t.derived, i) {
			names, values = append(names, name), append(values, row.Items()[i])
		}
	}
	return names, values
}

type tableComparer struct {
	tables  [2]table
	changes []RowChange
	row     string // the label of the one that is being compared
}

func (c *comparison) compareTables(pair [2]*rule) {
	if pair[Old].Def.Kind != ir.DefData || pair[New].Def.Kind != ir.DefData {
		return
	}
	t := tableComparer{tables: [2]table{tableOf(pair[Old]), tableOf(pair[New])}}
	before, after := t.tables[Old].rows, t.tables[New].rows
	if len(before) > 0 && len(after) > 0 {
		t.tables[New].key = max(after[0].Shape().Position(before[0].Shape().Names[0]), 0)
	}
	partners := pairByKey([2][]value.Value{before, after}, [2]int{0, t.tables[New].key})
	t.pairRenamed(partners)
	c.noteKeys(pair[New].Name, t.tables)

	keys, paired := newRenames(), 0
	for j, row := range after {
		i := partners[New][j]
		t.row = t.tables[New].name(row)
		if i < 0 {
			t.changes = append(t.changes, RowChange{Row: t.row, Status: Added, After: t.summary(New, row)})
			continue
		}
		paired++
		if was, is := before[i].Key().String(), row.Key().String(); was != is {
			keys.add(was, is)
		}
		t.compareRows(before[i], row)
	}
	for i, row := range before {
		if partners[Old][i] < 0 {
			t.changes = append(t.changes, RowChange{Row: t.tables[Old].name(row), Status: Removed, Before: t.summary(Old, row)})
		}
	}
	c.keys[pair[New].Def.Name] = keys
	if len(t.changes) > 0 {
		c.report.Tables = append(c.report.Tables, TableChange{pair[New].Name, gatherColumns(t.changes, paired)})
	}
}

// noteKeys says if a table's key has become another column, or does not tell its rows apart.
func (c *comparison) noteKeys(name string, tables [2]table) {
	after := tables[New]
	if after.key != 0 {
		names := after.rows[0].Shape().Names
		c.note("the key of `%s` was `%s`, and is now `%s`; its rows are paired by the old one", name, names[after.key], names[0])
	}
	keys := map[string]bool{}
	for _, row := range after.rows {
		keys[row.Items()[after.key].String()] = true
	}
	if len(keys) < len(after.rows) && !value.Alike(value.List(tables[Old].rows), value.List(after.rows)) {
		c.note("some rows of `%s` share a key, so those that differ are paired in order; name a `key` in a model's `data` line to tell them apart", name)
	}
}

// pairByKey gives each record the position of its partner, or -1. Among those that share a key, the equal ones pair first, and the rest in order.
func pairByKey(records [2][]value.Value, key [2]int) (partners [2][]int) {
	for _, side := range sides {
		partners[side] = slices.Repeat([]int{-1}, len(records[side]))
	}
	byContent := func(side Side, record value.Value) any { return record.Hash() }
	byKey := func(side Side, record value.Value) any { return record.Items()[key[side]].String() }
	for _, mark := range []func(Side, value.Value) any{byContent, byKey} {
		waiting := map[any][]int{}
		for i, record := range records[Old] {
			if partners[Old][i] < 0 {
				m := mark(Old, record)
				waiting[m] = append(waiting[m], i)
			}
		}
		for j, record := range records[New] {
			m := mark(New, record)
			if queue := waiting[m]; partners[New][j] < 0 && len(queue) > 0 {
				partners[Old][queue[0]], partners[New][j], waiting[m] = j, queue[0], queue[1:]
			}
		}
	}
	return partners
}

func (t *tableComparer) pairRenamed(partners [2][]int) {
	if !slices.Contains(partners[Old], -1) || !slices.Contains(partners[New], -1) {
		return
	}
	var positions [2][]int
	for _, side := range sides {
		for i := range partners[side] {
			positions[side] = append(positions[side], i)
		}
	}
	label := func(side Side, i int) string { return t.tables[side].name(t.tables[side].rows[i]) }
	rest := func(side Side, i int) string { return t.rest(side, t.tables[side].rows[i]) }
	for _, pair := range slices.Concat(alone(positions, label), alone(positions, rest)) {
		i, j := pair[Old], pair[New]
		const tellingFields = 5
		isTelling := len(t.tables[New].rows[j].Items()) > tellingFields || shareWord(label(Old, i), label(New, j))
		if partners[Old][i] < 0 && partners[New][j] < 0 && isTelling {
			partners[Old][i], partners[New][j] = j, i
		}
	}
}

// rest writes all of a row but its key.
func (t *tableComparer) rest(side Side, row value.Value) string {
	var parts []string
	names, values := t.tables[side].fields(row)
	for i, name := range names {
		if name != row.Shape().Names[t.tables[side].key] {
			parts = append(parts, name+"="+values[i].Literal())
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "\x00")
}

func shareWord(a, b string) bool {
	const shortest = 3
	a, b = strings.ToLower(a), strings.ToLower(b)
	isIn := func(text string) func(string) bool {
		return func(word string) bool { return len(word) >= shortest && strings.Contains(text, word) }
	}
	return a == b || slices.ContainsFunc(strings.Fields(a), isIn(b)) || slices.ContainsFunc(strings.Fields(b), isIn(a))
}

// summary returns the fields of a row that has no partner, but for the blank ones and the one that names it.
func (t *tableComparer) summary(side Side, row value.Value) *value.Value {
	names, fields := t.tables[side].fields(row)
	if i := slices.IndexFunc(fields, func(v value.Value) bool { return v.String() == t.tables[side].name(row) }); i >= 0 {
		fields[i] = value.Text("")
	}
	return new(withoutBlanks(value.Record(value.NewShape(names...), fields)))
}

func withoutBlanks(v value.Value) value.Value {
	if v.Kind() != value.KindRecord {
		return v
	}
	var names []string
	var fields []value.Value
	for i, field := range v.Items() {
		if !isBlank(field) {
			names, fields = append(names, v.Shape().Names[i]), append(fields, withoutBlanks(field))
		}
	}
	return value.Record(value.NewShape(names...), fields)
}

func isBlank(v value.Value) bool { return v.Kind() == value.KindText && v.Text() == "" }

// add records a change to a field of the current row.
func (t *tableComparer) add(field string, status Status, before, after *value.Value) {
	t.changes = append(t.changes, RowChange{Row: t.row, Field: field, Status: status, Before: before, After: after})
}

func (t *tableComparer) compareRows(before, after value.Value) {
	if value.Alike(before, after) {
		return
	}
	keyName := before.Shape().Names[0]
	oldNames, oldValues := t.tables[Old].fields(before)
	newNames, newValues := t.tables[New].fields(after)
	start := len(t.changes)
	t.compareFields("", [2][]string{oldNames, newNames}, [2][]value.Value{oldValues, newValues})
	for i := start; i < len(t.changes); i++ {
		if change := &t.changes[i]; change.Field == keyName && change.Status == Changed && change.Before.String() != change.After.String() {
			change.Status = Renamed
		}
	}
}

// compareFields takes a field that one side lacks for a blank.
func (t *tableComparer) compareFields(prefix string, names [2][]string, values [2][]value.Value) {
	for j, name := range names[New] {
		i := j
		if i >= len(names[Old]) || names[Old][i] != name {
			i = slices.Index(names[Old], name)
		}
		if i >= 0 {
			t.compareValues(prefix+name, values[Old][i], values[New][j])
		} else if !isBlank(values[New][j]) {
			t.add(prefix+name, Added, nil, &values[New][j])
		}
	}
	for i, name := range names[Old] {
		isInPlace := i < len(names[New]) && names[New][i] == name
		if !isInPlace && !slices.Contains(names[New], name) && !isBlank(values[Old][i]) {
			t.add(prefix+name, Removed, &values[Old][i], nil)
		}
	}
}

func (t *tableComparer) compareValues(path string, before, after value.Value) {
	switch {
	case value.Alike(before, after):
	case before.Kind() == value.KindRecord && after.Kind() == value.KindRecord:
		t.compareFields(path+".", [2][]string{before.Shape().Names, after.Shape().Names}, [2][]value.Value{before.Items(), after.Items()})
	case isRecordList(before) && isRecordList(after):
		t.compareLists(path, before, after)
	default:
		t.add(path, Changed, &before, &after)
	}
}

func isRecordList(v value.Value) bool {
	isOther := func(item value.Value) bool { return item.Kind() != value.KindRecord || len(item.Items()) == 0 }
	return v.Kind() == value.KindList && !slices.ContainsFunc(v.Items(), isOther)
}

// compareLists pairs records by their first fields, as it does rows. But here their order counts.
func (t *tableComparer) compareLists(path string, before, after value.Value) {
	items, key := [2][]value.Value{before.Items(), after.Items()}, [2]int{}
	if len(items[Old]) > 0 && len(items[New]) > 0 && items[New][0].Shape() == items[New][len(items[New])-1].Shape() {
		key[New] = max(items[New][0].Shape().Position(items[Old][0].Shape().Names[0]), 0)
	}
	pathOf := func(side Side, i int) string { return fmt.Sprintf("%s[%s]", path, items[side][i].Items()[key[side]]) }
	partners := pairByKey(items, key)
	for j, i := range partners[New] {
		if i >= 0 {
			t.compareValues(pathOf(New, j), items[Old][i], items[New][j])
		} else {
			t.add(pathOf(New, j), Added, nil, &items[New][j])
		}
	}
	for i, j := range partners[Old] {
		if j < 0 {
			t.add(pathOf(Old, i), Removed, &items[Old][i], nil)
		}
	}
	if !slices.IsSorted(slices.DeleteFunc(partners[New], func(i int) bool { return i < 0 })) {
		var order [2][]value.Value
		for _, side := range sides {
			for _, item := range items[side] {
				order[side] = append(order[side], item.Items()[key[side]])
			}
		}
		t.add("order of "+path, Changed, new(value.List(order[Old])), new(value.List(order[New])))
	}
}

// gatherColumns says once, and first, that a field came or went, if it did so in most of many rows.
func gatherColumns(changes []RowChange, rows int) []RowChange {
	const fewRows = 3
	counts := map[RowChange]int{}
	column := func(change RowChange) RowChange {
		return RowChange{Field: change.Field, Status: change.Status, IsColumn: true}
	}
	for _, change := range changes {
		if change.Field != "" && (change.Status == Added || change.Status == Removed) && !strings.HasSuffix(change.Field, "]") {
			counts[column(change)]++
		}
	}
	var columns, rest []RowChange
	for _, change := range changes {
		switch whole := column(change); {
		case counts[whole] <= max(rows/2, fewRows):
			rest = append(rest, change)
		case !slices.Contains(columns, whole):
			columns = append(columns, whole)
		}
	}
	return append(columns, rest...)
}
