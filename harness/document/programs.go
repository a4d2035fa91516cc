package document

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
)

// Programs are the optional programs that read what Werkbank cannot. An empty path means that one is not installed.
type Programs struct {
	LibreOffice string
	Tesseract   string
	Languages   []string // that Tesseract reads, by its codes
	// LanguageData is TESSDATA_PREFIX, which a child does not inherit.
	LanguageData string
}

// names says what a reading was made with.
func (p Programs) names() (names []string) {
	if p.LibreOffice != "" {
		names = append(names, "libreoffice")
	}
	if p.Tesseract != "" {
		names = append(names, "tesseract "+strings.Join(p.Languages, "+"))
	}
	return names
}

// ProgramSettings choose the Programs. A path is "" to look for the program in the usual places, or "none" to do without it.
type ProgramSettings struct {
	LibreOffice, Tesseract string
	Languages              []string // without any, those that are installed
}

// manyLanguages is where recognition in all of them at once gets slow, and confuses one script with another.
const manyLanguages = 4

// FindPrograms looks for the optional programs. It is an error if one that the settings name, or a language, is missing.
func FindPrograms(settings ProgramSettings) (found Programs, err error) {
	found.LibreOffice, err = findProgram(settings.LibreOffice, "soffice", "libreoffice",
		"/Applications/LibreOffice.app/Contents/MacOS/soffice", `C:\Program Files\LibreOffice\program\soffice.com`)
	if err != nil {
		return found, err
	}
	found.Tesseract, err = findProgram(settings.Tesseract, "tesseract", `C:\Program Files\Tesseract-OCR\tesseract.exe`)
	if err != nil {
		return found, err
	}
	found.LanguageData = os.Getenv("TESSDATA_PREFIX")
	installed := languagesOf(found.Tesseract)
	for _, language := range settings.Languages {
		if settings.Tesseract != "none" && !slices.Contains(installed, language) {
			return found, fault.New(fault.Invalid, "There is no tesseract with the language %q. On Debian, install tesseract-ocr-%s.",
				language, strings.ReplaceAll(language, "_", "-"))
		}
	}
	switch {
	case len(installed) == 0 && settings.Tesseract != "" && settings.Tesseract != "none":
		return found, fault.New(fault.Invalid, "%s lists no languages. On Debian, install tesseract-ocr-eng.", settings.Tesseract)
	case len(installed) == 0:
		found.Tesseract = ""
	case len(settings.Languages) > 0:
		found.Languages = settings.Languages
	case len(installed) > manyLanguages && slices.Contains(installed, "eng"):
		found.Languages = []string{"eng"}
	default:
		found.Languages = installed[:min(len(installed), manyLanguages)]
	}
	return found, nil
}

func findProgram(setting string, usual ...string) (string, error) {
	switch setting {
	case "none":
		return "", nil
	case "":
		for _, name := range usual {
			if path, err := exec.LookPath(name); err == nil {
				return filepath.Abs(path)
			}
		}
		return "", nil
	}
	path, err := exec.LookPath(setting)
	if err != nil {
		return "", fault.New(fault.Invalid, "There is no program %s. Correct the path, or give none to do without it.", setting)
	}
	return filepath.Abs(path)
}

// languagesOf asks tesseract. It leaves out the data for orientation and equations, and those for whole scripts.
func languagesOf(tesseract string) (languages []string) {
	if tesseract == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	listed, _ := exec.CommandContext(ctx, tesseract, "--list-langs").Output() // one that fails has none
	for line := range strings.Lines(string(listed)) {
		if code := strings.TrimSpace(line); languageCode.MatchString(code) && code != "osd" && code != "equ" {
			languages = append(languages, code)
		}
	}
	return languages
}

var languageCode = regexp.MustCompile(`^[a-z]{3}(_[a-z]+)*$`)
