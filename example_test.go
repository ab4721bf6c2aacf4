package savant_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/savant/savant"
)

func Example() {
	model, err := savant.Load("cryptids/skilling")
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Eval(context.Background(), "percent", savant.Set{"enhancee_rarity": 3, "current_level": 2})
	if err != nil {
		log.Fatal(err)
	}
	fraction, _ := result.Rat()
	fmt.Println(result, fraction, result.Accuracy())
	// Output: 26.66666667 80/3 exact
}

func ExampleParse() {
	model, err := savant.Parse("attack.savant", `
input bonus: 0..10 = 2
show hit as percent(1) = prob(d20 + bonus >= 15)
`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Inputs(), model.Results())
	for _, bonus := range []any{0, 5, "2 * 5"} {
		result, err := model.Eval(context.Background(), "hit", savant.Set{"bonus": bonus})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result)
	}
	// Output:
	// [bonus] [hit]
	// 30.0%
	// 55.0%
	// 80.0%
}

func ExampleResult_Outcomes() {
	dice, _ := savant.Parse("", "")
	result, err := dice.Eval(context.Background(), "2d2", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range result.Outcomes() {
		fmt.Println(outcome.Value, outcome.Probability)
	}
	// Output:
	// 2 1/4
	// 3 1/2
	// 4 1/4
}

func ExampleResult_Bounds() {
	maths, _ := savant.Parse("", "")
	result, err := maths.Eval(context.Background(), "floor(ln(1000) / ln(10))", nil)
	if err != nil {
		log.Fatal(err)
	}
	lower, upper := result.Bounds()
	fmt.Println(result.Accuracy(), lower.RatString(), upper.RatString())
	// Output: bounded 2 3
}

func ExampleError() {
	_, err := savant.Parse("typo.savant", "strength = 12\ndamage = strenth * 2")
	if mistake, ok := errors.AsType[*savant.Error](err); ok {
		fmt.Println(mistake.File, mistake.Line, mistake.Column, mistake.Hint)
	}
	// Output: typo.savant 2 10 did you mean `strength`?
}

// caster returns the model that the examples below ask about.
func caster() *savant.Model {
	model, err := savant.Parse("caster.savant", `
input skill: 0..27 = 10
input focus: 1..40 = 20
show power = floor(skill * focus / 100) * 5
check power(skill = 0) == 0
check power == 12
`)
	if err != nil {
		log.Fatal(err)
	}
	return model
}

func ExampleModel_Table() {
	cases, err := caster().Table(context.Background(), savant.Table{
		Expressions: []string{"power", "skill / focus"}, Rows: []string{"skill=5,15"}, Columns: []string{"focus=20,40"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range cases {
		ratio, _ := c.Results[1].Rat()
		fmt.Println(c.Inputs["skill"], c.Inputs["focus"], c.Results[0], ratio)
	}
	// Output:
	// 5 20 5 1/4
	// 5 40 10 1/8
	// 15 20 15 3/4
	// 15 40 30 3/8
}

func ExampleModel_WriteTable() {
	table := savant.Table{Rows: []string{"skill=0..20 step 10"}, Set: savant.Set{"focus": 30}}
	if err := caster().WriteTable(context.Background(), os.Stdout, "markdown", table); err != nil {
		log.Fatal(err)
	}
	// Output:
	// | skill | power |
	// | ---: | ---: |
	// | 0 | 0 |
	// | 10 | 15 |
	// | 20 | 30 |
}

func ExampleModel_Solve() {
	solutions, err := caster().Solve(context.Background(), savant.Search{Condition: "power >= 15", For: []string{"skill"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solutions[0].From, "to", solutions[0].To)

	solutions, err = caster().Solve(context.Background(), savant.Search{
		Condition: "power >= 15", For: []string{"skill", "focus"}, Minimize: "3 * skill + focus",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solutions[0].Inputs, solutions[0].Objective)
	// Output:
	// 15 to 27
	// map[focus:30 skill:10] 60
}

func ExampleModel_Breakpoints() {
	stretches, err := caster().Breakpoints(context.Background(), "power", "skill=0..12", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range stretches {
		fmt.Println(s.From, "to", s.To, "gives", s.Result)
	}
	// Output:
	// 0 to 4 gives 0
	// 5 to 9 gives 5
	// 10 to 12 gives 10
}

func ExampleModel_Plan() {
	model, err := savant.Parse("reroll.savant", `
process game {
  state score = 0
  until turns == 1
  turn {
    score = d6
    choose move in ["keep", "reroll"]
    if move == "reroll" then score = d6
  }
  maximize score
}`)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := model.Plan(context.Background(), "game", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("mean score", plan.Achieves[0])
	for _, rule := range plan.Decisions[0].Rules {
		fmt.Printf("%+v: %s\n", rule.When["score"], rule.Choose)
	}
	// Output:
	// mean score 4.25
	// {From:1 To:3 Values:[]}: reroll
	// {From:4 To:6 Values:[]}: keep
}

func ExampleModel_Advise() {
	model, err := savant.Parse("reroll.savant", `
process game {
  state score = 0
  until turns == 1
  turn {
    score = d6
    choose move in ["keep", "reroll"]
    if move == "reroll" then score = d6
  }
  maximize score
}`)
	if err != nil {
		log.Fatal(err)
	}
	advice, err := model.Advise(context.Background(), "game", savant.Situation{Values: savant.Set{"score": 2}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, option := range advice.Choices[0].Options {
		fmt.Println(option.Value, "loses", option.Loses)
	}
	// Output:
	// reroll loses 0
	// keep loses 1.5
}

func ExampleModel_Test() {
	verdicts, err := caster().Test(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range verdicts {
		fmt.Printf("line %d: %t %q\n", v.Line, v.Passed, v.Detail)
	}
	// Output:
	// line 5: true ""
	// line 6: false "`power` is 10"
}

func ExampleModel_Check() {
	page := savant.Page{Name: "guide.csv", Data: []byte("Skill,Power\n5,5\n10,10\n15,51\n20,20\n")}
	findings, err := caster().Check(context.Background(), page)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d checked, wrong: %+v\n", findings.Checked, findings.Wrong)

	mended, err := caster().Mend(context.Background(), page)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", mended)
	// Output:
	// 4 checked, wrong: [{Line:4 Column:Power Published:51 Expected:15}]
	// "Skill,Power\n5,5\n10,10\n15,15\n20,20\n"
}

func ExampleModel_With() {
	dice, _ := savant.Parse("", "")
	_, err := dice.With(savant.Options{MaxOutcomes: 100}).Eval(context.Background(), "d1000", nil)
	if mistake, ok := errors.AsType[*savant.Error](err); ok {
		fmt.Println(mistake.Hint)
	}
	result, err := dice.With(savant.Options{Float: true}).Eval(context.Background(), "d4", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Accuracy(), result.Outcomes()[0].Probability)
	// Output:
	// try Options.Samples, or raise the limit with Options.MaxOutcomes
	// float 1/4
}
