package config

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

type variables map[string]string

func (v variables) get(name string) string { return v[name] }

func open(t *testing.T, dir string, flags Model, env variables) *Models {
	t.Helper()
	registry, err := OpenModels(t.Context(), ModelSources{Saved: state.Folder(dir), Flags: flags, Getenv: env.get})
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

// keyWitness is a provider that says which keys it was sent.
func keyWitness(t *testing.T) (url string, keySentBy func(*harness.Model) string) {
	var last atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		last.Store(cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.Header.Get("X-Api-Key")))
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"data":[{"id":"m"}]}`))
	}))
	t.Cleanup(server.Close)
	return server.URL, func(model *harness.Model) string {
		t.Helper()
		if _, err := model.List(t.Context()); err != nil {
			t.Fatal(err)
		}
		return last.Swap("no request").(string)
	}
}

func TestWhichProviderAndKeyAreUsed(t *testing.T) {
	url, keySentBy := keyWitness(t)
	both := variables{"OPENAI_API_KEY": "o", "OPENAI_BASE_URL": url, "ANTHROPIC_API_KEY": "a", "ANTHROPIC_BASE_URL": url}
	for _, c := range []struct {
		flags         Model
		env           variables
		provider, key string
	}{
		{Model{}, variables{"OPENAI_API_KEY": "o", "OPENAI_BASE_URL": url}, "openai", "o"},
		{Model{}, variables{"ANTHROPIC_API_KEY": "a", "ANTHROPIC_BASE_URL": url}, "anthropic", "a"},
		{Model{}, both, "openai", "o"},
		{Model{Provider: "anthropic"}, both, "anthropic", "a"},
		{Model{Provider: "anthropic", Key: "flag"}, both, "anthropic", "flag"},
		{Model{Provider: "compatible", Name: "m"}, both, "compatible", "o"},
		{Model{URL: url, Name: "m"}, both, "compatible", ""},
		{Model{URL: url, Name: "m", Provider: "openai"}, both, "openai", ""},
		{Model{URL: url, Name: "m", Provider: "anthropic"}, both, "anthropic", ""},
		{Model{URL: url, Name: "m", Key: "flag"}, both, "compatible", "flag"},
	} {
		for name, value := range c.env { // the providers' SDKs would look here by themselves
			t.Setenv(name, value)
		}
		registry := open(t, t.TempDir(), c.flags, c.env)
		key, listed := keySentBy(registry.Usable()[agents.DefaultModel]), registry.List()[0]
		if key != c.key || listed.Settings.Provider != c.provider || !listed.Fixed || listed.Model == "" {
			t.Errorf("%+v sent the key %q as %+v", c, key, listed)
		}
	}
}

func TestIncompleteFlagsAreExplained(t *testing.T) {
	empty, locked := servertest.NewModel(t), servertest.NewModel(t)
	empty.SetModels()
	locked.RequireKey("sesame")
	for want, flags := range map[string]Model{
		"add --model-url":               {Name: "m"},
		"add --provider or --model-url": {Key: "k"},
		"needs --model-url":             {Provider: "compatible"},
		"ollama needs --model-url":      {Provider: "ollama"},
		"set ANTHROPIC_API_KEY":         {Provider: "anthropic"},
		"lists no models":               {URL: empty.URL},
		"did not list its models":       {URL: locked.URL},
		"must begin with http":          {URL: "localhost:11434", Name: "m"},
	} {
		if _, err := OpenModels(t.Context(), ModelSources{Saved: state.Folder(t.TempDir()), Flags: flags, Getenv: variables{}.get}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", flags, err, want)
		}
	}
}

func save(t *testing.T, registry *Models, name string, form ModelForm) {
	t.Helper()
	if _, err := registry.Save(t.Context(), name, form); err != nil {
		t.Fatal(err)
	}
}

func withFile(t *testing.T, content string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "model.json"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestSavedModelLastsAndItsKeyStaysWithItsServer(t *testing.T) {
	url, keySentBy := keyWitness(t)
	dir := t.TempDir()
	registry := open(t, dir, Model{}, nil)
	if len(registry.List()) != 0 {
		t.Fatal("a model out of nowhere")
	}
	save(t, registry, agents.DefaultModel, ModelForm{Model: Model{URL: url, Name: "first"}, Key: new("secret")})
	save(t, registry, agents.DefaultModel, ModelForm{Model: Model{URL: url, Name: "second"}})
	if _, err := registry.Save(t.Context(), agents.DefaultModel, ModelForm{Model: Model{URL: url}}); err == nil {
		t.Error("a model without a name was saved")
	}
	if info, err := os.Stat(filepath.Join(dir, "model.json")); err != nil || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("the file is %v, %v", info, err)
	}

	registry = open(t, dir, Model{}, nil)
	key, listed := keySentBy(registry.Usable()[agents.DefaultModel]), registry.List()[0]
	if key != "secret" || listed.Settings != (Model{Provider: "compatible", URL: url, Name: "second"}) {
		t.Errorf("after a restart it sends %q as %+v", key, listed)
	}
	for _, c := range []struct {
		name string
		form ModelForm
		want string
	}{
		{agents.DefaultModel, ModelForm{}, "secret"},
		{agents.DefaultModel, ModelForm{Model: Model{URL: url}}, "secret"},
		{"other", ModelForm{Model: Model{URL: url}}, ""},
		{agents.DefaultModel, ModelForm{Model: Model{URL: url + "/other"}}, ""},
		{agents.DefaultModel, ModelForm{Model: Model{Provider: "anthropic", URL: url}}, ""},
		{agents.DefaultModel, ModelForm{Model: Model{URL: url}, Key: new("new")}, "new"},
		{agents.DefaultModel, ModelForm{Model: Model{URL: url}, Key: new("")}, ""},
	} {
		model, err := registry.Try(c.name, c.form)
		if err != nil {
			t.Fatal(err)
		}
		if key := keySentBy(model); key != c.want {
			t.Errorf("%+v was tried with the key %q", c, key)
		}
	}

	fixed := open(t, dir, Model{URL: url, Name: "flag"}, nil)
	_, err := fixed.Save(t.Context(), agents.DefaultModel, ModelForm{Model: listed.Settings})
	if model := fixed.Usable()[agents.DefaultModel]; err == nil || fixed.Delete(agents.DefaultModel) == nil || model.Name() != "flag" || keySentBy(model) != "" {
		t.Error("flags must win over the saved model, and take nothing from it")
	}
}

func TestAModelStaysTheSameObjectUntilItsSettingsChange(t *testing.T) {
	url, _ := keyWitness(t)
	dir := t.TempDir()
	here, elsewhere := open(t, dir, Model{}, nil), open(t, dir, Model{}, nil)
	form := ModelForm{Model: Model{URL: url, Name: "m", Prices: Prices{Input: 0.1, Output: 1e-7}}}
	save(t, here, "a", form)
	first := here.Usable()["a"]
	save(t, elsewhere, "a", form)
	save(t, elsewhere, "b", form)
	if now := here.Usable(); first == nil || now["a"] != first || now["b"] == nil {
		t.Errorf("%p became %v", first, now)
	}
	form.Vision = true
	save(t, elsewhere, "a", form)
	if err := elsewhere.Delete("b"); err != nil {
		t.Fatal(err)
	}
	if now := here.Usable(); !now["a"].Vision() || now["b"] != nil {
		t.Errorf("the changes were missed: %v", now)
	}
}

func TestSecretsInAURLAreHiddenAndSurviveAnEdit(t *testing.T) {
	url, _ := keyWitness(t)
	dir := t.TempDir()
	registry := open(t, dir, Model{}, nil)
	secret := strings.Replace(url, "//", "//me:hunter2@", 1) + "/v1?api-version=1&key=hunter2"
	save(t, registry, "a", ModelForm{Model: Model{URL: secret, Name: "m"}})
	shown := registry.List()[0].Settings
	if strings.Contains(shown.URL, "hunter2") || !strings.Contains(shown.URL, "api-version=1") {
		t.Errorf("the list shows %s", shown.URL)
	}
	save(t, registry, "a", ModelForm{Model: shown})
	if kept := registry.entries()["a"].settings.URL; kept != secret {
		t.Errorf("the URL became %s", kept)
	}
}

func TestFormatOneOpensAndIsKeptBesideANewModel(t *testing.T) {
	url, keySentBy := keyWitness(t)
	dir := withFile(t, `{"format": 1, "provider": "compatible", "url": "`+url+`", "key": "secret", "name": "m", "context_window": 64000}`)
	save(t, open(t, dir, Model{}, nil), "added", ModelForm{Model: Model{URL: url, Name: "n"}})
	registry := open(t, dir, Model{}, nil)
	list, want := registry.List(), Model{Provider: "compatible", URL: url, Name: "m", ContextWindow: 64000}
	if len(list) != 2 || list[0].Name != agents.DefaultModel || list[0].Settings != want || keySentBy(registry.Usable()[agents.DefaultModel]) != "secret" {
		t.Errorf("got %+v", list)
	}
}

func TestASavedModelThatCannotBeUsedStopsNoOther(t *testing.T) {
	url, _ := keyWitness(t)
	registry := open(t, withFile(t, `{"format": 2, "models": {
		"small": {"provider": "compatible", "url": "`+url+`", "name": "m", "context-window": 2048},
		"sound": {"provider": "compatible", "url": "`+url+`", "name": "m"},
		"tiered": {"provider": "compatible", "url": "`+url+`", "name": "m", "tier": "gone"}}}`), Model{}, nil)
	list := registry.List()
	if !strings.Contains(list[0].Problem, "window") || !strings.Contains(list[2].Problem, `"gone"`) {
		t.Errorf("got %+v", list)
	}
	if offered := registry.Offered(); len(offered) != 1 || offered[0].Name != "sound" || registry.CheckChoice("small") == nil {
		t.Errorf("got %+v", offered)
	}
}

func TestUnreadableSavedModelIsExplained(t *testing.T) {
	for content, want := range map[string]string{`{"format":1,"prov`: "damaged", `{}`: "damaged", `{"format":3,"models":[]}`: "newer Werkbank"} {
		_, err := OpenModels(t.Context(), ModelSources{Saved: state.Folder(withFile(t, content)), Getenv: variables{}.get})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", content, err)
		}
	}
}
