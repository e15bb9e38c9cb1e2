package scene

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

// Shaders get their lists of numbers in textures, which OpenGL 3.3 lets a vertex
// shader read. Uniforms would bound the joints of a skin and the size of a batch.
const (
	texelBytes = 16
	// rowTexels is also in shaders/model.glsl.
	rowTexels = 2048
	// maxTexels is as far as a float can count.
	maxTexels = 1 << 24
)

// texels is a list of four floats each.
type texels []byte

func (t texels) count() int { return len(t) / texelBytes }

// extend adds texels of any value, and returns their bytes.
func (t *texels) extend(count int) []byte {
	start := len(*t)
	*t = slices.Grow(*t, count*texelBytes)[:start+count*texelBytes]
	return (*t)[start:]
}

func putFloat(to []byte, value float32) { binary.LittleEndian.PutUint32(to, math.Float32bits(value)) }

func putTexel(to *[texelBytes]byte, x, y, z, w float32) {
	putFloat(to[0:], x)
	putFloat(to[4:], y)
	putFloat(to[8:], z)
	putFloat(to[12:], w)
}

func (t *texels) add(x, y, z, w float32) { putTexel((*[texelBytes]byte)(t.extend(1)), x, y, z, w) }

func putAffine(to *[3 * texelBytes]byte, m *affine) {
	putTexel((*[texelBytes]byte)(to[0:]), float32(m[0]), float32(m[1]), float32(m[2]), float32(m[3]))
	putTexel((*[texelBytes]byte)(to[16:]), float32(m[4]), float32(m[5]), float32(m[6]), float32(m[7]))
	putTexel((*[texelBytes]byte)(to[32:]), float32(m[8]), float32(m[9]), float32(m[10]), float32(m[11]))
}

// fillRows pads the list to the rectangle that holds it, and returns its size.
func (t *texels) fillRows() (width, height int) {
	width = min(max(t.count(), 1), rowTexels)
	height = max(1, (t.count()+rowTexels-1)/rowTexels)
	clear(t.extend(width*height - t.count()))
	return width, height
}

func listDesc(width, height int) gfx.TextureDesc {
	exact := pipeline.Sampler{U: pipeline.Clamp, V: pipeline.Clamp, Min: pipeline.Point, Mag: pipeline.Point, Mip: pipeline.Point}
	return gfx.TextureDesc{Format: texture.RGBA32F, Width: width, Height: height, Flags: gfx.TextureFlags{Sampler: exact}}
}

// A sheet has all that changes from frame to frame in one draw of a scene: instances,
// joints, morph weights and lights. It is written again once the renderer has let go.
type sheet struct {
	texels
	loans   atomic.Int32
	texture gfx.Texture
	rows    int
}

func (s *sheet) Bytes() []byte { return s.texels }

func (s *sheet) Lend() membuf.Loan { return membuf.NewLoan(s.texels, &s.loans) }

var errTooMuch = fmt.Errorf("%w: a scene's instances, joints and lights in view take more than %d MiB", gfx.ErrLimit, maxTexels*texelBytes>>20)

func (p *Painter) emptySheet() *sheet {
	// They are taken in turn, so the next has rested longest.
	p.nextSheet++
	if p.nextSheet >= len(p.sheets) {
		p.nextSheet = 0
	}
	if len(p.sheets) == 0 || p.sheets[p.nextSheet].loans.Load() > 0 {
		p.sheets = slices.Insert(p.sheets, p.nextSheet, &sheet{})
	}
	s := p.sheets[p.nextSheet]
	s.texels = s.texels[:0]
	return s
}

func (s *sheet) upload(r *gfx.Renderer) (err error) {
	if s.count() > maxTexels {
		return errTooMuch
	}
	width, height := s.fillRows()
	if height > s.rows {
		s.release(r)
		rows := min(height+height/4, maxTexels/rowTexels)
		if s.texture, err = r.CreateTexture(listDesc(rowTexels, rows), nil); err != nil {
			return err
		}
		s.rows = rows
	}
	return r.UpdateTexture(s.texture, gfx.TextureRect{Width: width, Height: height}, s, 0)
}

func (s *sheet) release(r *gfx.Renderer) {
	if s.rows > 0 {
		destroy(r, s.texture)
	}
	s.rows = 0
}
