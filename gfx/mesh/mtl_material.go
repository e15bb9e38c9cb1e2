package mesh

import (
	"errors"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/scan"
)

// An mtlMaterial is a material, and what its lines say that it does not yet hold.
type mtlMaterial struct {
	*Material
	// The maps are read from folder when a part first uses the material.
	folder     string
	maps       [MapCount]*mtlMap
	ambientMap *mtlMap
	// uvs is the placement of the first map that was found.
	uvs    *mtlPlacement
	unread []string

	hasOpacity, hasRoughness, hasAlphaMap, isUsed bool
}

// An mtlMap is a line that names an image.
type mtlMap struct {
	file    string
	uvs     mtlPlacement
	clamped bool
	bump    float32
}

type mtlPlacement struct{ scale, offset mgl32.Vec2 }

var mtlMaps = map[string]Map{
	"map_kd": ColorMap, "map_ks": SpecularMap, "map_ke": EmissiveMap, "map_d": AlphaMap, "map_opacity": AlphaMap,
	"map_pm": MetallicMap, "map_pr": RoughnessMap, "map_ao": OcclusionMap,
	"norm": NormalMap, "map_norm": NormalMap, "map_kn": NormalMap, "bump": NormalMap, "map_bump": NormalMap,
}

func (m *mtlMaterial) parseProperty(keyword string, s *scan.Scanner) error {
	if kind, ok := mtlMaps[keyword]; ok {
		// A bump map may hold heights or normals, so one that is sure to hold normals wins.
		if line := parseMap(s.Rest()); m.maps[kind] == nil || !strings.HasSuffix(keyword, "bump") {
			if m.maps[kind] = line; kind == NormalMap {
				m.NormalScale = line.bump
			}
		}
		return nil
	}
	switch keyword {
	case "kd":
		return parseColor(s, m.Color[:3], true)
	case "ke":
		return parseColor(s, m.Emissive[:], false)
	case "ks":
		// As in Blender, the usual 0.5 stands for the 4% that most non-metals reflect.
		specular := mgl32.Vec3{0.5, 0.5, 0.5}
		err := parseColor(s, specular[:], true)
		m.Specular = specular.Mul(0.08)
		return err
	case "d", "tr", "ns", "pr", "pm":
		skipWord(s, "-halo")
		value, err := s.Float()
		if err == nil {
			m.setNumber(keyword, finiteOrZero(float32(value)))
		}
		return err
	case "map_ka":
		m.ambientMap = parseMap(s.Rest())
	default:
		if strings.HasPrefix(keyword, "map_") || keyword == "disp" || keyword == "decal" || keyword == "refl" {
			m.unread = append(m.unread, keyword)
		}
	}
	return nil
}

