package document

import (
	"bytes"
	"context"
	"image"
	"io"
	"net/http"

	"github.com/werkbank/werkbank/harness/child"
)

// Tile is a picture of a page, or of a part of one, as PNG or JPEG.
type Tile struct {
	MediaType string
	Data      []byte
}

const (
	maxTiles = 16
	// cutRoom is how much shorter than maxSide a tile may be, so that its edge falls between two lines of text.
	cutRoom = 200
)

var tiledPicture = pictureSize{longer: maxSide, across: 1280, length: maxTiles * (maxSide - cutRoom), enlarge: 1}

// Tiles is Picture for a model: a tall or very wide page, which would shrink past reading, comes in parts, from the top or the left.
func Tiles(ctx context.Context, pool *child.Pool, source Source, page int) (tiles []Tile, err error) {
	request, call := source.request(Options{}), source.call(nil)
	request.Picture, request.Tiles, request.Page = true, true, page
	call.File = func(_ string, content io.Reader) error {
		data, err := io.ReadAll(content)
		tiles = append(tiles, Tile{http.DetectContentType(data), data})
		return err
	}
	_, err = parser.Call(ctx, pool, request, call)
	return tiles, err
}

func (in *input) sendTiles(drawPage drawer) error {
	picture, err := drawPage(in, in.Page, tiledPicture)
	if err != nil {
		return err
	}
	for rest := picture.Rect; !rest.Empty(); {
		tile := rest
		switch {
		case rest.Dy() > maxSide:
			tile.Max.Y = calmest(rest.Min.Y, func(y int) int { return unrest(picture, image.Pt(0, y), image.Pt(1, 0)) })
			rest.Min.Y = tile.Max.Y
		case rest.Dx() > maxSide:
			tile.Max.X = calmest(rest.Min.X, func(x int) int { return unrest(picture, image.Pt(x, 0), image.Pt(0, 1)) })
			rest.Min.X = tile.Max.X
		default:
			rest = image.Rectangle{}
		}
		var encoded bytes.Buffer
		if err := encodePicture(picture.SubImage(tile), &encoded); err != nil {
			return err
		}
		if err := in.streams.SendFile("tile", &encoded); err != nil {
			return err
		}
	}
	return nil
}

// calmest is where a tile that begins at start should end: in the middle of the emptiest few lines of pixels.
// Tiles do not overlap, since a transcript would then have some rows twice.
func calmest(start int, unrestAt func(int) int) (end int) {
	const reach = 6
	least := -1
	for at := start + maxSide; at >= start+maxSide-cutRoom; at-- {
		sum := reach * unrestAt(at)
		for near := at - reach; near <= at+reach; near += 2 {
			sum += unrestAt(near)
		}
		if least < 0 || sum < least {
			least, end = sum, at
		}
	}
	return end
}

// unrest adds up the changes of brightness along a line of pixels.
func unrest(picture *image.RGBA, at, step image.Point) (sum int) {
	for next := at.Add(step); next.In(picture.Rect); at, next = next, next.Add(step) {
		change := int(picture.RGBAAt(at.X, at.Y).G) - int(picture.RGBAAt(next.X, next.Y).G)
		sum += max(change, -change)
	}
	return sum
}
