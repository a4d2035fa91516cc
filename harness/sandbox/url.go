package sandbox

import "github.com/nlnwa/whatwg-url/url"

// parseURL gives js/url.js the parser's own object, with its Go methods.
// goja_nodejs has a URL too, but it drops trailing slashes and so resolves
// relative links wrongly.
func (s *scope) parseURL(text string, base ...string) *url.Url {
	parsed, err := url.Parse(text)
	if len(base) > 0 {
		parsed, err = url.ParseRef(base[0], text)
	}
	if err != nil {
		panic(s.vm.NewTypeError("Invalid URL: %.200q", text))
	}
	return parsed
}
