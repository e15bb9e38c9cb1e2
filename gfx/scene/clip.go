package scene

import (
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// A moment is a time among a channel's keys.
type moment struct {
	// It lies share of the way from key to next, which are equal outside the keys.
	key, next      int
	share, seconds float64
}

func momentIn(times []float32, time float64) moment {
	last := len(times) - 1
	start, end := float64(times[0]), float64(times[last])
	if time < start {
		return moment{}
	}
	if time >= end {
		return moment{key: last, next: last}
	}
	// Keys are mostly evenly spaced, and then this is the one, however many there are.
	key := min(int((time-start)/(end-start)*float64(last)), last-1)
	if float64(times[key]) > time || float64(times[key+1]) <= time {
		key = sort.Search(last, func(i int) bool { return float64(times[i+1]) > time })
	}
	seconds := float64(times[key+1]) - float64(times[key])
	return moment{key: key, next: key + 1, share: (time - float64(times[key])) / seconds, seconds: seconds}
}

// value returns one of the width numbers of a channel.
func (at *moment) value(channel *mesh.Channel, width, i int) float64 {
	values, t := channel.Values, at.share
	switch channel.Interpolation {
	case mesh.Step:
		return float64(values[at.key*width+i])
	case mesh.Linear:
		from := float64(values[at.key*width+i])
		return from + t*(float64(values[at.next*width+i])-from)
	}
	from, to := values[(3*at.key+1)*width+i:], values[3*at.next*width+i:]
	eased := t * t * (3 - 2*t)
	return (1-eased)*float64(from[0]) + eased*float64(to[width]) +
		at.seconds*t*(1-t)*((1-t)*float64(from[width])-t*float64(to[0]))
}

// apply writes what a clip says about a time into a pose.
func (m *Model) apply(clip *mesh.Clip, time float64, p *pose) {
	var at moment
	var times []float32
	for i := range clip.Channels {
		channel := &clip.Channels[i]
		if len(times) != len(channel.Times) || &times[0] != &channel.Times[0] {
			times, at = channel.Times, momentIn(channel.Times, time)
		}
		switch local := &p.locals[channel.Node]; channel.Property {
		case mesh.Translation:
			at.vector(channel, &local.Translation)
		case mesh.Scale:
			at.vector(channel, &local.Scale)
		case mesh.Rotation:
			at.rotation(channel, &local.Rotation)
		case mesh.Weights:
			weights := p.weightsOf(&m.nodes[channel.Node])
			for k := range weights {
				weights[k] = float32(at.value(channel, len(weights), k))
			}
		}
	}
}

func (at *moment) vector(channel *mesh.Channel, v *mgl64.Vec3) {
	v[0], v[1], v[2] = at.value(channel, 3, 0), at.value(channel, 3, 1), at.value(channel, 3, 2)
}

func (at *moment) rotation(channel *mesh.Channel, q *mgl64.Quat) {
	if channel.Interpolation != mesh.Linear {
		q.V[0], q.V[1], q.V[2], q.W = at.value(channel, 4, 0), at.value(channel, 4, 1), at.value(channel, 4, 2), at.value(channel, 4, 3)
		return
	}
	a, b := (*[4]float32)(channel.Values[4*at.key:]), (*[4]float32)(channel.Values[4*at.next:])
	ax, ay, az, aw := float64(a[0]), float64(a[1]), float64(a[2]), float64(a[3])
	bx, by, bz, bw := float64(b[0]), float64(b[1]), float64(b[2]), float64(b[3])
	s, t := slerpShares(ax*bx+ay*by+az*bz+aw*bw, at.share)
	q.V[0], q.V[1], q.V[2], q.W = s*ax+t*bx, s*ay+t*by, s*az+t*bz, s*aw+t*bw
}

// slerpShares returns the shares of two unit quaternions in the one that lies t
// of the short way from the first to the second.
func slerpShares(cosine, t float64) (first, second float64) {
	sign := math.Copysign(1, cosine)
	cosine = math.Abs(cosine)
	if cosine < 0.9 {
		angle := math.Acos(cosine)
		sine := math.Sin(angle)
		return math.Sin((1-t)*angle) / sine, sign * math.Sin(t*angle) / sine
	}
	return sineRatio(1-t, cosine-1), sign * sineRatio(t, cosine-1)
}

// sineRatio is sin(t·angle)/sin(angle) as a series in x = cos(angle) − 1. It is
// within 3e-6 from x = −0.1, which holds nearly all pairs of keys.
func sineRatio(t, x float64) float64 {
	tt := t * t
	return t * (1 + (tt-1)*x*(1.0/3)*(1+(tt-4)*x*(1.0/10)*(1+(tt-9)*x*(1.0/21))))
}
