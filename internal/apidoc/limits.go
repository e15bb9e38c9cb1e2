package apidoc

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/gfx/texture"
	nativewindow "github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/luals"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/jobs"
	"github.com/luagfx/luagfx/lua/modules/window"
	"github.com/luagfx/luagfx/membuf"
)

// limits come from the constants that enforce them.
var limits = []struct {
	what string
	most int64
	unit string
}{
	{"Lua's memory, and apart from it the renderer's, unless `--memory-limit` says otherwise", luagfx.DefaultMemoryLimit >> 30, "GiB"},
	{"A coroutine's stack", lua.MaxStack, "values"},
	{"A string", lua.MaxStringLength, "bytes"},
	{"A memory buffer", membuf.MaxSize, "bytes"},
	{"A record of a layout string", layout.MaxRecordSize, "bytes"},
	{"A vertex or index buffer", gfx.MaxBufferSize >> 30, "GiB"},
	{"A texture", texture.MaxBytes, "bytes"},
	{"A side of a texture", texture.MaxDimension, "pixels"},
	{"A shader", shader.MaxSize >> 20, "MiB"},
	{"A uniform array", gfx.MaxUniformCount, "elements"},
	{"Views", gfx.MaxViews, ""},
	{"Texture and buffer stages", driver.MaxStages, ""},
	{"Vertex streams", driver.MaxStreams, ""},
	{"Attachments of a frame buffer", driver.MaxAttachments, ""},
	{"A model's files", mesh.DefaultMaxBytes >> 30, "GiB"},
	{"A model's parts", mesh.MaxParts, ""},
	{"Jobs that have been started and have not ended", jobs.MaxUnfinished, ""},
	{"Jobs inside each other", jobs.MaxDepth, ""},
	{"Open windows", window.MaxWindows, ""},
	{"A side of a window", nativewindow.MaxSize, "pixels"},
}

func writeLimits(t *luals.Text) {
	t.Line("\n## Limits\n")
	t.Line("Past a limit, a call raises an error. These are the main ones; [Limits](limits.md) has the rest.")
	t.Line("A device may allow less, which `bgfx.get_caps().limits` tells.\n")
	t.Line("| What | At most |\n|---|---|")
	numbers := message.NewPrinter(language.English)
	for _, limit := range limits {
		t.Line("| %s | %s%s |", limit.what, numbers.Sprint(limit.most), luals.Prefixed(" ", limit.unit))
	}
}
