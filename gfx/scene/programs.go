package scene

import (
	"fmt"
	"io/fs"
	"strings"
	"unique"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/shaders"
)

// A purpose is what a program draws for.
type purpose uint8

const (
	forLight purpose = iota
	forStudio
	forShadow
	forSky
)

// A feature is something that a program has only if it needs it.
type feature uint16

// In the order of featureNames.
const (
	withNormals feature = 1 << iota
	withTangents
	withColors
	withSkin
	withMorphs
	withCuts
	withHeights
	withRoughnessInMetallic
	withGreyAlpha
)

var featureNames = [...]string{"NORMALS", "TANGENTS", "COLORS", "SKIN", "MORPHS", "CUTS", "HEIGHTS", "ROUGHNESS_WITH_METALLIC", "GREY_ALPHA"}

// A variant is everything that a program's text follows from.
type variant struct {
	purpose  purpose
	features feature
	// uvSets has a bit for each set of texture coordinates that is passed on.
	uvSets uint8
	// maps has, for each that is read, one more than the number of its set.
	maps   [mesh.MapCount]uint8
	shader unique.Handle[string]
}

type program struct {
	gfx.Program
	// err is kept, so that a script which goes on does not compile a mistake in every frame.
	err      error
	lastUsed int
}

func (v *variant) hasShader() bool { return v.shader != unique.Handle[string]{} }

// add gives the variant a feature if it is needed.
func (v *variant) add(f feature, needed bool) {
	if needed {
		v.features |= f
	}
}

// variantFor returns the least that draws a surface. A shadow needs only its outline.
func variantFor(d *draw, purpose purpose) variant {
	v, s, l := variant{purpose: purpose, shader: d.shader}, d.surface, d.look
	shades := purpose != forShadow || v.hasShader()
	hasUVs := func(set int) bool { return s.layout.Has(layout.TexCoord0 + layout.Attribute(set)) }
	for kind, place := range l.Maps() {
		givesAlpha := mesh.Map(kind) == mesh.ColorMap || mesh.Map(kind) == mesh.AlphaMap
		if l.textures[kind] != 0 && (shades || givesAlpha && d.pass.cuts()) {
			set := (*place).UVSet
			if v.maps[kind] = uint8(set + 1); hasUVs(set) {
				v.uvSets |= 1 << set
			}
		}
	}
	if v.hasShader() && hasUVs(0) {
		v.uvSets |= 1
	}
	bumpy := v.maps[mesh.NormalMap] != 0
	// A flat surface's stored normals are those of its rest.
	v.add(withNormals, shades && s.layout.Has(layout.Normal) && (!s.flat || s.shape == 0))
	v.add(withTangents, bumpy && s.layout.Has(layout.Tangent))
	v.add(withColors, s.layout.Has(layout.Color0) && (shades || d.pass.cuts()))
	v.add(withSkin, d.skinned)
	v.add(withMorphs, s.targets > 0)
	v.add(withCuts, d.pass.cuts())
	v.add(withHeights, bumpy && l.hasHeights)
	v.add(withGreyAlpha, v.maps[mesh.AlphaMap] != 0 && l.alphaIsGrey)
	v.add(withRoughnessInMetallic, v.maps[mesh.MetallicMap] != 0 && v.maps[mesh.MetallicMap] == v.maps[mesh.RoughnessMap] &&
		l.textures[mesh.MetallicMap] == l.textures[mesh.RoughnessMap])
	return v
}

func (v *variant) defines() string {
	var text, inputs, varyings, copies strings.Builder
	define := func(name, value string) { fmt.Fprintf(&text, "#define %s %s\n", name, value) }
	define([...]string{"LIGHT", "STUDIO", "SHADOW", "SKY"}[v.purpose], "")
	for i, name := range featureNames {
		if v.features&(1<<i) != 0 {
			define(name, "")
		}
	}
	if v.hasShader() {
		define("SURFACE_FUNCTION", "")
	}
	var uvs [mesh.MaxUVSets]string
	for set := range uvs {
		if uvs[set] = "vec2(0.0)"; v.uvSets&(1<<set) != 0 {
			uvs[set] = fmt.Sprint("v_uv", set)
			fmt.Fprintf(&inputs, "in vec2 a_texcoord%d; out vec2 v_uv%[1]d; ", set)
			fmt.Fprintf(&varyings, "in vec2 v_uv%d; ", set)
			fmt.Fprintf(&copies, "v_uv%d = a_texcoord%[1]d; ", set)
		}
	}
	define("UV_INPUTS", inputs.String())
	define("UV_VARYINGS", varyings.String())
	define("PASS_UVS", copies.String())
	define("FIRST_UV", uvs[0])
	for kind, set := range v.maps {
		if set != 0 {
			define(strings.ToUpper(mesh.Map(kind).String())+"_UV", uvs[set-1])
		}
	}
	return text.String()
}

// stages returns the texts of the vertex and the fragment shader.
func (v *variant) stages() (vertex, fragment []byte) {
	defines := v.defines()
	join := func(stage string, files ...string) []byte {
		text := fmt.Appendf(nil, "#pragma shader_stage(%s)\n%s", stage, defines)
		for _, name := range append([]string{"model.glsl"}, files...) {
			source, _ := fs.ReadFile(shaders.Files, name) // it is embedded
			text = append(text, source...)
		}
		return text
	}
	switch v.purpose {
	case forSky:
		return join("vertex", "sky.vert"), join("fragment", "sky.frag")
	case forShadow:
		fragment = join("fragment", "model_surface.glsl", "model.frag")
	case forStudio:
		fragment = join("fragment", "model_surface.glsl", "model_studio.glsl", "model.frag")
	case forLight:
		fragment = join("fragment", "model_surface.glsl", "model_light.glsl", "model.frag")
	}
	if v.hasShader() {
		// It comes last, with its own line numbers, and is free to use our macros' names.
		for line := range strings.Lines(string(fragment)) {
			if definition, ok := strings.CutPrefix(line, "#define "); ok {
				fragment = fmt.Appendf(fragment, "#undef %s\n", strings.Fields(definition)[0])
			}
		}
		fragment = fmt.Appendf(fragment, "#line 1\n%s\n", v.shader.Value())
	}
	return join("vertex", "model.vert"), fragment
}

func (p *Painter) program(v variant) (gfx.Program, error) {
	known, now := p.programs[v], p.r.FrameNumber()
	if known == nil {
		p.forgetShaders(now)
		known = &program{}
		if known.Program, known.err = p.r.CreateProgramFrom(v.stages()); known.err != nil && v.hasShader() {
			known.err = fmt.Errorf("the surface function: %w", known.err)
		}
		p.programs[v] = known
	}
	known.lastUsed = now
	return known.Program, known.err
}

// CheckShader reports a mistake in a surface function, which [Painter.Draw] would else find.
func (p *Painter) CheckShader(source string) error {
	_, err := p.program(variant{features: withNormals, shader: unique.Make(source)})
	return err
}

// forgetShaders drops the programs of surface functions that have gone out of use.
func (p *Painter) forgetShaders(now int) {
	const plenty, idleFrames = 64, 2
	for v, known := range p.programs {
		if len(p.programs) > plenty && v.hasShader() && now-known.lastUsed > idleFrames {
			if delete(p.programs, v); known.err == nil {
				destroy(p.r, known.Program)
			}
		}
	}
}
