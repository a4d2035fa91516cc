package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/werkbank/werkbank/session"
)

// parse has only the given variables, and the file, if any, as WERKBANK_CONFIG.
func parse(t *testing.T, args, variables, file string) (*CommandLine, error) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "WERKBANK_") {
			t.Setenv(name, "")
		}
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	if file != "" {
		path := filepath.Join(t.TempDir(), "werkbank.yaml")
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv("WERKBANK_CONFIG", path)
	}
	return Parse(strings.Fields(args))
}

func TestDefaults(t *testing.T) {
	line, err := parse(t, "", "", "")
	if err != nil {
		t.Fatal(err)
	}
	if s := line.Serve; line.Command != "serve" || line.Addr != "127.0.0.1:8080" || s.StoreLimits() != session.DefaultStoreLimits() ||
		s.JSONLimit() != 2<<20 || s.ModelIdleTimeout != 10*time.Minute || !filepath.IsAbs(s.Data) {
		t.Errorf("got %+v", line)
	}
}

func TestFlagBeatsVariableBeatsFile(t *testing.T) {
	for _, c := range []struct{ args, variables, file, want string }{
		{"", "", "model: file", "file"},
		{"serve", "WERKBANK_MODEL=variable", "model: file", "variable"},
		{"--model flag", "WERKBANK_MODEL=variable", "model: file", "flag"},
		{"", "WERKBANK_MODEL=", "model: file", "file"},
		{"", "", "model: 3.10", "3.10"},
		{"", "", "model:", ""},
		{"", "", "# nothing", ""},
	} {
		if line, err := parse(t, c.args, c.variables, c.file); err != nil || line.Serve.Model != c.want {
			t.Errorf("%+v gave %+v, %v", c, line, err)
		}
	}
}

func TestFileTakesEveryKindOfValue(t *testing.T) {
	const file = "addr: :9\nmax_message: 4MB\ncontext-window: 8192\nmodel-idle-timeout: 90s\npublic-url: http://bücher.example:81/a/b\n"
	line, err := parse(t, "", "WERKBANK_MAX_JSON=", file)
	if err != nil {
		t.Fatal(err)
	}
	if s := line.Serve; line.Addr != ":9" || s.MaxMessage != 4<<20 || s.JSONLimit() != 8<<20 || s.ContextWindow != 8192 || s.ModelIdleTimeout != 90*time.Second ||
		s.PublicURL.Origin() != "http://xn--bcher-kva.example:81" || s.PublicURL.Base() != "/a/b" {
		t.Errorf("got %+v", line)
	}
	if line, err = parse(t, "health", "", file); err != nil || line.Command != "health" || line.Addr != ":9" {
		t.Errorf("health got %+v, %v", line, err)
	}
}

func TestWrongSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ args, variables, file, want string }{
		{"--max-upload lots", "", "", `--max-upload: "lots" is not a size`},
		{"", "WERKBANK_MAX_FILES=many", "", "WERKBANK_MAX_FILES"},
		{"", "", "max-upload: 0", "--max-upload"},
		{"", "", "colour: x", `:1: unknown key "colour"`},
		{"", "", "model: [a, b]", `"model" takes one plain value`},
		{"", "", "model-url: a\nmodel_url: b", "twice"},
		{"", "", "model: a\nmodel: b", "already defined"},
		{"", "", "- a list", "must be YAML"},
		{"--config no-such-file.yaml", "", "", "no-such-file.yaml"},
		{"--provider oracle", "", "", "compatible, ollama, openai, anthropic"},
		{"--max-files 0", "", "", "--max-files"},
		{"--max-message 2GB", "", "", "1GB at most"},
		{"--model-idle-timeout 0s", "", "", "--model-idle-timeout"},
		{"--addr=", "", "", "--addr"},
		{"--public-url team.example", "", "", "--public-url: give a scheme"},
		{"--public-url https://team.example/{id}", "", "", "the path may hold"},
		{"--public-url https://team.example/a/../b", "", "", "the path may hold"},
	} {
		if _, err := parse(t, c.args, c.variables, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{
		"512MB": 512 << 20, "512 MiB": 512 << 20, "1.5g": 3 << 29, "1000": 1000, "7B": 7, "2TB": 2 << 40,
		"": 0, "0": 0, "-1MB": 0, "MB": 0, "1XB": 0, "1e3": 0, "99999999999TB": 0,
	} {
		var got, again Size
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %d, %v", text, got, err)
		}
		if _ = again.UnmarshalText([]byte(got.String())); again != got {
			t.Errorf("%d is written as %s", got, got)
		}
	}
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	parser := kong.Must(&CommandLine{}, defaults())
	for _, name := range keys(parser.Model.Node) {
		if !strings.Contains(string(manual), "| `--"+name+"` |") {
			t.Errorf("--%s has no row in docs/configuration.md", name)
		}
	}
}
