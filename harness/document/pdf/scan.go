package pdf

import "strings"

// WithoutScanLine is a page's text without the line which says that the words of its picture are lacking.
func WithoutScanLine(text string) string {
	for _, why := range []gap{scanned, mostlyScanned, garbled} {
		text = strings.Replace(text, gaps[why].line, "", 1)
	}
	return strings.Trim(text, "\n")
}

// NamePages writes ascending numbers as a note does.
func NamePages(pages []int) string { return spans(pages) }
