package i18n

// germanAudit has the filters of the audit log and of usage.
var germanAudit = map[string]string{
	"Sign-ins":                   "Anmeldungen",
	"Sign-outs":                  "Abmeldungen",
	"Changes to people":          "Änderungen an Personen",
	"Passwords":                  "Passwörter",
	"Personal tokens":            "Persönliche Tokens",
	"Decisions on approvals":     "Entscheidungen über Freigaben",
	"Decisions on escalations":   "Entscheidungen über Eskalationen",
	"Decisions on held texts":    "Entscheidungen über zurückgehaltene Texte",
	"Assignments":                "Zuweisungen",
	"Sharing of conversations":   "Teilen von Unterhaltungen",
	"Changes to agents":          "Änderungen an Agenten",
	"Changes to models":          "Änderungen an Modellen",
	"Changes to memory":          "Änderungen am Gedächtnis",
	"Backups":                    "Sicherungen",
	"Deletions by age":           "Löschungen nach Alter",
	"Starts of the server":       "Starts des Servers",
	"All actions":                "Alle Aktionen",
	"Subject or detail":          "Gegenstand oder Detail",
	"No entry fits this filter.": "Kein Eintrag passt zu diesem Filter.",
	"Only the agent %s":          "Nur der Agent %s",
	"Only one conversation":      "Nur eine Unterhaltung",
}
