package document

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
)

func poppler(t *testing.T, program string, pdf []byte, arguments ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stdin = bytes.NewReader(pdf)
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

var popplersWord = regexp.MustCompile(`<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)<`)

func covers(h Highlight, x, y float64) bool {
	return slices.ContainsFunc(h.Places, func(b Box) bool {
		return x*boxUnits >= float64(b[0]) && x*boxUnits <= float64(b[2]) && y*boxUnits >= float64(b[1]) && y*boxUnits <= float64(b[3])
	})
}

// wordsUnder asks Poppler which words have their middles under a highlight, and checks that it draws an annotation just there.
func wordsUnder(t *testing.T, original, annotated []byte, h Highlight) (words []string) {
	t.Helper()
	page := strconv.Itoa(h.Page)
	drawn := poppler(t, "pdftoppm", annotated, "-png", "-cropbox", "-r", "72", "-f", page, "-l", page, "-")
	picture, err := png.Decode(bytes.NewReader(drawn))
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	listed := poppler(t, "pdftotext", original, "-bbox", "-cropbox", "-f", page, "-l", page, "-", "-")
	for _, word := range popplersWord.FindAllStringSubmatch(string(listed), -1) {
		var at [4]float64
		for i := range at {
			at[i], _ = strconv.ParseFloat(word[i+1], 64)
		}
		x, y, yellow := (at[0]+at[2])/2, (at[1]+at[3])/2, false
		for near := range 9 {
			red, _, blue, _ := picture.At(int(x)+near%3-1, int(y)+near/3-1).RGBA()
			yellow = yellow || red > blue+0x1000
		}
		under := covers(h, x/float64(size.X), y/float64(size.Y))
		if under {
			words = append(words, word[5])
		}
		if under != yellow {
			t.Errorf("%q is under a place: %v, and under an annotation: %v", word[5], under, yellow)
		}
	}
	return words
}

func TestTheVeryWordsAreHighlighted(t *testing.T) {
	twice := at(150, 600, "First the rent is 30 days late, and", "then the rent is 30 days early.")
	onePage := func(content, entries string) testPDF { return testPDF{pages: []testPage{{content, entries}}} }
	plain := onePage(twice, "")
	framed := func(n, line string) testPage {
		return testPage{content: at(50, 770, "Lease of the mill") + at(50, 400, line) + at(300, 30, "Page "+n)}
	}
	table := at(50, 500, "Name", "Alpha", "Beta", "Gamma") + at(150, 500, "City", "Bonn", "Ulm", "Kiel") +
		at(250, 500, "Sum", "10", "200", "3")
	for name, c := range map[string]struct {
		pdf  testPDF
		link cite.Link
		want string // the words of each page, sorted
	}{
		"the first of two":  {plain, cite.Link{Quote: "rent is 30 days", Line: 2}, "30 days is rent"},
		"the second of two": {plain, cite.Link{Quote: "rent is 30 days", Line: 3}, "30 days is rent"},
		"across lines":      {pdf: plain, link: cite.Link{Quote: "late, and then"}, want: "and late, then"},
		"across a hyphen": {
			pdf:  testPDF{pages: []testPage{{content: at(50, 700, "Either party may give termi-", "nation notice in writing.")}}},
			link: cite.Link{Quote: "give termination"}, want: "give nation termi-",
		},
		"across cells": {pdf: onePage(table, ""), link: cite.Link{Quote: "Ulm 200 Gamma"}, want: "200 Gamma Ulm"},
		"across pages": {
			pdf:  testPDF{pages: []testPage{framed("1", "It says that notice takes"), framed("2", "ninety days at most.")}},
			link: cite.Link{Quote: "notice takes ninety days"}, want: "notice takes | days ninety",
		},
		"past struck words": {
			pdf:  testPDF{pages: []testPage{{content: at(50, 500, "It takes", "thirty long", "sixty days in all") + "50 491 m 97 491 l S"}}},
			link: cite.Link{Quote: "takes sixty days"}, want: "days sixty takes",
		},
		"past hidden words": {
			pdf:  onePage(at(50, 500, "It takes")+"1 g "+at(50, 488, "thirty long")+"0 g "+at(50, 476, "sixty days in all"), ""),
			link: cite.Link{Quote: "takes sixty days"}, want: "days sixty takes",
		},
		"turned right and cropped": {
			pdf:  testPDF{pages: []testPage{{twice, "/Rotate 90/CropBox[100 300 500 700]"}}},
			link: cite.Link{Quote: "late, and then"}, want: "and late, then",
		},
		"upside down": {pdf: onePage(twice, "/Rotate 180"), link: cite.Link{Quote: "days early"}, want: "days early."},
		"written upwards and turned upright": {
			pdf:  testPDF{pages: []testPage{{"0 1 -1 0 700 0 cm " + twice, "/Rotate 90/CropBox[20 30 580 700]"}}},
			link: cite.Link{Quote: "late, and then"}, want: "and late, then",
		},
		"cropped in its last word": {pdf: onePage(twice, "/CropBox[0 0 258 800]"), link: cite.Link{Quote: "30 days late"}},
		"in a comment": {
			pdf: testPDF{
				objects: []string{"<</Subtype/Text/Contents(Far too long.)/Rect[150 600 170 620]>>"},
				pages:   []testPage{{twice, "/Annots[5 0 R]"}},
			},
			link: cite.Link{Quote: "Far too long"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, reader := readingPDF(t, c.pdf)
			c.link.Path = "/uploads/a.pdf"
			cited, err := cite.CheckLinks(t.Context(), store, reader.Text, []cite.Link{c.link}, nil)
			if err != nil || !cited[0].Verified {
				t.Fatalf("the citation is %+v: %v", cited, err)
			}
			reading, _ := store.Reading(cited[0].Hash)
			found, err := Highlights(t.Context(), pool, store, reading, cited...)
			if err != nil {
				t.Fatal(err)
			}
			var annotated bytes.Buffer
			var pages []string
			for _, h := range found[0] {
				annotated.Reset()
				if err := Annotate(t.Context(), pool, store, reading, found[0], &annotated); err != nil {
					t.Fatal(err)
				}
				words := wordsUnder(t, []byte(c.pdf.String()), annotated.Bytes(), h)
				pages = append(pages, strings.Join(slices.Sorted(slices.Values(words)), " "))
			}
			if got := strings.Join(pages, " | "); got != c.want {
				t.Fatalf("%q is highlighted, not %q", got, c.want)
			}
			if baseline := float64(200+12*(c.link.Line-2)-2) / 800; c.link.Line > 0 && !covers(found[0][0], 220.0/600, baseline) {
				t.Errorf("%v is not on line %d", found[0], c.link.Line)
			}
		})
	}
}

func TestACitationOfAnEarlierTextIsPlacedOnlyIfThatIsCertain(t *testing.T) {
	store, reader := readingPDF(t, testPDF{pages: []testPage{{content: at(50, 700, "Pay the rent now.", "Pay the rent later.")}}})
	file, _, _ := store.Stat("/uploads/a.pdf")
	_, reading, err := reader.Text(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		earlier, quote string
		placed         bool
	}{
		{"A lead.\n--- page 1 ---\nPay the rent now.\nPay the rent later.\n", "the rent", true},
		{"--- page 1 ---\nPay the rent later.\nPay the rent now.\n", "the rent", false},
		{"--- page 1 ---\nPay the rent now. Pay the rent later.\n", "rent later", true},
	} {
		hash, _, _ := store.Stage(file.Path, strings.NewReader(c.earlier))
		start := int64(strings.LastIndex(c.earlier, c.quote))
		found, err := Highlights(t.Context(), pool, store, reading, event.Citation{
			Quote: c.quote, Section: "page 1", Page: 1, Passage: &event.Passage{Text: hash, Start: start, End: start + int64(len(c.quote))},
		})
		if err != nil || c.placed != (len(found[0]) > 0) || c.placed && !covers(found[0][0], 95.0/600, 110.0/800) {
			t.Errorf("%q gave %v, %v", c.earlier, found, err)
		}
	}
}
