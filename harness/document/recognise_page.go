package document

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
)

// pageTime bounds the recognition of one page.
const pageTime = 5 * time.Minute

// recognisedPicture gives A4 about 300 dots to the inch, and enlarges the small letters of a screenshot.
var recognisedPicture = pictureSize{longer: 3500, across: 1800, length: 20_000, enlarge: 3}

// recognisePages runs in the child, and sends each page as soon as it has it.
func (in *input) recognisePages(drawPage drawer) error {
	for _, number := range in.Recognise {
		picture, err := drawPage(in, number, recognisedPicture)
		if err != nil {
			return err
		}
		page, err := recognisePicture(in.Programs, picture)
		if err != nil {
			return err
		}
		page.Page, page.Languages = number, in.Programs.Languages
		encoded, err := json.Marshal(page)
		if err != nil {
			return err
		}
		if err := in.streams.SendFile("page", bytes.NewReader(encoded)); err != nil {
			return err
		}
	}
	return nil
}

// A page is read if readShare of its characters are in words that tesseract is sure of. Below clearShare, it may lie on its side.
const readShare, clearShare = 0.6, 0.8

// fewWords may be all that tesseract imagines in a photo.
const fewWords = 8

func recognisePicture(programs Programs, picture *image.RGBA) (scannedPage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), pageTime)
	defer cancel()
	page, err := readPicture(ctx, programs, picture)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return scannedPage{}, fault.New(fault.TooLarge, "A page took more than the limit of %.0f minutes.", pageTime.Minutes())
	case err != nil:
		return scannedPage{}, fault.New(fault.Invalid, "The program tesseract ended with: %v.", err)
	}
	return page, nil
}

func readPicture(ctx context.Context, programs Programs, picture *image.RGBA) (scannedPage, error) {
	best, err := readUpright(ctx, programs, picture)
	if err != nil {
		return scannedPage{}, err
	}
	if sure, all := weigh(best.words); sure < 3 || sure < readShare*all {
		return scannedPage{Illegible: countLong(best.words) >= fewWords}, nil
	}
	err = best.check(ctx, programs)
	return scannedPage{Words: best.compose()}, err
}

// readUpright reads a picture as it lies, and if that goes badly, the way up in which a sample of it reads best.
func readUpright(ctx context.Context, programs Programs, picture *image.RGBA) (*sheet, error) {
	first := newSheet(picture, 1)
	sample := first.fullest()
	if sample.Empty() {
		return first, nil
	}
	if err := first.read(ctx, programs); err != nil {
		return nil, err
	}
	sure, all := weigh(first.words)
	if sure > clearShare*all {
		return first, nil
	}
	orientations := []int{1, 3, 6, 8}
	scores := make([]float64, len(orientations))
	for i, orientation := range orientations {
		turned := newSheet(cropped(picture, sample), orientation)
		if err := turned.read(ctx, programs); err != nil {
			return nil, err
		}
		scores[i], _ = weigh(turned.words)
	}
	best := slices.Index(scores, slices.Max(scores))
	if best == 0 {
		return first, nil
	}
	second := newSheet(picture, orientations[best])
	err := second.read(ctx, programs)
	if better, _ := weigh(second.words); better > sure {
		return second, err
	}
	return first, err
}
