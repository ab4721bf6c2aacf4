// Package chart draws distributions, curves and heat maps.
//
// A drawing is a tree of SVG elements. It is written out as a file, or sent to
// the calculator as JSON, so both show the same picture. Colours are attributes,
// which make a file stand alone; classes let the calculator's theme override them.
package chart

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Chart is anything that can be drawn at a width, in pixels.
type Chart interface {
	Draw(width float64) *Drawing
}

// Drawing is a chart laid out.
type Drawing struct {
	Title  string  `json:"title"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Across is how many marks make a row, if they form a grid.
	Across int     `json:"across,omitempty"`
	Nodes  []*Node `json:"nodes"`
}

// Node is an SVG element. One with a Tip is a mark: something that the reader can point at.
type Node struct {
	Tag      string   `json:"tag"`
	Attrs    []string `json:"attrs,omitempty"` // names and values in turn
	Text     string   `json:"text,omitempty"`
	Tip      string   `json:"tip,omitempty"` // a heading, then a line for each value
	Children []*Node  `json:"children,omitempty"`
}

const (
	inkColour   = "#1d2230"
	mutedColour = "#565d70"
	ruleColour  = "#e1e3ea"
	fontSize    = 12
)

var seriesColours = []string{"#4353d0", "#c2570c", "#0b8577", "#b0338b", "#6b7a12", "#1479b8", "#8a5a33", "#667085"}

// element takes attributes as names and values in turn.
func element(tag string, attrs ...any) *Node {
	n := &Node{Tag: tag}
	for _, attr := range attrs {
		if x, ok := attr.(float64); ok {
			attr = coordinate(x)
		}
		n.Attrs = append(n.Attrs, fmt.Sprint(attr))
	}
	return n
}

func coordinate(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

func label(text string, x, y float64, anchor string, attrs ...any) *Node {
	n := element("text", append([]any{"class", "label", "x", x, "y", y, "text-anchor", anchor, "fill", mutedColour}, attrs...)...)
	n.Text = text
	return n
}

func (d *Drawing) add(nodes ...*Node) { d.Nodes = append(d.Nodes, nodes...) }

// SVG returns a chart as a file, with its title above it.
func SVG(c Chart) []byte {
	const chartWidth, margin, titleHeight = 760, 16.0, 28.0
	d := c.Draw(chartWidth)
	width, height := d.Width+2*margin, d.Height+2*margin+titleHeight
	heading := element("text", "x", margin, "y", margin+14, "font-size", 15, "font-weight", 600, "fill", inkColour)
	heading.Text = shorten(d.Title, d.Width*fontSize/16)
	body := element("g", "transform", fmt.Sprintf("translate(%g %g)", margin, margin+titleHeight))
	body.Children = d.Nodes
	root := element("svg", "xmlns", "http://www.w3.org/2000/svg", "width", width, "height", height,
		"viewBox", "0 0 "+coordinate(width)+" "+coordinate(height), "role", "img",
		"font-family", "system-ui, sans-serif", "font-size", fontSize)
	root.Tip = d.Title
	root.Children = []*Node{element("rect", "width", width, "height", height, "fill", "#fff"), heading, body}
	var b bytes.Buffer
	root.write(&b)
	return b.Bytes()
}

var escapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

func legalInXML(r rune) rune {
	if r < ' ' && r != '\n' || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}

func (n *Node) write(b *bytes.Buffer) {
	escape := func(text string) { b.WriteString(escapes.Replace(strings.Map(legalInXML, text))) }
	b.WriteString("<" + n.Tag)
	for i := 0; i < len(n.Attrs); i += 2 {
		b.WriteString(" " + n.Attrs[i] + `="`)
		escape(n.Attrs[i+1])
		b.WriteByte('"')
	}
	b.WriteByte('>')
	if n.Tip != "" {
		b.WriteString("<title>")
		escape(n.Tip)
		b.WriteString("</title>")
	}
	escape(n.Text)
	for _, child := range n.Children {
		child.write(b)
	}
	b.WriteString("</" + n.Tag + ">\n")
}
