//go:build cgo

package opengl

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// device is what the context has beyond OpenGL 3.3. An address alone proves
// nothing: EGL and GLX give one for any name.
type device struct {
	version    int // 45 for 4.5
	extensions map[string]bool

	debugLog, copyImage, clearTexture, stencilSampling, indirectCount, blitDecodes bool
	anisotropy                                                                     float32
	// textureSamples is the most in a texture that is read per sample.
	textureSamples int
}

const (
	computeVersion       = 43
	textureMaxAnisotropy = 0x84FE
	maxAnisotropy        = 0x84FF
)

// has reports whether a feature is there, by the version that made it core or as an extension.
func (dev *device) has(version int, extension string) bool {
	return version != 0 && dev.version >= version || dev.extensions["GL_"+extension]
}

// glslVersion keeps up with the context, so that shaders can use the features that it reports.
func (dev *device) glslVersion() int { return 10 * min(dev.version, computeVersion) }

func integer(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

func description(name uint32) string { return gl.GoStr(gl.GetString(name)) }

func queryDevice() (device, error) {
	dev := device{version: 10*integer(gl.MAJOR_VERSION) + integer(gl.MINOR_VERSION), extensions: map[string]bool{}}
	for i := range integer(gl.NUM_EXTENSIONS) {
		dev.extensions[gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))] = true
	}
	if dev.version < 33 || !dev.has(42, "ARB_texture_storage") {
		return dev, fmt.Errorf("OpenGL 3.3 with ARB_texture_storage is needed, but %s has %s", description(gl.RENDERER), description(gl.VERSION))
	}
	dev.debugLog, dev.copyImage = dev.has(43, "KHR_debug"), dev.has(43, "ARB_copy_image")
	dev.clearTexture, dev.stencilSampling = dev.has(44, "ARB_clear_texture"), dev.has(43, "ARB_stencil_texturing")
	dev.textureSamples = min(integer(gl.MAX_COLOR_TEXTURE_SAMPLES), integer(gl.MAX_DEPTH_TEXTURE_SAMPLES))
	dev.indirectCount, dev.blitDecodes = dev.has(0, "ARB_indirect_parameters"), dev.version >= 44
	if dev.has(46, "EXT_texture_filter_anisotropic") || dev.has(46, "ARB_texture_filter_anisotropic") {
		gl.GetFloatv(maxAnisotropy, &dev.anisotropy)
	}
	return dev, nil
}

func (d *backend) probeCaps() driver.Caps {
	dev := &d.device
	caps := driver.Caps{
		Renderer: "OPENGL", Device: fmt.Sprintf("%s, OpenGL %d.%d", description(gl.RENDERER), dev.version/10, dev.version%10),
		VendorID: vendorID(description(gl.RENDERER) + " " + description(gl.VENDOR)), Features: driver.BaseFeatures,
		HomogeneousDepth: true, OriginBottomLeft: true,
	}
	limits := &caps.Limits
	limits.TextureSize = min(integer(gl.MAX_TEXTURE_SIZE), integer(gl.MAX_CUBE_MAP_TEXTURE_SIZE), integer(gl.MAX_RENDERBUFFER_SIZE))
	limits.Texture3DSize, limits.TextureLayers = integer(gl.MAX_3D_TEXTURE_SIZE), integer(gl.MAX_ARRAY_TEXTURE_LAYERS)
	limits.Attachments = min(integer(gl.MAX_COLOR_ATTACHMENTS), integer(gl.MAX_DRAW_BUFFERS))
	limits.Samples = min(max(integer(gl.MAX_SAMPLES), 1), 16)
	if dev.version >= computeVersion {
		caps.Features |= driver.FeatureCompute | driver.FeatureImageReadWrite | driver.FeatureDrawIndirect
		limits.StorageBindings, limits.ImageBindings = integer(gl.MAX_SHADER_STORAGE_BUFFER_BINDINGS), integer(gl.MAX_IMAGE_UNITS)
		limits.DispatchGroups = 65535 // what OpenGL promises on every axis
	}
	for feature, present := range map[driver.Features]bool{
		driver.FeatureDrawIndirectCount:  dev.version >= computeVersion,
		driver.FeatureBlendIndependent:   dev.has(0, "ARB_draw_buffers_blend"),
		driver.FeatureTextureCubeArray:   dev.has(40, "ARB_texture_cube_map_array"),
		driver.FeatureViewportLayerArray: dev.has(0, "ARB_shader_viewport_layer_array"),
	} {
		if present {
			caps.Features |= feature
		}
	}
	for format := range texture.Formats() {
		caps.Formats[format] = d.probeFormat(format, limits.Samples)
	}
	return caps
}

func vendorID(description string) int {
	description = strings.ToLower(description)
	for _, vendor := range []struct {
		word string
		id   int
	}{
		{"llvmpipe", driver.VendorSoftware}, {"softpipe", driver.VendorSoftware}, {"swiftshader", driver.VendorSoftware},
		{"nvidia", driver.VendorNVIDIA}, {"nouveau", driver.VendorNVIDIA}, {"amd", driver.VendorAMD}, {"radeon", driver.VendorAMD},
		{"intel", driver.VendorIntel}, {"apple", driver.VendorApple},
	} {
		if strings.Contains(description, vendor.word) {
			return vendor.id
		}
	}
	return 0
}

// probeFormat finds out what can be drawn into by trying it, which works on every version.
func (d *backend) probeFormat(format texture.Format, samples int) driver.FormatCaps {
	const multisampled = driver.FormatFrameBufferMSAA | driver.FormatMSAA
	info, uses := &formats[format], driver.PossibleUses(format)
	if info.internal == 0 || info.extension != "" && !d.device.has(info.core, info.extension) {
		return 0
	}
	if d.device.version < computeVersion {
		uses &^= driver.FormatImageRead | driver.FormatImageWrite
	}
	if uses&driver.FormatFrameBuffer != 0 && !d.canDrawInto(format, 0) {
		uses &^= driver.FormatFrameBuffer | multisampled | driver.FormatMipGeneration
	}
	if uses&multisampled != 0 && (format.IsInteger() && integer(gl.MAX_INTEGER_SAMPLES) < samples || !d.canDrawInto(format, min(samples, 4))) {
		uses &^= multisampled
	}
	if uses&driver.FormatMSAA != 0 && d.device.textureSamples < samples {
		uses &^= driver.FormatMSAA
	}
	return uses
}

func (d *backend) canDrawInto(format texture.Format, samples int) bool {
	storage, probe := d.generate(gl.GenRenderbuffers), d.generate(gl.GenFramebuffers)
	defer d.remove(gl.DeleteRenderbuffers, storage)
	defer d.remove(gl.DeleteFramebuffers, probe)
	gl.BindRenderbuffer(gl.RENDERBUFFER, storage)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(samples), formats[format].internal, 1, 1)
	gl.BindFramebuffer(gl.FRAMEBUFFER, probe)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachmentPoint(format, 0), gl.RENDERBUFFER, storage)
	if format.IsDepth() {
		selectColors(0)
	}
	complete := gl.CheckFramebufferStatus(gl.FRAMEBUFFER) == gl.FRAMEBUFFER_COMPLETE
	takeErrors()
	return complete
}
