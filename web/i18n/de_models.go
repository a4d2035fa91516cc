package i18n

var germanModels = map[string]string{
	// The choice in the composer
	"%s (default)":   "%s (Standard)",
	"Choose a model": "Modell wählen",
	"Effort":         "Aufwand",
	"High effort":    "Hoher Aufwand",
	"How hard the model thinks, from the next run on": "Wie gründlich das Modell nachdenkt, ab dem nächsten Lauf",
	"Low effort":                                        "Geringer Aufwand",
	"Medium effort":                                     "Mittlerer Aufwand",
	"Not available: %s":                                 "Nicht verfügbar: %s",
	"The model, from the next run on":                   "Das Modell, ab dem nächsten Lauf",
	"The model’s settings":                              "Einstellungen des Modells",
	"This agent always works with this model.":          "Dieser Agent arbeitet immer mit diesem Modell.",
	"Usual effort":                                      "Üblicher Aufwand",
	"Your choice of model and effort was not saved. %s": "Ihre Wahl von Modell und Aufwand wurde nicht gespeichert. %s",

	// The list
	"Default model":       "Standardmodell",
	"Delete the model %s": "Modell %s löschen",
	"Edit %s":             "%s bearbeiten",
	"Everybody can choose among these for a conversation. Its messages, and what the agent reads of its files, go to that model.": "Alle können für eine Unterhaltung unter diesen Modellen wählen. Deren Nachrichten und alles, was der Agent aus ihren Dateien liest, gehen an das gewählte Modell.",
	"Its key is deleted too. Conversations and agents that use it take no messages until they are given another model.":           "Sein Schlüssel wird mit gelöscht. Unterhaltungen und Agenten, die es verwenden, nehmen erst wieder Nachrichten an, wenn sie ein anderes Modell haben.",
	"Models":      "Modelle",
	"Reads scans": "Liest Scans",
	"Test %s":     "%s testen",
	"The server’s flags, environment or configuration file set this model. Change it there.": "Dieses Modell ist durch Optionen, Umgebung oder Konfigurationsdatei des Servers festgelegt. Ändern Sie es dort.",

	// The form
	"Add a model":        "Modell hinzufügen",
	"Give it a name":     "Namen vergeben",
	"It has vision":      "Es erkennt Bilder",
	"Most calls at once": "Höchstzahl gleichzeitiger Aufrufe",
	"Name in Werkbank":   "Name in Werkbank",
	"No tier":            "Keine Stufe",
	"People and agents choose it by this name. Use letters, digits, - and _. The model named default works unless another is chosen.": "Personen und Agenten wählen es unter diesem Namen. Erlaubt sind Buchstaben ohne Umlaute, Ziffern, - und _. Das Modell namens default arbeitet, solange kein anderes gewählt ist.",
	"Prices and limits":                 "Preise und Grenzen",
	"Prices":                            "Preise",
	"Pull a model that can call tools.": "Laden Sie ein Modell, das Werkzeuge aufrufen kann.",
	"Replace NAME in the URL first.":    "Ersetzen Sie zuerst NAME in der URL.",
	"Replace NAME in the URL with your resource’s name. The model name is that of your deployment.":           "Ersetzen Sie NAME in der URL durch den Namen Ihrer Ressource. Der Modellname ist der Ihrer Bereitstellung.",
	"Start LM Studio’s server, and load a model that can call tools with a context length of 32,000 or more.": "Starten Sie den Server von LM Studio und laden Sie ein Modell, das Werkzeuge aufrufen kann, mit einer Kontextlänge ab 32.000.",
	"There is a model named %s already. Choose another name.":                                                 "Es gibt schon ein Modell namens %s. Wählen Sie einen anderen Namen.",
	"Tier":               "Stufe",
	"empty for no limit": "leer lassen für unbegrenzt",
	"of a million input, cached and output tokens":                   "je Million Eingabe-, Cache- und Ausgabe-Tokens, mit Dezimalpunkt",
	"scans may go to it, also from conversations with another model": "Scans können dorthin gehen, auch aus Unterhaltungen mit einem anderen Modell",

	// The optional programs
	"Programs for old formats and scans": "Programme für alte Formate und Scans",
	"Found. Old Office files, RTF and OpenDocument are read, and formulas without a saved value are calculated.": "Gefunden. Alte Office-Dateien, RTF und OpenDocument werden gelesen, und Formeln ohne gespeicherten Wert werden berechnet.",
	"Not found, so old Office files, RTF and OpenDocument are not read.":                                         "Nicht gefunden. Alte Office-Dateien, RTF und OpenDocument werden daher nicht gelesen.",
	"Found. Scans are read as they arrive, in these languages: %s.":                                              "Gefunden. Scans werden gelesen, sobald sie eintreffen, in diesen Sprachen: %s.",
	"Not found, so only a model that sees pictures can read scans.":                                              "Nicht gefunden. Scans kann daher nur ein Modell lesen, das Bilder sieht.",
	"Install it and restart the server. On Debian:":                                                              "Installieren Sie es und starten Sie den Server neu. Unter Debian:",
}
