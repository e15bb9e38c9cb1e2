package texture

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/bands"
	"github.com/luagfx/luagfx/gfx/texture/internal/basislz"
)

// etc1sImage is the blocks of one flat image: those of its colour, and perhaps of its alpha.
type etc1sImage [2][]basislz.Block

// decodeETC1S reads every slice before it allocates the pixels, which take eight times the room or more.
func (k *ktx2File) decodeETC1S() (*Image, error) {
	total := 0
	for mip := range k.Mips {
		_, _, depth := k.Level(mip)
		total += k.images() * depth
	}
	book, err := basislz.ReadCodebook(k.global, total)
	if err != nil {
		return nil, fmt.Errorf("the ETC1S codebook: %w", err)
	}
	images := make([]etc1sImage, 0, total)
	for mip, level := range k.levels {
		width, height, depth := k.Level(mip)
		var previous etc1sImage
		for range k.images() * depth {
			if previous, err = readETC1S(book, book.Images[len(images)], level, width, height, previous); err != nil {
				return nil, fmt.Errorf("mip level %d: %w", mip, err)
			}
			images = append(images, previous)
		}
	}
	img := blank(k.Shape)
	img.SRGB = k.srgb
	for mip := range k.Mips {
		for index := range k.images() {
			surface := img.Surfaces[index*k.Mips+mip]
			for z := range surface.Depth {
				images[0].paint(book, img.Bytes(surface)[z*surface.Size/surface.Depth:], surface.Width, surface.Height)
				images = images[1:]
			}
		}
	}
	return img, nil
}

func readETC1S(book *basislz.Codebook, place basislz.Image, level []byte, width, height int, previous etc1sImage) (etc1sImage, error) {
	var image etc1sImage
	for i, slice := range []basislz.Slice{place.Color, place.Alpha} {
		switch {
		case i > 0 && slice.Size == 0:
			continue
		case uint64(slice.Offset)+uint64(slice.Size) > uint64(len(level)):
			return image, fmt.Errorf("a slice of %d bytes from byte %d lies outside the level's %d", slice.Size, slice.Offset, len(level))
		case !place.FollowsPrevious():
			previous[i] = nil
		case previous[i] == nil:
			return image, errors.New("the first frame of a video refers to an earlier one")
		}
		var err error
		if image[i], err = book.ReadSlice(level[slice.Offset:][:slice.Size], ceilDiv(width, 4), ceilDiv(height, 4), previous[i]); err != nil {
			return image, err
		}
	}
	return image, nil
}

func (e etc1sImage) paint(book *basislz.Codebook, out []byte, width, height int) {
	bands.Each(ceilDiv(height, 4), 4*width, func(first, end int) {
		eachBlock(out, 4*width, height, 4*4, 4, first, end, func(out []byte, pitch, index int) {
			book.Paint(out, pitch, e[0][index])
			if e[1] != nil {
				book.PaintAlpha(out, pitch, e[1][index])
			}
		})
	})
}
