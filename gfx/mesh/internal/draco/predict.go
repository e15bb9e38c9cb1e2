package draco

// A predictionMethod says what an attribute's stored numbers are corrections to.
// Predictions use only earlier values, so corrections turn into values in place.
// Their arithmetic wraps round, as the encoder's does.
type predictionMethod int8

const (
	unpredicted        predictionMethod = -2
	fromPrevious       predictionMethod = 0
	fromParallelogram  predictionMethod = 1
	fromParallelograms predictionMethod = 4
	fromTriangleShape  predictionMethod = 5
	fromFaceNormals    predictionMethod = 6
)

// The transforms, which say how a correction applies.
const wrapTransform, octahedronTransform = 1, 3

// predict reads what a method needs, and turns the corrections into values.
func (d *decoder) predict(a *attribute, method predictionMethod, transform byte) {
	isDirection := a.coding == octahedral && transform == octahedronTransform
	if !isDirection {
		for i, folded := range a.values {
			a.values[i] = int32(uint32(folded)>>1) ^ -(folded & 1)
		}
	}
	switch {
	case method == unpredicted:
	case method != fromPrevious && a.order == nil:
		d.fail("prediction %d needs Edgebreaker's connectivity", method)
	case (method == fromTriangleShape || method == fromFaceNormals) && d.positions == nil:
		d.fail("prediction %d needs quantized positions before it", method)
	case isDirection && method == fromPrevious:
		d.predictDirectionsFromPrevious(a)
	case isDirection && method == fromFaceNormals:
		d.predictNormals(a)
	case transform == wrapTransform && method == fromPrevious:
		a.predictFromPrevious(d.span())
	case transform == wrapTransform && method == fromParallelogram:
		a.predictFromParallelogram(d.span())
	case transform == wrapTransform && method == fromParallelograms:
		d.predictFromParallelograms(a)
	case transform == wrapTransform && method == fromTriangleShape && a.width == 2:
		d.predictUVs(a)
	default:
		d.refuse("prediction %d and transform %d for attribute %d", method, transform, a.ID)
	}
}

// A span is the range of an attribute's integers, round which corrections wrap.
type span struct{ low, high int32 }

func (r *reader) span() span {
	s := span{low: r.int32(), high: r.int32()}
	if s.low > s.high {
		r.fail("values run from %d down to %d", s.low, s.high)
	}
	return s
}

func (s span) correct(prediction, correction int32) int32 {
	value := min(max(prediction, s.low), s.high) + correction
	if value > s.high {
		return value - (s.high - s.low + 1)
	}
	if value < s.low {
		return value + (s.high - s.low + 1)
	}
	return value
}

func (a *attribute) value(number int32) []int32 { return a.values[int(number)*a.width:][:a.width] }

// correctFrom predicts a value by an earlier one or, if that is none, by zeros.
func (a *attribute) correctFrom(earlier, number int32, s span) {
	target := a.value(number)
	for k, correction := range target {
		var prediction int32
		if earlier != none {
			prediction = a.values[int(earlier)*a.width+k]
		}
		target[k] = s.correct(prediction, correction)
	}
}

func (a *attribute) predictFromPrevious(s span) {
	for number := range int32(len(a.values) / a.width) {
		a.correctFrom(number-1, number, s)
	}
}

// A parallelogram has the values of the triangle across from a corner. It predicts
// that corner's as left + right - far.
type parallelogram struct{ left, right, far int32 }

// parallelogram reports whether there is one whose values all come before number.
func (o *order) parallelogram(corner, number int32) (p parallelogram, known bool) {
	across := o.opposite[corner]
	if across == none {
		return p, false
	}
	p = parallelogram{left: o.valueAt(next(across)), right: o.valueAt(previous(across)), far: o.valueAt(across)}
	return p, max(p.left, p.right, p.far) < number
}

func (a *attribute) predictFromParallelogram(s span) {
	for i, corner := range a.order.corners {
		number := int32(i)
		p, known := a.order.parallelogram(corner, number)
		if !known {
			a.correctFrom(number-1, number, s)
			continue
		}
		target, left, right, far := a.value(number), a.value(p.left), a.value(p.right), a.value(p.far)
		for k, correction := range target {
			target[k] = s.correct(left[k]+right[k]-far[k], correction)
		}
	}
}

const maxParallelograms = 4

// parallelograms appends the first few that are known round a vertex: leftwards
// from a corner and then, if a border is in the way, rightwards.
func (o *order) parallelograms(found []parallelogram, start, number int32) []parallelogram {
	leftwards := true
	for corner := start; corner != none && len(found) < maxParallelograms; {
		if p, known := o.parallelogram(corner, number); known {
			found = append(found, p)
		}
		if !leftwards {
			corner = o.rightOf(corner)
		} else if corner = o.leftOf(corner); corner == start {
			break
		} else if corner == none {
			corner, leftwards = o.rightOf(start), false
		}
	}
	return found
}

// predictFromParallelograms averages those that do not fold over a crease.
func (d *decoder) predictFromParallelograms(a *attribute) {
	// Vertices with the same number of parallelograms share a list of flags.
	var creases [maxParallelograms]flagReader
	var unread [maxParallelograms]int
	for i := range creases {
		if unread[i] = d.count(len(a.order.opposite), "creases"); unread[i] > 0 {
			creases[i] = d.flags()
		}
	}
	s := d.span()
	var room [maxParallelograms]parallelogram
	for i, corner := range a.order.corners {
		if d.stoppedAt(i) {
			return
		}
		number := int32(i)
		found, smooth := a.order.parallelograms(room[:0], corner, number), room[:0]
		for _, p := range found {
			if unread[len(found)-1]--; unread[len(found)-1] < 0 {
				d.fail("attribute %d has too few crease flags", a.ID)
				return
			}
			if !creases[len(found)-1].next() {
				smooth = append(smooth, p)
			}
		}
		if len(smooth) == 0 {
			a.correctFrom(number-1, number, s)
			continue
		}
		target := a.value(number)
		for k, correction := range target {
			var sum int32
			for _, p := range smooth {
				sum += a.values[int(p.left)*a.width+k] + a.values[int(p.right)*a.width+k] - a.values[int(p.far)*a.width+k]
			}
			target[k] = s.correct(sum/int32(len(smooth)), correction)
		}
	}
}

// A vector is a quantized position, or a product of them.
type vector struct{ x, y, z int64 }

func (a *attribute) vectorAt(corner int32) vector {
	v := a.values[3*int(a.order.valueAt(corner)):][:3]
	return vector{int64(v[0]), int64(v[1]), int64(v[2])}
}

func (v vector) plus(w vector) vector  { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) minus(w vector) vector { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) times(n int64) vector  { return vector{v.x * n, v.y * n, v.z * n} }
func (v vector) over(n int64) vector   { return vector{v.x / n, v.y / n, v.z / n} }
func (v vector) dot(w vector) int64    { return v.x*w.x + v.y*w.y + v.z*w.z }

func (v vector) cross(w vector) vector {
	return vector{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}
