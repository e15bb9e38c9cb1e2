package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// Every clip loops in one second, so that a cross-fade keeps the feet in step.
const keys = 16

// A gait is in radians, but for the hips' bounce.
type gait struct {
	name                             string
	stride, knee, elbow, lean, twist float64
	bounce                           float64
}

var gaits = []gait{
	{name: "idle", elbow: 0.2, twist: 0.03, bounce: 0.004},
	{name: "walk", stride: 0.48, knee: 0.85, elbow: 0.35, lean: 0.05, twist: 0.14, bounce: 0.03},
	{name: "run", stride: 0.85, knee: 1.7, elbow: 1.45, lean: 0.3, twist: 0.28, bounce: -0.04},
}

// channel samples a function of the phase, which goes once round the circle.
func (r *robot) channel(joint string, property mesh.Property, value func(phase float64) []float64) mesh.Channel {
	c := mesh.Channel{Node: r.joint(joint), Property: property}
	for key := range keys + 1 {
		c.Times = append(c.Times, float32(key)/keys)
		for _, number := range value(2 * math.Pi * float64(key%keys) / keys) {
			c.Values = append(c.Values, float32(number))
		}
	}
	return c
}

func (r *robot) turn(joint string, angles func(phase float64) (x, y, z float64)) mesh.Channel {
	return r.channel(joint, mesh.Rotation, func(phase float64) []float64 {
		x, y, z := angles(phase)
		q := mgl64.AnglesToQuat(x, y, z, mgl64.XYZ)
		return []float64{q.V[0], q.V[1], q.V[2], q.W}
	})
}

func (r *robot) addClips() {
	for _, g := range gaits {
		channels := []mesh.Channel{
			r.channel("hips", mesh.Translation, func(p float64) []float64 { return []float64{0, 0.85 + g.bounce*(math.Cos(2*p)-1), 0} }),
			r.turn("chest", func(p float64) (x, y, z float64) { return g.lean, g.twist * math.Sin(p), 0 }),
			r.turn("head", func(p float64) (x, y, z float64) { return -g.lean / 2, -g.twist * math.Sin(p), 0 }),
		}
		for _, side := range sides {
			sign := float64(side.sign)
			channels = append(channels,
				r.turn(side.name+"thigh", func(p float64) (x, y, z float64) { return -sign*g.stride*math.Sin(p) - g.knee/6, 0, 0 }),
				// A knee bends most just after its leg starts to swing forwards.
				r.turn(side.name+"shin", func(p float64) (x, y, z float64) { return g.knee * math.Pow((1+sign*math.Cos(p+0.5))/2, 2), 0, 0 }),
				r.turn(side.name+"arm", func(p float64) (x, y, z float64) { return sign * g.stride * math.Sin(p), 0, sign * 0.1 }),
				r.turn(side.name+"forearm", func(float64) (x, y, z float64) { return -g.elbow, 0, 0 }))
		}
		r.Clips = append(r.Clips, mesh.Clip{Name: g.name, Duration: 1, Channels: channels})
	}
	r.Clips = append(r.Clips, mesh.Clip{Name: "wave", Duration: 1, Channels: []mesh.Channel{
		r.turn("right arm", func(float64) (x, y, z float64) { return 0, 0, -2.2 }),
		r.turn("right forearm", func(p float64) (x, y, z float64) { return 0, 0, 0.5*math.Sin(2*p) - 0.5 }),
	}})
}
