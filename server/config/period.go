package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Period is a duration that may also be written in days, as 90d.
type Period time.Duration

// UnmarshalText requires a unit, so that 90 is not taken for days or for seconds.
func (p *Period) UnmarshalText(text []byte) error {
	period, err := time.ParseDuration(string(text))
	if number, inDays := strings.CutSuffix(string(text), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		period = time.Duration(days) * 24 * time.Hour
	}
	if *p = Period(period); err != nil || period < 0 {
		return fmt.Errorf("%.40q is not a period; give one such as 90d or 12h", text)
	}
	return nil
}
