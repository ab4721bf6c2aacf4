package api

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/savant/savant/internal/publish/formula"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/publish/sync"
)

type formulaArgs struct {
	Names  []string // the first of these that has a formula is set; if none has, the model's first
	Colour bool
	Depth  int
	Markup marker.Markup
}

type formulaReply struct {
	markedReply
	Name    string       `json:"name"`
	Choices []namedLabel `json:"choices"` // every definition that has a formula
	Nodes   []mathNode   `json:"nodes"`
}

type namedLabel struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

// mathNode is an element of a typeset formula. The page builds it anew, as it never reads a string as markup.
type mathNode struct {
	XMLName  xml.Name   `json:"-"`
	Tag      string     `json:"tag" xml:"-"`
	Display  string     `json:"display,omitempty" xml:"display,attr"`
	Style    string     `json:"style,omitempty" xml:"style,attr"`
	Text     string     `json:"text,omitempty" xml:",chardata"`
	Children []mathNode `json:"children,omitempty" xml:",any"`
}

func (a *asker) formula(args formulaArgs) (out formulaReply, err error) {
	names := formula.Names(a.Model)
	if len(names) == 0 {
		return out, mistake("this model has no formula").WithHint("a formula is a definition that is written with `=`")
	}
	for _, name := range names {
		label := a.Model.Definition(name).Label
		if result := a.Model.Result(name); result != nil {
			label = result.Label
		}
		out.Choices = append(out.Choices, namedLabel{name, cmp.Or(label, name)})
	}
	wanted := slices.DeleteFunc(args.Names, func(name string) bool { return !slices.Contains(names, name) })
	out.Name = append(wanted, names[0])[0]
	request := formula.Request{Name: out.Name, Colour: args.Colour, Depth: max(args.Depth, 0), Format: formula.MathML}
	out.markedReply, err = a.writeMarker(sync.FormulaMarker(request), args.Markup)
	if err != nil {
		return out, err
	}
	mathML, err := formula.Typeset(a.Model, request)
	if err != nil {
		return out, err
	}
	out.Nodes, err = readMathML(mathML)
	return out, err
}

func readMathML(text string) ([]mathNode, error) {
	decoder := xml.NewDecoder(strings.NewReader("<all>" + text + "</all>"))
	decoder.Strict, decoder.AutoClose, decoder.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	var all mathNode
	err := decoder.Decode(&all)
	all.setTags()
	return all.Children, err
}

func (n *mathNode) setTags() {
	n.Tag = n.XMLName.Local
	for i := range n.Children {
		n.Children[i].setTags()
	}
}
