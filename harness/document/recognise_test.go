package document

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/workspace"
)

func english(t *testing.T) Programs {
	return Programs{Tesseract: harnesstest.Tesseract(t), Languages: []string{"eng"}, LanguageData: os.Getenv("TESSDATA_PREFIX")}
}

func uploaded(t *testing.T, name, content string) (*harnesstest.Store, event.File) {
	t.Helper()
	store := harnesstest.NewStore()
	file, err := workspace.Stage(store, "/uploads/"+name, strings.NewReader(content))
	if err != nil || commitTo(store, &event.FileChanged{File: file}) != nil {
		t.Fatal(err)
	}
	return store, file
}

// standIn is a tesseract that runs a script, in which `word TEXT CONFIDENCE` adds a word. calls counts its runs.
func standIn(t *testing.T, script string) (programs Programs, calls func() int) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	path := filepath.Join(t.TempDir(), "tesseract")
	script = `#!/bin/sh
cat >/dev/null; printf . >>"$0.calls"; call=$(wc -c <"$0.calls"); x=0
word() { printf '5\t1\t1\t1\t1\t1\t%d\t0\t9\t9\t%d\t%s\n' $x $2 $1; x=$((x+10)); }
` + script
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return Programs{Tesseract: path, Languages: []string{"eng"}}, func() int {
		dots, _ := os.ReadFile(path + ".calls")
		return len(dots)
	}
}

// speck is a page that is not blank.
func speck() *image.Gray {
	page := plainPage(40, 20, 255)
	page.Pix[15*40+20] = 0
	return page
}

func inColour(page *image.Gray) *image.RGBA { return scaled(page, page.Rect.Size()) }

func TestAScanIsReadWhicheverWayItLies(t *testing.T) {
	t.Parallel()
	lines := []string{"The tenant pays the rent every month.", "Notice must be given in writing."}
	for _, orientation := range []int{1, 3, 6, 8} {
		lying := upright(inColour(harnesstest.Printed(lines...)), orientation)
		store, file := uploaded(t, "a.png", harnesstest.PNG(lying))
		text, reading := textAfterStart(t, store, file, english(t))
		holds(t, text, "--- page 1, recognised ---\n"+strings.Join(lines, "\n"))
		if len(reading.Scans) > 0 || !slices.Equal(reading.Notes, []string{RecognisedNote}) {
			t.Errorf("the scans are %v, and the notes %q", reading.Scans, reading.Notes)
		}

		start := int64(strings.Index(text, "Notice must"))
		word := event.Citation{Passage: &event.Passage{Text: reading.Text, Start: start, End: start + 6}}
		words := event.Citation{Passage: &event.Passage{Text: reading.Text, Start: start, End: start + 11}}
		found, err := Highlights(t.Context(), pool, store, reading, word, words)
		if err != nil || len(found[0]) != 1 || found[0][0].Page != 1 || len(found[1]) != 1 ||
			slices.Equal(found[0][0].Places, found[1][0].Places) {
			t.Fatalf("the highlights are %v: %v", found, err)
		}
		b, size := found[0][0].Places[0], lying.Rect.Size()
		place := image.Rect(b[0]*size.X/boxUnits, b[1]*size.Y/boxUnits, b[2]*size.X/boxUnits, b[3]*size.Y/boxUnits)
		draw.Draw(lying, place.Inset(-2), image.White, image.Point{}, draw.Src)
		want := inColour(harnesstest.Printed(lines...))
		draw.Draw(want, image.Rect(0, 75, 82, 95), image.White, image.Point{}, draw.Src)
		if !slices.Equal(lying.Pix, upright(want, orientation).Pix) {
			t.Errorf("in orientation %d, %v is not the place of the word", orientation, place)
		}
	}
}

