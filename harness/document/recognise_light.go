package document

import (
	"image"
	"image/draw"
	"slices"
)

// grayOf also turns a dark screen's light letters dark.
func grayOf(picture *image.RGBA) *image.Gray {
	gray := image.NewGray(picture.Rect)
	for i := range gray.Pix {
		colour := picture.Pix[4*i:]
		gray.Pix[i] = uint8((77*int(colour[0]) + 150*int(colour[1]) + 29*int(colour[2])) >> 8)
	}
	if brightnessOf(gray, 50) < 80 {
		for i := range gray.Pix {
			gray.Pix[i] = ^gray.Pix[i]
		}
	}
	return gray
}

// brightnessOf is the level that the darker percent of a picture's pixels reach.
func brightnessOf(picture *image.Gray, percent int) (level int) {
	var counts [256]int
	size := picture.Rect.Size()
	for y := range size.Y {
		for _, p := range picture.Pix[y*picture.Stride:][:size.X] {
			counts[p]++
		}
	}
	for darker := counts[0]; darker < size.X*size.Y/100*percent; darker += counts[level] {
		level++
	}
	return level
}

// lightEvenly makes the paper white everywhere. Tesseract has one threshold for a page, and would take a shadow for ink.
func (s *sheet) lightEvenly() {
	const patch = 128
	usual := max(brightnessOf(s.Gray, 70), 2)
	across, down := s.Rect.Dx()/patch+2, s.Rect.Dy()/patch+2
	gain := make([]float32, across*down) // at the patches' corners
	for i := range gain {
		corner := image.Pt(min(i%across*patch, s.Rect.Dx()), min(i/across*patch, s.Rect.Dy()))
		around := s.SubImage(image.Rectangle{corner.Sub(image.Pt(patch, patch)), corner.Add(image.Pt(patch, patch))})
		gain[i] = 255 / float32(max(brightnessOf(around.(*image.Gray), 70), usual/2))
	}
	between := func(a, b float32, at int) float32 { return a + (b-a)*float32(at%patch)/patch }
	for y := range s.Rect.Dy() {
		above, below, row := gain[y/patch*across:], gain[(y/patch+1)*across:], s.Pix[y*s.Stride:]
		for x := range s.Rect.Dx() {
			i := x / patch
			row[x] = uint8(min(float32(row[x])*between(between(above[i], below[i], y), between(above[i+1], below[i+1], y), x), 255))
		}
	}
}

// grain is the side of the squares in which dark grounds are looked for. Letters and ruling lines fill few of them.
const grain = 6

// invertDarkGrounds turns light letters on a dark fill, such as a table's head, dark on white. Tesseract passes over most of them.
func (s *sheet) invertDarkGrounds() {
	grid := image.Rect(0, 0, s.Rect.Dx()/grain, s.Rect.Dy()/grain)
	dark := make([]bool, grid.Dx()*grid.Dy())
	for i := range dark {
		square := s.Pix[i/grid.Dx()*grain*s.Stride+i%grid.Dx()*grain:]
		dark[i] = true
		for y := 0; y < grain && dark[i]; y++ {
			dark[i] = slices.Max(square[y*s.Stride:][:grain]) < 176
		}
	}
	for i := range dark {
		if dark[i] {
			s.invertGround(takeArea(dark, grid, image.Pt(i%grid.Dx(), i/grid.Dx())))
		}
	}
}

// takeArea clears the squares that hang together with their topmost, and returns them as stripes of pixels with their holes filled.
func takeArea(dark []bool, grid image.Rectangle, top image.Point) (stripes []image.Rectangle) {
	for next := []image.Point{top}; len(next) > 0; {
		at := next[len(next)-1]
		next = next[:len(next)-1]
		if !at.In(grid) || !dark[at.Y*grid.Dx()+at.X] {
			continue
		}
		dark[at.Y*grid.Dx()+at.X] = false
		if at.Y-top.Y == len(stripes) {
			stripes = append(stripes, image.Rectangle{})
		}
		stripes[at.Y-top.Y] = stripes[at.Y-top.Y].Union(image.Rectangle{at.Mul(grain), at.Add(image.Pt(1, 1)).Mul(grain)})
		next = append(next, image.Pt(at.X, at.Y+1), image.Pt(at.X, at.Y-1), image.Pt(at.X+1, at.Y), image.Pt(at.X-1, at.Y))
	}
	return stripes
}

// invertGround leaves an area alone unless it is an even fill with lighter marks on it: a shadow is neither, and has dark letters.
func (s *sheet) invertGround(stripes []image.Rectangle) {
	var pixels []uint8
	for _, stripe := range stripes {
		for y := stripe.Min.Y; y < stripe.Max.Y; y++ {
			pixels = append(pixels, s.Pix[y*s.Stride:][stripe.Min.X:stripe.Max.X]...)
		}
	}
	if height := len(stripes) * grain; height < 30 || len(pixels) < ruleLength*height {
		return
	}
	ground := brightnessOf(&image.Gray{Pix: pixels, Stride: len(pixels), Rect: image.Rect(0, 0, len(pixels), 1)}, 40)
	var even, lighter, darker int
	for _, p := range pixels {
		switch difference := int(p) - ground; {
		case difference > contrast:
			lighter++
		case difference < -contrast:
			darker++
		case difference > -contrast/3 && difference < contrast/3:
			even++
		}
	}
	if 2*even < len(pixels) || lighter <= 4*darker || ground >= 176 {
		return
	}
	for _, stripe := range stripes { // the fill's rim would be read as a frame
		draw.Draw(s.Gray, stripe.Inset(-grain), image.White, image.Point{}, draw.Src)
	}
	for _, stripe := range stripes {
		for y := stripe.Min.Y; y < stripe.Max.Y; y++ {
			for x := stripe.Min.X; x < stripe.Max.X; x, pixels = x+1, pixels[1:] {
				s.Pix[y*s.Stride+x] = uint8(255 - max(int(pixels[0])-ground, 0)*255/(255-ground))
			}
		}
	}
}
