package gfx

import (
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// This file makes textures follow the size of the back buffer.

func (r *Renderer) sizeByRatio(ratio Ratio, back driver.SurfaceDesc) (width, height int) {
	limit := r.caps.Limits.TextureSize
	return min(ratio.of(back.Width), limit), min(ratio.of(back.Height), limit)
}

func (r *Renderer) resizedStorage(t *textureObject, back driver.SurfaceDesc) TextureInfo {
	s := t.TextureInfo
	s.Width, s.Height = r.sizeByRatio(t.Ratio, back)
	if t.fullMips {
		s.Mips = texture.FullMipCount(s.Width, s.Height, 1)
	}
	return s
}

func (r *Renderer) growthOfRatioTextures(back driver.SurfaceDesc) (bytes int) {
	for _, slot := range r.slots {
		if t, ok := slot.object.(*textureObject); ok && t.Ratio != 0 {
			resized := r.resizedStorage(t, back)
			bytes += resized.footprint() - t.size
		}
	}
	return bytes
}

func (r *Renderer) reallocateRatioTextures() {
	for _, slot := range r.slots {
		if t, ok := slot.object.(*textureObject); ok && t.Ratio != 0 {
			t.TextureInfo = r.resizedStorage(t, r.backBuffer)
			r.resize(&t.resource, t.footprint())
			r.allocate(t)
		}
	}
	for _, slot := range r.slots {
		if fb, ok := slot.object.(*frameBuffer); ok && len(fb.textures) > 0 && fb.textures[0].Ratio != 0 {
			r.assemble(fb)
		}
	}
}
