package solve

// Which solutions an answer keeps. They are offered in the order of their cases, and of equals the earlier comes first.

import (
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

const (
	mostTies   = 20 // no more equally good solutions than these are listed
	mostListed = 10_000
)

// keep adds a case to one of the answer's lists, if it belongs there.
func (s *search) keep(answer *Answer, list *[]Solution, found Solution) {
	switch {
	case s.Top == 0 && s.Frontier == "":
		s.keepBest(answer, list, found)
		return
	case s.isBeaten(answer, found):
		s.rivalOf(answer, found).displaces(found)
		return
	case s.Top > 0:
		place := sort.Search(len(*list), func(i int) bool { return s.isWorse((*list)[i].Objective, found.Objective) })
		*list = slices.Insert(*list, place, found)
		if len(*list) > s.Top {
			(*list)[s.Top-1].displaces((*list)[s.Top])
			*list = (*list)[:s.Top]
		}
	default:
		for _, known := range *list {
			if s.matches(found, known) {
				found.displaces(known)
			}
		}
		*list = slices.DeleteFunc(*list, func(known Solution) bool { return s.matches(found, known) })
		*list = slices.Insert(*list, costingNoMore(*list, found), found)
	}
	answer.Accuracy = max(answer.Accuracy, found.Objective.Accuracy, found.Cost.Accuracy)
	answer.Undecided = slices.DeleteFunc(answer.Undecided, func(open Solution) bool { return s.isBeaten(answer, open) })
}

// isBeaten reports whether the solutions so far leave no room for another among the top, or on the frontier.
func (s *search) isBeaten(answer *Answer, found Solution) bool {
	rival := s.rivalOf(answer, found)
	return rival != nil && s.matches(*rival, found)
}

// rivalOf returns the solution that another must beat: the last of a full top, or the dearest on a frontier that costs no more.
func (s *search) rivalOf(answer *Answer, found Solution) *Solution {
	place := s.Top
	if s.Top == 0 {
		place = costingNoMore(answer.Solutions, found)
	}
	if place == 0 || place > len(answer.Solutions) {
		return nil
	}
	return &answer.Solutions[place-1]
}

// costingNoMore counts the solutions on a frontier, which runs from cheap to dear, that cost no more than another.
func costingNoMore(frontier []Solution, than Solution) int {
	return sort.Search(len(frontier), func(i int) bool { return costsMore(frontier[i], than) })
}

func costsMore(a, b Solution) bool {
	x, _ := a.Cost.Value.Key().Num()
	y, _ := b.Cost.Value.Key().Num()
	return x.Compare(y) == num.Greater
}

// matches reports whether a is as good as b, and as cheap.
func (s *search) matches(a, b Solution) bool {
	return !costsMore(a, b) && !s.isWorse(a.Objective, b.Objective)
}

// keepBest adds a case to one of the answer's lists unless a solution is better, and drops what a new solution beats.
func (s *search) keepBest(answer *Answer, list *[]Solution, found Solution) {
	if slices.ContainsFunc(answer.Solutions, func(known Solution) bool { return s.isWorse(found.Objective, known.Objective) }) {
		return
	}
	answer.Accuracy = max(answer.Accuracy, found.Objective.Accuracy)
	if list == &answer.Solutions {
		isBeaten := func(known Solution) bool { return s.isWorse(known.Objective, found.Objective) }
		if slices.ContainsFunc(answer.Solutions, isBeaten) {
			answer.More = 0
		}
		answer.Solutions, answer.Undecided = slices.DeleteFunc(answer.Solutions, isBeaten), slices.DeleteFunc(answer.Undecided, isBeaten)
		if len(answer.Solutions) == mostTies {
			answer.More++
			return
		}
	}
	// The best of the undecided cases are kept, as they are the last to be beaten.
	place := slices.IndexFunc(*list, func(known Solution) bool { return s.isWorse(known.Objective, found.Objective) })
	if place < 0 {
		place = len(*list)
	}
	*list = slices.Insert(*list, place, found)
	*list = (*list)[:min(len(*list), mostTies)]
}

// isWorse reports whether objective a is surely worse than b.
func (s *search) isWorse(a, b eval.Result) bool {
	x, isNumber := a.Value.Key().Num()
	y, _ := b.Value.Key().Num()
	if s.Maximize {
		x, y = y, x
	}
	return isNumber && x.Compare(y) == num.Greater
}
