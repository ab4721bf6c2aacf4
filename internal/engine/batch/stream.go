package batch

import "math/bits"

// Stream is the random numbers of one play of a sample, by the SplitMix64 generator of Steele, Lea and Flood.
//
// Each play has its own, and a batch draws from it just as the ordinary evaluator does. So a lane that fails is played
// again with the same rolls. To play it with new ones would bias the sample against whatever makes a lane fail.
type Stream uint64

const (
	gamma  = 0x9e3779b97f4a7c15 // the step of the generator, and 2^64 over the golden ratio
	stride = gamma * gamma % (1 << 64)
)

// NewStream returns the stream of the play with that number. The generator has one cycle, and the plays
// start a golden ratio of it apart, which spreads any number of them so evenly that their draws do not overlap.
func NewStream(seed uint64, play int64) Stream {
	return Stream(mix(seed+gamma) + uint64(play)*stride)
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns the next 64 bits.
func (s *Stream) Uint64() uint64 {
	*s += gamma
	return mix(uint64(*s))
}

// word returns 64 bits that give each number below n exactly as often, when they are scaled to that range. This is Lemire's method.
func (s *Stream) word(n uint64) uint64 {
	for {
		if word := s.Uint64(); word*n >= n || word*n >= -n%n {
			return word
		}
	}
}

// Uint64N returns a number from 0 up to n, but not n, each as likely.
func (s *Stream) Uint64N(n uint64) uint64 {
	x, _ := bits.Mul64(s.word(n), n)
	return x
}

// Dice says how to draw dice of one size. Several come from each 64 bits, by the method of Brackett-Rozinsky and Lemire.
type Dice struct {
	Sides    uint64
	PerWord  int
	outcomes uint64 // of so many dice
}

// MostPerWord is the most dice that come from 64 bits.
const MostPerWord = 32

// NewDice needs at least one side. One die alone is drawn just as Uint64N would draw it.
func NewDice(count, sides int64) Dice {
	d := Dice{uint64(sides), 1, uint64(sides)}
	for int64(d.PerWord) < min(count, MostPerWord) && bits.Len64(d.outcomes)+bits.Len64(d.Sides) <= 56 {
		d.PerWord, d.outcomes = d.PerWord+1, d.outcomes*d.Sides
	}
	return d
}

// Throw fills faces with rolls of the die.
func (s *Stream) Throw(d Dice, faces []int64) {
	for len(faces) > 0 {
		some := faces[:min(len(faces), d.PerWord)]
		rest := s.word(d.outcomes)
		for i := range some {
			var face uint64
			face, rest = bits.Mul64(rest, d.Sides)
			some[i] = 1 + int64(face)
		}
		faces = faces[len(some):]
	}
}

// total is the sum of what Throw would give.
func (s *Stream) total(d Dice, count int) int64 {
	total := uint64(count)
	for ; count > 0; count -= d.PerWord {
		rest := s.word(d.outcomes)
		for range min(count, d.PerWord) {
			var face uint64
			face, rest = bits.Mul64(rest, d.Sides)
			total += face
		}
	}
	return int64(total)
}

// below is Uint64N without its rare second try. It is sure if Uint64N would have made none, for n or for any divisor of n.
// Both then scale the same 64 bits, so a chance comes out alike whether or not its fraction is in lowest terms.
func (s *Stream) below(n int64) (x int64, isSure bool) {
	high, rest := bits.Mul64(s.Uint64(), uint64(n))
	return int64(high), rest >= uint64(n)
}
