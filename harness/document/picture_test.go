package document

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/harnesstest"
)

func plainPage(width, height int, level uint8) *image.Gray {
	return &image.Gray{Pix: bytes.Repeat([]byte{level}, width*height), Stride: width, Rect: image.Rect(0, 0, width, height)}
}

func levelAt(picture image.Image, x, y int) uint8 {
	return color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y
}

// turnedPNG is to be turned clockwise.
func turnedPNG(picture image.Image) string {
	const afterHeader = 33
	exif := []byte("eXIfMM\x00\x2A\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00")
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(exif)-4)), exif...)
	file := harnesstest.PNG(picture)
	return file[:afterHeader] + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(exif))) + file[afterHeader:]
}

func TestAPNGWithAnOrientationIsUpright(t *testing.T) {
	stored := plainPage(40, 20, 255)
	stored.Pix[0] = 0
	holds(t, read(t, "a.png", turnedPNG(stored)).text, "20 × 40 pixels")
	if p := pictureOf(t, "a.png", turnedPNG(stored), 1); p.Bounds().Max != image.Pt(20, 40) || levelAt(p, 19, 0) != 0 {
		t.Errorf("got %v, with %v at the top right", p.Bounds(), p.At(19, 0))
	}
}

func TestEveryPageOfATIFFIsListedAndShown(t *testing.T) {
	file := harnesstest.TIFF(plainPage(30, 20, 10), plainPage(20, 40, 90), plainPage(8, 8, 200))
	r := read(t, "a.tif", file)
	holds(t, r.text, "--- page 2 ---\n[TIFF image, 20 × 40 pixels.]", "--- page 3 ---")
	if p := pictureOf(t, "a.tif", file, 2); !slices.Equal(r.Scans, []int{1, 2, 3}) || p.Bounds().Dy() != 40 || levelAt(p, 5, 5) != 90 {
		t.Errorf("the scans are %v, and page 2 is %v in %v", r.Scans, p.Bounds(), p.At(5, 5))
	}
	_, _, err := Picture(t.Context(), pool, source("a.tif", file), 4)
	refused(t, err, fault.Invalid, "its last is page 3")
	holds(t, read(t, "cut.tif", file[:len(file)-150]).text, "--- page 3 ---\n[This page is damaged")
}

// jpegTIFF is one page of two strips.
func jpegTIFF(upper, lower *image.Gray) string {
	const long, short, data = 4 << 16, 3 << 16, 8 + 2 + 5*12 + 4
	var strips bytes.Buffer
	_ = jpeg.Encode(&strips, upper, nil)
	first := uint32(strips.Len())
	_ = jpeg.Encode(&strips, lower, nil)
	file, _ := binary.Append([]byte("II*\x00\x08\x00\x00\x00\x05\x00"), binary.LittleEndian, []uint32{
		tagWidth | long, 1, uint32(upper.Rect.Dx()), tagHeight | long, 1, uint32(upper.Rect.Dy() + lower.Rect.Dy()),
		tagCompression | short, 1, 7,
		tagStripOffsets | short, 2, data | (data+first)<<16, tagStripSizes | short, 2, first | (uint32(strips.Len())-first)<<16, 0,
	})
	return string(file) + strips.String()
}

func TestATIFFOfJPEGStripsIsShown(t *testing.T) {
	p := pictureOf(t, "a.tif", jpegTIFF(plainPage(24, 16, 0), plainPage(24, 8, 255)), 1)
	if p.Bounds().Max != image.Pt(24, 24) || levelAt(p, 9, 15) > 5 || levelAt(p, 9, 16) < 250 {
		t.Errorf("got %v, with %v above %v", p.Bounds(), p.At(9, 15), p.At(9, 16))
	}
}

func TestAStripIsCutIntoTilesBetweenItsLines(t *testing.T) {
	const width, length = 1200, 10_000
	tall := whitePaper(image.Pt(width, length))
	for y := 20; y < length-40; y += 47 {
		for x := 0; x < width; x += 8 {
			draw.Draw(tall, image.Rect(x, y, x+2, y+30), image.Black, image.Point{}, draw.Src)
		}
	}
	for _, orientation := range []int{1, 5} { // tall and wide
		tiles, err := Tiles(t.Context(), pool, source("a.png", harnesstest.PNG(upright(tall, orientation))), 1)
		covered := 0
		for _, tile := range tiles {
			decoded, _, err := image.Decode(bytes.NewReader(tile.Data))
			if err != nil {
				t.Fatal(err)
			}
			p := upright(scaled(decoded, decoded.Bounds().Size()), orientation)
			if p.Rect.Dx() != width || p.Rect.Dy() > maxSide || levelAt(p, 0, 0) < 200 {
				t.Errorf("the tile from %d is %v, and begins with %v", covered, p.Rect, p.At(0, 0))
			}
			covered += p.Rect.Dy()
		}
		if err != nil || covered != length {
			t.Errorf("%d tiles cover %d pixels: %v", len(tiles), covered, err)
		}
	}
	if tiles, err := Tiles(t.Context(), pool, source("a.png", harnesstest.PNG(plainPage(1700, 2400, 9))), 1); len(tiles) != 1 {
		t.Errorf("a page of the usual shape has %d tiles: %v", len(tiles), err)
	}
}

func FuzzImagePages(f *testing.F) {
	f.Add([]byte(harnesstest.TIFF(plainPage(3, 2, 1), plainPage(2, 2, 2))))
	f.Add([]byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x1A\x00\x05\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x08")) // a circle
	f.Add([]byte(jpegTIFF(plainPage(8, 8, 60), plainPage(8, 8, 180))))
	f.Add([]byte(turnedPNG(plainPage(2, 1, 0))))
	f.Add([]byte("RIFF\x00\x00\x00\x00WEBPEXIF\x08\x00\x00\x00II*\x00\x08\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		pages, err := imagePages(data)
		if err != nil && strings.Contains(err.Error(), "limit") {
			return
		} else if len(pages) == 0 || len(pages) > maxImagePages {
			t.Fatalf("%d pages: %v", len(pages), err)
		}
		for _, page := range pages {
			if size, _, err := page.describe(); err == nil && page.directory != nil && page.directory.isJPEG() && max(size.X, size.Y) < 100 {
				_, _ = page.decode()
			}
			if !(page.pixelHeight >= 0.25 && page.pixelHeight <= 4) {
				t.Errorf("a pixel is %v high", page.pixelHeight)
			}
		}
	})
}