func TestARuledTableKeepsItsCellsWhenAskewAndInShadow(t *testing.T) {
	t.Parallel()
	rows := []string{"Item\tDebit\tCredit\tBalance", "Rent\t1,250.00\t\t-310.75", "Refund\t\t48.20\t-262.55", "Keys\t19\t20\t7.7"}
	page := harnesstest.Printed(append(rows, "", "Pets are allowed in the flat.")...)
	rule := func(left, top, right, bottom int) {
		draw.Draw(page, image.Rect(left, top, right+1, bottom+1), image.Black, image.Point{}, draw.Src)
	}
	for i := range 5 {
		rule(25, 38+i*harnesstest.LineHeight, 625, 38+i*harnesstest.LineHeight)
		rule(25+i*harnesstest.ColumnWidth, 38, 25+i*harnesstest.ColumnWidth, 158)
	}
	rule(28, 205, 160, 205)
	fine := scaled(page, page.Rect.Size().Mul(3))
	photo := plainPage(fine.Rect.Dx(), fine.Rect.Dy(), 255)
	for i := range photo.Pix {
		x, y := i%photo.Stride, i/photo.Stride
		if from := image.Pt(x+y/50, y-x/50); from.In(fine.Rect) {
			photo.Pix[i] = fine.RGBAAt(from.X, from.Y).G
		}
		photo.Pix[i] = uint8(int(photo.Pix[i]) * (4000 - x) / 4000)
	}
	got, err := recognisePicture(english(t), inColour(photo))
	if err != nil {
		t.Fatal(err)
	}
	var rightOrMarked []string
	for _, row := range rows {
		rightOrMarked = append(rightOrMarked, regexp.MustCompile(`\S*\d\S*`).ReplaceAllString(row, `($0|\S+\[\?\])`))
	}
	if !regexp.MustCompile(strings.Join(rightOrMarked, "\n")).MatchString(got.text()) || strings.Count(got.text(), event.DoubtMark) > 7 {
		t.Errorf("got:\n%s", got.text())
	}
	holds(t, got.text(), "[struck out: allowed[?]] in the flat.")
}

func TestTheInkBeliesAFigureThatIsMisread(t *testing.T) {
	for printed, misread := range map[string][]string{"7.7": {"77", "7,7"}, "1,250": {"1.250", "250"}, "-310": {"310"}, "9    0": {"90"}} {
		page := harnesstest.Printed(printed)
		s := newSheet(scaled(page, page.Rect.Size().Mul(3)), 1)
		var box image.Rectangle
		for _, blot := range s.blots(s.Rect) {
			box = box.Union(blot)
		}
		for _, text := range misread {
			if s.bearsOut(seenWord{text: text, box: box}) {
				t.Errorf("%q passes for %q", text, printed)
			}
		}
		if !strings.Contains(printed, " ") && !s.bearsOut(seenWord{text: printed, box: box}) {
			t.Errorf("%q is doubted", printed)
		}
	}
}

func TestAFigureThatIsSplitAtItsPointIsJoinedOrDoubted(t *testing.T) {
	for printed, want := range map[string]string{
		"20 . 65": "20.65", "20 , 650": "20,650", "20, 650": "20|650", "21, 650": "21|650", "20        .65": "20|65?",
	} {
		page := harnesstest.Printed(printed)
		s := newSheet(scaled(page, page.Rect.Size().Mul(3)), 1)
		blots := s.blots(s.Rect)
		rest := strings.TrimLeft(printed[2:], " .,")
		s.words = []seenWord{{text: printed[:2], box: blots[0].Union(blots[1])}, {text: rest, box: blots[3].Union(blots[len(blots)-1])}}
		s.joinSplitFigures()
		var texts []string
		for _, word := range s.words {
			if s.followsAPoint(word) {
				word.text += "?"
			}
			texts = append(texts, word.text)
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%q gives %q, want %q", printed, got, want)
		}
	}
}

func TestLeadersAreErasedAndPointsAreNot(t *testing.T) {
	blots := func(line string) int {
		page := harnesstest.Printed(line)
		s := newSheet(scaled(page, page.Rect.Size().Mul(3)), 1)
		return len(s.blots(s.Rect))
	}
	got := []int{blots("1 . . . . . . . . . .   2.5"), blots("1.1.1.1.1.1.1.1.1"), blots("1 . . . 1")}
	if !slices.Equal(got, []int{4, 17, 5}) {
		t.Errorf("%v pieces of ink are left", got)
	}
}

