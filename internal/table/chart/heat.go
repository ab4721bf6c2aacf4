package chart

import (
	"fmt"
	"math"
)

// heatMap is a value for each row and column.
type heatMap struct {
	title, result       string
	rowAxis, columnAxis string
	rows, columns       []Value
	cells               [][]Value // by row
}

// ramp runs from light to dark, so that it reads without colour vision too.
var ramp = [][3]float64{{247, 244, 214}, {168, 221, 190}, {66, 168, 190}, {56, 96, 190}, {36, 34, 102}}

// shade returns the colour at a share of the ramp, and whichever of black and white reads better on it.
func shade(share float64) (fill, text string) {
	position := share * float64(len(ramp)-1)
	i := min(int(position), len(ramp)-2)
	var rgb [3]int
	luminance := 0.0
	for channel, weight := range []float64{0.2126, 0.7152, 0.0722} {
		level := ramp[i][channel] + (ramp[i+1][channel]-ramp[i][channel])*(position-float64(i))
		rgb[channel] = int(math.Round(level))
		luminance += weight * math.Pow((level/255+0.055)/1.055, 2.4)
	}
	const equalContrast = 0.179
	text = "#000"
	if luminance < equalContrast {
		text = "#fff"
	}
	return fmt.Sprintf("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]), text
}

// Draw lays the map out as its table is: the first row at the top.
func (h *heatMap) Draw(width float64) *Drawing {
	const tallest, tallestRow, rowPitch = 420, 34, 15
	const overlap = 1 // hides the seams between cells
	d := &Drawing{Title: h.title, Width: width, Across: len(h.columns)}
	var span extent
	longest := 0.0
	for _, row := range h.cells {
		span.include(row...)
		longest = max(longest, widest(row))
	}
	f := frame{left: min(widest(h.rows)+10, width/3), top: 24, height: min(tallest, tallestRow*float64(len(h.rows)))}
	f.width = width - f.left - 2
	cellWidth, cellHeight := f.width/float64(len(h.columns)), f.height/float64(len(h.rows))
	written := cellWidth >= longest+4 && cellHeight >= rowPitch
	scale := span.widened()

	d.add(label(shorten(h.rowAxis, width), 0, 13, "start", "font-weight", 600))
	every := int(math.Ceil(rowPitch / cellHeight))
	for r, row := range h.cells {
		top := f.top + cellHeight*float64(r)
		if r%every == 0 {
			d.add(label(shorten(h.rows[r].Text, f.left-8), f.left-8, top+cellHeight/2+4, "end"))
		}
		for c, cell := range row {
			fill, ink := ruleColour, inkColour
			if cell.drawable() {
				fill, ink = shade(scale.share(cell.Number))
			}
			left := f.left + cellWidth*float64(c)
			mark := element("rect", "class", "cell", "x", left, "y", top, "width", cellWidth+overlap, "height", cellHeight+overlap, "fill", fill)
			mark.Tip = fmt.Sprintf("%s: %s\n%s: %s\n%s: %s", h.result, cell.Text, h.rowAxis, h.rows[r].Text, h.columnAxis, h.columns[c].Text)
			d.add(mark)
			if written {
				figure := element("text", "x", left+cellWidth/2, "y", top+cellHeight/2+4, "text-anchor", "middle", "fill", ink, "pointer-events", "none")
				figure.Text = cell.Text
				d.add(figure)
			}
		}
	}
	labels := make([]bandLabel, len(h.columns))
	for c, key := range h.columns {
		labels[c] = bandLabel{key, f.left + cellWidth*(float64(c)+0.5)}
	}
	d.nameAxis(f, h.columnAxis, d.labelBands(f, labels, cellWidth))
	if span.lo < span.hi {
		h.drawKey(d, f, span)
	}
	return d
}

// drawKey shows the ramp under the map, between the least and the greatest value.
func (h *heatMap) drawKey(d *Drawing, f frame, span extent) {
	const swatches, swatchWidth = 24, 6.0
	left, top := f.left+(f.width-swatches*swatchWidth)/2, d.Height+10
	for i := range swatches {
		fill, _ := shade(float64(i) / (swatches - 1))
		d.add(element("rect", "x", left+swatchWidth*float64(i), "y", top, "width", swatchWidth, "height", 10, "fill", fill, "shape-rendering", "crispEdges"))
	}
	texts := map[float64]string{}
	for _, row := range h.cells {
		for _, cell := range row {
			texts[cell.Number] = cell.Text
		}
	}
	d.add(label(texts[span.lo], left-8, top+9, "end"), label(texts[span.hi], left+swatches*swatchWidth+8, top+9, "start"))
	d.Height = top + 14
}
