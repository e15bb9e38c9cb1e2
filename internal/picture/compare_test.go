package picture

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// scene is a gradient with a disc, a checkerboard and a line of text.
type scene struct {
	text          string
	ink           uint8
	centre        float64 // of the disc
	samples       int     // on each axis of a pixel
	tint, noise   int
	boardPhase    int
	extra         image.Rectangle
	extraBrighter uint8
}

func (s scene) draw() image.Image {
	picture, random := image.NewRGBA(image.Rect(0, 0, 320, 180)), rand.New(rand.NewPCG(1, 2))
	for y := range 180 {
		for x := range 320 {
			level, covered := 40+x/8, 0
			for i := range s.samples * s.samples {
				dx := float64(x) + (float64(i%s.samples)+0.5)/float64(s.samples) - s.centre
				dy := float64(y) + (float64(i/s.samples)+0.5)/float64(s.samples) - 100.3
				if dx*dx+dy*dy < 50*50 {
					covered++
				}
			}
			level += 150 * covered / (s.samples * s.samples)
			if x > 250 && y > 100 {
				level += 100 * ((x/2 + y/2 + s.boardPhase) % 2)
			}
			if image.Pt(x, y).In(s.extra) {
				level += int(s.extraBrighter)
			}
			level += random.IntN(2*s.noise+1) - s.noise
			picture.SetRGBA(x, y, color.RGBA{uint8(level), uint8(level), uint8(level + s.tint), 255})
		}
	}
	ink := image.NewUniform(color.Gray{s.ink})
	(&font.Drawer{Dst: picture, Src: ink, Face: basicfont.Face7x13, Dot: fixed.P(8, 20)}).DrawString(s.text)
	return picture
}

func TestWhatAPersonWouldSee(t *testing.T) {
	stored := scene{text: "Score: 1250", ink: 255, centre: 160.2, samples: 2}
	for name, test := range map[string]struct {
		change func(*scene)
		seen   bool
	}{
		"rounding":            {func(s *scene) { s.tint = 3 }, false},
		"dithering":           {func(s *scene) { s.noise = 6 }, false},
		"other samples":       {func(s *scene) { s.samples = 3 }, false},
		"no multisampling":    {func(s *scene) { s.samples = 1 }, false},
		"a rounded vertex":    {func(s *scene) { s.centre += 1.0 / 16 }, false},
		"a stray pixel":       {func(s *scene) { s.extra, s.extraBrighter = image.Rect(50, 50, 51, 51), 200 }, false},
		"a tint":              {func(s *scene) { s.tint = 6 }, true},
		"a dot":               {func(s *scene) { s.extra, s.extraBrighter = image.Rect(50, 50, 52, 52), 60 }, true},
		"a faint square":      {func(s *scene) { s.extra, s.extraBrighter = image.Rect(50, 50, 58, 58), 12 }, true},
		"a hairline":          {func(s *scene) { s.extra, s.extraBrighter = image.Rect(50, 50, 70, 51), 30 }, true},
		"a moved object":      {func(s *scene) { s.centre += 1.5 }, true},
		"an inverted pattern": {func(s *scene) { s.boardPhase = 1 }, true},
		"dimmer text":         {func(s *scene) { s.ink = 160 }, true},
		"a 6 for a 5":         {func(s *scene) { s.text = "Score: 1260" }, true},
		"an 8 for a 0":        {func(s *scene) { s.text = "Score: 1258" }, true},
		"a full stop":         {func(s *scene) { s.text = "Score: 1250." }, true},
	} {
		changed := stored
		test.change(&changed)
		_, forwards := compare(stored.draw(), changed.draw())
		_, backwards := compare(changed.draw(), stored.draw())
		assert.Equal(t, []bool{test.seen, test.seen}, []bool{forwards != nil, backwards != nil}, name)
	}
}
