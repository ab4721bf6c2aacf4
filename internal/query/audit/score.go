package audit

// Every choice among meanings is made by one score: the log-likelihood ratio,
// in bits, of "this series holds that result" against "it holds something else".
//
// A figure that agrees with the model adds to the score, as chance seldom
// gives one. A figure that disagrees takes from it, as a typo is rare too. A
// guess, which is a header read as something that it does not resemble, costs
// its prior. The one threshold is zero: a reading that scores above it is
// believed, and its cells that disagree are wrong. A reading that goes by names
// alone needs no score, since a column that disagrees is what an error looks like.
//
// The same sum, with each disagreement weighed by how near it comes, tests the
// hypothesis that the series is an outdated copy of the result. A series that is
// not believed is in doubt if that sum reaches zero, or if its header resembles the result's.

import (
	"math"
	"strings"

	"github.com/savant/savant/internal/query/audit/judge"
)

const sampleSize = 16

// The terms of the score, in bits.
const (
	figureBits = 5 // a figure agrees; one of a single digit earns a bit less
	typoBits   = 5 // it disagrees
	nearBits   = 3 // at most, for one that disagrees with the result and comes near it
	guessBits  = 9 // a header is read as something that it does not resemble
)

// Two smooth curves that come near at one row do so at the next, so near misses count as this many at most.
const independentMisses = 4

// trial is how a sample of a series fared.
type trial struct {
	judged, agreed int
	evidence       float64 // that the series is the result
	agreement      float64 // the part of that from the figures that agree
	likeness       float64 // that it is an outdated copy
	nearness       float64 // the sum of its cells'
}

// cost is the prior of a match.
func (c certainty) cost() float64 {
	if c == byFigures {
		return guessBits
	}
	return 0
}

// costOf is the prior of some keys.
func costOf(keys []key) (cost float64) {
	for _, k := range keys {
		cost += k.certainty.cost()
	}
	return cost
}

// score leaves out the cost of the keys, which the readings of a plan share.
func (r *reading) score() float64 { return r.evidence - r.certainty.cost() }

// priors is the cost of all that the reading guesses.
func (r *reading) priors() float64 { return r.certainty.cost() + costOf(r.keys) }

// isNamed reports whether names alone say what the series holds. They do not say that one figure
// for a roll is its mean, or what tells apart the rows of a table that gives none of the result's inputs.
func (r *reading) isNamed() bool {
	isMeant := r.certainty == byMap || r.certainty == byName && !r.assumesAverage
	return isMeant && r.isDecided()
}

func (r *reading) isBelieved() bool {
	return r.isNamed() || r.score() > 0 && (r.isDecided() || r.certainty >= byName)
}

// isDecided reports whether the table gives inputs that can account for the differences among the figures.
func (r *reading) isDecided() bool { return r.usesTable() || len(r.texts) < 2 }

// resembles reports whether the header or the figures are too like the result's to be ignored.
func (r *reading) resembles() bool {
	isProminent := r.term.isShown || r.certainty >= byName || r.usesTable()
	if r.certainty > byFigures && !r.isAfterthought && isProminent {
		return r.judged > 0 || r.hasFigures
	}
	return r.looksOutdated()
}

// looksOutdated also holds if most figures agree and they outweigh the guesses, however far off the others are.
func (r *reading) looksOutdated() bool {
	mostlyAgrees := 2*r.agreed > r.judged && r.agreement > r.priors()
	return mostlyAgrees || r.likeness > 0 && r.likeness >= r.priors()
}

// worth is the reading's part in the score of a plan: its score over the whole series, and the evidence of its header.
// Even where every figure disagrees, that is no less than the header's, so no plan gains by leaving errors out.
func (r *reading) worth() float64 {
	header := float64(r.certainty) * (1 + r.cellsPerSample*float64(r.judged))
	return header + max(r.cellsPerSample*r.evidence, 0) - r.certainty.cost()
}

// trySample judges the sample. A guess is given up once it is further behind than a second guess would put it.
func (r *reading) trySample() (t trial) {
	seen := map[string]bool{}
	isGuess := r.priors() > 0
	for _, at := range r.sample {
		if isGuess && t.likeness < -guessBits {
			break
		}
		v := r.check(at, change{})
		if v.Outcome != judge.Right && v.Outcome != judge.Wrong {
			continue
		}
		text := r.cell(at).Text
		bits := float64(figureBits)
		switch {
		case seen[text] || strings.Trim(text, "0.,% ") == "":
			// A repeat or a zero is no rarer by chance than it is in the series.
			bits = math.Log2(float64(len(r.sample)+1) / float64(r.texts[text]))
		case len(text) == 1:
			bits--
		}
		t.judged++
		if v.Outcome == judge.Right {
			v.Nearness = 1
		}
		t.nearness += v.Nearness
		// A guess is tried in floats, and under a known header another rounding is no sign of another result.
		if v.Nearness > 1-1e-9 || v.IsRounding && r.certainty > byFigures {
			seen[text] = true
			t.agreed++
			t.evidence += bits
			t.agreement += bits
			t.likeness += bits
			continue
		}
		t.evidence -= typoBits
		near := min(bits, nearBits, likenessOf(v.Nearness))
		t.likeness += min(near, near*min(1, independentMisses/float64(len(r.sample))))
	}
	return t
}

// likenessOf is the log-likelihood ratio of a figure that is so near the model's. It is zero at about 30% off.
func likenessOf(nearness float64) float64 { return -2.5 - 1.5*math.Log2(1-nearness) }
