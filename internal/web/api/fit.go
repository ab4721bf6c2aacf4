package api

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/savant/savant/internal/query/fit"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/read"
)

type readingsArgs struct {
	Readings string
	Reading  ReadOptions
	Target   string
}

type fitArgs struct {
	readingsArgs
	Inputs []string
	Width  float64
}

func (a *asker) records(args readingsArgs) (*read.Records, error) {
	return read.ReadRecords(pastedName, []byte(args.Readings), args.Reading.Options(a.limits.Reading))
}

// fitOptions ends a search well before the request runs out of time, even in a browser, which is slower.
func (a *asker) fitOptions() work.Options {
	if limit := a.limits.Answer.Time / 3; 0 < limit && limit < work.DefaultTime {
		return work.Options{Time: limit}
	}
	return work.Options{}
}

type columnsReply struct {
	Headings []string `json:"headings"`
	Target   string   `json:"target"`
	Inputs   []string `json:"inputs"`
	Rows     int      `json:"rows"`
	Failure  *failure `json:"failure,omitempty"` // why these columns will not do
}

// columns says how some readings would be taken, before the long wait for a search.
func (a *asker) columns(args fitArgs) (*columnsReply, error) {
	records, err := a.records(args.readingsArgs)
	if err != nil {
		return nil, err
	}
	out := &columnsReply{Target: args.Target, Inputs: append([]string{}, args.Inputs...)}
	for _, heading := range records.Header {
		out.Headings = append(out.Headings, heading.Name())
	}
	data, err := fit.Read(records, args.Target, args.Inputs)
	if err != nil {
		out.Failure = failureOf(err, "")
		return out, nil
	}
	out.Target = data.Target.Heading
	out.Inputs = nil
	out.Rows = len(data.Target.Values)
	for _, input := range data.Inputs {
		out.Inputs = append(out.Inputs, input.Heading)
	}
	return out, nil
}

type fitReply struct {
	*fit.Result
	Pictures []picture `json:"pictures"` // one along each input
	Notes    []string  `json:"notes"`
	LeftOut  int       `json:"left_out"` // rows that could not be used
}

func (a *asker) fit(args fitArgs) (*fitReply, error) {
	records, err := a.records(args.readingsArgs)
	if err != nil {
		return nil, err
	}
	data, err := fit.Read(records, args.Target, args.Inputs)
	if err != nil {
		return nil, err
	}
	result, err := fit.Find(a.ctx, data, a.fitOptions())
	if err != nil {
		return nil, err
	}
	out := &fitReply{Result: result, Pictures: []picture{}, Notes: wording.Notes(data.Notes)}
	out.LeftOut = len(data.Skipped)
	for i := 0; result.Text != "" && i < len(data.Inputs); i++ {
		out.Pictures = append(out.Pictures, pictureOf(againstReadings(data, result, i), args.Width))
	}
	return out, nil
}

// againstReadings plots the formula and the readings along one input. With several inputs, the
// formula has no one curve, so it is a ring for each row, which a right reading falls inside.
func againstReadings(data *fit.Data, result *fit.Result, along int) *chart.Plot {
	const mostRows = 600
	columns := make([][]float64, len(data.Inputs))
	for i, input := range data.Inputs {
		columns[i] = input.Values
	}
	input := data.Inputs[along]
	predicted := result.Values(columns)
	valueOf := func(x float64) chart.Value { return chart.Value{Number: x, Text: strconv.FormatFloat(x, 'g', 12, 64)} }
	formula := chart.Series{Name: "Formula", Mark: chart.Line}
	readings := chart.Series{Name: "Reading", Mark: chart.Dots}
	if len(data.Inputs) > 1 {
		formula.Mark = chart.Rings
	}
	plot := &chart.Plot{Title: data.Target.Heading + " by " + input.Heading, Axis: input.Heading}
	rows := make([]int, len(predicted))
	for i := range rows {
		rows[i] = i
	}
	slices.SortStableFunc(rows, func(x, y int) int { return cmp.Compare(input.Values[x], input.Values[y]) })
	for place, row := range rows {
		isTypo := slices.ContainsFunc(result.Typos, func(typo fit.Typo) bool { return typo.Row == row })
		if place%(len(rows)/mostRows+1) != 0 && !isTypo {
			continue
		}
		key := valueOf(input.Values[row])
		if input.Choices != nil {
			key = chart.Value{Number: math.NaN(), Text: input.Choices[int(key.Number)]}
		}
		plot.Keys = append(plot.Keys, key)
		formula.Values = append(formula.Values, valueOf(predicted[row]))
		readings.Values = append(readings.Values, valueOf(data.Target.Values[row]))
	}
	plot.Series = []chart.Series{formula, readings}
	return plot
}
