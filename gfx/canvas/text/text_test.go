package text

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"pgregory.net/rapid"
)

// These come with Debian's fonts-dejavu-core, fonts-cantarell and fonts-noto-core.
const (
	dejaVu    = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
	cantarell = "/usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf"
	noto      = "/usr/share/fonts/truetype/noto/"
)

func installed(t testing.TB, path string, fallbacks ...*Font) *Font {
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Skip(err)
	}
	f, err := Parse(contents, 0, fallbacks...)
	require.NoError(t, err)
	return f
}

func laidOut(t require.TestingT, f *Font, text string, wrap float32) *Block {
	var b Block
	require.NoError(t, f.Layout(&b, text, wrap))
	return &b
}

// shown returns each line's characters from left to right, for text that has a glyph for each.
func shown(b *Block, text string) (lines []string) {
	start := 0
	for _, line := range b.Lines {
		var characters []rune
		for _, g := range b.Glyphs[start:line.End] {
			characters = append(characters, []rune(text[g.Start:])[0])
		}
		lines, start = append(lines, string(characters)), line.End
	}
	return lines
}

func TestWidthsAreThoseOfHarfBuzz(t *testing.T) {
	if _, err := exec.LookPath("hb-shape"); err != nil {
		t.Skip(err)
	}
	latin := []string{"AVATAR To Wave, Ty.", "office affluent fjord  waffle", "11/7 = 1.571", " déjà vu ½ ", "e\u0301 Ångström “quoted”", "Привет, ГДЕ"}
	advances := regexp.MustCompile(`\+(-?\d+)`)
	for path, texts := range map[string][]string{
		dejaVu: append(latin, "שלום עולם", "السلام عليكم"), cantarell: latin, noto + "NotoSerif-Italic.ttf": latin,
		noto + "NotoSansDevanagari-Regular.ttf": {"क्षत्रिय हिन्दी"}, noto + "NotoNaskhArabic-Regular.ttf": {"بِسْمِ الله"},
	} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			f := installed(t, path)
			for _, text := range texts {
				command := exec.Command("hb-shape", "--no-glyph-names", "--language=und", path)
				command.Stdin = strings.NewReader(text)
				output, err := command.Output()
				require.NoError(t, err)
				want, glyphs := 0, advances.FindAllSubmatch(output, -1)
				for _, match := range glyphs {
					advance, _ := strconv.Atoi(string(match[1]))
					want += advance
				}
				b := laidOut(t, f, text, 0)
				assert.InDelta(t, want, b.Width/f.faces[0].em, 0.05, text)
				assert.Len(t, b.Glyphs, len(glyphs), text)
			}
		})
	}
}

// LUAGFX_FONTS may be a pattern for further files to try.
func TestLatinTableAgreesWithTheShaper(t *testing.T) {
	more, _ := filepath.Glob(os.Getenv("LUAGFX_FONTS"))
	pieces := strings.Split("f|f|i|l|ffi|j|t|A|V|T|o|W|y|.|,| | | | |1|7|0|/|:|x|-|>|=|(|)|é|°|\u00a0|·|L|'", "|")
	for _, path := range append(more, dejaVu, cantarell, noto+"NotoSerif-Italic.ttf") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			f, random, served := installed(t, path), rand.New(rand.NewPCG(1, 2)), 0
			for range 1000 {
				text := ""
				for range 1 + random.IntN(9) {
					text += pieces[random.IntN(len(pieces))]
				}
				var quick, whole Block
				glyphs, ok := f.latinTableFor(text).set(nil, text)
				if !ok {
					continue
				}
				served++
				quick.addLine(glyphs, false)
				whole.addLine(whole.shaper.shape(nil, f.faces, text), false)
				require.InDelta(t, whole.Width, quick.Width, 1e-5, "%q", text)
				require.Len(t, quick.Glyphs, len(whole.Glyphs), "%q", text)
				for i, want := range whole.Glyphs {
					got := quick.Glyphs[i]
					require.True(t, got.ID == want.ID && got.Start == want.Start && got.Y == want.Y && mgl32.Abs(got.X-want.X) < 1e-5,
						"glyph %d of %q is %v, not %v", i, text, got, want)
				}
			}
			if !slices.Contains(more, path) {
				assert.Greater(t, served, 500)
			}
		})
	}
}

func TestLines(t *testing.T) {
	mono, err := Parse(gomono.TTF, 0)
	require.NoError(t, err)
	cell := laidOut(t, mono, "x", 0).Width
	for _, c := range []struct {
		text  string
		cells float32
		want  []string
	}{
		{"", 0, []string{""}},
		{"a\r\nb\rc\n\nd\u2028", 0, []string{"a", "b", "c", "", "d", ""}},
		{"one two three", 7, []string{"one two", "three"}},
		{"one   two", 4, []string{"one", "two"}},
		{"well-known fact", 6, []string{"well-", "known", "fact"}},
		{"a abcdefgh b", 3, []string{"a", "abc", "def", "gh", "b"}},
		{"ab", 0.1, []string{"a", "b"}},
		{"a\u00a0b c\u00a0d", 5, []string{"a\u00a0b", "c\u00a0d"}},
		{"ab אבג cd", 0, []string{"ab גבא cd"}},
		{"ab אבג 12 cd", 0, []string{"ab 12 גבא cd"}},
		{"אב cd 12 גד!", 0, []string{"!דג cd 12 בא"}},
		{"אב גד הו", 5.5, []string{"דג בא", "וה"}},
	} {
		assert.Equal(t, c.want, shown(laidOut(t, mono, c.text, c.cells*cell), c.text), c.text)
	}
	assert.InDelta(t, tabStop+cell, laidOut(t, mono, "ab\tc", 0).Width, 1e-5)
}

