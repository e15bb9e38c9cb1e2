// Package noop has drivers that need no device. A renderer on them checks its
// calls, and releases its loans, exactly as on OpenGL.
//
// [New] draws nothing: screenshots and read-backs are zero, and every occlusion
// query counts one sample. [NewRecorder] also keeps what it was told, for tests.
package noop

import (
	"time"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/texture"
)

// New returns a driver that does nothing.
func New() gfx.Driver { return silent{} }

// Caps returns the fixed and generous capabilities that the drivers report.
func Caps() gfx.Caps {
	caps := gfx.Caps{
		Renderer: "OPENGL", Device: "no device",
		Features: gfx.BaseFeatures | gfx.FeatureBlendIndependent | gfx.FeatureCompute | gfx.FeatureDrawIndirect |
			gfx.FeatureDrawIndirectCount | gfx.FeatureImageReadWrite | gfx.FeatureTextureCubeArray,
		Limits: gfx.Limits{DeviceLimits: gfx.DeviceLimits{
			TextureSize: 16384, Texture3DSize: 2048, TextureLayers: 2048, Attachments: gfx.MaxAttachments, Samples: 16,
			StorageBindings: gfx.MaxStages, ImageBindings: gfx.MaxStages, DispatchGroups: 65535,
		}},
	}
	for format := range texture.Formats() {
		caps.Formats[format] = gfx.PossibleUses(format)
	}
	return caps
}

type silent struct{}

func (silent) Open() (gfx.Caps, error)                         { return Caps(), nil }
func (silent) Close()                                          {}
func (silent) Check() error                                    { return nil }
func (silent) CreateBuffer(gfx.ID, int, []byte)                {}
func (silent) UpdateBuffer(gfx.ID, int, []byte)                {}
func (silent) CreateTexture(gfx.ID, *gfx.TextureStorage, bool) {}
func (silent) UpdateTexture(gfx.ID, gfx.Region, []byte, int)   {}
func (silent) CreateFrameBuffer(gfx.ID, []gfx.Target)          {}
func (silent) CreateSurface(gfx.ID, gfx.SurfaceDesc)           {}
func (silent) CheckWindow(gfx.Window) error                    { return nil }
func (silent) Label(gfx.ID, string)                            {}
func (silent) Destroy(gfx.ID)                                  {}
func (silent) BeginFrame(*gfx.FrameSettings)                   {}
func (silent) BeginPass(*gfx.Pass)                             {}
func (silent) Blit(*gfx.Copy)                                  {}
func (silent) Draw(*gfx.Draw)                                  {}
func (silent) Dispatch(*gfx.Draw)                              {}
func (silent) EndFrame(*gfx.TextGrid)                          {}
func (silent) ReadSurface(_ gfx.ID, pixels []byte)             { clear(pixels) }
func (silent) ReadTexture(_ gfx.ID, _ int, data []byte)        { clear(data) }
func (silent) QueryResult(gfx.ID) int                          { return 1 }
func (silent) Time([]time.Duration) time.Duration              { return 0 }
func (silent) Present()                                        {}

func (silent) CreateProgram(gfx.ID, []gfx.Stage, func(string) gfx.UniformRef) error { return nil }
