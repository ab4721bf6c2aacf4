package read

// HTML and BBCode tables have the same tags in different brackets. x/net/html finds the tags,
// but its tree keeps no places, so the tables are built here.

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/inline"
)

// tableTag is a tag that may be part of a table's structure.
type tableTag struct {
	name       string
	closing    bool
	source     string
	start, end int
}

// readTag acts on one tag. As in a browser, an end tag that was left out is implied.
func (r *pageReader) readTag(drafts []*draft, tag tableTag, kinds trait) []*draft {
	if tag.name == "table" && !tag.closing {
		r.blankOut(tag.start, tag.end)
		return r.newDraft(tag.start, drafts)
	}
	if len(drafts) == 0 || !chars.IsOneOf(tag.name, "table tr td th caption thead tbody tfoot") {
		return drafts
	}
	d := drafts[len(drafts)-1]
	r.closeCell(d, tag.start)
	r.blankOut(tag.start, tag.end)
	switch {
	case tag.name == "table":
		return r.finish(drafts, tag.start)
	case tag.closing:
	case tag.name == "tr":
		d.startRow()
	case tag.name == "th":
		d.openCell(tag.end, tag.source, kinds|heading)
	case tag.name == "td", tag.name == "caption":
		d.openCell(tag.end, tag.source, kinds)
		d.isCaption = tag.name == "caption"
	}
	return drafts
}

func (r *pageReader) readHTML() {
	if !strings.Contains(r.file.Text, "</") && !hasTableMarkup(r.file.Text) {
		return
	}
	text := string(r.rest)
	tokens := html.NewTokenizer(strings.NewReader(text))
	var drafts []*draft
	isCode := false
	for at := 0; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		end := at + len(tokens.Raw())
		switch kind {
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			tag := tableTag{string(name), kind == html.EndTagToken, text[at:end], at, end}
			drafts = r.readTag(drafts, tag, htmlMarkup|wikiMarkup)
			isCode = kind == html.StartTagToken && chars.IsOneOf(tag.name, "script style")
		case html.TextToken:
			if isCode {
				r.blankOut(at, end)
			}
		}
		at = end
	}
	for len(drafts) > 0 {
		drafts = r.finish(drafts, len(text))
	}
}

func (r *pageReader) readBBCode() {
	if chars.IndexFold(r.file.Text, "[table") < 0 {
		return
	}
	text := string(r.rest)
	var drafts []*draft
	opened := tableTag{}
	for at := 0; at < len(text); at++ {
		if text[at] != '[' {
			continue
		}
		name, closing, size := inline.TagAt(text[at:], ']')
		if size == 0 || !chars.IsOneOf(name, "table tr td th") {
			continue
		}
		tag := tableTag{name, closing, text[at : at+size], at, at + size}
		if name == "table" && closing && opened.name == "table" && !opened.closing {
			r.readPipeRows(drafts[len(drafts)-1], text, opened, at)
		}
		drafts, opened = r.readTag(drafts, tag, bbcodeMarkup), tag
		at += size - 1
	}
	for len(drafts) > 0 {
		drafts = r.finish(drafts, len(text))
	}
}

// readPipeRows reads the dialect with one table tag, a row to a line, and pipes between cells.
func (r *pageReader) readPipeRows(d *draft, text string, table tableTag, end int) {
	kinds := bbcodeMarkup
	if strings.Contains(strings.ToLower(table.source), "head") {
		kinds |= heading
	}
	at := table.end
	for row := range strings.Lines(text[at:end]) {
		if strings.TrimSpace(row) == "" {
			at += len(row)
			continue
		}
		d.startRow()
		for field := range strings.SplitSeq(row, "|") {
			attributes := ""
			if strings.HasPrefix(strings.TrimSpace(field), "{") {
				attributes = field[:strings.IndexByte(field, '}')+1]
			}
			d.openCell(at+len(attributes), attributes, kinds)
			r.closeCell(d, at+len(field))
			at += len(field) + 1
		}
		at, kinds = at-1, bbcodeMarkup
	}
}
