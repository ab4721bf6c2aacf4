package read

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// readMarkdown reads pipe tables by GitHub's rules. One that breaks them is left to the reader of plain text.
// The parser knows only paragraphs and quotations, so that it also finds a table in a code block or among HTML.
func (r *pageReader) readMarkdown() {
	if !bytes.Contains(r.rest, []byte("|")) {
		return
	}
	source := bytes.ReplaceAll(r.rest, []byte{hidden}, []byte(" "))
	document := parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewBlockquoteParser(), 1), util.Prioritized(paragraphs{parser.NewParagraphParser()}, 2)),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 1)),
	).Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which fails only if this does
		if entering && node.Kind() == extended.KindTable && r.err == nil {
			r.addMarkdownTable(node, source)
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
}

// paragraphs ends a paragraph, and so a table, at a line with no pipe. Such a line is a title or a note.
type paragraphs struct{ parser.BlockParser }

func (p paragraphs) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	if next, _ := reader.PeekLine(); !bytes.Contains(next, []byte("|")) {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, context)
}

func (paragraphs) CanAcceptIndentedLine() bool { return true }

func (r *pageReader) addMarkdownTable(node ast.Node, source []byte) {
	table, kind := &Table{}, heading
	start, end := -1, 0
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var fields []line
		for cell := row.FirstChild(); cell != nil && cell.Lines().Len() > 0; cell = cell.NextSibling() {
			segment := cell.Lines().At(0)
			fields = append(fields, line{segment.Start, string(segment.Value(source))})
		}
		if fields == nil {
			continue
		}
		if start < 0 {
			start = bytes.LastIndexByte(source[:fields[0].start], '\n') + 1
		}
		// Markdown drops the cells beyond the header's, but they show that a row is out of line.
		last := fields[len(fields)-1].end()
		beyond, _, _ := bytes.Cut(source[last:], []byte("\n"))
		fields = append(fields, withoutBlanks(splitLine(line{last, string(beyond)}, "|"))...)
		table.Rows = append(table.Rows, r.cells(fields, markdownMarkup|kind))
		end, kind = last+len(beyond), 0
	}
	if countFilledRows(table) < 2 {
		return
	}
	table.Span = pointAt(r.file, start)
	r.blankOut(start, end)
	r.err = table.square(r.room)
	r.tables = append(r.tables, table)
}

func countFilledRows(table *Table) int {
	n := 0
	for _, row := range table.Rows {
		n += min(filled(row), 1)
	}
	return n
}

// isMarkdownRule reports whether a line looks like the one under a table's header.
func isMarkdownRule(text string) bool {
	return strings.Trim(text, "|-: \t>") == "" && strings.Contains(text, "|") && strings.Contains(text, "--")
}
