package pool

import "slices"

// Source is N rolls of a die, or N cards of a deck. Sources with the same deck are dealt from it together.
type Source struct {
	*Stock
	N int
}

// View is some sources and other views joined and sorted, less the Skip highest and cut to Keep.
type View struct {
	Sources    []*Source
	Parts      []*View
	Skip, Keep int
}

// Whole returns the view of all of a source.
func Whole(s *Source) *View { return &View{Sources: []*Source{s}, Keep: s.N} }

// Size returns the number of dice in the view before any are dropped.
func (v *View) Size() int {
	size := 0
	for _, s := range v.Sources {
		size += s.N
	}
	for _, part := range v.Parts {
		size += part.Keep
	}
	return size
}

// Join returns the view of both.
func Join(a, b *View) *View {
	joined := &View{Keep: a.Keep + b.Keep}
	for _, v := range []*View{a, b} {
		if v.Keep < v.Size() {
			joined.Parts = append(joined.Parts, v)
		} else {
			joined.Sources, joined.Parts = slices.Concat(joined.Sources, v.Sources), slices.Concat(joined.Parts, v.Parts)
		}
	}
	return joined
}

// Cut returns the view of the highest k, or of the lowest. k must be at most v.Keep.
func (v *View) Cut(k int, lowest bool) *View {
	cut := *v
	cut.Keep = k
	if lowest {
		cut.Skip += v.Keep - k
	}
	return &cut
}

func (v *View) each(visit func(*View)) {
	visit(v)
	for _, part := range v.Parts {
		part.each(visit)
	}
}
