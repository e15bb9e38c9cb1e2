package mesh

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// A Format is a kind of mesh file.
type Format string

// The formats. GLTF includes GLB.
const (
	GLTF Format = "gltf"
	OBJ  Format = "obj"
	PLY  Format = "ply"
	STL  Format = "stl"
	BGFX Format = "bgfx"
)

var formatNames = map[string]Format{
	"gltf": GLTF, "glb": GLTF, "obj": OBJ, "ply": PLY, "stl": STL, "bgfx": BGFX, "bin": BGFX,
}

// ParseFormat returns the format with a name or file extension such as "glb".
func ParseFormat(name string) (Format, error) {
	if format, ok := formatNames[strings.ToLower(strings.TrimPrefix(name, "."))]; ok {
		return format, nil
	}
	return "", fmt.Errorf("unknown mesh format %q (expected gltf, glb, obj, ply, stl or bgfx)", name)
}

// headSize is how much of a file's start detectFormat wants.
const headSize = 64 << 10

// detectFormat trusts the extension before the contents, because a binary STL
// file may start with anything.
func detectFormat(name string, head []byte, size int) (Format, error) {
	if format, ok := formatNames[strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))]; ok {
		return format, nil
	}
	switch {
	case bytes.HasPrefix(head, []byte(glbMagic)):
		return GLTF, nil
	case hasBinarySTLSize(head, size):
		return STL, nil
	case bytes.HasPrefix(head, []byte(bgfxVertices)), bytes.HasPrefix(head, []byte(bgfxPackedVertices)):
		return BGFX, nil
	}
	words := scan.New(plainText(head))
	// OBJ has no signature, and may start with pages of comments.
	if !words.NextWord() && size > len(head) {
		return OBJ, nil
	}
	switch word := strings.ToLower(string(words.Word())); {
	case strings.HasPrefix(word, "{"):
		return GLTF, nil
	case word == "ply":
		return PLY, nil
	case strings.HasPrefix(word, "solid"):
		return STL, nil
	case objKeywords[word]:
		return OBJ, nil
	}
	return "", fmt.Errorf("the format is %w (expected glTF, GLB, OBJ, PLY, STL or bgfx .bin)", ErrUnsupported)
}

const byteOrderMark = "\ufeff"

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

var utf16WithMark = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)

// plainText returns a text without its byte-order mark. Only UTF-16 is copied.
func plainText(text []byte) []byte {
	if isUTF16(text) {
		text, _ = utf16WithMark.NewDecoder().Bytes(text) // bad units become U+FFFD, not errors
	}
	return bytes.TrimPrefix(text, []byte(byteOrderMark))
}
