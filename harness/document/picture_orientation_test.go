package document

import (
	"image"
	"testing"
)

func TestEveryOrientationIsTurnedUpright(t *testing.T) {
	stored := image.NewRGBA(image.Rect(0, 0, 3, 2))
	for i, letter := range []byte("abcdef") {
		stored.Pix[4*i], stored.Pix[4*i+3] = letter, 255
	}
	for orientation, want := range []string{
		"abc/def/", "abc/def/", "cba/fed/", "fed/cba/", "def/abc/", "ad/be/cf/", "da/eb/fc/", "fc/eb/da/", "cf/be/ad/", "abc/def/",
	} {
		turned, got := upright(stored, orientation), ""
		for y := range turned.Rect.Dy() {
			for x := range turned.Rect.Dx() {
				got += string(rune(turned.RGBAAt(x, y).R))
			}
			got += "/"
		}
		if got != want {
			t.Errorf("orientation %d gives %s, want %s", orientation, got, want)
		}
	}
}
