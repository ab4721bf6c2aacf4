// Package editor is the language service for editors. It completes what is being typed, and says what a word means.
package editor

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
