package write

import "strings"

// Forums agree only on the tags table, tr and td. So headers are bold,
// row keys repeat, and nested column keys share one header.
var bbcode = markup{open: openBBCode, row: addBBCodeRow, close: "[/table]\n", isFlat: true}

func openBBCode(out *buffer, first piece) {
	if first.title.Text != "" {
		out.add(bbcodeHeader(&first.title) + "\n")
	}
	out.add("[table]\n")
}

func addBBCodeRow(out *buffer, m matrix, i int) {
	out.add("[tr]")
	for _, b := range m[i] {
		out.add("[td]")
		switch {
		case b.Text == "":
		case b.role == figure:
			out.add(escapeBBCode(b.Text))
		default:
			out.add(bbcodeHeader(b))
		}
		out.add("[/td]")
	}
	out.add("[/tr]\n")
}

// inksOfAxes stand in for axisPaints, as a cell has no background. They can be read on light and dark forums.
var inksOfAxes = []string{"3b82c4", "b87700", "d1497a", "1f9678", "9268d9", "808080"}

func bbcodeHeader(b *box) string {
	text := "[b]" + escapeBBCode(b.Text) + "[/b]"
	for i, p := range axisPaints {
		if p == b.paint {
			return "[color=#" + inksOfAxes[i] + "]" + text + "[/color]"
		}
	}
	return text
}

// escapeBBCode breaks up any tag with an empty one. Each forum has its own name for a tag that escapes.
func escapeBBCode(text string) string { return strings.ReplaceAll(oneLine(text), "[", "[[i][/i]") }
