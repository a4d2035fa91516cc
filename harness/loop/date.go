package loop

import (
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
)

// knownZone returns the IANA name of a time zone if there is such a zone, and otherwise "". A browser that does not know
// its zone must still be able to send.
func knownZone(name string) string {
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		return ""
	}
	return name
}

// dateNews returns the event that gives a thread today's date in a zone, unless its context has that. The date goes
// at the end of the context and stays where it is, so the provider's cache holds. The caller holds mu.
func (r *Runner) dateNews(t *fold.Thread, zoneName string) []event.Data {
	if r.zone == nil || r.zoneName != zoneName {
		zone, err := time.LoadLocation(zoneName) // "" is UTC
		if err != nil {
			zone = time.UTC
		}
		r.zone, r.zoneName = zone, zoneName
	}
	if r.zone == time.UTC && zoneName != "UTC" { // it is not known here
		zoneName = ""
	}
	today := event.DateTold{Date: time.Now().In(r.zone).Format(time.DateOnly), TimeZone: zoneName}
	if today == t.Today {
		return nil
	}
	return []event.Data{&today}
}
