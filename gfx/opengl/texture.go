//go:build cgo

package opengl

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

const textureCubeMapArray = 0x9009

type textureObject struct {
	driver.TextureStorage
	// name is 0 for a multisampled texture that is never read.
	name, target, internal uint32
	// multisampled has the storage that draws go to, for each surface that was ever attached.
	multisampled map[[2]int]uint32
	// averaged says that this storage is textures, which a shader resolves, and not render buffers.
	averaged bool
	// asFloat is the copy through which a depth texture is read as an image.
	asFloat      *textureObject
	readsStencil bool
	// written says that a clear, an update, a blit or a draw may have left a depth other than 0.
	written bool
}

func (t *textureObject) extent(mip int) driver.Region { return driver.LevelRegion(&t.Shape, mip) }

// resolves reports whether draws go to other storage than the texture's own.
func (t *textureObject) resolves() bool { return t.Samples > 1 && !t.PerSample }

// boxed reports whether OpenGL addresses the texture with three coordinates.
func (t *textureObject) boxed() bool { return t.Volume || t.Layers > 1 }

// flatTarget is the target of slice z of a texture that is not boxed.
func (t *textureObject) flatTarget(z int) uint32 {
	if t.Cube {
		return gl.TEXTURE_CUBE_MAP_POSITIVE_X + uint32(z)
	}
	return t.target
}

func targetOf(s *driver.TextureStorage) uint32 {
	switch {
	case s.PerSample:
		return gl.TEXTURE_2D_MULTISAMPLE
	case s.Volume:
		return gl.TEXTURE_3D
	case s.Cube && s.Layers > 1:
		return textureCubeMapArray
	case s.Cube:
		return gl.TEXTURE_CUBE_MAP
	case s.Layers > 1:
		return gl.TEXTURE_2D_ARRAY
	}
	return gl.TEXTURE_2D
}

func (d *backend) CreateTexture(id driver.ID, desc *driver.TextureStorage, filled bool) {
	d.Destroy(id)
	d.object(id).texture = d.newTexture(desc, filled)
}