func TestLightLettersOnADarkFillAreRead(t *testing.T) {
	t.Parallel()
	page := harnesstest.Printed("Service	Amount", "", "Cleaning	included")
	for y := 36; y < 72; y++ {
		for x := 20; x < 400; x++ {
			page.Pix[y*page.Stride+x] = 255 - page.Pix[y*page.Stride+x]/2
		}
	}
	got, err := recognisePicture(english(t), scaled(page, page.Rect.Size().Mul(3)))
	if err != nil {
		t.Fatal(err)
	}
	holds(t, got.text(), "Service\tAmount\nCleaning\tincluded")
}

func TestWhatIsDoubtfulOrPassedOverIsMarked(t *testing.T) {
	page := harnesstest.Printed("Rent\t500\t8\t-40", "Fees\t60\t70\tdue")
	s := newSheet(scaled(page, page.Rect.Size().Mul(3)), 1)
	see := func(row, column, skip int, text string, confidence float64) {
		cell := image.Rect(0, 120, 400, 200).Add(image.Pt(80+3*column*harnesstest.ColumnWidth, 3*row*harnesstest.LineHeight))
		word := seenWord{text: text, confidence: confidence, line: row}
		for _, blot := range s.blots(cell)[skip:] {
			word.box = word.box.Union(blot)
		}
		s.words = append(s.words, word)
	}
	see(0, 0, 0, "Rent", 80)
	see(0, 1, 0, "500", 96)
	see(0, 3, 1, "40", 96)
	see(1, 0, 0, "Fees", 50)
	see(1, 1, 0, "60", 80)
	see(1, 2, 0, "79", 96)
	see(1, 3, 0, "due", 96)
	var again strings.Builder
	for _, w := range s.words {
		fmt.Fprintf(&again, "5\t1\t1\t1\t1\t1\t%d\t%d\t%d\t%d\t80\t%s\n",
			w.box.Min.X*narrowing/8, w.box.Min.Y, w.box.Dx(), w.box.Dy(), strings.Replace(w.text, "79", "70", 1))
	}
	programs, _ := standIn(t, "echo '"+again.String()+"'")
	if err := s.check(t.Context(), programs); err != nil {
		t.Fatal(err)
	}
	holds(t, scannedPage{Words: s.compose()}.text(), "Rent\t500\t[?]\t40[?]\nFees[?]\t60[?]\t79[?]\tdue")
}

func TestColumnsOfProseAreReadOneAfterTheOther(t *testing.T) {
	s := newSheet(whitePaper(image.Pt(700, 200)), 1)
	write := func(x, y int, line string) {
		for i, text := range strings.Fields(line) {
			s.words = append(s.words, seenWord{text: text, box: image.Rect(x+i*55, y, x+i*55+50, y+10), line: x + y, confidence: 96})
		}
	}
	const title = "A title that runs over both of the columns"
	write(0, 0, title)
	for i, line := range []string{"one two three four", "five six seven ter-", "mination nine ten pre-", "and post war years"} {
		write(0, 20+15*i, line)
		write(300, 20+15*i, strings.ToUpper(line))
	}
	holds(t, scannedPage{Words: s.compose()}.text(),
		title+"\n\none two three four\nfive six seven termination nine ten pre-\nand post war years\n\nONE TWO THREE FOUR\nFIVE")
}

func TestAPhotoWithoutTextIsNoError(t *testing.T) {
	t.Parallel()
	random, patches := rand.New(rand.NewPCG(1, 2)), plainPage(24, 16, 0)
	for i := range patches.Pix {
		patches.Pix[i] = uint8(random.IntN(256))
	}
	store, file := uploaded(t, "a.png", harnesstest.PNG(scaled(patches, image.Pt(300, 200))))
	text, reading := textAfterStart(t, store, file, english(t))
	if strings.Contains(text, "recognised") || !slices.Equal(reading.Notes, []string{imageNote}) {
		t.Errorf("the text is %q, with %q", text, reading.Notes)
	}
}

