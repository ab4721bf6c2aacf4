package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/charset"
)

// failure is why there is no answer.
type failure struct {
	Problems []problem    `json:"problems"`
	TooLarge bool         `json:"too_large,omitempty"` // a budget ran out, so an inexact method may do
	Limit    budget.Limit `json:"limit,omitempty"`     // the one that was passed
	Methods  []string     `json:"methods,omitempty"`   // the inexact methods that may do
	Input    string       `json:"input,omitempty"`     // the input whose value is at fault
	// Undecodable is set for a file whose encoding must be named.
	Undecodable bool `json:"undecodable,omitempty"`
}

type problem struct {
	Message string   `json:"message"`
	Hint    string   `json:"hint,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Place   *place   `json:"place,omitempty"`
	Fixes   []fix    `json:"fixes,omitempty"`
}

// fix is a change to the model's main file that mends a problem.
type fix struct {
	Title string `json:"title"`
	Edits []edit `json:"edits"`
}

type edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// place is a span, with offsets as JavaScript counts them.
type place struct {
	File    string `json:"file"`
	InModel bool   `json:"in_model"` // in the model's main file
	Line    int    `json:"line"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

// Refusal is the reply to a request that could not be answered at all. The limit that it passed may be "".
func Refusal(message string, limit budget.Limit) []byte {
	return report.Encode(reply{Failure: refusal(message, limit)})
}

func refusal(message string, limit budget.Limit) *failure {
	return &failure{Problems: []problem{{Message: message}}, Limit: limit, TooLarge: limit == budget.Time || limit == budget.Memory}
}

func failureOf(err error, mainFile string) *failure {
	const mostProblems = 20
	if errors.Is(err, context.DeadlineExceeded) {
		return refusal("this takes too long", budget.Time)
	}
	f := &failure{Undecodable: errors.Is(err, charset.ErrUndecodable)}
	if bad, ok := errors.AsType[query.BadInput](err); ok {
		f.Input = bad.Name
	}
	stop, stopped := errors.AsType[*budget.Stop](err)
	f.TooLarge = stopped && stop.Limit != budget.Recursion
	all := diag.All(err)
	for _, e := range all[:min(len(all), mostProblems)] {
		f.Problems = append(f.Problems, problemOf(e, mainFile))
		for _, remedy := range e.Remedies {
			if remedy.Kind == diag.UseMethod {
				f.Methods = remedy.Values
			}
			if remedy.Kind == diag.RaiseLimit && remedy.Name != string(budget.Work) && f.Limit == "" {
				f.Limit = budget.Limit(remedy.Name)
			}
		}
	}
	return f
}

func problemOf(e *diag.Error, mainFile string) problem {
	return problem{e.Message, e.Help(wording), placedNotes(e.Notes, mainFile), placeOf(e.Span, mainFile), fixesOf(e, mainFile)}
}

// fixesOf leaves out a fix that would change any other text than the main file.
func fixesOf(e *diag.Error, mainFile string) (fixes []fix) {
	for _, offered := range e.Fixes {
		var edits []edit
		for _, change := range offered.Edits {
			if at := placeOf(change.Span, mainFile); at != nil && at.InModel {
				edits = append(edits, edit{at.Start, at.End, change.Text})
			}
		}
		if len(edits) == len(offered.Edits) {
			fixes = append(fixes, fix{offered.Title, edits})
		}
	}
	return fixes
}

// placedNotes words some notes. A terminal shows the line that a note points at, so here its words must name it.
func placedNotes(notes []diag.Note, mainFile string) []string {
	texts := wording.Notes(notes)
	for i, note := range notes {
		switch at := placeOf(note.Span, mainFile); {
		case at == nil:
		case at.InModel:
			texts[i] += fmt.Sprintf(" (line %d)", at.Line)
		default:
			texts[i] += fmt.Sprintf(" (%s, line %d)", at.File, at.Line)
		}
	}
	return texts
}

func placeOf(at diag.Span, mainFile string) *place {
	if at.File == nil {
		return nil
	}
	line, _ := at.Position()
	start := utf16Length(at.File.Text[:at.Start])
	return &place{at.File.Name, at.File.Name == mainFile, line, start, start + utf16Length(at.Source())}
}

// wording is the page's. It offers the options that the page has a control for. The page words
// limits and inexact methods itself, from the failure's own fields.
var wording diag.Wording = func(r diag.Remedy) string {
	if r.Kind == diag.SetOption && r.Name == "keep-going" {
		return `a table can go on past such cells: see "Filter and sort"`
	}
	if r.Kind == diag.SetOption && slices.Contains([]string{"table", "delimiter", "decimal", "encoding", "headers", "read-as"}, r.Name) {
		return r.Text
	}
	return ""
}