func TestInvalidBytesShowAsReplacements(t *testing.T) {
	f := Default()
	want := laidOut(t, f, "\ufffd", 0).Glyphs[0].ID
	require.NotZero(t, want)
	for _, text := range []string{"a\xffb", "a\xc3b", "a\x00b", "a\x1cb"} {
		glyphs := laidOut(t, f, text, 0).Glyphs
		require.Len(t, glyphs, 3)
		assert.Equal(t, want, glyphs[1].ID)
	}
}

func TestFallbacks(t *testing.T) {
	hebrew := installed(t, noto+"NotoSansHebrew-Regular.ttf")
	f := installed(t, cantarell, hebrew)
	var faces []*Face
	for _, g := range laidOut(t, f, "aא♥", 0).Glyphs {
		assert.NotZero(t, g.ID)
		faces = append(faces, g.Face)
	}
	assert.Equal(t, []*Face(f.faces), faces)
}

func TestCarets(t *testing.T) {
	f := installed(t, dejaVu)
	const text = "fie\u0301אב"
	b := laidOut(t, f, text, 0)
	ligature, hebrew := b.Glyphs[0].Advance, b.Glyphs[2].X
	assert.Equal(t, []Caret{{0, 0}, {1, ligature / 2}, {2, ligature}, {5, b.Width}, {7, b.Glyphs[3].X}, {9, hebrew}}, b.Carets(nil, text))
}

func TestBrokenFontsAreRefused(t *testing.T) {
	withoutGlyphs := []byte(strings.Replace(string(goregular.TTF), "glyf", "glyx", 1))
	for want, contents := range map[string][]byte{
		`it begins ""`: nil, `it begins "font.ttf"`: []byte("font.ttf"), "WOFF 2": []byte("wOF2...."), "glyphs cannot be read": withoutGlyphs,
		"list of tables": goregular.TTF[:40], "ends at byte": goregular.TTF[:len(goregular.TTF)-900],
	} {
		_, err := Parse(contents, 0)
		assert.ErrorContains(t, err, want)
	}
	_, err := Parse(goregular.TTF, 1)
	assert.ErrorContains(t, err, "no font number 2")
	assert.ErrorContains(t, Default().Layout(new(Block), strings.Repeat("a", MaxBytes+1), 0), "at most")
}

func TestAnyTextWrapsWithinItsWidth(t *testing.T) {
	f := Default()
	letter := laidOut(t, f, "a", 0).Glyphs[0].ID
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(strings.Split("a|word| |\n|\t|א|ع|1|(|)|\xff|\u202e|\u2067|\u200d|é|-", "|"))).Draw(t, "text"), "")
		wrap := rapid.Float32Range(tabStop, 9).Draw(t, "wrap")
		b := laidOut(t, f, text, wrap)
		require.LessOrEqual(t, b.Width, wrap*1.001)
		require.Equal(t, strings.Count(text, "a"), len(slices.DeleteFunc(b.Glyphs, func(g Glyph) bool { return g.ID != letter })))
	})
}

func TestChangingNumbersAllocateNothing(t *testing.T) {
	f, random := installed(t, cantarell), rand.New(rand.NewPCG(1, 1))
	texts := make([]string, 1100)
	for i := range texts {
		texts[i] = fmt.Sprintf("first flight: %.3f m", random.Float64()*1000)
	}
	var b Block
	next := func() { _ = f.Layout(&b, texts[0], 0); texts = texts[1:] }
	for range 1000 {
		next()
	}
	assert.Zero(t, testing.AllocsPerRun(99, next))
}

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

type idlePen struct{}

func (idlePen) MoveTo(mgl32.Vec2)          {}
func (idlePen) LineTo(mgl32.Vec2)          {}
func (idlePen) QuadTo(_, _ mgl32.Vec2)     {}
func (idlePen) CubicTo(_, _, _ mgl32.Vec2) {}

// A damaged font may be refused at any step, but must neither panic nor run away with memory.
func TestDamagedFonts(t *testing.T) {
	for _, path := range []string{cantarell, noto + "NotoSansHebrew-Regular.ttf", noto + "NotoSansLao-Regular.ttf"} {
		whole, err := os.ReadFile(path)
		if err != nil {
			t.Skip(err)
		}
		t.Run(filepath.Base(path), rapid.MakeCheck(func(t *rapid.T) {
			file, random := slices.Clone(whole), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			for range 1 + random.IntN(8) {
				record := 12 + 16*random.IntN(int(whole[5]))
				start, length := binary.BigEndian.Uint32(whole[record+8:]), binary.BigEndian.Uint32(whole[record+12:])
				file[start+random.Uint32N(min(length, 16<<random.IntN(12)))] = []byte{0, 0xff, byte(random.Int())}[random.IntN(3)]
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if f, err := Parse(file, 0); err == nil {
				var b Block
				for _, text := range []string{"office AV é", "שָׁלוֹם ນ້ຳ e\u0301"} {
					_ = f.Layout(&b, text, 2)
					for _, g := range b.Glyphs {
						_, _ = g.Face.Art(g.ID)
						_ = g.Face.Trace(g.ID, idlePen{})
					}
				}
			}
			runtime.ReadMemStats(&after)
			require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(256<<20))
		}))
	}
}