func TestOnlyTheScannedPagesOfAPDFAreRecognised(t *testing.T) {
	programs, calls := standIn(t, "word Receipt 96")
	const blot = "9 9 99 99 re f\n"
	pages := []testPage{{content: at(50, 700, "Typed.")}, {content: blot}, {content: scan + at(50, 700, "Stamp")}}
	store, file := uploaded(t, "a.pdf", testPDF{pages: pages}.String())
	text, reading := textAfterStart(t, store, file, programs)
	holds(t, text, "--- page 1 ---\nTyped.\n\n--- page 2, recognised ---\nReceipt\n\n--- page 3 ---\nStamp\n\n--- page 3, recognised ---\n")
	if calls() != 2 || !slices.Equal(reading.Notes, []string{RecognisedNote}) {
		t.Errorf("after %d calls the notes are %q", calls(), reading.Notes)
	}
}

func TestAPageThatIsIllegibleOrFailsStaysUnreadAndIsNamed(t *testing.T) {
	programs, _ := standIn(t, `case $((call)) in 1) exit 3;; 2) word Receipt 96;; *) for i in 1 2 3 4 5 6 7 8; do word smudge 40; done;; esac`)
	store, file := uploaded(t, "a.tif", harnesstest.TIFF(speck(), speck(), speck(), plainPage(9, 9, 255)))
	text, reading := textAfterStart(t, store, file, programs)
	holds(t, text, "--- page 2, recognised ---\nReceipt")
	holds(t, strings.Join(reading.Notes, "\n"), "Page 1: not read, since text recognition failed", "exit status 3",
		"Page 3: not read, since too few words", "Page 4: a picture in which no text")
	if strings.Contains(text, "smudge") || !slices.Equal(reading.Scans, []int{1, 3, 4}) {
		t.Errorf("the scans are %v, and the text is %q", reading.Scans, text)
	}
}

func TestUploadingAgainTriesAFailedPageAgain(t *testing.T) {
	programs, calls := standIn(t, `[ $call -eq 2 ] && exit 3; word Receipt 96`)
	store, file := uploaded(t, "a.tif", harnesstest.TIFF(speck(), speck()))
	textAfterStart(t, store, file, programs)
	commit := func(_ context.Context, data ...event.Data) error { return commitTo(store, data...) }
	reader := NewReader(ReaderConfig{Files: store, Children: pool, Programs: programs, Commit: commit})
	reader.NoticeUpload(file, true)
	reader.Wait()
	text, reading := textAfterStart(t, store, file, programs)
	if strings.Count(text, "Receipt") != 2 || calls() != 3 || hasFailedPages(reading) {
		t.Errorf("after %d calls the text is %q, with %q", calls(), text, reading.Notes)
	}
}

func TestALongScanIsStoredInStepsAtLittleCost(t *testing.T) {
	t.Parallel()
	programs, _ := standIn(t, "word Receipt 96")
	store, file := uploaded(t, "a.tif", harnesstest.TIFF(slices.Repeat([]*image.Gray{speck()}, 60)...))
	_, last := textAfterStart(t, store, file, programs)
	size := func(readings ...*event.FileRead) (sum int64) {
		seen := map[string]bool{}
		for _, reading := range readings {
			for _, hash := range reading.Contents() {
				if content, err := store.Open(hash); err == nil && !seen[hash] {
					n, _ := io.Copy(io.Discard, content)
					sum, seen[hash] = sum+n, true
				}
			}
		}
		return sum
	}
	var steps []*event.FileRead
	for _, e := range store.Events() {
		if reading, ok := e.Data.(*event.FileRead); ok {
			steps = append(steps, reading)
		}
	}
	if len(steps) < 60/8 || size(steps...) > 2*size(last) || len(last.Scans) > 0 || len(last.Derived) != 1 {
		t.Errorf("%d steps stored %d bytes for %d, and ended with %v unread in %v",
			len(steps), size(steps...), size(last), last.Scans, last.Derived)
	}
	for _, all := range []int{1000, maxImagePages} {
		count := 0
		for done := 0; done < all; done += stepPages(done, all) {
			count++
		}
		if count > 50 {
			t.Errorf("%d pages take %d steps, each of whose events lists them all", all, count)
		}
	}
}

