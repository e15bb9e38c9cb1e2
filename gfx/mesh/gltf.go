package mesh

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	glbMagic           = "glTF"
	glbHeaderSize      = 12
	glbChunkHeaderSize = 8
)

// gltfExtensions are those that are read, or say nothing about the model.
var gltfExtensions = map[string]bool{
	"KHR_mesh_quantization": true, "KHR_meshopt_compression": true, "EXT_meshopt_compression": true,
	"EXT_mesh_gpu_instancing": true, "KHR_node_visibility": true, "KHR_lights_punctual": true,
	"KHR_texture_transform": true, "EXT_texture_webp": true, "KHR_texture_basisu": true, "MSFT_texture_dds": true,
	"KHR_materials_unlit": true, "KHR_materials_pbrSpecularGlossiness": true, "KHR_materials_emissive_strength": true,
	"KHR_draco_mesh_compression": true, "KHR_xmp": true, "KHR_xmp_json_ld": true,
}

// A gltfReader loads what the scene uses, on demand and once.
type gltfReader struct {
	*loader
	gltfDocument
	// text is the JSON, and textOffset where it starts in a GLB file, or 0.
	text       []byte
	textOffset int
	// binaryChunk is the buffer that a GLB file holds.
	binaryChunk []byte

	buffers, views map[natural][]byte
	accessors      map[natural]*accessor
	materials      map[natural]*gltfLook
	images         map[natural]*Image
	vertexSets     map[gltfVertexSource]*gltfVertices
	meshes         map[natural]*gltfLoadedMesh
	skins          map[natural]*Skin
	cameras        map[natural]*Camera
	lights         map[natural]*Light
	plain          *gltfLook
	nodes          []nodeState
	// forgiven counts the errors that became warnings.
	forgiven int
	draco    dracoCache
}

func (l *loader) readGLTF(data []byte) error {
	r := &gltfReader{
		loader: l, buffers: map[natural][]byte{}, views: map[natural][]byte{}, accessors: map[natural]*accessor{},
		materials: map[natural]*gltfLook{}, images: map[natural]*Image{}, skins: map[natural]*Skin{},
		vertexSets: map[gltfVertexSource]*gltfVertices{}, meshes: map[natural]*gltfLoadedMesh{},
		cameras: map[natural]*Camera{}, lights: map[natural]*Light{},
	}
	l.model.LinearColors = true
	if !bytes.HasPrefix(data, []byte(glbMagic)) {
		r.text = plainText(data)
	} else if err := r.splitGLB(data); err != nil {
		return err
	}
	if err := r.parseDocument(); err != nil {
		return err
	}
	l.model.Extras = r.Extras
	if err := r.addNodes(); err != nil {
		return err
	}
	if err := r.addClips(); err != nil {
		return err
	}
	return l.addPartsOfNodes()
}

func (r *gltfReader) splitGLB(data []byte) error {
	if len(data) < glbHeaderSize {
		return atByte(len(data), errors.New("the file ends within the GLB header"))
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return atByte(4, fmt.Errorf("GLB version %d is %w (only 2 is)", version, ErrUnsupported))
	}
	size := int(binary.LittleEndian.Uint32(data[8:]))
	if size > len(data) {
		return atByte(len(data), fmt.Errorf("the file ends early: its header promises %d bytes", size))
	}
	for offset := glbHeaderSize; offset+glbChunkHeaderSize <= size; {
		start := offset + glbChunkHeaderSize
		end := start + int(binary.LittleEndian.Uint32(data[offset:]))
		if end > size {
			return atByte(offset, fmt.Errorf("a chunk of %d bytes reaches past the end of the file", end-start))
		}
		switch kind := string(data[offset+4 : start]); {
		case kind == "JSON" && offset == glbHeaderSize:
			// The padding should be spaces, but some writers use zeros.
			r.text, r.textOffset = bytes.TrimRight(data[start:end], "\x00"), start
		case kind == "BIN\x00" && r.binaryChunk == nil:
			r.binaryChunk = data[start:end:end]
		}
		offset = end
	}
	if r.textOffset == 0 {
		return atByte(glbHeaderSize, errors.New("the first chunk of a GLB file must be JSON"))
	}
	return nil
}

func (r *gltfReader) unmarshal() error {
	text, document := r.text, new(gltfDocument)
	isLong := len(text) > 1<<20 && r.mayStop()
	if isLong {
		text = bytes.Clone(text) // the input is the caller's again once the load has ended
	}
	var failure error
	r.await(isLong, func() { failure = json.Unmarshal(text, document) })
	r.gltfDocument = *document
	return failure
}

