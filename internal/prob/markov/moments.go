package markov

// The moments of counters that are not listed.
//
// Beside the weight w that reaches a node travel the sums, over the runs that
// make it up, of some products of their counters: one channel for each. An edge
// that adds g to x turns the sum of x into x + g*w, and that of x*x into
// x*x + 2*g*x + g*g*w. So each channel is fed only by lower ones, and costs one
// more solve of each component. That still holds if an edge adds a multiple of one
// counter to another.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
)

// product lists counters of a flow in order. With none it is the weight.
type product []int

func (p product) times(counter int) product {
	at, _ := slices.BinarySearch(p, counter)
	return slices.Insert(slices.Clone(p), at, counter)
}

// moments lays out the channels of a flow, each after those that feed it.
type moments struct {
	channels    []product
	feedsOthers []bool // by channel
	feeds       []Feed // with From and To among the flow's counters
}

func newMoments(counters []counter, q Query) moments {
	var ms moments
	place := func(counter int) int { return placeAmong(counters, counter) }
	for _, feed := range q.Feeds {
		if to := place(feed.To); to >= 0 {
			ms.feeds = append(ms.feeds, Feed{From: place(feed.From), To: to, Rate: feed.Rate})
		}
	}
	ms.need(nil)
	for i, c := range counters {
		if c.Moments > 0 {
			ms.need(product{i})
		}
		for j := 0; j <= i && c.Moments > 1; j++ {
			if j == i || q.Joint && counters[j].Moments > 1 {
				ms.need(product{j, i})
			}
		}
	}
	return ms
}

// placeAmong returns which of a flow's counters sums the moments of one of the graph's, or -1.
func placeAmong(counters []counter, wanted int) int {
	return slices.IndexFunc(counters, func(c counter) bool { return c.Counter == wanted && c.Moments > 0 })
}

func (ms *moments) channel(p product) int {
	return slices.IndexFunc(ms.channels, func(other product) bool { return slices.Equal(p, other) })
}

// need gives a product a channel, after all that an edge can feed it from.
func (ms *moments) need(p product) (channel int) {
	channel = ms.channel(p)
	if channel >= 0 {
		return channel
	}
	for i, counter := range p {
		rest := slices.Delete(slices.Clone(p), i, i+1)
		ms.needAsFeeder(rest)
		for _, feed := range ms.feeds {
			if feed.To == counter {
				ms.needAsFeeder(rest.times(feed.From))
			}
		}
	}
	ms.channels = append(ms.channels, p)
	ms.feedsOthers = append(ms.feedsOthers, false)
	return len(ms.channels) - 1
}

func (ms *moments) needAsFeeder(p product) {
	channel := ms.need(p)
	ms.feedsOthers[channel] = true
}

// term says that an edge adds a multiple of some channel to a higher one.
type term struct {
	to     int
	factor num.Num
}

// terms returns, by the channel that they come from, the terms of an edge that adds
// the amounts to the flow's counters. gains holds the rates of the feeds.
func (ms *moments) terms(amounts, gains []num.Num) [][]term {
	terms := make([][]term, len(ms.channels))
	var multiplyOut func(to int, left, from product, factor num.Num)
	multiplyOut = func(to int, left, from product, factor num.Num) {
		switch {
		case factor.IsZero():
		case len(left) > 0:
			multiplyOut(to, left[1:], from.times(left[0]), factor)
			multiplyOut(to, left[1:], from, factor.Mul(amounts[left[0]]))
			for _, feed := range ms.feeds {
				if feed.To == left[0] {
					multiplyOut(to, left[1:], from.times(feed.From), factor.Mul(gains[feed.Rate]))
				}
			}
		case !slices.Equal(from, ms.channels[to]):
			own := &terms[ms.channel(from)]
			if last := len(*own) - 1; last >= 0 && (*own)[last].to == to {
				(*own)[last].factor = (*own)[last].factor.Add(factor)
			} else {
				*own = append(*own, term{to, factor})
			}
		}
	}
	for to, p := range ms.channels {
		multiplyOut(to, p, nil, num.Int(1))
	}
	return terms
}

// meanOf returns the mean of a product over the runs that an ending's cells sum.
func (f *flow[T]) meanOf(cells []T, p ...int) num.Num {
	return f.Quotient(&cells[f.channel(p)], &cells[0])
}

// tailOf describes the values of a counter past its limit.
func (f *flow[T]) tailOf(i int, cells []T) num.Num {
	const spreadBits = 64
	c := &f.counters[i]
	tail := num.Tail{Lo: c.limit, HasLo: c.steady, HasMean: c.Moments > 0, HasSpread: c.Moments > 1}
	if tail.HasMean {
		tail.Mean = f.meanOf(cells, i)
		if c.steady {
			tail.Mean = tail.Mean.Max(tail.Lo) // against rounding
		}
	}
	if tail.HasSpread {
		variance := f.meanOf(cells, i, i).Sub(tail.Mean.Mul(tail.Mean)).Max(num.Num{})
		if variance.IsZero() {
			return c.value(tail.Mean)
		}
		tail.Spread, _ = variance.Sqrt(spreadBits)
		tail.Variance, tail.HasVariance = variance, true
	}
	return c.value(num.FromTail(tail))
}

// jointMoments returns the means of the counters from first on, and their covariances.
func (f *flow[T]) jointMoments(first int, cells []T) (means []num.Num, covariances [][]num.Num) {
	for i, c := range f.counters[first:] {
		means = append(means, f.meanOf(cells, first+i))
		row := make([]num.Num, i+1)
		for j := range row {
			if c.Moments > 1 && f.counters[first+j].Moments > 1 {
				row[j] = f.meanOf(cells, first+j, first+i).Sub(means[i].Mul(means[j]))
			}
		}
		covariances = append(covariances, row)
	}
	return means, covariances
}
