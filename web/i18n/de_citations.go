package i18n

var germanCitations = map[string]string{
	"The citation has no quotation, or it is not closed.": "Dem Beleg fehlt das Zitat, oder es ist nicht abgeschlossen.",
	"The file has these words only as deleted text.":      "Die Datei enthält diese Worte nur als gelöschten Text.",
	"The file has these words only as hidden text.":       "Die Datei enthält diese Worte nur als ausgeblendeten Text.",
	"The file has these words only as struck out text.":   "Die Datei enthält diese Worte nur als durchgestrichenen Text.",
	"The quoted words are not in force.":                  "Die zitierten Worte gelten nicht.",
	"These words are not in the file.":                    "Diese Worte stehen nicht in der Datei.",
	"They stand in %d or more places.":                    "Sie stehen an mindestens %d Stellen.",
	"They stand in %d places.":                            "Sie stehen an %d Stellen.",

	"Fit to the width":                  "An die Breite anpassen",
	"The page itself":                   "Die Seite selbst",
	"The quotation goes on to page %d.": "Das Zitat reicht bis Seite %d.",

	"The words could not be placed on the page, so nothing is highlighted. Look for them there yourself.": "Die Stelle ließ sich auf der " +
		"Seite nicht bestimmen, daher ist nichts markiert. Bitte suchen Sie die Worte dort selbst.",

	"%s, recognised from a scan": "%s, aus einem Scan erkannt",
	"Reading scan %d of %d":      "Scan %d von %d wird gelesen",

	"Recognised from a scan, and some of it is doubtful. Compare it with the picture.": "Aus einem Scan erkannt, zum Teil unsicher. " +
		"Vergleichen Sie mit dem Bild.",
	"Recognised from a scan, so it may have been misread.": "Aus einem Scan erkannt. Lesefehler sind möglich.",
	"Text was recognised from a scan, so words and figures may be wrong or missing. [?] marks what is doubtful.": "Text wurde aus einem " +
		"Scan erkannt. Wörter und Zahlen können falsch sein oder fehlen. [?] kennzeichnet Unsicheres.",
	"The scanned pages are being read. Their words are not in the text yet.": "Die gescannten Seiten werden gelesen. " +
		"Ihre Wörter stehen noch nicht im Text.",
}
