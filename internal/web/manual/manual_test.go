package manual

import (
	"encoding/json"
	"html"
	"io/fs"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/savant/savant/examples"
	"github.com/savant/savant/internal/query/library"
)

func read(t *testing.T) (m manual) {
	t.Helper()
	if err := json.Unmarshal(JSON(), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryLinkLeadsSomewhereInThePage(t *testing.T) {
	m := read(t)
	pages := map[string]string{}
	for _, p := range m.Pages {
		pages[p.Topic] = p.HTML
	}
	linked := map[string]bool{contentsTopic: true}
	for _, p := range m.Pages {
		for _, match := range regexp.MustCompile(`<a href="([^"]*)"`).FindAllStringSubmatch(p.HTML, -1) {
			link := html.UnescapeString(match[1])
			keys, _ := url.ParseQuery(strings.TrimPrefix(link, "#"))
			target, leads := pages[keys.Get("topic")]
			switch {
			case keys.Has("section"):
				leads = strings.Contains(target, ` id="`+keys.Get("section")+`"`)
			case keys.Has("example"):
				leads = m.Examples[keys.Get("example")]["text"] != ""
			case keys.Has("model"):
				_, err := library.Builtins().Load(keys.Get("model"))
				leads = err == nil
			}
			if !leads && !strings.HasPrefix(link, "http") {
				t.Errorf("%s: %s leads nowhere", p.Topic, link)
			}
			if p.Topic == contentsTopic {
				linked[keys.Get("topic")] = true
			}
		}
	}
	for topic := range pages {
		if !linked[topic] {
			t.Errorf("the contents lack %s", topic)
		}
	}
}

func TestEveryExampleComesWithItsFiles(t *testing.T) {
	m := read(t)
	problems, _ := fs.Glob(examples.FS, "*.savant")
	for _, name := range problems {
		if m.Examples["examples/"+strings.TrimSuffix(name, ".savant")] == nil {
			t.Errorf("%s is not offered", name)
		}
	}
	for name, e := range m.Examples {
		source := library.WithFiles(func(file string) ([]byte, error) {
			if content, has := e["file."+file]; has {
				return []byte(content), nil
			}
			return nil, fs.ErrNotExist
		})
		if _, err := source.Parse("untitled.savant", e["text"]); err != nil && strings.Contains(err.Error(), "there is no file") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
