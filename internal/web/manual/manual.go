// Package manual turns the Markdown in docs into one file for the calculator's page.
// Its links become addresses of that page, and each model in it gets a link to the playground.
package manual

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/savant/savant/docs"
)

// Name is the file that holds the manual.
const Name = "manual.json"

// The topics that are not named after their files.
const (
	contentsTopic = "contents"
	examplesTopic = "examples"
)

type manual struct {
	Pages    []page             `json:"pages"`
	Examples map[string]example `json:"examples"` // by the name that a link gives
}

type page struct {
	Topic string `json:"topic"`
	HTML  string `json:"html"`
}

// JSON returns the manual. It is rendered when it is first needed.
var JSON = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(build()) // it holds only texts
	return file.Bytes()
})

// build ignores errors, as its files are embedded and its output is a buffer.
func build() *manual {
	m := &manual{Examples: map[string]example{}}
	_ = fs.WalkDir(docs.FS, ".", func(file string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			source, _ := docs.FS.ReadFile(file)
			m.addPage(file, source)
		}
		return nil
	})
	m.addPage(examplesTopic+".md", m.addWorkedProblems())
	return m
}

func topicOf(file string) string {
	if file == "README.md" {
		return contentsTopic
	}
	return strings.TrimSuffix(file, ".md")
}

func (m *manual) addPage(file string, source []byte) {
	// The page's content security policy forbids the style attribute.
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	markdown := goldmark.New(goldmark.WithExtensions(tables), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	document := markdown.Parser().Parse(text.NewReader(source))
	var links []*ast.Link
	var blocks []*ast.FencedCodeBlock
	_ = ast.Walk(document, func(node ast.Node, isEntering bool) (ast.WalkStatus, error) {
		if !isEntering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, node)
		case *ast.FencedCodeBlock:
			blocks = append(blocks, node)
		}
		return ast.WalkContinue, nil
	})
	for _, link := range links {
		redirect(link, file)
	}
	m.addBlocks(topicOf(file), blocks, source)

	var html strings.Builder
	_ = markdown.Renderer().Render(&html, source, document)
	m.Pages = append(m.Pages, page{topicOf(file), html.String()})
}

// redirect points a link at its place in the page. If the page has no such place, only the link's words are kept.
func redirect(link *ast.Link, from string) {
	link.Destination = []byte(address(string(link.Destination), from))
	if len(link.Destination) > 0 {
		return
	}
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.RemoveChild(parent, link)
}

// address returns where a link in a file of the manual leads, or "" if that is to the project's source.
func address(destination, from string) string {
	target, err := url.Parse(destination)
	if err != nil || target.IsAbs() {
		return destination
	}
	file := from
	if target.Path != "" {
		file = path.Join(path.Dir(from), target.Path)
	}
	outside, isOutside := strings.CutPrefix(file, "../")
	model, isModel := strings.CutSuffix(outside, ".savant")
	switch {
	case !isOutside && path.Ext(file) == ".md":
		return topicAddress(topicOf(file), target.Fragment)
	case outside == "examples":
		return topicAddress(examplesTopic, "")
	case isModel && strings.HasPrefix(model, "examples/"):
		return exampleAddress(model)
	case isModel && strings.HasPrefix(model, "models/"):
		return "#v=1&view=edit&model=" + strings.TrimPrefix(model, "models/")
	}
	return ""
}

func topicAddress(topic, section string) string {
	if section != "" {
		topic += "&section=" + section
	}
	return "#v=1&view=manual&topic=" + topic
}

func exampleAddress(name string) string { return "#v=1&view=edit&example=" + name }