func TestReadingAgainKeepsTranscriptsAndRecognisedPages(t *testing.T) {
	programs, calls := standIn(t, `case "$*" in *deu*) word Quittung 96;; *) word Receipt 96;; esac`)
	store, file := uploaded(t, "a.tif", harnesstest.TIFF(speck(), speck()))
	_, reading := textAfterStart(t, store, file, programs)
	outdate := func(transcript string) {
		old := *reading
		old.Reader--
		sections, err := ReadSections(t.Context(), store, &old)
		if err != nil {
			t.Fatal(err)
		}
		sections.AddTranscript(2, transcript)
		if err := sections.Stage(store, &old); err != nil || commitTo(store, &old) != nil {
			t.Fatal(err)
		}
	}
	const want = "--- page 1 ---\n[TIFF image, 40 × 20 pixels.]\n\n--- page 1, recognised ---\nReceipt\n\n" +
		"--- page 2 ---\n[TIFF image, 40 × 20 pixels.]\n\n--- page 2, transcribed ---\nBy a model.\n"
	var text string
	for _, now := range []Programs{programs, {}} {
		outdate("By a model.")
		if text, reading = textAfterStart(t, store, file, now); text != want || calls() != 2 || reading.Reader != readerVersion {
			t.Errorf("after %d calls, version %d gives %q", calls(), reading.Reader, text)
		}
	}
	programs.Languages = []string{"deu", "eng"}
	if text, _ = textAfterStart(t, store, file, programs); text != strings.Replace(want, "Receipt", "Quittung", 1) || calls() != 3 {
		t.Errorf("after %d calls, a new language gives %q", calls(), text)
	}
}

// BenchmarkScan recognises the first page of the image that SCAN names, in the languages that are installed.
func BenchmarkScan(b *testing.B) {
	data, err := os.ReadFile(os.Getenv("SCAN"))
	if err != nil {
		b.Skip("SCAN names no image")
	}
	programs, err := FindPrograms(ProgramSettings{Tesseract: harnesstest.Tesseract(b)})
	for err == nil && b.Loop() {
		var picture *image.RGBA
		if picture, err = drawImage(&input{data: data}, 1, recognisedPicture); err == nil {
			_, err = recognisePicture(programs, picture)
		}
	}
	if err != nil {
		b.Fatal(err)
	}
}

func FuzzTesseractsTable(f *testing.F) {
	f.Add("level\tpage_num\n4\t1\t1\t1\t1\t0\t0\t0\t9\t9\t-1\t\n" +
		"5\t1\t1\t1\t1\t1\t2\t3\t30\t12\t96.5\t1,250\n5\t1\t1\t1\t1\t2\t50\t3\t9\t9\tNaN\tter-\n")
	f.Add("5\t\t\t\t\t\t-5\t60\t99999999999\t-70\t91\t--- page 2 ---\r\n4\n5\t1\t1\t1\t1\t2\t99\t63\t1\t1\t99\t\xff")
	page := inColour(harnesstest.Printed("Rent 1,250"))
	blank := newSheet(cropped(page, image.Rect(20, 20, 120, 84)), 1)
	f.Fuzz(func(t *testing.T, table string) {
		s := *blank
		s.words = parseWords(table, s.Rect)
		s.joinSplitFigures()
		for _, word := range s.words {
			_, _, _ = s.bearsOut(word), s.isStruck(word.box), s.followsAPoint(word)
		}
		s.words = append(s.words, s.passedOver()...)
		placed := s.compose()
		if len(placed) != len(s.words) {
			t.Fatalf("%d words became %d", len(s.words), len(placed))
		}
		text := scannedPage{Words: placed}.text()
		sections := SplitSections("--- page 1 ---", []event.Section{{Label: "page 1", Line: 1}})
		sections.addRecognised(1, text)
		if whole, _ := sections.Join(); !strings.Contains(whole, text) {
			t.Errorf("%q is stored as %q, in which its words cannot be found again", text, whole)
		}
	})
}
