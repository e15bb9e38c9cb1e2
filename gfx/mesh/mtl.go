package mesh

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// A materialLibrary is the materials of an OBJ file's MTL files.
type materialLibrary struct {
	*loader
	byName map[string]*mtlMaterial
	// filesRead has the paths, within the root, of the files that were parsed.
	filesRead map[string]bool
	// incomplete says that a file was missing, which explains missing materials.
	incomplete bool
}

type mtlMaterial struct {
	*Material
	// The texture is read when a part first uses the material.
	textureFolder, textureFile string
	clamped                    bool
	uvScale, uvOffset          mgl32.Vec2
	hasOpacity, hasAlphaMap    bool
}

func (l *loader) readMaterialLibraries(statements []string) (*materialLibrary, error) {
	library := &materialLibrary{loader: l, byName: map[string]*mtlMaterial{}, filesRead: map[string]bool{}}
	seen := map[string]bool{"": true}
	for _, statement := range statements {
		if seen[statement] {
			continue
		}
		seen[statement] = true
		for _, reference := range library.fileNames(statement) {
			if err := library.readFile(reference); err != nil {
				return nil, err
			}
		}
	}
	return library, nil
}

// fileNames splits the argument of mtllib. The format separates files with
// spaces, but exporters also write names that hold spaces.
func (m *materialLibrary) fileNames(argument string) (names []string) {
	if _, _, err := m.readReference(m.folder.start, unquote(argument)); err == nil {
		return []string{unquote(argument)}
	}
	var words []string
	for word := range strings.FieldsSeq(withoutComment(argument)) {
		words = append(words, word)
		if strings.EqualFold(path.Ext(strings.TrimSuffix(word, `"`)), ".mtl") {
			names, words = append(names, unquote(strings.Join(words, " "))), nil
		}
	}
	if len(words) > 0 {
		names = append(names, unquote(strings.Join(words, " ")))
	}
	return names
}

func unquote(name string) string { return strings.Trim(name, `"`) }

// withoutComment cuts a name at a '#' that Scanner.Rest took for a part of it.
func withoutComment(name string) string {
	for i := 1; i < len(name); i++ {
		if name[i] == '#' && (name[i-1] == ' ' || name[i-1] == '\t') {
			return strings.TrimSpace(name[:i])
		}
	}
	return name
}

func (m *materialLibrary) readFile(reference string) error {
	data, name, err := m.readReference(m.folder.start, reference)
	if err != nil {
		m.incomplete = true
		m.warn("the materials of %q are replaced by a default: %v", readableName(reference), err)
		return nil
	}
	if m.filesRead[name] {
		return nil
	}
	m.filesRead[name] = true
	if err := m.parse(data, path.Dir(name)); err != nil {
		return inFile(path.Join(m.folder.rootPath, name), err)
	}
	return nil
}

func (m *materialLibrary) parse(data []byte, directory string) error {
	var material *mtlMaterial
	for s := scan.New(plainText(data)); s.NextWord(); s.NextLine() {
		keyword := strings.ToLower(string(s.Word()))
		if keyword == "newmtl" {
			material = m.define(s.Rest(), directory)
		} else if material != nil {
			if err := material.parseProperty(keyword, &s); err != nil {
				return atLine(s.Line(), fmt.Errorf("%s: %w", keyword, err))
			}
		}
	}
	return nil
}

func (m *materialLibrary) define(name, directory string) *mtlMaterial {
	name = readableName(name)
	material := &mtlMaterial{Material: defaultMaterial(name), textureFolder: directory}
	material.Default = false
	// The first definition wins, but a name beats one that only differs from it
	// by what may be a comment.
	if known := m.byName[name]; known == nil || known.Name != name {
		m.byName[name] = material
	}
	if short := withoutComment(name); m.byName[short] == nil {
		m.byName[short] = material
	}
	return material
}

func (m *mtlMaterial) parseProperty(keyword string, s *scan.Scanner) error {
	switch keyword {
	case "kd":
		return m.parseColor(s)
	case "d", "tr":
		skipWord(s, "-halo")
		value, err := s.Float()
		if err != nil {
			return err
		}
		// Exporters disagree about which way Tr runs, so d decides if present.
		if keyword == "d" {
			m.Color[3], m.hasOpacity = mgl32.Clamp(finiteOrZero(float32(value)), 0, 1), true
		} else if !m.hasOpacity && value > 0 && value < 1 {
			m.Color[3] = float32(1 - value)
		}
	case "map_kd":
		m.parseTexture(s)
	case "map_d":
		m.hasAlphaMap = true
	}
	return nil
}

