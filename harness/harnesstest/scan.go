package harnesstest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Tesseract is that program's path. Without it the test skips, or fails in CI.
func Tesseract(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("tesseract")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("tesseract is missing, and CI is set")
	} else if err != nil {
		t.Skip("tesseract is missing")
	}
	return path
}

// The measures of a Printed page, in pixels. The first line stands on 2*LineHeight, and begins at Margin.
const (
	Margin      = 30
	LineHeight  = 30
	ColumnWidth = 150
)

// Printed is the picture of a small page. A tab goes on to the next column.
func Printed(lines ...string) *image.Gray {
	regular, _ := opentype.Parse(goregular.TTF) // it is part of the library
	face, _ := opentype.NewFace(regular, &opentype.FaceOptions{Size: 17, DPI: 72})
	page := image.NewGray(image.Rect(0, 0, 4*ColumnWidth+2*Margin, max(len(lines)+3, 10)*LineHeight))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	for row, line := range lines {
		for column, cell := range strings.Split(line, "\t") {
			pen := font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(Margin+column*ColumnWidth, (row+2)*LineHeight)}
			pen.DrawString(cell)
		}
	}
	return page
}

// PNG is a picture as a file.
func PNG(picture image.Image) string {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a Buffer takes everything
	return file.String()
}

// TIFF is a file of several pages.
func TIFF(pages ...*image.Gray) string {
	order := binary.LittleEndian
	file := []byte("II*\x00")
	for _, page := range pages {
		pixels := len(file) + 4
		file = append(order.AppendUint32(file, uint32(pixels+len(page.Pix))), page.Pix...)
		size := page.Rect.Size()
		entries := [][2]int{{256, size.X}, {257, size.Y}, {258, 8}, {259, 1}, {262, 1}, {273, pixels}, {278, size.Y}, {279, len(page.Pix)}}
		file = order.AppendUint16(file, uint16(len(entries)))
		for _, entry := range entries {
			const long = 4
			file, _ = binary.Append(file, order, []uint32{uint32(entry[0]) | long<<16, 1, uint32(entry[1])})
		}
	}
	return string(order.AppendUint32(file, 0))
}
