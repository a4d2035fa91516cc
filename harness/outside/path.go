package outside

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

var placeholder = regexp.MustCompile(`\{[^{}/]+\}`)

// rawPath is a URL's path as it was written, with its braces.
func rawPath(u *url.URL) string { return cmp.Or(u.RawPath, u.EscapedPath()) }

func placeholders(template string) (names []string) {
	for _, match := range placeholder.FindAllString(template, -1) {
		names = append(names, match[1:len(match)-1])
	}
	return names
}

// fillPath returns an escaped path in which each value stays within its segment.
// Dots cannot be escaped, and some proxies decode a slash before they resolve them, so those values are refused.
func fillPath(template string, values object) (string, error) {
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		names := placeholders(segment)
		var filled strings.Builder
		for j, literal := range placeholder.Split(segment, -1) {
			decoded, _ := url.PathUnescape(literal)
			filled.WriteString((&url.URL{Path: cmp.Or(decoded, literal), RawPath: literal}).EscapedPath())
			if j < len(names) {
				value := joined(values[names[j]], ",")
				if value == "" {
					return "", fault.New(fault.Invalid, "%s is a part of the address, so it needs a value. Nothing was sent.", names[j])
				}
				filled.WriteString(url.PathEscape(value))
			}
		}
		segments[i] = filled.String()
		decoded, _ := url.PathUnescape(segments[i])
		if len(names) > 0 && (decoded == "." || slices.Contains(strings.FieldsFunc(decoded, isSeparator), "..")) {
			return "", fault.New(fault.Invalid,
				"%s is a part of the address, so it cannot be \".\" or climb with \"..\". Nothing was sent.", names[0])
		}
	}
	return strings.Join(segments, "/"), nil
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

// joined is a value as one piece of text, with a list's items side by side.
func joined(value any, separator string) string {
	return strings.Join(texts(value), separator)
}

func texts(value any) (all []string) {
	for _, item := range asItems(value) {
		all = append(all, plain(item))
	}
	return all
}

// asItems returns a list's items, or any other value as the only one. It leaves out null, which has no text.
func asItems(value any) []any {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool { return item == nil })
}
