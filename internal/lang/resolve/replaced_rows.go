package resolve

// An input that chooses from a data table holds one of the table's rows. It does
// not follow when the table is replaced in a call, or by rows that are written
// out. The checks here refuse such a replacement, as it would mix old rows with new.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

const oldRows = "the input `%s` would still choose from the old rows of `%s`"

// rowInput returns the module's first input that chooses from a table and passes the test, or nil.
func (m *module) rowInput(test func(input, table *ir.Def) bool) *ir.Def {
	for _, name := range m.order {
		input := m.names[name].def
		if input.Domain != nil && input.Domain.Source != nil && test(input, input.Domain.Source) {
			return input
		}
	}
	return nil
}

// checkRowsFollow checks a call whose i-th replacement is of a data table.
func checkRowsFollow(graph *ir.Graph, call *ir.Expr, i int, callee *module) *diag.Error {
	replacements := call.Replacements()
	stale := callee.rowInput(func(input, table *ir.Def) bool {
		if j := slices.Index(call.Swapped, input); j >= 0 {
			return table == call.Swapped[i] && isKey(replacements[j])
		}
		return table == call.Swapped[i] && graph.Reaches(call.Def, input, call.Swapped)
	})
	if stale == nil {
		return nil
	}
	rows := replacements[i].Span
	return diag.Errorf(rows, oldRows, stale.Name, call.Swapped[i].Name).
		WithHint("give it one of the new rows too, as in `%s = %s[%[1]s]`", stale.Name, syntax.OneLine(rows.Source()))
}

// isKey reports whether an input's replacement may be a row's key, and not the row itself.
func isKey(admitted *ir.Expr) bool {
	return admitted.Op != ir.OpAdmit || admitted.Args[0].Type != nil && !admitted.Args[0].Type.Is(value.KindRecord)
}

// checkRowsAreRead checks the replacement of a definition that the callee does not depend on.
func checkRowsAreRead(graph *ir.Graph, at diag.Span, callee *entry, replaced *ir.Def) *diag.Error {
	stale := callee.module.rowInput(func(input, table *ir.Def) bool { return table == replaced && graph.DependsOn(callee.def, input) })
	if stale == nil {
		return nil
	}
	return diag.Errorf(at, "`%s` sees `%s` only through the input `%s`, which would keep its old row", callee.def.Name, at.Source(), stale.Name).
		WithHint("replace the input instead, as in `%s = OtherTable[%[1]s]`", stale.Name)
}

// checkRowInputs checks the tables that a request sets to rows written out.
func (m *Model) checkRowInputs(graph *ir.Graph, queries []*ir.Def) *diag.Error {
	stale := m.root.rowInput(func(input, table *ir.Def) bool {
		return graph.Body(table) != table.Body && slices.ContainsFunc(queries, func(query *ir.Def) bool { return graph.DependsOn(query, input) })
	})
	if stale == nil {
		return nil
	}
	table := stale.Domain.Source
	return diag.Errorf(graph.Body(table).Span, oldRows, stale.Name, table.Name).WithHint("put the new rows in a file, and give its name instead")
}
