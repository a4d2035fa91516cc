package i18n

import (
	"context"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own
)

type zoneKey struct{}

// WithZone sets the reader's time zone by its IANA name. One that is not known here is taken for UTC.
func WithZone(ctx context.Context, name string) context.Context {
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		zone = time.UTC
	}
	return context.WithValue(ctx, zoneKey{}, zone)
}

// Local is t in the reader's zone, or in UTC where none is set.
func Local(ctx context.Context, t time.Time) time.Time {
	if zone, ok := ctx.Value(zoneKey{}).(*time.Location); ok {
		return t.In(zone)
	}
	return t.UTC()
}
