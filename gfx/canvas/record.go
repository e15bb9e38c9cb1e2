package canvas

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"errors"
	"image"
	"math/bits"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// This file turns a layer's batches into draws when the frame ends.

// quadsPerDraw is what 16-bit indices reach.
const quadsPerDraw = 1<<14 - 1

var (
	//go:embed canvas.vert
	vertexShader string
	//go:embed canvas.frag
	fragmentShader string

	featureNames = [featureCount]string{"SOLIDS", "BOXES", "GLYPHS", "IMAGES", "IMAGE_IS_PREMULTIPLIED", "IMAGE_IS_LINEAR", "TARGET_IS_LINEAR"}

	vertexLayout = new(layout.Builder).Add(layout.Position, 3, layout.Float).Add(layout.TexCoord0, 2, layout.Float).
			AddNormalized(layout.Color0, 4, layout.Uint8).Add(layout.TexCoord1, 4, layout.Float).MustBuild()
)

// device is the resources that all layers share.
type device struct {
	indices      gfx.IndexBuffer
	image, glyph gfx.Uniform
	programs     [1 << featureCount]gfx.Program
}

func (d *device) create(r *gfx.Renderer) (err error) {
	if d.indices != 0 {
		return nil
	}
	if d.image, err = r.CreateUniform("s_canvasImage", gfx.UniformSampler, 1); err != nil {
		return err
	}
	if d.glyph, err = r.CreateUniform("s_canvasGlyphs", gfx.UniformSampler, 1); err != nil {
		return err
	}
	indices := make([]byte, 0, 12*quadsPerDraw)
	for first := range uint16(quadsPerDraw) {
		for _, corner := range [...]uint16{0, 1, 2, 0, 2, 3} {
			indices = binary.LittleEndian.AppendUint16(indices, 4*first+corner)
		}
	}
	d.indices, err = r.CreateIndexBuffer(membuf.Static(indices), 0)
	return err
}

func (d *device) program(r *gfx.Renderer, wanted features) (_ gfx.Program, err error) {
	if d.programs[wanted] == 0 {
		defines := ""
		for i, name := range featureNames {
			if wanted>>i&1 != 0 {
				defines += "#define " + name + "\n"
			}
		}
		d.programs[wanted], err = r.CreateProgramFrom([]byte(vertexShader), []byte(defines+fragmentShader))
	}
	return d.programs[wanted], err
}

func (l *Layer) record(e *gfx.Encoder) error {
	view, err := l.c.r.ViewInfo(l.view)
	if err != nil {
		return err
	}
	flat := len(l.batches)
	l.addScene(&view)
	if len(l.quads) == 0 {
		return nil
	}
	if err := errors.Join(l.c.device.create(l.c.r), l.upload()); err != nil {
		return err
	}
	for i := range l.batches {
		i, end := (flat+i)%len(l.batches), len(l.lent.quads) // the scene's come last, and go first
		if i+1 < len(l.batches) {
			end = l.batches[i+1].first
		}
		if err := l.submit(e, &view, &l.batches[i], end-l.batches[i].first); err != nil {
			return err
		}
	}
	return nil
}

// upload lends the quads, and takes back those of the last time, which the renderer is about to release.
// They go through a buffer that grows, so that the size of the transient pool sets no limit.
func (l *Layer) upload() error {
	r := l.c.r
	if info, _ := r.BufferInfo(l.vertices.Handle()); info.Count < 4*len(l.quads) {
		larger, err := r.CreateDynamicVertexBuffer(4<<bits.Len(uint(len(l.quads)-1)), vertexLayout, 0)
		if err == nil && l.vertices != 0 {
			err = r.Destroy(l.vertices)
		}
		if err != nil {
			return err
		}
		l.vertices = larger
	}
	l.quads, l.lent.quads = l.lent.quads, l.quads
	return r.Update(l.vertices.Handle(), 0, &l.lent)
}

func (l *Layer) submit(e *gfx.Encoder, view *gfx.ViewInfo, b *batch, count int) error {
	clip := b.clip.within(image.Rect(0, 0, view.Width, view.Height))
	if clip.Empty() || count == 0 {
		return nil
	}
	if view.SRGB {
		b.features |= targetIsLinear
	}
	d := &l.c.device
	program, err := d.program(l.c.r, b.features)
	blend := pipeline.BlendFunc(pipeline.One, pipeline.InverseSourceAlpha)
	if b.additive {
		blend.Destination = pipeline.One
	}
	state := (pipeline.WriteRGBA | pipeline.MSAA | pipeline.Overlay).WithBlend(blend)
	if b.testDepth {
		state = state.WithDepthTest(depthTestFor(&view.Projection))
	}
	if b.clip != initialState.clip {
		err = cmp.Or(err, e.SetScissor(view.X+clip.Min.X, view.Y+clip.Min.Y, clip.Dx(), clip.Dy()))
	}
	if b.features&hasImages != 0 {
		err = cmp.Or(err, e.SetHeldTexture(0, d.image, b.image))
	}
	if b.features&hasGlyphs != 0 {
		err = cmp.Or(err, e.SetHeldTexture(1, d.glyph, b.glyph))
	}
	err = cmp.Or(err, e.SetState(state, 0), e.SetVertexBuffer(0, l.vertices, 4*b.first, 4*count, nil), e.SetIndexBuffer(d.indices, 0, 6*count))
	if err != nil {
		return errors.Join(err, e.Discard(gfx.DiscardAll))
	}
	return e.Submit(l.view, program, 0, gfx.DiscardAll)
}
