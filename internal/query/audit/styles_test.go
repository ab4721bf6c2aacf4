package audit

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/savant/savant/internal/lang/resolve"
)

// planted marks a mistake in a page, as ⟦wrong⇒right⟧.
var planted = regexp.MustCompile(`⟦(.*?)⇒(.*?)⟧`)

// Each archive in testdata/styles holds models, and after each model its pages. A page's
// name is followed by its number of figures. They were worked out from the formulas, without Savant.
func TestPagesAsPeopleWriteThem(t *testing.T) {
	paths, _ := filepath.Glob("testdata/styles/*.txtar")
	for _, path := range paths {
		var model *resolve.Model
		for _, file := range txtar.Parse([]byte(readFile(t, path))).Files {
			name, cells, isPage := strings.Cut(file.Name, " ")
			if isPage {
				t.Run(name, func(t *testing.T) { checkPlantedPage(t, model, name, string(file.Data), cells) })
			} else {
				model = parse(t, string(file.Data))
			}
		}
	}
}

// checkPlantedPage expects the right page to pass, each mistake to be named on its line, and Mend to give the right page.
func checkPlantedPage(t *testing.T, model *resolve.Model, name, page, cells string) {
	right := planted.ReplaceAllString(page, "$2")
	if report := mustCheck(t, model, Request{Name: name, Data: []byte(right)}); !report.Passed() || fmt.Sprint(report.Checked) != cells {
		t.Fatalf("the right page has %s figures, but got\n%s", cells, summary(report))
	}
	var want []int
	for _, at := range planted.FindAllStringIndex(page, -1) {
		want = append(want, 1+strings.Count(page[:at[0]], "\n"))
	}
	request := Request{Name: name, Data: []byte(planted.ReplaceAllString(page, "$1"))}
	report := mustCheck(t, model, request)
	if !slices.Equal(wrongLines(report), want) {
		t.Fatalf("the mistakes are on lines %v, but got\n%s", want, summary(report))
	}
	if fix, err := Mend(t.Context(), model, request, report); err != nil {
		t.Error(err)
	} else if string(fix.Data) != right {
		t.Errorf("it was mended as\n%s", fix.Data)
	}
}