func (r *gltfReader) parseDocument() error {
	const objectSize = 256 // about what a JSON object becomes
	if err := r.reserve(bytes.Count(r.text, []byte("{")), objectSize); err != nil {
		return err
	}
	err := r.unmarshal()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return r.placeAt(int(syntax.Offset)-1, fmt.Errorf("not valid glTF JSON: %w", err))
	}
	// The version comes first, because glTF 1 has other types for the same names.
	if version := r.Asset.Version; version != "" && !strings.HasPrefix(version, "2.") ||
		r.Asset.MinVersion != "" && r.Asset.MinVersion != "2.0" {
		return r.errorIn("asset", 0, fmt.Errorf("glTF version %q is %w (only 2.0 is)", max(version, r.Asset.MinVersion), ErrUnsupported))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return r.placeAt(int(mismatch.Offset)-1, fmt.Errorf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value))
	}
	if err != nil {
		return err
	}
	if r.Asset.Version == "" {
		return r.placeAt(0, errors.New("not a glTF file: asset.version is missing"))
	}
	for i, name := range r.ExtensionsRequired {
		// Without a material's extension, a model is still whole, only plainer.
		if !gltfExtensions[name] && !strings.HasPrefix(name, "KHR_materials_") {
			return r.errorIn("extensionsRequired", natural(i), fmt.Errorf("the required extension %q is %w", name, ErrUnsupported))
		}
	}
	for _, name := range append(r.ExtensionsUsed, r.ExtensionsRequired...) {
		if !gltfExtensions[name] {
			r.skip("%.60q", name)
		}
	}
	return nil
}

// forgive turns the failure of something that the model can do without into a warning.
func (r *gltfReader) forgive(what string, err error) {
	if placed, ok := errors.AsType[*Error](err); ok {
		err = placed.Err
	}
	if err != nil {
		r.forgiven++
		r.warn("%s is left out: %v", what, err)
	}
}

func valueOr[T any](given *T, absent T) T {
	if given == nil {
		return absent
	}
	return *given
}

// placeAt gives an error the place of a byte of the JSON.
func (r *gltfReader) placeAt(offset int, err error) *Error {
	offset = min(max(offset, 0), len(r.text))
	if r.textOffset > 0 {
		return atByte(r.textOffset+offset, err)
	}
	return atLine(1+bytes.Count(r.text[:offset], []byte("\n")), err)
}

// errorIn blames an element of one of the document's arrays, unless err is nil
// or has its place already.
func (r *gltfReader) errorIn(array string, index natural, err error) error {
	if _, placed := errors.AsType[*Error](err); placed || err == nil {
		return err
	}
	if r.forgiven > maxWarnings { // finding a place reads the whole text
		return nowhere(fmt.Errorf("%s[%v]: %w", array, index, err))
	}
	r.poll()
	offset, isArray := findJSONElement(r.text, array, int(index))
	if !isArray {
		return r.placeAt(offset, fmt.Errorf("%s: %w", array, err))
	}
	return r.placeAt(offset, fmt.Errorf("%s[%v]: %w", array, index, err))
}

// findJSONElement returns the offset of a top-level member's value or, if that
// is an array, of one of its elements. The text is known to be valid.
func findJSONElement(text []byte, name string, index int) (offset int, isArray bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	next := func() int { return len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], ":, \t\r\n")) }
	var skipped json.RawMessage
	for _, err := decoder.Token(); err == nil && decoder.More(); err = decoder.Decode(&skipped) {
		key, _ := decoder.Token()
		if key, _ := key.(string); !strings.EqualFold(key, name) {
			continue
		}
		offset = next()
		if opening, _ := decoder.Token(); opening != json.Delim('[') {
			return offset, false
		}
		for index > 0 && decoder.Decode(&skipped) == nil {
			index--
		}
		return next(), true
	}
	return 0, false
}

// element returns an element of one of the document's arrays.
func element[T any](elements []T, array string, index natural) (*T, error) {
	if int(index) >= len(elements) {
		return nil, fmt.Errorf("%s[%v] does not exist: the file has %d", array, index, len(elements))
	}
	return &elements[index], nil
}

// loadOnce returns what load makes of an element of one of the document's
// arrays, and remembers it.
func loadOnce[T, Result any](
	r *gltfReader, cache map[natural]Result, elements []T, array string, index natural, load func(*T) (Result, error),
) (result Result, err error) {
	if result, ok := cache[index]; ok {
		return result, nil
	}
	description, err := element(elements, array, index)
	if err != nil {
		return result, err
	}
	if result, err = load(description); err == nil {
		cache[index] = result
	}
	return result, r.errorIn(array, index, err)
}
