package batch

import "math/bits"

// Stream is the random numbers of one play of a sample, by the SplitMix64 generator of Steele, Lea and Flood.
//
// Each play has its own, and a batch draws from it just as the ordinary evaluator does. So a lane that fails is played
// again with the same rolls. To play it with new ones would bias the sample against whatever makes a lane fail.
type Stream uint64

const gamma = 0x9e3779b97f4a7c15

// NewStream returns the stream of the play with that number.
func NewStream(seed uint64, play int64) Stream {
	return Stream(mix(mix(seed+gamma) + uint64(play)*gamma))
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

// Uint64N returns a number from 0 up to n, but not n, each exactly as likely. This is Lemire's method.
func (s *Stream) Uint64N(n uint64) uint64 {
	for {
		x, rest := bits.Mul64(s.Uint64(), n)
		if rest >= n || rest >= -n%n {
			return x
		}
	}
}

// below is Uint64N without its rare second try. It is sure if Uint64N would have made none, for n or for any divisor of n.
// Both then scale the same 64 bits, so a chance comes out alike whether or not its fraction is in lowest terms.
func (s *Stream) below(n int64) (x int64, isSure bool) {
	high, rest := bits.Mul64(s.Uint64(), uint64(n))
	return int64(high), rest >= uint64(n)
}
