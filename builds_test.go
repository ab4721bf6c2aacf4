package savant_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/savant/savant"
)

const points = `
input might: 0..20 = 4
input speed: 0..20 = 4
show damage = floor(might / 3) * (10 + speed)`

func ExampleModel_Solve_frontier() {
	model, _ := savant.Parse("points", points)
	builds, _ := model.Solve(context.Background(), savant.Search{Condition: "might + speed <= 6", Maximize: "damage", Frontier: "might + speed"})
	for _, build := range builds {
		fmt.Println(build.Cost, build.Objective)
	}
	// Output:
	// 0 0
	// 3 10
	// 4 11
	// 5 12
	// 6 20
}

func ExampleModel_Weights() {
	model, _ := savant.Parse("points", points)
	weights, _ := model.Weights(context.Background(), savant.Weighing{Expression: "damage"})
	for _, weight := range weights {
		fmt.Println(weight.Input, weight.Step, weight.Gain)
	}
	// Output:
	// might 2 14
	// speed 1 1
}

func TestACloseCallIsMarked(t *testing.T) {
	model, _ := savant.Parse("close", "input y: 0..3 = 1")
	// The first is always 2, which no bounds can show.
	for expression, want := range map[string]bool{"sqrt(4 * y + 2)^2 - 4 * y": true, "sqrt(4 * y + 2)": false} {
		solutions, err := model.Solve(t.Context(), savant.Search{Maximize: expression})
		if err != nil || solutions[0].TooClose != want {
			t.Errorf("solving %s: got %+v, %v", expression, solutions, err)
		}
		stretches, err := model.Breakpoints(t.Context(), expression, "y", nil)
		if err != nil || stretches[0].TooClose != want {
			t.Errorf("breakpoints of %s: got %+v, %v", expression, stretches, err)
		}
		weights, err := model.Weights(t.Context(), savant.Weighing{Expression: expression})
		if err != nil || weights[0].TooClose != want {
			t.Errorf("weights of %s: got %+v, %v", expression, weights, err)
		}
	}
}
