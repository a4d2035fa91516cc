package i18n

var germanPreview = map[string]string{
	"The attachments are in %s": "Die Anhänge liegen in %s",
	"This document does not say rightly how its text is encoded. For files from Western Windows, that is windows-1252. Choose an encoding to view it in.": "Dieses Dokument gibt seine Kodierung nicht richtig an. Bei Dateien aus westlichem Windows ist es windows-1252. Wählen Sie eine Kodierung für die Ansicht.",
	"As a table": "Als Tabelle",
	"These are the rows that the agent calculates with. The tab Preview has every row.": "Mit diesen Zeilen rechnet der Agent. Der Reiter Vorschau zeigt alle Zeilen.",
}
