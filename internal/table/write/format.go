package write

import "io"

// Format is a way to write a Table.
type Format struct {
	Name       string
	Extensions []string // of files that are in this format
	Audience   Audience
	Write      func(w io.Writer, t *Table, o Options) error
	// Escape keeps text from becoming markup. Only the formats that whole pages are written in have it.
	Escape func(text string) string
	// OwnLines is a pattern for every line that a format for pages writes, to tell its output from a page with prose.
	OwnLines string
	Shades   bool // it can colour a cell
	IsBinary bool
}

// Audience says who reads a format, which decides how its cells should be filled.
type Audience uint8

// The audiences.
const (
	People       Audience = iota // figures in their own formats, at a readable length
	Spreadsheets                 // plain numbers, with all the digits that a spreadsheet keeps
	Programs                     // whole answers, in Cell.JSON
)

// Options adjust a writer. Each format heeds those that apply to it.
type Options struct {
	Emphasis func(string) string // decorates the headers of a text table; nil leaves them plain
	Look
}

// Formats returns the formats of this package, the default first.
func Formats() []Format {
	return []Format{
		{Name: "text", Extensions: []string{".txt"}, Write: rearranging(writeText, true)},
		{Name: "json", Extensions: []string{".json"}, Audience: Programs, Write: writeJSON},
		{Name: "csv", Extensions: []string{".csv"}, Audience: Spreadsheets, Write: rearranging(separatedBy(','), false)},
		{Name: "tsv", Extensions: []string{".tsv", ".tab"}, Audience: Spreadsheets, Write: rearranging(separatedBy('\t'), false)},
		{Name: "markdown", Extensions: []string{".md", ".markdown"}, Write: rearranging(writeMarkdown, true), Escape: escapeMarkdown, OwnLines: `\|.*\||\*\*.*\*\*`},
		{Name: "wikitext", Extensions: []string{".wiki", ".wikitext", ".mediawiki"}, Write: wikitext.write, Escape: escapeWikitext, Shades: true, OwnLines: `\{\| class="wikitable" style="text-align: \w+"|[|!].*`},
		{Name: "bbcode", Extensions: []string{".bbcode", ".bb"}, Write: bbcode.write, OwnLines: `\[/?(table|tr|b|color)\b.*`},
		{Name: "html", Extensions: []string{".html", ".htm", ".xhtml"}, Write: htmlMarkup.write, Escape: escapeHTML, Shades: true, OwnLines: `<table style="text-align: \w+">|<(/table|tr|caption)\b.*`},
		{Name: "xlsx", Extensions: []string{".xlsx"}, Audience: Spreadsheets, Write: writeWorkbook, Shades: true, IsBinary: true},
	}
}

// buffer gathers output and passes it on in large pieces. It holds back its
// last piece until flush, so a short table that fails prints nothing.
type buffer struct {
	w    io.Writer
	data []byte
}

func (b *buffer) add(s string)   { b.data = append(b.data, s...) }
func (b *buffer) addByte(c byte) { b.data = append(b.data, c) }

func (b *buffer) Write(data []byte) (int, error) {
	b.data = append(b.data, data...)
	return len(data), b.spill()
}

// spill flushes once enough has gathered.
func (b *buffer) spill() error {
	const piece = 64 << 10
	if len(b.data) < piece {
		return nil
	}
	return b.flush()
}

func (b *buffer) flush() error {
	_, err := b.w.Write(b.data)
	b.data = b.data[:0]
	return err
}
