package bgfx

import (
	"strings"
	"time"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var queryFuncs = []lua.Func{
	declare.Func("get_caps() -> { rendererType: string, device: string, homogeneousDepth: boolean, originBottomLeft: boolean, "+
		"vendorId: string|integer, deviceId: integer, gpu: table[], supported: table<string, boolean>, "+
		"formats: table<string, table<string, boolean>>, limits: table<string, integer> }", getCaps, "Describes what the device can do."),
	declare.Func("get_stats(what: string, into?: table) -> table", getStats,
		"Fills a table with the groups that the letters name: s size, d debug text, c calls, p primitives, n numbers of resources, "+
			"m memory, t times, v views. Counters describe the last frame that was executed."),
	declare.Func("get_memory() -> integer", getMemory, "Returns about how many bytes the recorded frames hold."),
	declare.Func("request_screenshot(target?: FrameBuffer, name?: string)", requestScreenshot,
		"Captures the back buffer, or a frame buffer's first colour attachment, at the end of this frame. The picture arrives with the second frame from now."),
	declare.Func("get_screenshot() -> name?: string, width: integer, height: integer, pitch: integer, pixels: string", getScreenshot,
		"Takes the oldest capture, or returns no values. Pixels are the bytes B, G, R, A, top row first.",
		declare.Form("(as_pointer: true) -> name?: string, width: integer, height: integer, pitch: integer, pixels: Pointer, size: integer",
			"Gives the pixels as a pointer.")),
}

const statLetters = "sdcpnmtv"

func getStats(L *lua.State, args lua.Args) lua.Value {
	r, what, result := rendererOf(L), args.String(1), record{L, args.OptTable(2)}
	for _, letter := range what {
		if !strings.ContainsRune(statLetters, letter) {
			args.Errorf(1, "unknown letter %q; expected any of %s", letter, statLetters)
		}
	}
	if result.Table == nil {
		result = newRecord(L)
	}
	stats := r.FrameStats()
	for _, letter := range statLetters {
		if strings.ContainsRune(what, letter) {
			putStats(result, r, &stats, letter)
		}
	}
	return result.Value()
}

var (
	primitiveStatNames = [pipeline.PrimitiveCount]string{
		pipeline.Triangles: "numTriList", pipeline.TriangleStrip: "numTriStrip", pipeline.Lines: "numLineList",
		pipeline.LineStrip: "numLineStrip", pipeline.Points: "numPointList",
	}
	resourceStatNames = [gfx.KindCount]string{
		gfx.KindVertexBuffer: "numVertexBuffers", gfx.KindDynamicVertexBuffer: "numDynamicVertexBuffers",
		gfx.KindIndexBuffer: "numIndexBuffers", gfx.KindDynamicIndexBuffer: "numDynamicIndexBuffers",
		gfx.KindIndirectBuffer: "numIndirectBuffers", gfx.KindTexture: "numTextures", gfx.KindFrameBuffer: "numFrameBuffers",
		gfx.KindShader: "numShaders", gfx.KindProgram: "numPrograms", gfx.KindUniform: "numUniforms",
		gfx.KindOcclusionQuery: "numOcclusionQueries",
	}
)

func putStats(result record, r *gfx.Renderer, stats *gfx.FrameStats, letter rune) {
	switch letter {
	case 's':
		width, height := r.Size()
		result.putInt("width", width)
		result.putInt("height", height)
	case 'd':
		columns, rows := r.TextSize()
		result.putInt("textWidth", columns)
		result.putInt("textHeight", rows)
	case 'c':
		result.putInt("numDraw", stats.Draws)
		result.putInt("numBlit", stats.Blits)
		result.putInt("numCompute", stats.Dispatches)
		result.putInt("maxGpuLatency", 1) // the render thread is always one frame behind
	case 'p':
		for primitive, name := range primitiveStatNames {
			result.putInt(name, stats.Primitives[primitive])
		}
	case 'n', 'm':
		putResourceStats(result, r.ResourceStats(), letter == 'n')
		result.putInt("transientVbUsed", stats.TransientVertexBytes)
		result.putInt("transientIbUsed", stats.TransientIndexBytes)
	case 't':
		putTimes(result, stats.CPU, stats.GPU)
		result.putInt("fps", stats.FramesPerSecond())
	case 'v':
		putViewStats(result, stats.Views)
	}
}

func putResourceStats(result record, resources gfx.ResourceStats, counts bool) {
	result.put("textureMemoryUsed", lua.Int(resources.TextureBytes))
	result.put("rtMemoryUsed", lua.Int(resources.TargetBytes))
	if !counts {
		return
	}
	for kind := gfx.KindNone + 1; kind < gfx.KindCount; kind++ {
		result.putInt(resourceStatNames[kind], resources.Counts[kind])
	}
	result.putInt("numVertexLayouts", resources.VertexLayouts)
}

func putTimes(result record, cpu, gpu time.Duration) {
	result.put("cpu", lua.Float(cpu.Seconds()*1000))
	result.put("gpu", lua.Float(gpu.Seconds()*1000))
}

// putViewStats reuses the tables that an earlier call left.
func putViewStats(result record, views []gfx.ViewStats) {
	L := result.L
	list, ok := result.GetString("view").AsTable()
	if !ok {
		list = result.nested("view").Table
	}
	for i, view := range views {
		entry := record{L: L}
		if entry.Table, ok = list.GetInt(int64(i + 1)).AsTable(); !ok {
			entry = newRecord(L)
			list.SetInt(L, int64(i+1), entry.Value())
		}
		entry.put("name", lua.String(view.Name))
		entry.putInt("view", view.View)
		putTimes(entry, view.CPU, view.GPU)
	}
	for i := int64(len(views) + 1); !list.GetInt(i).IsNil(); i++ {
		list.SetInt(L, i, lua.Nil)
	}
}

func getMemory(L *lua.State, _ lua.Args) lua.Value { return integer(rendererOf(L).HostMemory()) }

func requestScreenshot(L *lua.State, args lua.Args) lua.Value {
	return done(L, WithRoom(L, func(r *gfx.Renderer) error { return r.RequestScreenshot(targetArg(args, 1), args.OptString(2, "")) }))
}

func getScreenshot(L *lua.State, args lua.Args) lua.Value {
	shot := rendererOf(L).Screenshot()
	if shot == nil {
		return L.Return()
	}
	results := []lua.Value{lua.String(shot.Name), integer(shot.Width), integer(shot.Height), integer(4 * shot.Width)}
	if args.Bool(1) {
		return L.Return(append(results, buffer.ConstantPointer(L, shot.Pixels), integer(len(shot.Pixels)))...)
	}
	return L.Return(append(results, L.AdoptString(shot.Pixels))...)
}
