// Package noop has drivers that need no device. A renderer on them checks its
// calls, and releases its loans, exactly as on OpenGL.
//
// [New] draws nothing: screenshots and read-backs are zero, and every occlusion
// query counts one sample. [NewRecorder] also keeps what it was told, for tests.
package noop

import (
	"time"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// New returns a driver that does nothing.
func New() driver.Driver { return silent{} }

// Caps returns the fixed and generous capabilities that the drivers report. The name and the
// conventions are OpenGL's, so that scripts choose the same shaders and matrices for both.
func Caps() driver.Caps {
	caps := driver.Caps{
		Renderer: "OPENGL", Device: "no device", HomogeneousDepth: true, OriginBottomLeft: true, Blank: true,
		Features: driver.BaseFeatures | driver.FeatureBlendIndependent | driver.FeatureCompute | driver.FeatureDrawIndirect |
			driver.FeatureDrawIndirectCount | driver.FeatureImageReadWrite | driver.FeatureTextureCubeArray,
		Limits: driver.Limits{
			TextureSize: 16384, Texture3DSize: 2048, TextureLayers: 2048, Attachments: driver.MaxAttachments, Samples: 16,
			StorageBindings: driver.MaxStages, ImageBindings: driver.MaxStages, DispatchGroups: 65535,
		},
	}
	for format := range texture.Formats() {
		caps.Formats[format] = driver.PossibleUses(format)
	}
	return caps
}

type silent struct{}

func (silent) Open() (driver.Caps, error)                            { return Caps(), nil }
func (silent) Close()                                                {}
func (silent) Warnings() []string                                    { return nil }
func (silent) Check() error                                          { return nil }
func (silent) CreateBuffer(driver.ID, int, []byte)                   {}
func (silent) UpdateBuffer(driver.ID, int, []byte)                   {}
func (silent) CreateTexture(driver.ID, *driver.TextureStorage, bool) {}
func (silent) UpdateTexture(driver.ID, driver.Region, []byte, int)   {}
func (silent) CreateFrameBuffer(driver.ID, []driver.Target)          {}
func (silent) CreateSurface(driver.ID, driver.SurfaceDesc)           {}
func (silent) CheckWindow(driver.Window) error                       { return nil }
func (silent) Label(driver.ID, string)                               {}
func (silent) Destroy(driver.ID)                                     {}
func (silent) BeginFrame(*driver.FrameSettings)                      {}
func (silent) BeginView(int, string)                                 {}
func (silent) EndPass()                                              {}
func (silent) BeginPass(*driver.Pass)                                {}
func (silent) Blit(*driver.Copy)                                     {}
func (silent) Draw(*driver.Draw)                                     {}
func (silent) Dispatch(*driver.Draw)                                 {}
func (silent) EndFrame(*driver.TextGrid)                             {}
func (silent) ReadSurface(_ driver.ID, pixels []byte)                { clear(pixels) }
func (silent) ReadTexture(_ driver.ID, _ int, data []byte)           { clear(data) }
func (silent) QueryResult(driver.ID) int                             { return 1 }
func (silent) Time([]time.Duration) time.Duration                    { return 0 }
func (silent) Present()                                              {}

func (silent) CreateProgram(driver.ID, []driver.Stage, func(string) driver.Uniform) error { return nil }
