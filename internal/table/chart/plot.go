package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Plot is one or more series over the same keys. They are drawn as curves if the keys are numbers, and otherwise as bars.
type Plot struct {
	Title, Axis string
	Keys        []Value
	Series      []Series
	Bars        bool     // draw bars even over numbers
	Here        *float64 // a key to point out, or nil

	Gaps map[int]int // the keys that stand for a stretch with no values in it, and how many bars wide each is
}

// Series has a value for each key of its Plot.
type Series struct {
	Name   string
	Values []Value
	Mark   Mark
	Hidden bool // it appears only in the tips
}

// Mark is how a series over numbers is drawn.
type Mark int

// The marks.
const (
	Line   Mark = iota
	Dashes      // through which a line beneath still shows
	Dots
	Rings // which a dot fits inside
)

var dashes = map[Mark]string{Line: "none", Dashes: "7 7"}

// Draw lays the plot out.
func (p *Plot) Draw(width float64) *Drawing {
	d := &Drawing{Title: p.Title, Width: width}
	shown := slices.DeleteFunc(slices.Clone(p.Series), func(s Series) bool { return s.Hidden })
	bars := p.Bars || !allNumbers(p.Keys) || len(p.Keys) == 1
	f := frame{top: d.legend(shown) + 10, height: math.Round(min(max(width*0.36, 200), 290))}
	scale, ticks := valueScale(shown, bars)
	f.left = min(widest(ticks)+10, width/3)
	f.width = width - f.left - 12
	y := func(x float64) float64 { return f.bottom() - f.height*scale.share(x) }
	for _, tick := range ticks {
		d.add(element("line", "class", "rule", "x1", f.left, "x2", f.right(), "y1", y(tick.Number), "y2", y(tick.Number), "stroke", ruleColour),
			label(tick.Text, f.left-8, y(tick.Number)+4, "end"))
	}
	if bars {
		p.drawBars(d, f, shown, y)
	} else {
		p.drawCurves(d, f, shown, y)
	}
	return d
}

// valueScale starts at zero for bars, and for curves that come near it.
func valueScale(series []Series, bars bool) (extent, []Value) {
	var e extent
	percent := true
	for _, s := range series {
		e.include(s.Values...)
		percent = percent && slices.ContainsFunc(s.Values, func(v Value) bool { return strings.HasSuffix(v.Text, "%") })
	}
	if bars || e.lo > 0 && e.lo < e.hi/3 {
		e.include(Value{})
	}
	e = e.widened()
	step := e.step(6)
	e.lo, e.hi = math.Floor(e.lo/step+1e-9)*step, math.Ceil(e.hi/step-1e-9)*step
	return e, e.ticks(step, percent)
}

// paint returns the attributes that give the i-th series its colour, as a fill or as a stroke.
func paint(i int, how, class string) []any {
	i %= len(seriesColours)
	return []any{"class", fmt.Sprintf("%s %s-%d", class, how, i), how, seriesColours[i]}
}

// legend names the series, if there are several, and returns its height.
func (d *Drawing) legend(series []Series) float64 {
	if len(series) < 2 {
		return 0
	}
	const lineHeight, swatch, gap = 20, 16, 14
	x, y := 0.0, 0.0
	for i, s := range series {
		name := shorten(s.Name, d.Width-swatch)
		if x > 0 && x+swatch+textWidth(name) > d.Width {
			x, y = 0, y+lineHeight
		}
		d.add(element("rect", append(paint(i, "fill", "swatch"), "x", x, "y", y+3, "width", 10, "height", 10, "rx", 3)...),
			label(name, x+swatch, y+12, "start"))
		x += swatch + textWidth(name) + gap
	}
	return y + lineHeight
}

// mark returns the group for one key, which reacts anywhere from left to right.
func (p *Plot) mark(f frame, key int, left, right float64) *Node {
	lines := []string{strings.TrimPrefix(p.Axis+": "+p.Keys[key].Text, ": ")}
	for _, s := range p.Series {
		lines = append(lines, s.Name+": "+s.Values[key].Text)
	}
	area := element("rect", "class", "area", "x", left, "y", f.top, "width", right-left, "height", f.height, "fill", inkColour, "fill-opacity", 0)
	return &Node{Tag: "g", Tip: strings.Join(lines, "\n"), Children: []*Node{area}}
}

