package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Size is a number of bytes, written like 512MB. A KB is 1,024 bytes, as it is in the limits' messages.
type Size int64

const (
	maxSize     = 1 << 60
	maxInMemory = Size(1 << 30)
	prefixes    = "KMGT"
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([KMGT])I?)?B?$`)

// UnmarshalText reads a size of at least one byte.
func (s *Size) UnmarshalText(text []byte) error {
	var size float64
	if parts := sizePattern.FindStringSubmatch(strings.ToUpper(string(text))); parts != nil {
		size, _ = strconv.ParseFloat(parts[1], 64) // too many digits give +Inf
		if parts[2] != "" {
			size *= float64(unit(strings.Index(prefixes, parts[2])))
		}
	}
	if size < 1 || size > maxSize {
		return fmt.Errorf("%q is not a size; give one such as 512MB or 4GB", text)
	}
	*s = Size(size)
	return nil
}

// String uses the largest unit that gives a whole number.
func (s Size) String() string {
	for i := len(prefixes) - 1; i >= 0; i-- {
		if s%unit(i) == 0 {
			return fmt.Sprintf("%d%cB", s/unit(i), prefixes[i])
		}
	}
	return fmt.Sprintf("%dB", int64(s))
}

func unit(prefix int) Size { return 1 << (10 * (prefix + 1)) }
