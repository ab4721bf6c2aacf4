package pool

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// schedule is a stock laid out on the faces of the whole walk.
type schedule struct {
	possible []bool
	weights  []dist.Weight
	rests    []dist.Weight // the sum of the weights from each face down
	// units holds their greatest common divisor. A die's remaining weights are always
	// taken in lowest terms, so that dice which differ by a factor can merge.
	units []dist.Weight
	kinds []int32 // equal for dice whose remaining weights are in proportion
}

func count(w dist.Weight) int {
	n, _ := w.Uint64()
	return int(n)
}

// alignFaces lists the faces of all sources, and gives each its schedule. It reports false if their order is unknown.
func (w *walker) alignFaces(m *budget.Meter) bool {
	dice := 0
	for _, g := range w.groups {
		w.faces = append(w.faces, g.Faces...)
		dice = dice + g.N
	}
	m.Spend(10 * len(w.faces))
	if value.HasMixedOrders(w.faces) {
		return false
	}
	slices.SortFunc(w.faces, value.Descending)
	w.faces = slices.CompactFunc(w.faces, value.Same)
	// The faces that a tail may equal cannot be told apart from it.
	vague := 0
	var lowestTail value.Value
	for i, face := range w.faces {
		x, _ := face.Num()
		switch t := x.Tail(); {
		case face.IsExact() && !face.Absorbs():
			if vague > 0 && !value.Differ(lowestTail, face) {
				vague = i + 1
			} else if i > vague && !value.Differ(w.faces[i-1], face) {
				return false // one face has two spellings, as true and 1 are
			}
		case !x.IsTail() || !t.HasLo || t.HasHi || w.faces[0].Kind() != value.KindNumber:
			return false
		default:
			vague, lowestTail = i+1, face
		}
	}
	if vague > 1 {
		w.faces = slices.Replace(w.faces, 0, vague, topFace(w.faces[:vague], dice))
	} else if vague == 1 && len(w.groups) > 1 {
		w.faces[0] = topFace(w.faces[:1], dice)
	}
	kinds := map[kindKey]int32{}
	for _, g := range w.groups {
		g.schedule = newSchedule(g.Stock, w.faces, w.upward, w.float && !g.IsDeck)
		if !g.IsDeck && len(g.lane.groups) > 1 {
			g.findKinds(kinds)
		}
	}
	if w.upward {
		slices.Reverse(w.faces)
	}
	return true
}

// topFace returns one tail for the faces, the lowest last, that holds for any of n dice that show them once they are sorted.
// No die is further above the lowest face than all of them together.
func topFace(faces []value.Value, n int) value.Value {
	lowest, _ := faces[len(faces)-1].Num()
	top := num.Tail{Lo: lowest.Tail().Lo, HasLo: true, HasMean: true}
	for _, face := range faces {
		x, _ := face.Num()
		t := x.Tail()
		reach, bounded := t.Mean.Sub(top.Lo).Add(t.Spread).Mul(num.Int(int64(n))).Upper()
		top.HasMean, top.Spread = top.HasMean && t.HasMean && t.HasSpread && bounded, top.Spread.Max(reach)
	}
	top.Mean, top.HasSpread = top.Lo.Hull(top.Lo.Add(top.Spread)), top.HasMean
	return value.Number(num.FromTail(top))
}

func newSchedule(stock *Stock, faces []value.Value, upward, float bool) *schedule {
	n := len(faces)
	s := &schedule{possible: make([]bool, n), weights: make([]dist.Weight, n), rests: make([]dist.Weight, n+1), units: make([]dist.Weight, n+1)}
	at := n - 1
	for i, face := range slices.Backward(stock.Faces) {
		for at > 0 && !value.Same(faces[at], face) {
			at--
		}
		s.possible[at], s.weights[at] = true, s.weights[at].Add(stock.Weights[i])
	}
	if upward {
		slices.Reverse(s.possible)
		slices.Reverse(s.weights)
	}
	for i := n - 1; i >= 0; i-- {
		if !float {
			s.units[i] = dist.GCD(s.weights[i], s.units[i+1])
		}
		s.rests[i] = s.rests[i+1].Add(s.weights[i])
	}
	return s
}

// kindKey is the chance that a die shows a face if it shows no higher one, and the kind of what lies below.
type kindKey struct {
	chance uint64
	exact  string
	below  int32
}

// Dice whose chances differ only in this many bits are taken to be alike.
const roundingNoise = 6

func (s *schedule) findKinds(known map[kindKey]int32) {
	s.kinds = make([]int32, len(s.weights)+1)
	for i, weight := range slices.Backward(s.weights) {
		key := kindKey{below: s.kinds[i+1]}
		switch {
		case weight.IsZero():
		case weight.IsFloat():
			key.chance = (math.Float64bits(weight.Quo(s.rests[i]).Float64()) + 1<<(roundingNoise-1)) >> roundingNoise
		default:
			key.exact = dist.Ratio(weight, s.rests[i]).String()
		}
		if known[key] == 0 {
			known[key] = int32(len(known) + 1)
		}
		s.kinds[i] = known[key]
	}
}
