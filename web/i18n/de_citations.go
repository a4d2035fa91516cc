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
}
