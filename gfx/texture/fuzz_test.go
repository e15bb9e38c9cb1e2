package texture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// checkAnyFile fails if a file that is not refused gives an image that contradicts itself.
func checkAnyFile(t require.TestingT, file []byte, options Options) {
	if DecodedSize(file, options) > 1<<20 { // which a caller would refuse, and a test has no time for
		return
	}
	img, err := Decode(file[:len(file):len(file)], options)
	if err != nil {
		return
	}
	images := []*Image{img, img.Skip(1)}
	if plain, err := img.Decompress(); err == nil {
		images = append(images, plain)
	}
	for _, img := range images {
		require.NoError(t, img.Validate())
		require.Len(t, img.Surfaces, img.Layers*img.Faces()*img.Mips)
		for _, surface := range img.Surfaces {
			require.Len(t, img.Bytes(surface), img.Format.LevelSize(img.Level(surface.Mip)))
		}
	}
	last := img.Surfaces[len(img.Surfaces)-1]
	if values, err := img.Floats(last); err == nil {
		require.Len(t, values, 4*last.Width*last.Height*last.Depth)
	}
}

func seedFiles() map[string][]byte {
	files := goodFiles()
	for _, name := range jpegSamples {
		files[name] = testdata(name + ".jpg")
	}
	for _, name := range []string{"etc1s-cube", "etc1s-video", "etc1s-grey"} {
		files[name] = testdata(name + ".ktx2")
	}
	for encoded := range webpSamples {
		files[fmt.Sprint("webp ", len(encoded))], _ = base64.StdEncoding.DecodeString(encoded)
	}
	files["uastc"] = ktx2Bytes(ktx2Fields{model: 166, width: 9, height: 7, swizzle: "bgra"}, noise(96))
	return files
}

func TestDamagedFilesAreRefusedOrWhole(t *testing.T) {
	files := seedFiles()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			file := slices.Clone(files[name])
			for range rapid.IntRange(1, 4).Draw(t, "changes") {
				file[rapid.IntRange(0, len(file)-1).Draw(t, "place")] = rapid.Byte().Draw(t, "byte")
			}
			checkAnyFile(t, file, Options{Mips: rapid.Bool().Draw(t, "mips"), SRGB: rapid.Bool().Draw(t, "sRGB")})
		}))
	}
}

// fuzzFiles keeps the first bytes fixed, so that all the effort goes to one decoder.
func fuzzFiles(f *testing.F, magic string) {
	for _, file := range seedFiles() {
		if rest, ok := bytes.CutPrefix(file, []byte(magic)); ok {
			f.Add(rest, false, false)
		}
	}
	f.Fuzz(func(t *testing.T, rest []byte, mips, isSRGB bool) {
		checkAnyFile(t, append([]byte(magic), rest...), Options{Mips: mips, SRGB: isSRGB})
	})
}

func FuzzDecode(f *testing.F) { fuzzFiles(f, "") }
func FuzzKTX2(f *testing.F)   { fuzzFiles(f, ktx2Magic) }
func FuzzJPEG(f *testing.F)   { fuzzFiles(f, "\xff\xd8\xff") }
func FuzzHDR(f *testing.F)    { fuzzFiles(f, "#?") }
func FuzzBMP(f *testing.F)    { fuzzFiles(f, "BM") }

func FuzzDecompress(f *testing.F) {
	for format := range ASTC12x12 {
		f.Add(uint8(format), uint8(15), uint8(7), false, noise(64))
	}
	f.Fuzz(func(t *testing.T, format, width, height uint8, variant bool, blocks []byte) {
		img := compressedImage(BC1+Format(format)%ASTC12x12, int(width%32)+1, int(height%32)+1, 1, variant,
			func(size int) []byte { return append(slices.Clone(blocks), make([]byte, size)...)[:size:size] })
		img.SRGB = variant
		if plain, err := img.Decompress(); err == nil {
			require.Len(t, plain.Data, img.DecompressedSize())
		} else {
			require.Equal(t, pvrtc, img.Format.class())
		}
	})
}
