package server_test

import (
	"os"
	"runtime"
	"testing"
)

func TestTheServerSaysWhichProgramsItHasFound(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil, "--libreoffice", "none", "--tesseract", "none")
	p.Await(`LibreOffice: none, so .*\ntesseract: none, so `)
	holds(t, p.Do("GET", "/setup", "").Body, "apt install libreoffice", "apt install tesseract-ocr", "!Found.")
	holds(t, p.Do("GET", "/setup", "", "Accept-Language", "de").Body, "Nicht gefunden")

	if runtime.GOOS == "windows" {
		return
	}
	standIn := localFile(t, "program", "#!/bin/sh\nprintf 'List of languages:\\ndeu\\nosd\\n'\n")
	must(t, os.Chmod(standIn, 0o700))
	p = startServer(t, nil, "--libreoffice", standIn, "--tesseract", standIn)
	p.Await(`LibreOffice: \S+program\ntesseract: \S+program \(deu\)`)
	holds(t, p.Do("GET", "/setup", "").Body, "in these languages: deu.", "!apt install")
	newProgram(t, "serve", "--tesseract", standIn, "--ocr-languages", "fra").exitsWith(1, "tesseract-ocr-fra")
}
