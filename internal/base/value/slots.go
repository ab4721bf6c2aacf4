package value

// Slots finds numbered rows by open addressing: a row is in the first free slot from its hash on.
// Its length is a power of two. Those who keep the rows do the probing, which is quickest in place.
type Slots []Slot

// Slot is the place of one row.
type Slot struct {
	Hash uint32
	Row  int32 // counts from 1; 0 is an empty slot
}

// Grown returns twice as many slots, with the same rows.
func (old Slots) Grown() Slots {
	slots := make(Slots, max(8, 2*len(old)))
	mask := uint32(len(slots) - 1)
	for _, place := range old {
		if place.Row == 0 {
			continue
		}
		i := place.Hash & mask
		for slots[i].Row != 0 {
			i = (i + 1) & mask
		}
		slots[i] = place
	}
	return slots
}
