// Package sweep asks a model questions as users type them: once, or for every
// combination of some inputs, laid out as a table.
package sweep

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query/report"
)

// Query is what is asked of a model.
type Query struct {
	Expressions []string // each `EXPR` or `Label: EXPR`; none stands for the model's results
	Settings    []resolve.Setting
}

// ParseQuery tells `NAME=VALUE` from expressions, such as `a==1` and `f(x=1)`.
func ParseQuery(words []string) Query {
	var q Query
	for _, word := range words {
		name, rest, found := strings.Cut(word, "=")
		name = strings.TrimSpace(name)
		if found && isName(name) && !strings.HasPrefix(rest, "=") {
			q.Settings = append(q.Settings, resolve.Setting{Name: name, Value: strings.TrimSpace(rest)})
		} else {
			q.Expressions = append(q.Expressions, word)
		}
	}
	return q
}

// isName accepts `level` and `rolls.bonus`.
func isName(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if !syntax.IsName(part) {
			return false
		}
	}
	return true
}

// Compile returns the questions and the program that answers them, in which the names in vary can be set at run time.
func (q Query) Compile(model *resolve.Model, vary []string) ([]report.Question, *ir.Program, error) {
	model, err := q.prepare(model, vary)
	if err != nil {
		return nil, nil, err
	}
	questions := q.Questions(model)
	if len(questions) == 0 {
		return nil, nil, diag.Unplaced("there is nothing to work out").
			WithHint("give an expression, such as `3d6`, or a model whose results are marked with `show`")
	}
	request := resolve.Request{Set: q.Settings, Vary: vary}
	for _, question := range questions {
		request.Exprs = append(request.Exprs, question.Expression)
	}
	program, err := model.Compile(request)
	return questions, program, err
}

// Questions returns the expressions, or else the model's results, with their labels and formats.
func (q Query) Questions(model *resolve.Model) (questions []report.Question) {
	for _, text := range q.Expressions {
		questions = append(questions, parseQuestion(model, text))
	}
	for i := 0; len(q.Expressions) == 0 && i < len(model.Results); i++ {
		questions = append(questions, parseQuestion(model, model.Results[i].Name))
	}
	return questions
}

// cutLabel splits `Label: EXPR`. The language has colons only inside braces and quotes, so any other ends a label.
func cutLabel(text string) (label, expression string) {
	parts := splitOutside(text, ':')
	last := len(parts) - 1
	return unquote(strings.TrimSpace(strings.Join(parts[:last], ":"))), strings.TrimSpace(parts[last])
}

func parseQuestion(model *resolve.Model, text string) report.Question {
	var question report.Question
	question.Label, question.Expression = cutLabel(text)
	expression, format, hasFormat := model.CutFormat(question.Expression)
	question.Expression = expression
	if result := model.Result(expression); result != nil {
		question.Format, question.Description = result.Format, result.Label
	} else if result := model.Result(callee(expression)); result != nil {
		question.Format = result.Format
	}
	if hasFormat {
		question.Format = format
	}
	return question
}

// callee returns what stands before the brackets if they run to the end, as in `hit(skill = 3)`, and otherwise "".
func callee(expression string) string {
	name, _, _ := strings.Cut(expression, "(")
	for i := range outside(expression) {
		if i >= len(name) {
			return ""
		}
	}
	return name
}
