package shader

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

const (
	oldestCore = 330 // the first GLSL version that every core context takes
	newestCore = 430

	// The replacements are as long as the originals, so that a driver's columns stay right.
	fragColor = "lg_FragColor"
	fragData  = "lg_FragData"
	innerMain = "lg_m"
)

// GLSL returns the text to compile on a core context whose GLSL version is given, from 330 to 430.
//
// Text that names version 330 or later is compiled as written. Any other text, old, current or
// GLSL ES, is given the context's version, and the words that a core profile dropped (attribute,
// varying, texture2D, gl_FragColor…) are replaced, as are names that it has since reserved (see
// [SourceName]). Every line keeps its number.
func (s *Shader) GLSL(version int) string {
	lines := scan(s.Source)
	stated := statedVersion(lines)
	out := rewriter{source: s.Source}
	if len(lines) > 0 && lines[0].directive() == "version" {
		first := lines[0]
		if stated >= oldestCore {
			if s.Container != 0 && s.Stage == Compute {
				out.insertLines(first.end, computeMacros())
			}
			return out.finish()
		}
		lines = lines[1:]
		out.skipTo(first.tokens[len(first.tokens)-1].end())
	}

	fmt.Fprintf(&out.text, "#version %d core\n", version)
	for _, later := range laterFeatures {
		if version < later.version && mentions(lines, later.words...) {
			fmt.Fprintf(&out.text, "#extension %s : enable\n", later.extension)
		}
	}
	renames := s.renames(lines)
	if stated != 0 {
		renames["__VERSION__"] = strconv.Itoa(stated)
	}
	for _, name := range impliedMacros(stated) {
		if mentions(lines, name) { // a text may not define a name that starts with GL_
			renames[name] = "lg" + name[2:]
			fmt.Fprintf(&out.text, "#define %s 1\n", renames[name])
		}
	}
	for _, shadow := range [][2]string{{"shadow2D", "texture"}, {"shadow2DProj", "textureProj"}} {
		if mentions(lines, shadow[0], shadow[0]+"EXT") && renames[shadow[0]] != "" {
			fmt.Fprintf(&out.text, "#define %s(s, c) vec4(%s(s, c))\n", renames[shadow[0]], shadow[1])
		}
	}
	out.insertLines(out.copied, "")

	outputs, outputsAfter := s.outputDeclarations(), lastLeadingLine(lines)
	if outputs != "" && outputsAfter < 0 {
		out.insertLines(out.copied, outputs)
	}
	for i, l := range lines {
		if l.directive() == "extension" && slices.Contains(coreExtensions, l.word(2)) {
			for _, t := range l.tokens {
				out.replace(t, "")
			}
		} else {
			out.rename(l, renames)
		}
		if outputs != "" && i == outputsAfter {
			out.insertLines(l.end, outputs)
		}
	}
	if s.broadcasts {
		return out.finish() + broadcastingMain
	}
	return out.finish()
}

// broadcastingMain gives gl_FragColor to every attachment, as older GLSL does. The first line feed may only end a comment.
var broadcastingMain = fmt.Sprintf(`

layout(location = 0) out vec4 lg_colors[%d];
void main() { %s(); lg_colors = vec4[](%s); }
`, maxOutputs, innerMain, strings.Repeat(", "+fragColor, maxOutputs)[2:])

func (s *Shader) outputDeclarations() (declarations string) {
	if s.broadcasts {
		return "vec4 " + fragColor + ";\n"
	}
	if s.fragColor {
		declarations = "layout(location = 0) out vec4 " + fragColor + ";\n"
	}
	if s.fragData != 0 {
		declarations += fmt.Sprintf("layout(location = 0) out vec4 %s[%d];\n", fragData, bits.Len8(s.fragData))
	}
	return declarations
}

// statedVersion returns the number after #version, or 0.
func statedVersion(lines []line) (version int) {
	if len(lines) > 0 && lines[0].directive() == "version" {
		version, _ = strconv.Atoi(lines[0].word(2))
	}
	return version
}

// coreExtensions are those of GLSL ES and older GLSL that a core profile has without knowing their names.
var coreExtensions = strings.Fields(`GL_OES_standard_derivatives GL_OES_texture_3D GL_EXT_shader_texture_lod GL_EXT_frag_depth
	GL_EXT_draw_buffers GL_NV_draw_buffers GL_EXT_shadow_samplers GL_EXT_texture_array GL_ARB_shader_texture_lod GL_ARB_draw_buffers
	GL_OES_sample_variables GL_OES_shader_multisample_interpolation GL_OES_shader_image_atomic GL_OES_texture_storage_multisample_2d_array
	GL_OES_gpu_shader5 GL_EXT_gpu_shader5 GL_OES_shader_io_blocks GL_EXT_shader_io_blocks GL_OES_texture_buffer GL_EXT_texture_buffer
	GL_OES_texture_cube_map_array GL_EXT_texture_cube_map_array GL_NV_shader_noperspective_interpolation GL_EXT_separate_shader_objects
	GL_EXT_shader_implicit_conversions GL_EXT_shader_non_constant_global_initializers GL_EXT_conservative_depth GL_EXT_clip_cull_distance
	GL_NV_image_formats`)

