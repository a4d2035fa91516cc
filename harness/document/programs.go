package document

import "strings"

// Programs are the optional programs that read what Werkbank cannot. An empty path means that one is not installed.
type Programs struct {
	LibreOffice string
	Tesseract   string
	Languages   []string // that Tesseract reads, by its codes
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
