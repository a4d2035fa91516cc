package i18n

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Integer is what can be counted with.
type Integer interface {
	~int | ~int64 | ~uint64
}

var (
	englishPrinter = message.NewPrinter(language.English)
	germanPrinter  = message.NewPrinter(language.German)
	germanMonths   = [...]string{"Jan.", "Feb.", "März", "Apr.", "Mai", "Juni", "Juli", "Aug.", "Sept.", "Okt.", "Nov.", "Dez."}
)

func printer(ctx context.Context) *message.Printer {
	if isGerman(ctx) {
		return germanPrinter
	}
	return englishPrinter
}

// Number is such as "12,345" or "12.345".
func Number[I Integer](ctx context.Context, n I) string {
	return printer(ctx).Sprintf("%d", n)
}

// Decimal is x to so many places, such as "1.5" or "1,5".
func Decimal(ctx context.Context, x float64, places int) string {
	return printer(ctx).Sprintf(fmt.Sprintf("%%.%df", places), x)
}

// Size is a number of bytes, such as "980 B", "1.5 kB" or "12 MB".
func Size[I Integer](ctx context.Context, bytes I) string {
	size, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB"}
	for size >= 999.5 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	if size < 9.95 && units[0] != "B" {
		return Decimal(ctx, size, 1) + " " + units[0]
	}
	return Decimal(ctx, size, 0) + " " + units[0]
}

// Day is such as "3 Mar 2026" or "3. März 2026". It is for a day of the calendar, which is the same in every zone.
func Day(ctx context.Context, day time.Time) string {
	if isGerman(ctx) {
		return fmt.Sprintf("%d. %s %d", day.Day(), germanMonths[day.Month()-1], day.Year())
	}
	return day.Format("2 Jan 2006")
}

// Date is the reader's Day at a moment.
func Date(ctx context.Context, t time.Time) string {
	return Day(ctx, Local(ctx, t))
}

// Time is a Date with the reader's time of day, and the name of their zone.
func Time(ctx context.Context, t time.Time) string {
	return Date(ctx, t) + Local(ctx, t).Format(", 15:04 MST")
}

// DecimalSign is a point or a comma.
func DecimalSign(ctx context.Context) string {
	if isGerman(ctx) {
		return ","
	}
	return "."
}

// Exactly writes a number such as "-1234.50" with the reader's signs, and with every digit. Any other text stays as it is.
func Exactly(ctx context.Context, number string) string {
	whole, places, hasPlaces := strings.Cut(number, ".")
	digits := strings.TrimPrefix(whole, "-")
	if strings.Trim(digits+places, "0123456789") != "" {
		return number
	}
	group := ","
	if isGerman(ctx) {
		group = "."
	}
	for at, sign := len(whole)-3, len(whole)-len(digits); at > sign; at -= 3 {
		whole = whole[:at] + group + whole[at:]
	}
	if hasPlaces {
		return whole + DecimalSign(ctx) + places
	}
	return whole
}