func (d *backend) newTexture(desc *driver.TextureStorage, filled bool) *textureObject {
	info := &formats[desc.Format]
	t := &textureObject{TextureStorage: *desc, target: targetOf(desc), internal: info.internal}
	if desc.SRGB {
		t.internal = info.srgb
	} else if desc.Signed && info.signed != 0 {
		t.internal = info.signed
	}
	t.averaged = t.SRGB && !d.device.blitDecodes && t.Samples <= d.device.textureSamples
	if t.resolves() && t.WriteOnly {
		return t
	}
	t.name = d.generate(gl.GenTextures)
	d.edit(t)
	level := t.extent(0)
	width, height := int32(level.Width), int32(level.Height)
	switch {
	case t.PerSample:
		gl.TexImage2DMultisample(t.target, int32(t.Samples), t.internal, width, height, true)
		d.zeroAttachment(t.Format, func(point uint32) { gl.FramebufferTexture(gl.FRAMEBUFFER, point, t.name, 0) })
		return t
	case t.boxed():
		gl.TexStorage3D(t.target, int32(t.Mips), t.internal, width, height, int32(level.Depth))
	default:
		gl.TexStorage2D(t.target, int32(t.Mips), t.internal, width, height)
	}
	// Draws use sampler objects. These only keep an integer texture complete for copies and images.
	gl.TexParameteri(t.target, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(t.target, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	gl.TexParameteri(t.target, gl.TEXTURE_MAX_LEVEL, int32(t.Mips-1))
	if t.Format == texture.A8 || t.Swizzle != "" {
		stored := [len(texture.SwizzleSources)]int32{gl.RED, gl.GREEN, gl.BLUE, gl.ALPHA, gl.ZERO, gl.ONE}
		if t.Format == texture.A8 { // which is kept as R8
			copy(stored[:], []int32{gl.ZERO, gl.ZERO, gl.ZERO, gl.RED})
		}
		for channel, source := range t.Swizzle.Sources() {
			d.integers[channel] = stored[source]
		}
		gl.TexParameteriv(t.target, gl.TEXTURE_SWIZZLE_RGBA, &d.integers[0])
	}
	for mip := 0; mip < t.Mips && !filled; mip++ {
		d.zeroLevel(t, mip)
	}
	return t
}

// edit binds a texture for a call that is not a draw.
func (d *backend) edit(t *textureObject) {
	gl.ActiveTexture(gl.TEXTURE0)
	gl.BindTexture(t.target, t.name)
	d.stages.units[0] = unit{}
}

func (d *backend) zeroLevel(t *textureObject, mip int) {
	if info := &formats[t.Format]; d.device.clearTexture && !t.Format.IsCompressed() {
		gl.ClearTexImage(t.name, int32(mip), info.layout, info.component, nil)
		return
	}
	level := t.extent(mip)
	_, blockHeight, _ := t.Format.Block()
	band := len(zeros) / t.Format.RowSize(level.Width) * blockHeight
	for z := range level.Depth {
		for y := 0; y < level.Height; y += band {
			d.calls.upload(t, driver.Region{Mip: mip, Y: y, Z: z, Width: level.Width, Height: min(band, level.Height-y), Depth: 1}, zeros[:])
		}
	}
}

func (d *backend) destroyTexture(t *textureObject) {
	d.remove(gl.DeleteTextures, t.name)
	for _, storage := range t.multisampled {
		if t.averaged {
			d.remove(gl.DeleteTextures, storage)
		} else {
			d.remove(gl.DeleteRenderbuffers, storage)
		}
	}
	if t.asFloat != nil {
		d.destroyTexture(t.asFloat)
	}
}

func (d *backend) UpdateTexture(id driver.ID, region driver.Region, data []byte, pitch int) {
	d.objects[id].texture.written = true
	d.update(d.objects[id].texture, region, data, pitch)
}

func (d *backend) update(t *textureObject, region driver.Region, data []byte, pitch int) {
	// Packing the rows here serves every pitch and format; OpenGL's row length counts whole pixels.
	if row := t.Format.RowSize(region.Width); pitch != row || !aligned(data, t.Format) {
		rows := t.Format.Rows(region.Height) * region.Depth
		packed := d.scratchBytes(row * rows)
		for y := range rows {
			copy(packed[y*row:][:row], data[y*pitch:])
		}
		data = packed
	}
	d.edit(t)
	d.calls.upload(t, region, data)
}

func (d *backend) ReadTexture(id driver.ID, mip int, data []byte) {
	t := d.objects[id].texture
	if aligned(data, t.Format) {
		d.read(t, mip, data)
		return
	}
	staged := d.scratchBytes(len(data))
	d.read(t, mip, staged)
	copy(data, staged)
}

func (d *backend) read(t *textureObject, mip int, data []byte) {
	d.edit(t)
	info, level, parts := &formats[t.Format], t.extent(mip), 1
	if !t.boxed() {
		parts = level.Depth
	}
	size := t.Format.LevelSize(level.Width, level.Height, level.Depth/parts)
	for z := range parts {
		target, pixels := t.target, address(data[z*size:][:size])
		if !t.boxed() {
			target = t.flatTarget(z)
		}
		if t.Format.IsCompressed() {
			gl.GetCompressedTexImage(target, int32(mip), pixels)
		} else {
			gl.GetTexImage(target, int32(mip), info.layout, info.component, pixels)
		}
	}
}

func (d *backend) Blit(blit *driver.Copy) {
	to, from := d.objects[blit.Destination].texture, d.objects[blit.Source].texture
	to.written = true
	if d.target != nil && d.target.drawsInto(from) {
		d.resolve(d.target)
	}
	if !d.device.copyImage {
		d.blitThroughHost(to, from, blit)
		return
	}
	a, b := &blit.From, &blit.To
	gl.CopyImageSubData(from.name, from.target, int32(a.Mip), int32(a.X), int32(a.Y), int32(a.Z),
		to.name, to.target, int32(b.Mip), int32(b.X), int32(b.Y), int32(b.Z), int32(a.Width), int32(a.Height), int32(a.Depth))
}

// blitThroughHost is slow, but works for every format before OpenGL 4.3.
func (d *backend) blitThroughHost(to, from *textureObject, blit *driver.Copy) {
	format, level := from.Format, from.extent(blit.From.Mip)
	pitch, sliceSize := format.RowSize(level.Width), format.LevelSize(level.Width, level.Height, 1)
	data := make([]byte, sliceSize*level.Depth)
	d.read(from, blit.From.Mip, data)
	corner := format.Rows(blit.From.Y)*pitch + format.RowSize(blit.From.X)
	for z := range blit.From.Depth {
		slice := blit.To
		slice.Z, slice.Depth = slice.Z+z, 1
		d.update(to, slice, data[(blit.From.Z+z)*sliceSize+corner:], pitch)
	}
}

// depthAsFloat copies a level of a depth texture into one of R32F, which OpenGL accepts as an image.
func (d *backend) depthAsFloat(t *textureObject, mip int) *textureObject {
	if t.asFloat == nil {
		desc := driver.TextureStorage{Shape: t.Shape}
		desc.Format = texture.R32F
		t.asFloat = d.newTexture(&desc, true)
	}
	level := t.extent(mip)
	staging := d.generate(gl.GenBuffers)
	defer d.remove(gl.DeleteBuffers, staging) // which also unbinds it
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, staging)
	gl.BufferData(gl.PIXEL_PACK_BUFFER, texture.R32F.LevelSize(level.Width, level.Height, 1), nil, gl.STREAM_COPY)
	d.edit(t)
	gl.GetTexImage(gl.TEXTURE_2D, int32(mip), gl.DEPTH_COMPONENT, gl.FLOAT, nil)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, staging)
	d.edit(t.asFloat)
	gl.TexSubImage2D(gl.TEXTURE_2D, int32(mip), 0, 0, int32(level.Width), int32(level.Height), gl.RED, gl.FLOAT, nil)
	return t.asFloat
}
