package mesh

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// A materialLibrary is the materials of an OBJ file's MTL files.
type materialLibrary struct {
	*loader
	byName map[string]*mtlMaterial
	// defined has the materials in the order of the files, and used those that parts have.
	defined, used []*mtlMaterial
	// filesRead has the paths, within the root, of the files that were parsed.
	filesRead map[string]bool
	// incomplete says that a file was missing, which explains missing materials.
	incomplete bool
}

func (l *loader) readMaterialLibraries(statements []string, parts []*objPart) (*materialLibrary, error) {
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
	named := slices.ContainsFunc(parts, func(part *objPart) bool { return part.materialName != "" })
	if named && len(statements) == 0 && library.hasFile(library.namesake()) {
		if err := library.readFile(library.namesake()); err != nil {
			return nil, err
		}
	}
	// Scanners that have one material to offer often leave usemtl out.
	if !named && len(library.defined) == 1 {
		library.byName[""] = library.defined[0]
	} else if !named && len(library.defined) > 1 {
		l.skip("materials that no usemtl names")
	}
	return library, nil
}

// namesake is the MTL file named like the model, which is what a rename of both leaves.
func (m *materialLibrary) namesake() string {
	return strings.TrimSuffix(filepath.Base(m.name), filepath.Ext(m.name)) + ".mtl"
}

func (m *materialLibrary) hasFile(reference string) bool {
	_, _, err := m.readReference(m.folder.start, reference)
	return err == nil
}

// fileNames splits the argument of mtllib. The format separates files with
// spaces, but exporters also write names that hold spaces.
func (m *materialLibrary) fileNames(argument string) (names []string) {
	if m.hasFile(unquote(argument)) {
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
	if errors.Is(err, fs.ErrNotExist) && m.hasFile(m.namesake()) {
		m.warn("%q is missing, so the materials come from %q", readableName(reference), m.namesake())
		data, name, err = m.readReference(m.folder.start, m.namesake())
	}
	if err != nil {
		m.incomplete = true
		m.warn("the materials of %q are replaced by a default: %v", readableName(reference), err)
		return nil
	}
	if m.filesRead[name] {
		return nil
	}
	m.filesRead[name] = true
	var material *mtlMaterial
	for s := scan.New(plainText(data)); s.NextWord(); s.NextLine() {
		m.step(s.Line())
		keyword := strings.ToLower(string(s.Word()))
		if keyword == "newmtl" {
			const materialSize = 1024 // near enough
			if err := m.reserve(1, materialSize); err != nil {
				return err
			}
			material = m.define(s.Rest(), path.Dir(name))
		} else if material != nil {
			if err := material.parseProperty(keyword, &s); err != nil {
				m.warn("line %d of %q is left out: %s: %v", s.Line(), readableName(name), keyword, err)
			}
		}
	}
	return nil
}

func (m *materialLibrary) define(name, directory string) *mtlMaterial {
	name = readableName(name)
	material := &mtlMaterial{Material: NewMaterial(name), folder: directory}
	m.defined = append(m.defined, material)
	// The first definition wins, but a name beats one that only differs from it
	// by case, or by what may be a comment.
	if known := m.byName[name]; known == nil || known.Name != name {
		m.byName[name] = material
	}
	for _, loose := range [...]string{withoutComment(name), strings.ToLower(name)} {
		if m.byName[loose] == nil {
			m.byName[loose] = material
		}
	}
	return material
}

// find returns the material that usemtl names, or a default.
func (m *materialLibrary) find(name string) *mtlMaterial {
	name = readableName(name)
	material := cmp.Or(m.byName[name], m.byName[withoutComment(name)], m.byName[strings.ToLower(name)])
	if material == nil {
		// Blender calls the lack of a material "(null)" or "None".
		if name != "" && name != "(null)" && name != "None" && !m.incomplete {
			m.warn("material %q is not defined, and is replaced by a default", name)
		}
		material = &mtlMaterial{Material: defaultMaterial(name)}
		m.byName[name] = material
	}
	if !material.isUsed {
		material.isUsed, m.used = true, append(m.used, material)
		m.attachMaps(material)
		material.settle()
	}
	return material
}

// showInvisible serves exporters that write d for transparency, not opacity:
// nobody saves a model that is wholly invisible.
func (m *materialLibrary) showInvisible() {
	if slices.ContainsFunc(m.used, func(material *mtlMaterial) bool { return !material.Default && material.Color[3] > 0 }) {
		return
	}
	for _, material := range m.used {
		material.Color[3] = 1
		material.settle()
	}
}

func (m *materialLibrary) attachMaps(material *mtlMaterial) {
	maps := &material.maps
	maps[ColorMap] = cmp.Or(maps[ColorMap], material.ambientMap)
	for kind, place := range material.Maps() {
		line := maps[kind]
		if line == nil || line.file == "" {
			continue
		}
		reference := unquote(line.file)
		if _, _, err := m.readReference(material.folder, reference); err != nil {
			reference = unquote(withoutComment(reference))
		}
		image := m.readImage(material.folder, reference)
		if image == nil {
			continue
		}
		if *place = (&Texture{Image: image}); line.clamped {
			(*place).WrapU, (*place).WrapV = Clamp, Clamp
		}
		if material.uvs == nil {
			material.uvs = &line.uvs
		} else if line.uvs != *material.uvs {
			m.skip("-s and -o that differ between the maps of a material")
		}
	}
	for _, keyword := range material.unread {
		m.skip("%.40q maps", keyword)
	}
}
