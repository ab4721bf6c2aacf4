package write

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Look is how a table is arranged and coloured for its readers. The zero Look is plain.
type Look struct {
	Transpose bool // the headers run down the left side, and the lines across
	// Wrap, if above 0, starts the table again after that many values: below if
	// they run across, and otherwise beside.
	Wrap         int
	ColourAxes   bool // the headers of each axis get a colour of their own
	ColourValues bool // figures are shaded from least to greatest, by result and by page
}

// SetColours reads a list of what is to be coloured. Its error says what is wanted.
func (l *Look) SetColours(text string) error {
	for what := range strings.SplitSeq(strings.ToLower(text), ",") {
		switch strings.TrimSpace(what) {
		case "axes":
			l.ColourAxes = true
		case "values":
			l.ColourValues = true
		default:
			return errors.New("axes, values or axes,values")
		}
	}
	return nil
}

func (l Look) rearranges() bool { return l.Transpose || l.Wrap > 0 }

// paint is the colours of a cell, as six hexadecimal digits each. Both are
// given, so that the cell can be read on a light page and on a dark one.
type paint struct{ ground, ink string }

func (p paint) css() string { return "background: #" + p.ground + "; color: #" + p.ink }

// axisPaints differ in lightness as well as in hue, so that colour-blind readers can tell them apart.
var axisPaints = []paint{
	{"24476b", "ffffff"}, {"f0b429", "1a1a1a"}, {"9c2f4e", "ffffff"},
	{"8fd3c1", "1a1a1a"}, {"5b3f94", "ffffff"}, {"d9d9d9", "1a1a1a"},
}

// paintsOfAxes gives the axes of one group the same paint, unless that would leave them all alike.
func (t *Table) paintsOfAxes() map[string]paint {
	names, groups := t.axisNames(), map[string]bool{}
	for _, name := range names {
		groups[t.Groups[name]] = true
	}
	paints, ofGroup := map[string]paint{}, map[string]paint{}
	for _, name := range names {
		group := t.Groups[name]
		if group == "" || len(groups) == 1 {
			group = "\x00" + name
		}
		if _, known := ofGroup[group]; !known {
			ofGroup[group] = axisPaints[len(ofGroup)%len(axisPaints)]
		}
		paints[name] = ofGroup[group]
	}
	return paints
}

// shade paints the figures of each result between its least and its greatest.
func shade(rows matrix, results int) {
	figures := make([][]*box, results)
	for _, row := range rows {
		for _, b := range row {
			if b.role == figure && b.Kind == Number && !math.IsInf(b.amount(), 0) {
				figures[b.result] = append(figures[b.result], b)
			}
		}
	}
	for _, boxes := range figures {
		least, most := math.Inf(1), math.Inf(-1)
		for _, b := range boxes {
			least, most = min(least, b.amount()), max(most, b.amount())
		}
		for i := 0; least < most && i < len(boxes); i++ {
			boxes[i].paint = shadeAt((boxes[i].amount() - least) / (most - least))
		}
	}
}

func (b *box) amount() float64 { return b.Value.Guess().Float64() }

// shadeAt runs from near white at 0 to a blue at 1 on which dark text is still clear.
func shadeAt(share float64) paint {
	const steps = 16
	step := int(math.Round(share * steps))
	channel := func(light, dark int) int { return light + (dark-light)*step/steps }
	return paint{fmt.Sprintf("%02x%02x%02x", channel(0xf7, 0x5b), channel(0xfb, 0xa3), channel(0xff, 0xd9)), "1a1a1a"}
}