func (p *Plot) drawBars(d *Drawing, f frame, series []Series, y func(float64) float64) {
	const widestBar, filled = 64, 0.82
	slots := 0
	for key := range p.Keys {
		slots += max(p.Gaps[key], 1)
	}
	band := f.width / float64(slots)
	var labels []bandLabel
	left := f.left
	for key, value := range p.Keys {
		room, width, class := band, min(band*filled/float64(len(series)), widestBar), "bar"
		if gap := p.Gaps[key]; gap > 0 {
			room = band * float64(gap)
			width, class = room-band*(1-filled), "gap"
		} else {
			labels = append(labels, bandLabel{value, left + band/2})
		}
		mark := p.mark(f, key, left, left+room)
		for i, s := range series {
			if v := s.Values[key]; v.drawable() && v.Number != 0 {
				x := left + (room-width*float64(len(series)))/2 + width*float64(i)
				mark.Children = append(mark.Children, bar(i, class, x, width, y(0), y(v.Number)))
			}
		}
		d.add(mark)
		left += room
	}
	d.nameAxis(f, p.Axis, d.labelBands(f, labels, band))
}

// bar is never too low to see. One that only bridges a gap is pale.
func bar(series int, class string, x, width, base, end float64) *Node {
	height := max(math.Abs(end-base), 1)
	if end <= base {
		base -= height
	}
	attrs := append(paint(series, "fill", class), "x", x, "y", base, "width", width, "height", height, "rx", min(width/4, 3))
	if class == "gap" {
		attrs = append(attrs, "fill-opacity", 0.3)
	}
	return element("rect", attrs...)
}

func (p *Plot) drawCurves(d *Drawing, f frame, series []Series, y func(float64) float64) {
	var span extent
	span.include(p.Keys...)
	span = span.widened()
	x := func(key int) float64 { return f.left + f.width*span.share(p.Keys[key].Number) }
	order := make([]int, len(p.Keys))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x(a), x(b)) })

	if p.Here != nil && span.lo <= *p.Here && *p.Here <= span.hi {
		at := f.left + f.width*span.share(*p.Here)
		d.add(element("line", "class", "here", "x1", at, "x2", at, "y1", f.top, "y2", f.bottom(), "stroke", mutedColour, "stroke-dasharray", "3 4"))
	}
	for i, s := range series {
		if dashes[s.Mark] != "" {
			d.add(element("path", append(paint(i, "stroke", "curve"), "d", path(s, order, x, y), "stroke-dasharray", dashes[s.Mark],
				"fill", "none", "stroke-width", 2.25, "stroke-linejoin", "round", "stroke-linecap", "round")...))
		}
	}
	const roomForDots = 14
	sparse := f.width/float64(len(order)) >= roomForDots
	for place, key := range order {
		before, after := order[max(place-1, 0)], order[min(place+1, len(order)-1)]
		mark := p.mark(f, key, (x(before)+x(key))/2, (x(key)+x(after))/2)
		for i, s := range series {
			if v := s.Values[key]; v.drawable() {
				mark.Children = append(mark.Children, point(i, s.Mark, x(key), y(v.Number), sparse))
			}
		}
		d.add(mark)
	}
	p.labelScale(d, f, span)
}

// point draws one value. On a crowded line it is there only to be shown when it is pointed at.
func point(series int, mark Mark, x, y float64, sparse bool) *Node {
	if mark == Rings {
		return element("circle", append(paint(series, "stroke", "ring"), "cx", x, "cy", y, "r", 5.5, "fill", "none", "stroke-width", 1.5)...)
	}
	opacity := 0
	if sparse || mark == Dots {
		opacity = 1
	}
	return element("circle", append(paint(series, "fill", "dot"), "cx", x, "cy", y, "r", 3, "opacity", opacity)...)
}

// path joins a series' points, with a gap wherever a value cannot be drawn.
func path(s Series, order []int, x func(int) float64, y func(float64) float64) string {
	var b strings.Builder
	command := "M"
	for _, key := range order {
		if v := s.Values[key]; v.drawable() {
			b.WriteString(command + coordinate(x(key)) + " " + coordinate(y(v.Number)))
			command = "L"
		} else {
			command = "M"
		}
	}
	return b.String()
}

func (p *Plot) labelScale(d *Drawing, f frame, span extent) {
	step := span.step(f.width / max(48, min(widest(p.Keys), 60)+20))
	if !slices.ContainsFunc(p.Keys, func(key Value) bool { return key.Number != math.Trunc(key.Number) }) {
		step = max(step, 1)
	}
	for _, tick := range span.ticks(step, strings.HasSuffix(p.Keys[0].Text, "%")) {
		at := min(f.left+f.width*span.share(tick.Number), d.Width-textWidth(tick.Text)/2)
		d.add(label(tick.Text, at, f.bottom()+17, "middle"))
	}
	d.nameAxis(f, p.Axis, 22)
}
