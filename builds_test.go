package savant_test

import (
	"context"
	"fmt"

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