// laterFeatures are those that a device older than their version may have as an extension.
var laterFeatures = []struct {
	version   int
	extension string
	words     []string
}{
	{400, "GL_ARB_texture_cube_map_array", []string{"samplerCubeArray", "isamplerCubeArray", "usamplerCubeArray", "samplerCubeArrayShadow"}},
	{420, "GL_ARB_shading_language_420pack", []string{"binding"}},
}

// impliedMacros returns those that a text of some version expects, and that a core profile does not define.
func impliedMacros(stated int) []string {
	switch {
	case stated >= oldestCore:
		return nil
	case stated == 100 || stated >= 300:
		return append([]string{"GL_ES"}, coreExtensions...)
	}
	return coreExtensions
}

// renames maps each word that a core profile lacks to its replacement.
func (s *Shader) renames(lines []line) map[string]string {
	names := map[string]string{
		"attribute": "in", "varying": "in",
		"shadow2D": "lg_shadow2D", "shadow2DEXT": "lg_shadow2D",
		"shadow2DProj": "lg_shadow2DProj", "shadow2DProjEXT": "lg_shadow2DProj",
	}
	if s.Stage == Vertex {
		names["varying"] = "out"
	}
	if s.Stage == Fragment {
		names["gl_FragColor"], names["gl_FragData"], names["gl_FragDepthEXT"] = fragColor, fragData, "gl_FragDepth"
	}
	if s.broadcasts {
		names["main"] = innerMain
	}
	for _, function := range []string{"texture2D", "texture2DArray", "texture3D", "textureCube"} {
		for _, variant := range []string{"", "Lod", "Grad", "Proj", "ProjLod", "ProjGrad", "LodOffset"} {
			for _, vendor := range []string{"", "EXT", "ARB", "OES"} {
				names[function+variant+vendor] = "texture" + variant
			}
		}
	}
	renameReserved(lines, names)
	for _, l := range lines {
		if l.directive() == "define" { // the text adapts this word itself
			delete(names, l.word(2))
		}
	}
	return names
}

// lastLeadingLine returns the index of the line that declarations must follow, or -1: the last
// #extension ahead of the code, or the #endif that closes a conditional one.
func lastLeadingLine(lines []line) int {
	last, depth, closing := -1, 0, false
	for i, l := range lines {
		switch l.directive() {
		case "":
			return last
		case "if", "ifdef", "ifndef":
			depth++
		case "extension":
			last, closing = i, depth > 0
		case "endif":
			depth--
			if closing {
				last, closing = i, depth > 0
			}
		}
	}
	return last
}

// computeMacros gives what shaderc's compute output expects bgfx to define.
func computeMacros() string {
	var macros strings.Builder
	for _, function := range []string{
		"2DLod", "2DArrayLod", "3DLod", "CubeLod", "2DLodOffset", "2DArrayLodOffset", "2DGrad", "3DGrad", "CubeGrad",
	} {
		variant := function[max(strings.Index(function, "Lod"), strings.Index(function, "Grad")):]
		fmt.Fprintf(&macros, "#define texture%s texture%s\n", function, variant)
	}
	return macros.String()
}

// rewriter copies source from front to back, with changes along the way.
type rewriter struct {
	source string
	copied int
	text   strings.Builder
}

func (r *rewriter) skipTo(offset int) { r.copied = offset }

func (r *rewriter) copyTo(offset int) {
	r.text.WriteString(r.source[r.copied:offset])
	r.copied = offset
}

func (r *rewriter) replace(t token, with string) {
	r.copyTo(t.offset)
	fmt.Fprintf(&r.text, "%-*s", len(t.text), with)
	r.skipTo(t.end())
}

// insertLines adds whole lines, and then resets the driver's line count to that of the source.
func (r *rewriter) insertLines(offset int, lines string) {
	r.copyTo(offset)
	if text := r.text.String(); !strings.HasSuffix(text, "\n") {
		r.text.WriteByte('\n')
	}
	fmt.Fprintf(&r.text, "%s#line %d\n", lines, lineNumber(r.source, offset))
}

func (r *rewriter) rename(l line, renames map[string]string) {
	for i, t := range l.tokens {
		switch {
		case t.text == "texture" && l.word(i+1) == "(" && renames[ownTexture] == "": // the function, whatever else has its name
		case renames[t.text] != "":
			r.replace(t, renames[t.text])
		case declaresNDC(l.tokens[i:]):
			r.replace(t, "const")
		case t.text == "bgfx_ndc" && i >= 2 && declaresNDC(l.tokens[i-2:]):
			r.replace(t, "bgfx_ndc = vec4(2.0, 1.0, 1.0, 0.5)")
		}
	}
}

// declaresNDC spots the uniform through which current bgfx shaders learn OpenGL's clip space.
func declaresNDC(tokens []token) bool {
	return len(tokens) >= 4 && slices.EqualFunc(tokens[:4], []string{"uniform", "vec4", "bgfx_ndc", ";"},
		func(t token, want string) bool { return t.text == want })
}

func (r *rewriter) finish() string {
	r.copyTo(len(r.source))
	return r.text.String()
}
