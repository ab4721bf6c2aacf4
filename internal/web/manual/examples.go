package manual

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/savant/savant/examples"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
)

// example is a model and the files that it reads, under the keys that a link has for them.
type example map[string]string

// addBlocks captions each block that is a file, and offers each that is a model.
// A block's first line has its language and perhaps a name, by which later blocks may read it.
func (m *manual) addBlocks(topic string, blocks []*ast.FencedCodeBlock, source []byte) {
	files := map[string]string{}
	models := 0
	for _, block := range blocks {
		if block.Info == nil {
			continue
		}
		info := strings.Fields(string(block.Info.Value(source)))
		content := string(block.Lines().Value(source))
		caption := ast.NewParagraph()
		caption.SetAttributeString("class", "caption")
		if len(info) > 1 && path.Ext(info[1]) != "" {
			files[info[1]] = content
			caption.AppendChild(caption, ast.NewString([]byte(info[1])))
		}
		if info[0] == "savant" {
			models++
			name := fmt.Sprintf("%s/%d", topic, models)
			m.Examples[name] = example{"text": content}
			m.Examples[name].addFiles(content, files)
			caption.AppendChild(caption, playgroundLink(name))
		}
		if caption.HasChildren() {
			block.Parent().InsertBefore(block.Parent(), block, caption)
		}
	}
}

// addFiles adds the files that a text names, and those that they name.
func (e example) addFiles(text string, files map[string]string) {
	for name, content := range files {
		_, isAdded := e["file."+name]
		if !isAdded && strings.Contains(text, `"`+name+`"`) {
			e["file."+name] = content
			e.addFiles(content, files)
		}
	}
}

func playgroundLink(name string) *ast.Link {
	link := ast.NewLink()
	link.Destination = []byte(exampleAddress(name))
	link.AppendChild(link, ast.NewString([]byte("Open in the playground")))
	return link
}

// addWorkedProblems offers each model in the folder of examples, and returns a page that lists them.
func (m *manual) addWorkedProblems() []byte {
	var list bytes.Buffer
	list.WriteString("# Worked problems\n\nEach opens in the playground, and checks its own answer.\n\n| Problem | What it asks |\n|---|---|\n")
	names, _ := fs.Glob(examples.FS, "*.savant")
	for _, name := range names {
		content, _ := examples.FS.ReadFile(name)
		file, err := syntax.Reader{}.Parse(&diag.File{Name: name, Text: string(content)})
		if err != nil {
			continue
		}
		m.Examples["examples/"+strings.TrimSuffix(name, ".savant")] = example{"text": string(content)}
		about := strings.NewReplacer("\n", " ", "|", `\|`, "*", `\*`).Replace(file.Doc.Help)
		fmt.Fprintf(&list, "| [%s](../examples/%s) | %s |\n", cmp.Or(file.Doc.Label, name), name, about)
	}
	return list.Bytes()
}
