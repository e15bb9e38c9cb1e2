// Package text reads TrueType and OpenType fonts, and shapes, wraps and measures text in them. It
// needs no renderer: package canvas draws what it lays out.
//
// Start with [Parse] or [Default], then [Font.Layout]. A font keeps caches, so it belongs to one
// goroutine, together with its fallbacks. Lengths are in ems, with y down.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font/gofont/goregular"
)

// MaxFaces limits the faces of a font, its fallbacks' included.
const MaxFaces = 256

// A Face is the glyphs of one font file.
type Face struct {
	face   *font.Face
	shaper *harfbuzz.Font
	// buffer is the face's own because it keeps every face that it has shaped in.
	buffer *harfbuzz.Buffer
	em     float32 // of one font unit
	serial uint32
}

var serials atomic.Uint32

func newFace(parsed *font.Font) *Face {
	face := font.NewFace(parsed)
	return &Face{face, newShaper(face), harfbuzz.NewBuffer(), 1 / float32(parsed.Upem()), serials.Add(1)}
}

// Serial tells the face from all others, without keeping it alive as a pointer would.
func (f *Face) Serial() uint32 { return f.serial }

// A Font is a face, followed by those that supply the characters which it lacks.
type Font struct {
	faces faceList
	// Ascent is the way from the top of a line to its baseline, and LineHeight to the next line.
	Ascent, LineHeight float32

	shapes cache
	latin  [2]*latinTable // for text without letters, and with
}

type faceList []*Face

// ResolveFace implements shaping.Fontmap.
func (faces faceList) ResolveFace(r rune) *font.Face {
	for _, f := range faces {
		if _, has := f.face.NominalGlyph(r); has {
			return f.face
		}
	}
	return faces[0].face
}

func (faces faceList) of(face *font.Face) *Face {
	return faces[max(slices.IndexFunc(faces, func(f *Face) bool { return f.face == face }), 0)]
}

func newFont(faces faceList) *Font {
	first := faces[0]
	line := first.shaper.ExtentsForDirection(harfbuzz.LeftToRight)
	return &Font{faces: faces, Ascent: (line.Ascender + line.LineGap/2) * first.em, LineHeight: (line.Ascender - line.Descender + line.LineGap) * first.em}
}

var builtIn = sync.OnceValue(func() *font.Font {
	parsed, err := parse(goregular.TTF, 0)
	if err != nil {
		panic(err)
	}
	return parsed
})

// Default returns the built-in font, Go Regular, which has Latin, Greek and Cyrillic letters.
func Default() *Font { return newFont(faceList{newFace(builtIn())}) }

// Parse reads font number index, from 0, of a TTF, OTF, WOFF or collection file. Characters that it
// lacks come from the first fallback that has them, or else from the built-in font.
func Parse(contents []byte, index int, fallbacks ...*Font) (_ *Font, err error) {
	defer survive(&err)
	parsed, err := parse(contents, index)
	if err != nil {
		return nil, err
	}
	faces := faceList{newFace(parsed)}
	for _, fallback := range fallbacks {
		// The last face of every font is the built-in one.
		if faces = append(faces, fallback.faces[:max(len(fallback.faces)-1, 1)]...); len(faces) >= MaxFaces {
			return nil, fmt.Errorf("a font may have at most %d faces, with those of its fallbacks", MaxFaces)
		}
	}
	return newFont(append(faces, newFace(builtIn()))), nil
}

// survive turns a panic of the font library, which trusts some of a file's numbers, into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the font is damaged: %v", cause)
	}
}

var errUnreadableGlyphs = errors.New("the font is damaged: its glyphs cannot be read")

func parse(contents []byte, index int) (*font.Font, error) {
	if err := checkDirectory(contents, index); err != nil {
		return nil, err
	}
	loaders, err := opentype.NewLoaders(bytes.NewReader(contents))
	if err != nil {
		return nil, fmt.Errorf("the font is damaged: %w", err)
	}
	loader := loaders[index]
	for _, name := range []string{"cmap", "head", "maxp", "hhea", "hmtx"} {
		if !loader.HasTable(opentype.MustNewTag(name)) {
			return nil, fmt.Errorf("the font is damaged: it has no %s table", name)
		}
	}
	if loader.HasTable(opentype.MustNewTag("loca")) != loader.HasTable(opentype.MustNewTag("glyf")) {
		return nil, errUnreadableGlyphs
	}
	parsed, err := font.NewFont(loader)
	if err != nil {
		return nil, fmt.Errorf("the font is damaged: %w", err)
	}
	// The library drops a table that it cannot read, which would leave all text invisible.
	if _, has := font.NewFace(parsed).GlyphDataOutline(0); !has && len(parsed.BitmapSizes()) == 0 {
		return nil, errUnreadableGlyphs
	}
	return parsed, nil
}
