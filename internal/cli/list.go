package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/table/write"
	"github.com/savant/savant/models"
)

func (a *app) listCommand() *cobra.Command {
	var name string
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "list [-m MODEL]",
		Short: "List the built-in models, or a model's inputs, results and data",
		Example: `  savant list
  savant list -m crawl/spells-0.16
  savant list -m crawl/spells-0.16 --format json`,
		ValidArgsFunction: completeModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && name != "" {
				return mistake("list takes one model")
			}
			if len(args) == 1 {
				name = args[0]
			}
			if name == "" {
				v, err := builtinsView()
				if err != nil {
					return err
				}
				return a.present(cmd.Context(), &output, v)
			}
			model, err := a.loadModel(name)
			if err != nil {
				return err
			}
			return a.present(cmd.Context(), &output, modelView(query.Describe(model)))
		},
	}
	registerModel(cmd, &name)
	output.register(cmd)
	return cmd
}

func builtinsView() (view, error) {
	type entry struct {
		Name  string `json:"name"`
		Label string `json:"label"`
	}
	var entries []entry
	var rows [][]string
	for _, name := range models.Names() {
		model, err := library.Builtins().Load(name)
		if err != nil {
			return view{}, err
		}
		entries = append(entries, entry{name, model.Doc.Label})
		rows = append(rows, []string{name, model.Doc.Label})
	}
	return view{
		text:  func(p *printer) { p.columns("", write.Columns{{Paint: p.bold}, {}}, rows) },
		json:  func() any { return map[string]any{"models": entries} },
		table: func(write.Audience) *write.Table { return write.Texts([]string{"name", "label"}, rows) },
	}, nil
}

func modelView(model query.Description) view {
	return view{
		text: func(p *printer) { printModel(p, model) },
		json: func() any { return model },
		table: func(write.Audience) *write.Table {
			var rows [][]string
			for _, in := range model.Inputs {
				rows = append(rows, []string{"input", in.Name, in.Label, in.Group, in.Domain, in.Default})
			}
			for _, result := range model.Results {
				rows = append(rows, []string{"result", result.Name, result.Label, "", "", ""})
			}
			return write.Texts([]string{"kind", "name", "label", "group", "domain", "default"}, rows)
		},
	}
}

func printModel(p *printer, model query.Description) {
	p.heading(strings.TrimSuffix(model.Name+": "+model.Label, ": "))
	if model.Help != "" {
		p.line("%s", printable(model.Help))
	}
	var groups []string
	rows := map[string][][]string{}
	for _, in := range model.Inputs {
		seqs.AddNew(&groups, in.Group)
		rows[in.Group] = append(rows[in.Group], []string{in.Name, describeInput(in), in.Label})
	}
	layout := write.Columns{{Paint: p.accent}, {}, {Paint: p.dim}}
	for _, group := range groups {
		p.heading(strings.TrimSuffix("Inputs: "+group, ": "))
		p.columns("  ", layout, rows[group])
	}
	var results [][]string
	for _, result := range model.Results {
		results = append(results, []string{result.Name, result.Format, result.Label})
	}
	if len(results) > 0 {
		p.heading("Results")
		p.columns("  ", layout, results)
	}
	for _, table := range model.Data {
		var fields [][]string
		for _, field := range table.Fields {
			fields = append(fields, []string{field.Name, field.Type, ""})
		}
		if len(fields) > 0 {
			fields[0][2] = "the key"
		}
		p.heading("Data: " + table.Name + ", " + diag.Count(table.Rows, "row"))
		p.columns("  ", layout, fields)
	}
}

// describeInput gives the domain and the default, each cut to a length that leaves room for the label.
func describeInput(in query.Input) string {
	text := shorten(in.Domain)
	if in.Default != "" {
		text += " = " + shorten(in.Default)
	}
	return text
}

func shorten(text string) string {
	const most = 40
	if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
