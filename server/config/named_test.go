package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness"
)

func TestNamedSettings(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(file, []byte("three\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	line, err := parse(t, "", "SECOND=two", `
model-prices: 3,0.3,15
require-human: true
models:
  fast: {url: "http://127.0.0.1:1/v1", name: small, key-env: SECOND, vision: true, prices: "1, 0, 2"}
secrets:
  a: {value: one, hosts: [a.example]}
  b: {env: SECOND, hosts: [b.example]}
  c: {file: '`+file+`', hosts: ["c.example:8443"]}
programs:
  files: {command: [serve, --stdio], env: {MODE: quiet}}
`)
	if err != nil {
		t.Fatal(err)
	}
	if !line.Serve.RequireHuman || harness.Prices(line.Serve.ModelPrices) != (harness.Prices{Input: 3, Cached: 0.3, Output: 15}) {
		t.Errorf("got %+v", line.Serve)
	}
	secrets, err := line.Named.RevealSecrets()
	if err != nil || secrets["a"].Value != "one" || secrets["b"].Value != "two" || secrets["c"].Value != "three" {
		t.Errorf("got %v, %v", secrets, err)
	}
	prices, _ := Clone{AgentSources: AgentSources{Folder: Folder{t.TempDir()}}}.Prices(line.Named)
	models, err := line.Named.revealModels()
	if err != nil || models["fast"].Key != "two" || !models["fast"].Vision || prices["fast"].Output != 2 || line.Named.Programs["files"].Env["MODE"] != "quiet" {
		t.Errorf("got %+v, %v", line.Named, err)
	}
}

func TestWrongNamedSettingsAreNamedAndNotQuoted(t *testing.T) {
	for file, part := range map[string]string{
		"secrets: {erp: hunter2}":                                  "line 1",
		"secrets: {erp: {value: hunter2}}":                         "secrets.erp: give hosts",
		"secrets: {erp: {value: hunter2, env: A, hosts: [a]}}":     "one of value, env and file",
		"secrets: {erp: {value: hunter2, hosts: ['https://a']}}":   "HOST:PORT",
		"secrets: {erp: {value: hunter2, host: a}}":                "field host",
		"secrets: {erp: {env: hunter2, hosts: [a]}}":               "secrets.erp: the variable",
		"secrets: {erp: {file: hunter2, hosts: [a]}}":              "secrets.erp: cannot read",
		"models: {default: {name: a}}":                             "models.default",
		"models: {fast: {key: hunter2}}":                           "models.fast: give name",
		"models: {fast: {name: a, prices: '1,2'}}":                 "not prices",
		"models: {fast: {name: a, prices: {input: 1, output: 2}}}": "3,0.3,15",
		"programs: {files: {env: {KEY: hunter2}}}":                 "programs.files: give command",
		"programs: {'a b': {command: [serve]}}":                    "cannot be a name",
	} {
		line, err := parse(t, "", "", file)
		if err == nil {
			_, err = line.Named.RevealSecrets()
		}
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", file, err)
		}
	}
}
