package server_test

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/server/servertest"
)

// awaitReading asks only for the log, which starts no work, until a reading is as wanted.
func (p *program) awaitReading(id string, wanted func(*event.FileRead) bool) *event.FileRead {
	p.t.Helper()
	for ctx := patient(p.t); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		for _, e := range p.Events(id) {
			if reading, ok := e.Data.(*event.FileRead); ok && wanted(reading) {
				return reading
			}
		}
	}
	p.t.Fatal("gave up waiting for a reading")
	return nil
}

func isFinished(reading *event.FileRead) bool { return len(reading.Pending) == 0 }

func scanOf(pages ...string) string {
	var pictures []*image.Gray
	for _, line := range pages {
		pictures = append(pictures, harnesstest.Printed(line))
	}
	return harnesstest.TIFF(pictures...)
}

func TestRecognitionGoesOnAfterAKill(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("tesseract is held up by a shell script")
	}
	held := filepath.Join(t.TempDir(), "tesseract") // its second page never ends
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" = stdin ] && printf . >>\"$0.calls\" && [ \"$(cat \"$0.calls\")\" = .. ] && exec sleep 600\n"+
		"exec %q \"$@\"\n", harnesstest.Tesseract(t))
	must(t, os.WriteFile(held, []byte(script), 0o700))
	awaitCalls := func(n int) {
		for ctx := patient(t); ; time.Sleep(50 * time.Millisecond) {
			if dots, _ := os.ReadFile(held + ".calls"); len(dots) == n {
				return
			} else if len(dots) > n || ctx.Err() != nil {
				t.Fatalf("tesseract ran %d times, want %d", len(dots), n)
			}
		}
	}
	p := startServer(t, nil, "--tesseract", held, "--ocr-languages", "eng")
	id := p.NewConversation()
	pages := []string{"The tenant pays the rent.", "The landlord keeps the keys.", "Notice must be given in writing."}
	p.Upload(id, "/uploads/lease.tif", scanOf(pages...))
	awaitCalls(2)
	p.Kill()
	p.Start()
	awaitCalls(4) // with no request at all, and without the first page
	text := p.Do("GET", conversationPath(id)+"/contents/"+p.awaitReading(id, isFinished).Text, "").Body
	for i, line := range pages {
		same(t, strings.Count(text, fmt.Sprintf("--- page %d, recognised ---\n%s\n", i+1, line)), 1)
	}
	awaitCalls(4)
}

func TestAPurgeRemovesRecognisedTextAndPlaces(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, servertest.Call("grep", map[string]any{"pattern": "password"}), servertest.Say("Found."))
	p := startServer(t, model, "--tesseract", harnesstest.Tesseract(t), "--ocr-languages", "eng")
	id := p.NewConversation()
	p.Upload(id, "/uploads/secret.tif", scanOf("The password is "+marker+" today.", "Tell nobody of it."))
	p.ask(id, "Go.", "completed") // at once, so the search has to wait
	same(t, strings.Contains(last(model.Steps()).Body, "(page 1, recognised): The password is "+marker), true)
	reading := p.awaitReading(id, isFinished)
	const place = `"t":" ` + marker
	same(t, strings.Contains(archivedText(t, os.DirFS(p.Data)), place), true)
	same(t, strings.Contains(unzipped(t, p, conversationPath(id)+"/archive"), place), true)

	p.API("DELETE", "/conversations/"+id+"/files/uploads/secret.tif?purge=true", "", nil)
	for _, text := range []string{archivedText(t, os.DirFS(p.Data)), unzipped(t, p, conversationPath(id)+"/archive")} {
		same(t, strings.Contains(text, marker), false)
	}
	for _, hash := range []string{reading.Text, reading.Derived[event.Words]} {
		same(t, p.Do("GET", conversationPath(id)+"/contents/"+hash, "").Status >= http.StatusBadRequest, true)
	}
}

func TestACitationOfAScanIsMarkedForProgramsAndSurvivesAnImport(t *testing.T) {
	t.Parallel()
	answer := servertest.Say(`Monthly [1](cite:/uploads/lease.tif "pays the rent every month").`)
	p := startServer(t, servertest.NewModel(t, answer), "--tesseract", harnesstest.Tesseract(t), "--ocr-languages", "eng")
	id := p.NewConversation()
	p.Upload(id, "/uploads/lease.tif", scanOf("The tenant pays the rent every month."))
	p.ask(id, "Go.", "completed")
	var imported struct{ ID string }
	p.API("POST", "/conversations/import", p.Do("GET", conversationPath(id)+"/archive", "").Body, &imported)
	for _, id := range []string{id, imported.ID} {
		log := jsonText(p.rawEvents(id))
		same(t, strings.Contains(log, `"verified":true`) && strings.Contains(log, `"page":1,"recognised":true`), true)
	}
}

func TestBrowserMarksACitationOfAScan(t *testing.T) {
	answer := `Rent is monthly [1](cite:/uploads/lease.tif "pays the rent every month"), and the deposit is 900 euros ` +
		`[2](cite:/uploads/lease.tif "The deposit is 900 euros").`
	model := servertest.NewModel(t, servertest.Say(answer))
	server := startServer(t, model, "--tesseract", harnesstest.Tesseract(t), "--ocr-languages", "eng")
	id := server.NewConversation()
	blotted := harnesstest.Printed("The deposit is 900      euros.")
	for i := range 4 * 12 { // a stray stroke within the quotation
		blotted.Pix[(48+i/4)*blotted.Stride+182+i%4+i/8] = 0
	}
	server.Upload(id, "/uploads/lease.tif", harnesstest.TIFF(harnesstest.Printed("The tenant pays the rent every month."), blotted))
	b := signedIn(t, server)
	b.open("/c/" + id)
	b.say("What is due?")
	b.answered("Rent is monthly")
	b.click(`.reply [data-state="recognised"]`)
	b.sees("#viewer .found", "Recognised from a scan")
	b.sees("#viewer .excerpt", "Page 1, recognised from a scan")
	b.look("citation-recognised")
	b.click(`.reply [data-state="doubtful"]`)
	b.sees("#viewer .found", "some of it is doubtful")
	b.look("citation-doubtful")
	b.viewTab("preview")
	b.until(`$("#viewer img").src.includes("2") && $("#viewer img").naturalWidth == 660`)
	b.sees("#viewer", "marks what is doubtful")
}