// skipWord moves over the next word if it is the one given.
func skipWord(s *scan.Scanner, word string) bool {
	after := *s
	if !strings.EqualFold(string(after.Word()), word) {
		return false
	}
	*s = after
	return true
}

func (m *mtlMaterial) parseColor(s *scan.Scanner) error {
	if skipWord(s, "spectral") || skipWord(s, "xyz") {
		return nil
	}
	var color mgl32.Vec3
	count, err := parseFloats(s, color[:])
	switch {
	case err != nil:
		return err
	case count == 1:
		color[1], color[2] = color[0], color[0]
	case count != 3:
		return errors.New("a colour takes one number or three")
	}
	for i, component := range color {
		m.Color[i] = max(0, finiteOrZero(component))
	}
	return nil
}

// textureOptions gives the most values that each option of a map takes.
var textureOptions = map[string]int{
	"-blendu": 1, "-blendv": 1, "-bm": 1, "-boost": 1, "-cc": 1, "-clamp": 1, "-colorspace": 1,
	"-imfchan": 1, "-texres": 1, "-type": 1, "-mm": 2, "-o": 3, "-s": 3, "-t": 3,
}

func (m *mtlMaterial) parseTexture(s *scan.Scanner) {
	m.uvScale, m.uvOffset = mgl32.Vec2{1, 1}, mgl32.Vec2{}
	for {
		after := *s
		option := strings.ToLower(string(after.Word()))
		values, isOption := textureOptions[option]
		if !isOption {
			m.textureFile = s.Rest()
			return
		}
		*s = after
		if values == 1 {
			on := strings.EqualFold(string(s.Word()), "on")
			m.clamped = m.clamped || option == "-clamp" && on
			continue
		}
		for i := range values {
			value, err := after.Float()
			if err != nil {
				break
			}
			*s = after
			if option == "-s" && i < 2 {
				m.uvScale[i] = float32(value)
			} else if option == "-o" && i < 2 {
				m.uvOffset[i] = float32(value)
			}
		}
	}
}

// find returns the material that usemtl names, or a default.
func (m *materialLibrary) find(name string) *mtlMaterial {
	name = readableName(name)
	material := m.byName[name]
	if material == nil {
		material = m.byName[withoutComment(name)]
	}
	if material == nil {
		// Blender calls the lack of a material "(null)" or "None".
		if name != "" && name != "(null)" && name != "None" && !m.incomplete {
			m.warn("material %q is not defined, and is replaced by a default", name)
		}
		material = &mtlMaterial{Material: defaultMaterial(name)}
		m.byName[name] = material
	}
	if material.textureFile != "" {
		m.attachTexture(material)
	}
	if material.Color[3] < 1 || material.hasAlphaMap && material.Texture != nil {
		material.AlphaMode = Blend
	}
	return material
}

func (m *materialLibrary) attachTexture(material *mtlMaterial) {
	reference := unquote(material.textureFile)
	material.textureFile = ""
	if _, _, err := m.readReference(material.textureFolder, reference); err != nil {
		reference = unquote(withoutComment(reference))
	}
	image := m.readImage(material.textureFolder, reference)
	if image == nil {
		return
	}
	material.Texture = &Texture{Image: image}
	if material.clamped {
		material.Texture.WrapU, material.Texture.WrapV = Clamp, Clamp
	}
	// Maya writes a black Kd beside a texture that replaces it.
	if material.Color.Vec3() == (mgl32.Vec3{}) {
		material.Color = mgl32.Vec4{1, 1, 1, material.Color[3]}
	}
}

// mapUV applies the texture's -s and -o options.
func (m *mtlMaterial) mapUV(uv mgl32.Vec2) mgl32.Vec2 {
	if m.Texture == nil {
		return uv
	}
	return mgl32.Vec2{uv[0]*m.uvScale[0] + m.uvOffset[0], uv[1]*m.uvScale[1] + m.uvOffset[1]}
}
