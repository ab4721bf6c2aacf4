// Package editor is the language service for editors. It completes what is being typed, and says what a word means.
// A model's mistakes and their fixes come from resolve.Source.Salvage.
//
// The text need not parse. Its tokens tell what kind of word may stand at the caret (place.go), and the
// resolver, which recovers from mistakes, tells which names are in force there and what their types are.
// Offsets count bytes. Nothing is kept from one request to the next.
package editor

import "github.com/savant/savant/internal/lang/resolve"

// Document is a model that is being edited.
type Document struct {
	Source resolve.Source // of what it uses
	Name   string
	Text   string
	// Models and Tables are what may be offered after `use` and `from`. Each has at least its Name.
	Models, Tables []Item
}

// Completion is what may be written in the place of the text from Start to End. The best come first.
type Completion struct {
	Start, End int
	Items      []Item
}

// Help describes the word from Start to End.
type Help struct {
	Start, End int
	Item       Item
}

// Kind is what sort of thing an Item is.
type Kind string

// The kinds of Item.
const (
	Variable Kind = "variable" // of a block or a loop, a parameter, or a process's state
	Input    Kind = "input"
	Value    Kind = "value"
	Function Kind = "function"
	Process  Kind = "process"
	Table    Kind = "table"
	Model    Kind = "model"
	Field    Kind = "field"
	Argument Kind = "argument" // the name of one, in a call
	Choice   Kind = "choice"   // a text that an input or a table's key can be
	Keyword  Kind = "keyword"
	Domain   Kind = "domain"
	Format   Kind = "format"
)

// Item is something that can be written in a model.
type Item struct {
	Name   string `json:"name"`
	Kind   Kind   `json:"kind"`
	Form   string `json:"form,omitempty"`   // its signature or its declaration
	Label  string `json:"label,omitempty"`  // the first `##` line above it
	Help   string `json:"help,omitempty"`   // the other lines, or the manual's sentence, with `code` marked
	Manual string `json:"manual,omitempty"` // where the manual explains it, as in "reference/language#chance"
	Insert string `json:"insert,omitempty"` // what to write for it, if that is not just its name
}