func (m *mtlMaterial) setNumber(keyword string, value float32) {
	share := mgl32.Clamp(value, 0, 1)
	switch {
	case keyword == "d":
		m.Color[3], m.hasOpacity = share, true
	// Exporters disagree about which way Tr runs, so d decides if present.
	case keyword == "tr" && !m.hasOpacity && value > 0 && value < 1:
		m.Color[3] = 1 - value
	case keyword == "pr":
		m.Roughness, m.hasRoughness = share, true
	case keyword == "ns" && !m.hasRoughness: // Blender's rule again
		m.Roughness = 1 - float32(math.Sqrt(float64(mgl32.Clamp(value/1000, 0, 1))))
	case keyword == "pm":
		m.Metallic = share
	}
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

// parseColor reads three components. A reflectance cannot pass 1, so one far above is in bytes.
func parseColor(s *scan.Scanner, into []float32, isReflectance bool) error {
	if skipWord(s, "spectral") || skipWord(s, "xyz") {
		return errors.New("only red, green and blue are read")
	}
	var numbers [3]float64
	count, err := s.Floats(numbers[:])
	color := narrowVector(numbers)
	switch {
	case err != nil:
		return err
	case count == 1:
		color[1], color[2] = color[0], color[0]
	case count != 3:
		return errors.New("a colour takes one number or three")
	}
	const surelyBytes = 16
	if isReflectance && max(color[0], color[1], color[2]) >= surelyBytes {
		color = color.Mul(1.0 / 255)
	}
	for i, component := range color {
		into[i] = max(0, finiteOrZero(component))
	}
	return nil
}

// mapOptions gives the most values that each option of a map takes.
var mapOptions = map[string]int{
	"-blendu": 1, "-blendv": 1, "-bm": 1, "-boost": 1, "-cc": 1, "-clamp": 1, "-colorspace": 1,
	"-imfchan": 1, "-texres": 1, "-type": 1, "-mm": 2, "-o": 3, "-s": 3, "-t": 3,
}

// parseMap reads a file's name, which may hold spaces, with options on either side.
func parseMap(text string) *mtlMap {
	line := &mtlMap{uvs: mtlPlacement{scale: mgl32.Vec2{1, 1}}, bump: 1}
	s := scan.New([]byte(text))
	start, end := 0, 0
	for s.More() {
		before := s
		if line.parseOption(&s) {
			continue
		}
		if s.Word(); end == 0 {
			start = before.Offset()
		}
		end = s.Offset()
	}
	if s.NextIs('#') && strings.TrimSpace(text[end:s.Offset()]) == "" {
		end = len(text) // it may be a part of the name, or a comment
	}
	line.file = strings.TrimSpace(text[start:end])
	return line
}

func (m *mtlMap) parseOption(s *scan.Scanner) bool {
	after := *s
	option := strings.ToLower(string(after.Word()))
	values := mapOptions[option]
	if option == "-bm" || values > 1 {
		var numbers []float32
		for len(numbers) < values {
			ahead := after
			value, err := ahead.Float()
			if err != nil {
				break
			}
			after, numbers = ahead, append(numbers, finiteOrZero(float32(value)))
		}
		switch {
		case numbers == nil:
			return false
		case option == "-s":
			copy(m.uvs.scale[:], numbers)
		case option == "-o":
			copy(m.uvs.offset[:], numbers)
		case option == "-bm":
			m.bump = numbers[0]
		}
	} else if values == 0 {
		return false
	} else if value := after.Word(); option == "-clamp" {
		m.clamped = strings.EqualFold(string(value), "on")
	}
	*s = after
	return true
}

// settle draws the conclusions from the maps that were found.
func (m *mtlMaterial) settle() {
	if m.AlphaMap != nil {
		if m.hasAlphaMap = true; m.Texture != nil && m.AlphaMap.Image == m.Texture.Image {
			m.AlphaMap = nil // the colour's own alpha counts already
		}
	}
	if m.AlphaMode = Opaque; m.Color[3] < 1 || m.hasAlphaMap || m.maps[AlphaMap] != nil && m.Texture != nil {
		m.AlphaMode = Blend
	}
	if m.Texture != nil {
		m.letThrough()
	}
	// A map stands by itself where no line gives a factor for it.
	if m.EmissiveMap != nil && m.Emissive == (mgl32.Vec3{}) {
		m.Emissive = mgl32.Vec3{1, 1, 1}
	}
	if m.SpecularMap != nil && m.Specular == (mgl32.Vec3{}) {
		m.Specular = mgl32.Vec3{0.08, 0.08, 0.08}
	}
	if m.RoughnessMap != nil && (!m.hasRoughness || m.Roughness == 0) {
		m.Roughness = 1
	}
	if m.MetallicMap != nil && m.Metallic == 0 {
		m.Metallic = 1
	}
}

// letThrough lifts the black Kd that Maya and others write beside a texture or
// vertex colours that replace it.
func (m *mtlMaterial) letThrough() {
	if m.Color.Vec3() == (mgl32.Vec3{}) {
		m.Color = mgl32.Vec4{1, 1, 1, m.Color[3]}
	}
}

// mapUV applies the -s and -o options.
func (m *mtlMaterial) mapUV(uv mgl32.Vec2) mgl32.Vec2 {
	if m.uvs == nil {
		return uv
	}
	return mgl32.Vec2{uv[0]*m.uvs.scale[0] + m.uvs.offset[0], uv[1]*m.uvs.scale[1] + m.uvs.offset[1]}
}
