// Knot writes the OBJ file of the mesh sample: a torus knot with vertex colours.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/go-gl/mathgl/mgl64"
)

//go:generate go run .

const (
	// assetPath starts from this folder, where go generate and go test run.
	assetPath = "../../assets/knot.obj"

	// The curve goes around the torus's axis and through its hole this often.
	turnsAround, turnsThrough = 3, 4

	rings, sides = 400, 20
	tubeRadius   = 0.47
)

// palette is a loop of sRGB colours.
var palette = []mgl64.Vec3{
	{1, 0.76, 0.2}, {1, 0.42, 0.24}, {0.93, 0.22, 0.5}, {0.52, 0.34, 0.95}, {0.16, 0.6, 1}, {0.15, 0.88, 0.74},
}

func main() {
	if err := os.WriteFile(assetPath, knot(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// curve returns the point a fraction t along the knot, and the normal there of
// the torus that it lies on.
func curve(t float64) (point, normal mgl64.Vec3) {
	x, y := math.Sincos(2 * math.Pi * turnsAround * t)
	up, out := math.Sincos(2 * math.Pi * turnsThrough * t)
	normal = mgl64.Vec3{out * x, out * y, up}
	return mgl64.Vec3{x, y, 0}.Mul(2.1).Add(normal.Mul(1.05)), normal
}

func color(t float64) mgl64.Vec3 {
	whole, blend := math.Modf(t * float64(len(palette)))
	from, to := palette[int(whole)], palette[(int(whole)+1)%len(palette)]
	return from.Add(to.Sub(from).Mul(blend))
}

// decimal rounds a number without ever writing "-0".
func decimal(value float64) float64 { return float64(int(math.Round(value*1000))) / 1000 }

func knot() []byte {
	var obj bytes.Buffer
	obj.WriteString("# Written by samples/internal/knot. The normals are left to the loader.\no knot\ns 1\n")
	for ring := range rings {
		t := float64(ring) / rings
		center, normal := curve(t)
		ahead, _ := curve(t + 1e-4)
		sideways := ahead.Sub(center).Cross(normal).Normalize()
		c := color(t)
		for side := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
			p := center.Add(normal.Mul(tubeRadius * cos)).Add(sideways.Mul(tubeRadius * sin))
			fmt.Fprintln(&obj, "v", decimal(p[0]), decimal(p[1]), decimal(p[2]), decimal(c[0]), decimal(c[1]), decimal(c[2]))
		}
	}
	number := func(ring, side int) int { return 1 + ring%rings*sides + side%sides }
	for ring := range rings {
		for side := range sides {
			fmt.Fprintln(&obj, "f", number(ring, side), number(ring, side+1), number(ring+1, side+1), number(ring+1, side))
		}
	}
	return obj.Bytes()
}
