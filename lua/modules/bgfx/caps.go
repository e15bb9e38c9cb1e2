package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/lua"
)

func getCaps(L *lua.State, _ lua.Args) lua.Value {
	caps, result := rendererOf(L).Caps(), newRecord(L)
	result.put("rendererType", lua.String(caps.Renderer))
	result.put("device", lua.String(caps.Device))
	result.put("homogeneousDepth", lua.Bool(caps.HomogeneousDepth))
	result.put("originBottomLeft", lua.Bool(caps.OriginBottomLeft))
	vendor := integer(caps.VendorID)
	if name := vendorNames[caps.VendorID]; name != "" {
		vendor = lua.String(name)
	}
	gpu := newRecord(L)
	for _, r := range []record{result, gpu} {
		r.put("vendorId", vendor)
		r.putInt("deviceId", caps.DeviceID)
	}
	result.put("gpu", listOf(L, gpu.Value()))

	supported, formats, limits := result.nested("supported"), result.nested("formats"), result.nested("limits")
	for name, has := range caps.Features.All() {
		supported.put(name, lua.Bool(has))
	}
	for format := range texture.Formats() {
		uses := formats.nested(format.String())
		for name, has := range caps.Formats[format].All() {
			if has {
				uses.put(name, lua.True)
			}
		}
	}
	putLimits(limits, &caps.Limits)
	return result.Value()
}

var vendorNames = map[int]string{
	driver.VendorSoftware: "SOFTWARE_RASTERIZER", driver.VendorAMD: "AMD", driver.VendorNVIDIA: "NVIDIA", driver.VendorIntel: "INTEL",
}

func putLimits(result record, l *gfx.Limits) {
	for _, limit := range []struct {
		name  string
		value int
	}{
		{"maxDrawCalls", l.Draws}, {"maxBlits", l.Blits}, {"maxTextureSize", l.TextureSize},
		{"maxTextureLayers", l.TextureLayers}, {"maxViews", gfx.MaxViews}, {"maxFrameBuffers", l.FrameBuffers},
		{"maxFBAttachments", l.Attachments}, {"maxPrograms", l.Programs}, {"maxShaders", l.Shaders},
		{"maxTextures", l.Textures}, {"maxTextureSamplers", driver.MaxStages},
		{"maxComputeBindings", min(l.StorageBindings, l.ImageBindings)},
		{"maxVertexLayouts", l.Buffers}, {"maxVertexStreams", driver.MaxStreams},
		{"maxIndexBuffers", l.Buffers}, {"maxVertexBuffers", l.Buffers},
		{"maxDynamicIndexBuffers", l.Buffers}, {"maxDynamicVertexBuffers", l.Buffers},
		{"maxUniforms", l.Uniforms}, {"maxOcclusionQueries", l.OcclusionQueries}, {"maxEncoders", l.Encoders},
		{"transientVbSize", l.TransientVertexBytes}, {"transientIbSize", l.TransientIndexBytes},
	} {
		result.putInt(limit.name, limit.value)
	}
}
