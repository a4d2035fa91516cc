package i18n

// germanForms is what forms say of edits, and of what they would replace.
var germanForms = map[string]string{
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
