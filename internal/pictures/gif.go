package main

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"maps"
	"os"
	"slices"
	"time"
)

// saveGIF stores only the pixels that differ from the frame before, which is most of what keeps the file small.
func saveGIF(file string, shots [][]byte) error {
	pictures := make([]image.Image, len(shots))
	for i, shot := range shots {
		var err error
		if pictures[i], err = png.Decode(bytes.NewReader(shot)); err != nil {
			return err
		}
	}
	colors := commonestColors(pictures, 255)
	palette := append(color.Palette{color.Transparent}, colors...)
	nearest := map[color.Color]uint8{}

	var animation gif.GIF
	bounds := pictures[0].Bounds()
	shown := image.NewPaletted(bounds, palette)
	for _, picture := range pictures {
		frame := image.NewPaletted(bounds, palette)
		for i := range frame.Pix {
			pixel := picture.At(i%bounds.Dx(), i/bounds.Dx())
			if nearest[pixel] == 0 {
				nearest[pixel] = uint8(1 + colors.Index(pixel))
			}
			if index := nearest[pixel]; shown.Pix[i] != index {
				frame.Pix[i], shown.Pix[i] = index, index
			}
		}
		animation.Image = append(animation.Image, frame)
		animation.Delay = append(animation.Delay, int(framePeriod/(10*time.Millisecond)))
	}
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, &animation); err != nil {
		return err
	}
	return os.WriteFile(file, out.Bytes(), 0o644)
}

// commonestColors suits a page of flat colours, which a fixed palette would speckle.
func commonestColors(pictures []image.Image, most int) color.Palette {
	uses := map[color.Color]int{}
	for _, picture := range pictures {
		bounds := picture.Bounds()
		for i := 0; i < bounds.Dx()*bounds.Dy(); i += 7 {
			uses[picture.At(i%bounds.Dx(), i/bounds.Dx())]++
		}
	}
	colors := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return uses[b] - uses[a] })
	return colors[:min(most, len(colors))]
}
