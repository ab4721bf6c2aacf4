package numeral

import (
	"strings"

	"github.com/savant/savant/internal/table/chars"
)

// runEnd returns where the digits end, along with the separators between them.
func (s *scanner) runEnd() int {
	end := s.digitsEnd(s.at)
	for end < len(s.text) {
		rest, width := s.text[end:], 1
		switch {
		case rest[0] == '.' || rest[0] == ',' && end > s.at:
		case end > s.at && strings.HasPrefix(rest, "’"):
			width = len("’")
			fallthrough
		case end > s.at && strings.IndexByte(" '_", rest[0]) >= 0:
			if s.digitsEnd(end+width) != end+width+3 {
				return end
			}
		default:
			return end
		}
		if !s.digitAt(end + width) {
			return end
		}
		end = s.digitsEnd(end + width)
	}
	return end
}

// digitRun is a run of digits and separators, taken apart.
type digitRun struct {
	whole, fraction string
	point           byte
	separator       string
	twoReadings     bool // as "1,234" has
	inPairs         bool // as in India's "12,34,567"
}

// splitDigits tells the decimal mark from thousands separators by their
// form. Only where the form allows both does comma decide.
func splitDigits(text string, comma bool) (digitRun, bool) {
	n := digitRun{whole: text, point: '.'}
	if comma {
		n.point = ','
	}
	if text == "" || len(text) > longestNumber {
		return n, false
	}
	if last := strings.LastIndexAny(text, ".,"); last >= 0 {
		mark := text[last]
		n.twoReadings = len(text)-last == 4 && last >= 1 && last <= 3 && text[0] != '0' && chars.AllDigits(text[:last])
		switch {
		case strings.IndexByte(text, mark) < last:
			n.point = '.' + ',' - mark
		case !n.twoReadings || mark == n.point:
			n.whole, n.fraction, n.point = text[:last], text[last+1:], mark
		}
	}
	first := strings.IndexFunc(n.whole, func(r rune) bool { return r < '0' || r > '9' })
	if first < 0 {
		return n, chars.AllDigits(n.fraction)
	}
	width := strings.IndexAny(n.whole[first:], "0123456789")
	if width < 0 {
		return n, false
	}
	n.separator = n.whole[first : first+width]
	groups := strings.Split(n.whole, n.separator)
	for i, group := range groups[1:] {
		indian := len(group) == 2 && i < len(groups)-2 && n.separator == ","
		n.inPairs = n.inPairs || indian
		if len(group) != 3 && !indian {
			return n, false
		}
	}
	n.whole = strings.Join(groups, "")
	return n, first >= 1 && first <= 3 && chars.AllDigits(n.whole) && chars.AllDigits(n.fraction)
}
