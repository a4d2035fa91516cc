package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

func (t Tool) isGroup() bool { return t.Type == OpenAPI || t.Type == MCP }

// Destination is a digest of all that decides where the entry's calls go, and as whom.
func (t Tool) Destination() string {
	fields, _ := json.Marshal([]any{t.Type, t.Method, t.URL, t.Headers, t.Document, t.Server, t.Assignee}) // they have been decoded
	sum := sha256.Sum256(fields)
	return hex.EncodeToString(sum[:8])
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// SimpleName is an operation's name in the letters that providers allow.
func SimpleName(name string) string { return strings.Trim(notInName.ReplaceAllString(name, "_"), "_") }

// names are the entry's own, and those of the operations that it lists.
func (t Tool) names() []string {
	names := []string{t.Name}
	for _, operation := range t.Operations {
		// A name that is too long is offered under another, so a guardrail that named it would guard nothing.
		if name := t.Name + "_" + SimpleName(operation); validName.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

func (d *Definition) checkTools() error {
	owners := map[string]string{}
	for i, t := range d.Tools {
		field := item("tools", i)
		err := cmp.Or(
			checkName(field+".name", t.Name),
			oneOf(field+".type", t.Type, HTTP, OpenAPI, MCP, Escalation),
			t.checkFieldsFit(field),
			t.checkAddress(field),
			oneOf(field+".method", strings.ToUpper(cmp.Or(t.Method, "POST")), "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"),
			t.checkHeaders(field+".headers"),
			checkObjectSchema(field+".parameters", t.Parameters),
			checkSchema(field+".form", t.Form),
			checkNames(field+".operations", t.Operations),
			checkDuration(field+".timeout", t.Timeout, 24*60*60),
			d.checkBindings(field+".bind", t.Bind),
		)
		if err != nil {
			return err
		}
		for _, name := range t.names() {
			if owner, taken := owners[name]; taken && owner != field {
				return wrong(field+".name", "%s is already the name of %s; choose another", name, owner)
			}
			owners[name] = field
		}
	}
	return nil
}

func (t Tool) checkFieldsFit(field string) error {
	for _, f := range []struct {
		name  string
		set   bool
		types []string
	}{
		{"parameters", len(t.Parameters) > 0, []string{HTTP, Escalation}},
		{"method", t.Method != "", []string{HTTP}},
		{"url", t.URL != "", []string{HTTP, OpenAPI, MCP}},
		{"headers", len(t.Headers) > 0, []string{HTTP, OpenAPI, MCP}},
		{"document", len(t.Document) > 0, []string{OpenAPI}},
		{"server", t.Server != "", []string{MCP}},
		{"operations", len(t.Operations) > 0, []string{OpenAPI, MCP}},
		{"form", len(t.Form) > 0, []string{Escalation}},
		{"assignee", t.Assignee != "", []string{Escalation}},
	} {
		if f.set && !slices.Contains(f.types, t.Type) {
			return wrong(field+"."+f.name, "is only for tools of type %s; remove it or change the type", strings.Join(f.types, " or "))
		}
	}
	if len(t.Assignee) > 512 {
		return wrong(field+".assignee", "is too long to be a person's name")
	}
	return nil
}

func (t Tool) checkAddress(field string) error {
	switch {
	case t.Type == HTTP && t.URL == "":
		return wrong(field+".url", "is missing; give the address to call, such as https://erp.example/suppliers")
	case t.Type == MCP && (t.URL == "") == (t.Server == ""):
		return wrong(field+".url", "give either url (the MCP server's endpoint) or server (a program in the configuration file)")
	case t.Type == OpenAPI:
		var object map[string]json.RawMessage
		var address string
		if json.Unmarshal(t.Document, &address) == nil {
			if err := checkURL(field+".document", address); err != nil {
				return err
			}
		} else if json.Unmarshal(t.Document, &object) != nil {
			return wrong(field+".document", "give the OpenAPI document itself, as an object, or its URL")
		}
	}
	if t.URL == "" {
		return nil
	}
	return checkURL(field+".url", t.URL)
}

// checkURL never quotes the address, which may hold a password.
func checkURL(field, address string) error {
	scheme, host, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	parsed, err := url.Parse(address)
	switch {
	case strings.ContainsAny(scheme+host, "{}"):
		return wrong(field, "must have no placeholder in its scheme or host; write them out, as in https://erp.example/suppliers")
	case strings.Contains(host, "@"):
		return wrong(field, "must hold no user name or password; put them in headers, as {{secret.NAME}}")
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return wrong(field, "must be an http or https address, such as https://erp.example/suppliers")
	case inputPlaceholder.MatchString(address):
		return wrong(field, "{{input.NAME}} is not filled in here; bind an argument to the input")
	}
	return nil
}

var (
	headerName   = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
	headerSecret = regexp.MustCompile(`\{\{\s*secret\.[^{}\s]+\s*\}\}`)
)

func (t Tool) checkHeaders(field string) error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(t.Headers)) {
		switch at, value := join(field, name), t.Headers[name]; {
		case !headerName.MatchString(name):
			return wrong(at, "is not a header's name; use letters, digits and -")
		case seen[strings.ToLower(name)]:
			return wrong(at, "is given twice, in different case; keep one")
		case strings.ContainsAny(value, "\r\n\x00"):
			return wrong(at, "must be one line")
		case strings.Contains(headerSecret.ReplaceAllString(value, ""), "{{"):
			return wrong(at, "the only placeholder in a header is {{secret.NAME}}")
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

func (d *Definition) checkBindings(field string, bindings map[string]Binding) error {
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		b, at := bindings[name], join(field, name)
		if count(len(b.Static) > 0, b.Input != "", b.Template != "") != 1 {
			return wrong(at, "give exactly one of static, input and template, as in {static: acme}")
		}
		if strings.Contains(b.Input, "{{") {
			return wrong(at+".input", "give the input's bare name, as in {input: region}, or use template")
		}
		err := d.checkTemplate(at+".template", b.Template)
		if b.Input != "" {
			err = d.checkInputPath(at+".input", b.Input)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
