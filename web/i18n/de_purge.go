package i18n

var germanPurge = map[string]string{
	"Also purge the attachments or files that were unpacked from it (%s). Otherwise they stay.":         "Auch die daraus entpackten Anhänge oder Dateien (%s) endgültig löschen. Sonst bleiben sie erhalten.",
	"Delete the whole conversation instead":                                                             "Stattdessen die ganze Unterhaltung löschen",
	"Purged %s and all its versions. What messages and summaries say of it stays in this conversation.": "%s wurde mit allen Versionen endgültig gelöscht. Was Nachrichten und Zusammenfassungen darüber sagen, bleibt in dieser Unterhaltung.",
	"Pin it to keep it.":    "Heften Sie die Unterhaltung an, um sie zu behalten.",
	"Will be deleted on %s": "Wird am %s gelöscht",
	"Restored %s":           "%s wiederhergestellt",
	"Copies of the file stay too, until you purge each.": "Auch Kopien der Datei bleiben, bis Sie jede endgültig löschen.",
	"What stays:": "Was bleibt:",
	"What the agent’s tools read from it is removed from the steps too.":                                         "Was die Werkzeuge des Agenten daraus gelesen haben, wird auch aus den Schritten entfernt.",
	"messages, summaries, the title, and all else that people or the agent wrote about it, also in other files.": "Nachrichten, Zusammenfassungen, der Titel und alles andere, was Menschen oder der Agent darüber geschrieben haben, auch in anderen Dateien.",
}
