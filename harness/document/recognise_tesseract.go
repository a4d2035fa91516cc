package document

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/child"
)

// seenWord is a word on a sheet. One without text is ink that tesseract has passed over.
type seenWord struct {
	text       string
	box        image.Rectangle
	line       int // tesseract's, counted over the sheet
	confidence float64
	belied     bool // by the ink, or by a second reading
	struck     bool
}

// Tesseract's ways to take a picture apart. Its default passes over whole columns of short figures.
const asScatteredWords, asLines = "11", "6"

// readWordsOn runs tesseract on one thread. That is given nothing but pixels, so it parses no file of a stranger's.
func readWordsOn(ctx context.Context, programs Programs, picture *image.Gray, way string) ([]seenWord, error) {
	var table bytes.Buffer
	header := fmt.Sprintf("P5\n%d %d\n255\n", picture.Rect.Dx(), picture.Rect.Dy())
	tesseract := child.Program{
		Path: programs.Tesseract,
		Arguments: []string{"stdin", "stdout", "-l", strings.Join(programs.Languages, "+"), "--dpi", "300", "--psm", way,
			"-c", "tessedit_create_tsv=1"},
		Env:   []string{"OMP_THREAD_LIMIT=1"},
		Stdin: io.MultiReader(strings.NewReader(header), bytes.NewReader(picture.Pix)), Stdout: &table,
	}
	if programs.LanguageData != "" {
		tesseract.Env = append(tesseract.Env, "TESSDATA_PREFIX="+programs.LanguageData)
	}
	err := tesseract.Run(ctx)
	return parseWords(table.String(), picture.Rect), err
}

func (s *sheet) read(ctx context.Context, programs Programs) (err error) {
	s.words, err = readWordsOn(ctx, programs, s.Gray, asScatteredWords)
	return err
}

// A word is doubtful below these confidences, of 100. No dictionary helps with a figure, and no reader would see that it is wrong.
const sureWord, sureFigure = 70, 90

func (w seenWord) isDoubtful() bool {
	isSure := w.confidence >= sureFigure || w.confidence >= sureWord && !hasDigit(w.text)
	return w.belied || !isSure
}

// parseWords reads tesseract's table, which has a row for each page, block, paragraph, line and word.
func parseWords(table string, within image.Rectangle) (words []seenWord) {
	const level, left, confidence, text = 0, 6, 10, 11
	line := 0
	for row := range strings.Lines(table) {
		cells := strings.SplitN(row, "\t", text+1)
		if cells[level] == "4" {
			line++
		}
		if cells[level] != "5" || len(cells) <= text {
			continue
		}
		var place [4]int
		for i := range place {
			n, _ := strconv.ParseInt(cells[left+i], 10, 20) // a word without a place is left out
			place[i] = int(n)
		}
		word := seenWord{text: printable(cells[text]), line: line}
		word.box = image.Rect(place[0], place[1], place[0]+place[2], place[1]+place[3]).Intersect(within)
		word.confidence, _ = strconv.ParseFloat(cells[confidence], 64)
		if word.text != "" && !word.box.Empty() {
			words = append(words, word)
		}
	}
	return words
}

func printable(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return -1
		}
		return r
	}, word)
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// weigh counts the letters and digits of words, and those that tesseract is fairly sure of.
// A word that stands on end does not count as sure: tesseract reads some, but the rows would be wrong.
func weigh(words []seenWord) (sure, all float64) {
	for _, word := range words {
		n := 0.0
		for _, r := range word.text {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				n++
			}
		}
		all += n
		if onEnd := n > 2 && word.box.Dy() > 2*word.box.Dx(); word.confidence >= sureWord && !onEnd {
			sure += n
		}
	}
	return sure, all
}

func countLong(words []seenWord) (n int) {
	for _, word := range words {
		if utf8.RuneCountInString(word.text) > 3 {
			n++
		}
	}
	return n
}
