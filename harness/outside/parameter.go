package outside

import (
	"maps"
	"net/url"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"

	"github.com/werkbank/werkbank/harness/text"
)

// reservedHeader matches the headers that say where a request goes, who sends it, or how it is framed.
var reservedHeader = regexp.MustCompile(`(?i)^(host|authorization|cookie|connection|upgrade|te|trailer|transfer-encoding|` +
	`expect|forwarded|accept-encoding|content-(type|length|encoding)|proxy-.*|` +
	`x-(forwarded|original|rewrite)-.*|x-host|x-(http-)?method(-override)?)$`)

// settable reports whether an argument may give a parameter its value.
func settable(p *openapi3.Parameter, d *destination) bool {
	switch p.In {
	case openapi3.ParameterInPath:
		return true
	case openapi3.ParameterInQuery:
		return !d.url.Query().Has(p.Name)
	case openapi3.ParameterInHeader:
		dashed := strings.ReplaceAll(p.Name, "_", "-") // CGI and its heirs take the two for one
		for configured := range d.header {
			if strings.EqualFold(strings.ReplaceAll(configured, "_", "-"), dashed) {
				return false
			}
		}
		return httpguts.ValidHeaderFieldName(p.Name) && !reservedHeader.MatchString(dashed)
	}
	return false
}

// parameter is how an argument is written into a path, a query or a header.
type parameter struct {
	name, in, style string
	explode, asJSON bool
}

func newParameter(p *openapi3.Parameter) parameter {
	explode := p.In == openapi3.ParameterInQuery && (p.Style == "" || p.Style == openapi3.SerializationForm)
	if p.Explode != nil {
		explode = *p.Explode
	}
	return parameter{name: p.Name, in: p.In, style: p.Style, explode: explode, asJSON: isJSON(mediaType(preferredKind(p.Content)))}
}

// simple writes a value as one piece of text.
func (p parameter) simple(value any) string {
	if p.asJSON {
		return string(text.JSON(value))
	}
	if fields, ok := value.(object); ok {
		var items []any
		for _, name := range sortedKeys(fields) {
			if p.explode {
				items = append(items, name+"="+plain(fields[name]))
			} else {
				items = append(items, name, fields[name])
			}
		}
		value = items
	}
	switch p.style {
	case openapi3.SerializationSpaceDelimited:
		return joined(value, " ")
	case openapi3.SerializationPipeDelimited:
		return joined(value, "|")
	}
	return joined(value, ",")
}

func (p parameter) addTo(query url.Values, value any, all map[string]parameter) {
	fields, isObject := value.(object)
	switch {
	case isObject && p.style == openapi3.SerializationDeepObject:
		for name, field := range fields {
			query[p.name+"["+name+"]"] = texts(field)
		}
	case p.asJSON || !p.explode:
		query.Set(p.name, p.simple(value))
	case isObject:
		spread := formValues(fields)
		for _, other := range all {
			if other.in == p.in && other.name != p.name {
				delete(spread, other.name) // it may be bound
			}
		}
		maps.Copy(query, spread)
	default:
		query[p.name] = texts(value)
	}
}
