package write

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
)

// textCode is the number format under which a cell stays text even when it is edited.
const textCode = "@"

type cellStyle struct {
	role  role
	paint paint
	code  string // the number format, or "" for the general one
}

func formatCode(format num.Format) string {
	const mostPlaces = 30
	code := strings.TrimSuffix("0."+strings.Repeat("0", min(format.Places, mostPlaces)), ".")
	switch format.Kind {
	case num.Percent:
		return code + "%"
	case num.Decimal:
		return code
	case num.Grouped:
		return "#,##" + code
	}
	return ""
}

// styleSheet numbers the styles that are used, after the plain one.
type styleSheet []cellStyle

func (s *styleSheet) index(style cellStyle) int {
	if style == (cellStyle{}) {
		return 0
	}
	if !slices.Contains(*s, style) {
		*s = append(*s, style)
	}
	return 1 + slices.Index(*s, style)
}

// xml gives each style a font and a fill of its own. The first two fills are fixed by the standard.
func (s *styleSheet) xml() string {
	const firstOwnFormat, textFormat = 164, 49
	var codes, fonts, fills, styles strings.Builder
	for i, style := range append([]cellStyle{{}}, *s...) {
		format, fill, bold, alignment := 0, 0, "", ""
		switch {
		case style.code == textCode:
			format = textFormat
		case style.code != "":
			format = firstOwnFormat + i
			fmt.Fprintf(&codes, `<numFmt numFmtId="%d" formatCode="%s"/>`, format, style.code)
		}
		if style.paint != (paint{}) {
			fill = 2 + i
		}
		if style.role != figure {
			side := map[role]string{topHeader: "center", sideHeader: "left"}[style.role]
			bold, alignment = "<b/>", `<alignment horizontal="`+side+`" vertical="center"/>`
		}
		fmt.Fprintf(&fonts, `<font>%s<sz val="11"/><color rgb="FF%s"/><name val="Calibri"/></font>`, bold, strings.ToUpper(cmp.Or(style.paint.ink, "000000")))
		fmt.Fprintf(&fills, `<fill><patternFill patternType="solid"><fgColor rgb="FF%s"/></patternFill></fill>`, strings.ToUpper(cmp.Or(style.paint.ground, "ffffff")))
		fmt.Fprintf(&styles, `<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">%s</xf>`,
			format, i, fill, alignment)
	}
	numberFormats := ""
	if codes.Len() > 0 {
		numberFormats = "<numFmts>" + codes.String() + "</numFmts>"
	}
	return `<styleSheet xmlns="` + sheetSchema + `">` + numberFormats + "<fonts>" + fonts.String() + "</fonts>" +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` + fills.String() + "</fills>" +
		"<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>" +
		`<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs>` + styles.String() + "</cellXfs>" +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}
