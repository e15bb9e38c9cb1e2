package draco

import "math"

// predictUVs supposes that a triangle has the same shape in the texture as in
// space. That leaves two places for its tip, and a flag picks one.
func (d *decoder) predictUVs(a *attribute) {
	o := a.order
	sides := d.readSides(len(o.corners))
	s := d.span()
	for i, corner := range o.corners {
		if d.stoppedAt(i) {
			return
		}
		number, from, to := int32(i), o.valueAt(next(corner)), o.valueAt(previous(corner))
		if from >= number {
			a.correctFrom(number-1, number, s)
			continue
		}
		start, end := a.value(from), a.value(to)
		if to >= number || [2]int32(start) == [2]int32(end) {
			a.correctFrom(from, number, s)
			continue
		}
		origin := d.positions.vectorAt(next(corner))
		edge, tip := d.positions.vectorAt(previous(corner)).minus(origin), d.positions.vectorAt(corner).minus(origin)
		// Lengths along the edge and across it are multiples of this.
		unit := edge.dot(edge)
		if unit == 0 {
			a.correctFrom(from, number, s)
			continue
		}
		if len(sides) == 0 {
			d.fail("attribute %d has too few orientation flags", a.ID)
			return
		}
		along := edge.dot(tip)
		height := tip.minus(edge.times(along).over(unit))
		across := squareRoot(uint64(height.dot(height) * unit))
		if !pop(&sides) {
			across = -across
		}
		u, v := int64(start[0]), int64(start[1])
		du, dv := int64(end[0])-u, int64(end[1])-v
		target := a.value(number)
		target[0] = s.correct(int32((u*unit+du*along+dv*across)/unit), target[0])
		target[1] = s.correct(int32((v*unit+dv*along-du*across)/unit), target[1])
	}
}

// readSides returns the flags, with the first to be needed last. The stream says
// whether each is the same as the one before.
func (d *decoder) readSides(most int) []bool {
	sides := allocate[bool](d, d.atMost(d.littleEndian(4), most, "orientation flags"), 1)
	same, side := d.flags(), true
	for i := range sides {
		side = side == same.next()
		sides[i] = side
	}
	return sides
}

// squareRoot rounds down.
func squareRoot(n uint64) int64 {
	root := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if root*root > n {
		root--
	} else if n-root*root > 2*root {
		root++
	}
	return int64(root)
}
