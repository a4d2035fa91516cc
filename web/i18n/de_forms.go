package i18n

// germanForms is what forms say of edits, and of what they would replace.
var germanForms = map[string]string{
	"give at least %s":             "mindestens %s angeben",
	"give at most %s":              "höchstens %s angeben",
	"write at least %s characters": "mindestens %s Zeichen schreiben",
	"write at most %s characters":  "höchstens %s Zeichen schreiben",
	"must be %s or more":           "muss mindestens %s sein",
	"must be %s or less":           "darf höchstens %s sein",

	"The question has closed. What you had typed is in the message box.": "Die Frage ist geschlossen. Ihr Text steht im Nachrichtenfeld.",

	"Copy": "Kopieren",
	"Your changes from before are back. They are not saved yet.": "Ihre Änderungen von vorhin sind wieder da. Sie sind noch nicht gespeichert.",

	"This is the example as it was stored on %s. Remembering it again replaces it.": "So wurde das Beispiel am %s gespeichert. Erneutes Merken ersetzt es.",

	"This is version %d. Saving or publishing makes it the draft. “Try the draft” tries the saved draft, not this version.": "Dies ist Version %d. " +
		"Speichern oder Veröffentlichen macht sie zum Entwurf. Ausprobiert wird der gespeicherte Entwurf, nicht diese Version.",
	"Replace the draft?": "Den Entwurf ersetzen?",
	"Replace the draft":  "Entwurf ersetzen",
	"The draft has changes that are in no published version. They will be lost.": "Der Entwurf enthält Änderungen, " +
		"die in keiner veröffentlichten Version stehen. Sie gehen verloren.",
}
