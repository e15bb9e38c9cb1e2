package gfx

import (
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/texture"
)

// Fixed sizes.
const (
	// MaxViews is the number of views.
	MaxViews = frame.MaxViews
	// MaxBufferSize is the size of the largest buffer, in bytes.
	MaxBufferSize = 1 << 30
	// MaxUniformCount is the length of the longest uniform array.
	MaxUniformCount = frame.MaxUniformCount

	maxEncoders     = 8
	maxDraws        = 1 << 21
	maxMatrices     = 1 << 22
	maxBlits        = 1 << 16
	maxChanges      = 1 << 21
	maxUniformWords = 1 << 26
	// maxListed bounds a frame's uniform writes, and its bindings.
	maxListed     = 1 << 24
	maxCoordinate = 1<<16 - 1
)

// Caps is what the device can do.
type Caps struct {
	driver.Caps
	// Limits adds the renderer's own to those of the device.
	Limits Limits
}

func (r *Renderer) require(op string, features driver.Features) error {
	if r.caps.Features&features != features {
		return fail(op, ErrUnsupported, "the device (%s) lacks the feature %s",
			r.caps.Device, features&^r.caps.Features)
	}
	return nil
}

// Limits are the most that may exist, or be recorded in one frame.
type Limits struct {
	driver.Limits
	Draws, Blits, Matrices, Encoders int
	// Buffers applies to each kind of buffer by itself.
	Buffers                                   int
	Textures, FrameBuffers, OcclusionQueries  int
	Shaders, Programs, Uniforms               int
	TransientVertexBytes, TransientIndexBytes int
}

func newLimits(device driver.Limits, config Config) Limits {
	device.Attachments = min(device.Attachments, driver.MaxAttachments)
	device.StorageBindings = min(device.StorageBindings, driver.MaxStages)
	device.ImageBindings = min(device.ImageBindings, driver.MaxStages)
	device.TextureSize = min(device.TextureSize, texture.MaxDimension)
	device.TextureLayers = min(device.TextureLayers, texture.MaxLayers)
	return Limits{
		Limits: device, Draws: maxDraws, Blits: maxBlits, Matrices: maxMatrices, Encoders: maxEncoders,
		Buffers: 1 << 17, Textures: 1 << 16, FrameBuffers: 4096, OcclusionQueries: 1 << 14,
		Shaders: 1 << 14, Programs: 1 << 14, Uniforms: 1 << 14,
		TransientVertexBytes: config.TransientVertexBytes, TransientIndexBytes: config.TransientIndexBytes,
	}
}

func (l *Limits) of(kind Kind) int {
	switch kind {
	case KindTexture:
		return l.Textures
	case KindFrameBuffer:
		return l.FrameBuffers
	case KindShader:
		return l.Shaders
	case KindProgram:
		return l.Programs
	case KindUniform:
		return l.Uniforms
	case KindOcclusionQuery:
		return l.OcclusionQueries
	}
	return l.Buffers
}
