package chart

import (
	"fmt"
	"math"
	"strconv"
)

// Value is a figure to draw. Number is NaN if it has no place on a scale.
type Value struct {
	Number float64
	Text   string
}

// drawable leaves room for the arithmetic of a scale.
func (v Value) drawable() bool { return math.Abs(v.Number) < 1e300 }

// extent is the least and the greatest of some values.
type extent struct {
	lo, hi float64
	any    bool
}

func (e *extent) include(values ...Value) {
	for _, v := range values {
		switch {
		case !v.drawable():
		case e.any:
			e.lo, e.hi = min(e.lo, v.Number), max(e.hi, v.Number)
		default:
			*e = extent{v.Number, v.Number, true}
		}
	}
}

// widened gives a width to an extent that has too little to divide.
func (e extent) widened() extent {
	if size := max(math.Abs(e.lo), math.Abs(e.hi)); e.hi-e.lo <= size*1e-12 || size < 1e-290 {
		if size < 1e-290 {
			return extent{0, 1, true}
		}
		return extent{e.lo - size/2, e.hi + size/2, true}
	}
	return e
}

// share says how far along the extent x lies, from 0 to 1.
func (e extent) share(x float64) float64 { return (x - e.lo) / (e.hi - e.lo) }

// step returns the least of 1, 2 and 5 times a power of ten that cuts the extent into no more than count parts.
func (e extent) step(count float64) float64 {
	least := (e.hi - e.lo) / max(count, 1)
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if power*factor >= least*(1-1e-9) {
			return power * factor
		}
	}
	return power * 10
}

// ticks returns the multiples of step within the extent.
func (e extent) ticks(step float64, percent bool) []Value {
	const slack = 1e-9
	var ticks []Value
	for i := math.Ceil(e.lo/step - slack); i <= e.hi/step+slack; i++ {
		ticks = append(ticks, Value{i * step, tickText(i*step, step, percent)})
	}
	return ticks
}

func tickText(x, step float64, percent bool) string {
	switch {
	case percent:
		return tickText(x*100, step*100, false) + "%"
	case x == 0:
		return "0"
	case step >= 1e12 || step < 1e-6:
		return strconv.FormatFloat(x, 'g', 6, 64)
	case step >= 1e6:
		return tickText(x/1e6, step/1e6, false) + "M"
	}
	return strconv.FormatFloat(x, 'f', max(0, int(math.Ceil(-math.Log10(step)-1e-9))), 64)
}

func widest(values []Value) float64 {
	width := 0.0
	for _, v := range values {
		width = max(width, textWidth(v.Text))
	}
	return width
}

func allNumbers(values []Value) bool {
	for _, v := range values {
		if !v.drawable() {
			return false
		}
	}
	return true
}

// frame is the rectangle that the marks are drawn in.
type frame struct{ left, top, width, height float64 }

func (f frame) right() float64  { return f.left + f.width }
func (f frame) bottom() float64 { return f.top + f.height }

// bandLabel is a key, and the middle of its band.
type bandLabel struct {
	Value
	x float64
}

// labelBands writes keys under bands of a given width: as many as have room, and on a
// slant if they are words that do not fit. It returns the height that they take.
func (d *Drawing) labelBands(f frame, keys []bandLabel, band float64) float64 {
	const gap, longestSlanted, slantedPitch = 10, 110, 17
	longest := 0.0
	for _, key := range keys {
		longest = max(longest, textWidth(key.Text))
	}
	slanted := math.IsNaN(keys[len(keys)/2].Number) && longest+gap > band
	room := longest + gap
	if slanted {
		room = slantedPitch
	}
	last := math.Inf(-1)
	for _, key := range keys {
		if key.x-last < room {
			continue
		}
		last = key.x
		if y := f.bottom() + 16; slanted {
			turn := fmt.Sprintf("rotate(-45 %s %s)", coordinate(key.x), coordinate(y-4))
			d.add(label(shorten(key.Text, min(longestSlanted, key.x*math.Sqrt2)), key.x, y-2, "end", "transform", turn))
		} else {
			half := textWidth(key.Text) / 2
			d.add(label(key.Text, max(half, min(key.x, d.Width-half)), y, "middle"))
		}
	}
	if slanted {
		return 20 + min(longest, longestSlanted)/math.Sqrt2
	}
	return 22
}

// nameAxis writes the name of the horizontal axis, and ends the drawing there.
func (d *Drawing) nameAxis(f frame, name string, labelsHeight float64) {
	d.Height = f.bottom() + labelsHeight
	if name != "" {
		d.Height += 20
		d.add(label(shorten(name, f.width), f.left+f.width/2, d.Height-5, "middle", "font-weight", 600))
	}
}
