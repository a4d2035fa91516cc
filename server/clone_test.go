package server_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/werkbank/werkbank/server/servertest"
)

// goTool runs Go offline in a clone, with this checkout as its Werkbank.
func goTool(t *testing.T, clone string, args ...string) {
	t.Helper()
	checkout, err := filepath.Abs("..")
	must(t, err)
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("CI") == "" {
		t.Skip("go is not on PATH")
	}
	// What "go mod tidy" would find online is in the checkout's own two files.
	const werkbank = "github.com/werkbank/werkbank"
	edit := []string{"mod", "edit", "-require", werkbank + "@v0.0.0", "-replace", werkbank + "=" + checkout}
	requirements, err := os.ReadFile("../go.mod")
	must(t, err)
	for _, module := range regexp.MustCompile(`(?m)^\t(\S+) (v\S+)`).FindAllStringSubmatch(string(requirements), -1) {
		edit = append(edit, "-require", module[1]+"@"+module[2])
	}
	sums, err := os.ReadFile("../go.sum")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(clone, "go.sum"), sums, 0o600))

	env := append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		env = append(env, "CGO_ENABLED=0") // as in CI's other builds, whose compilation this one can then share
	}
	for _, args := range [][]string{edit, args} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = clone, env
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, said)
		}
	}
}

func TestCloneSendsTheSameRequestsAsTheServer(t *testing.T) {
	t.Parallel()
	calls := make(chan string, 2)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		calls <- r.Header.Get("X-Key") + " " + string(body)
		_, _ = io.WriteString(w, "booked")
	}))
	defer service.Close()
	script := []servertest.Reply{
		servertest.Call("eval", map[string]string{"code": "(await tools.read_file({file_path: '/uploads/a.txt'})).length"}),
		servertest.Call("book", `{"amount":5}`),
		servertest.Call("write_file", `{"file_path":"/outputs/note.md","content":"Booked."}`),
		servertest.Say("All booked."),
	}
	original, cloned := servertest.NewModel(t, script...), servertest.NewModel(t, script...)
	settings := configFile(t, fmt.Sprintf("skills: ../docs/examples/skills\nsecrets: {erp: {value: invented-key, hosts: ['%s']}}\n"+
		"models: {fast: {url: '%s', name: small, prices: '1,0.1,2'}}", service.Listener.Addr(), original.URL))
	p := startServer(t, original, "--config", settings)
	p.publish("desk", `
prompt: You book for {{input.region}}.
model: fast
input: {type: object, properties: {region: {type: string}}}
skills: [contract-playbook]
subagents: [{name: checker, description: Checks., tools: [grep]}]
tools:
  - name: book
    type: http
    description: Books <any> amount.
    url: `+service.URL+`
    headers: {X-Key: "{{secret.erp}}"}
    parameters: {type: object, properties: {amount: {type: number, description: "a < b"}, region: {type: string}}}
    bind: {region: {input: region}}
    approval: true`)

	id := p.begin(`{"agent":"desk","input":{"region":"EU"}}`)
	p.API("PATCH", "/conversations/"+id, `{"title":"Named"}`, nil) // a request for a title would shift the ids that the model gives its calls
	p.Upload(id, "/uploads/a.txt", "five")
	ws := p.connect(id, "after=0")
	ws.write(`{"type":"send","id":"1","text":"Book it.","files":["/uploads/a.txt"]}`)
	request := regexp.MustCompile(`"request":"[^"]*"`).FindString(last(ws.until("input.requested")).Raw)
	ws.write(`{"type":"answer","id":"2","decision":"approve",` + request + `}`)
	ws.until("run.finished")

	// The server is still running on this data folder.
	clone := filepath.Join(t.TempDir(), "desk")
	command := newProgram(t, "agent", "clone", "desk", clone, "--config", settings, "--data", p.Data)
	command.exitsWith(0, "cloned desk")
	command.exitsWith(1, "is not empty")
	zipped, err := fs.Sub(p.Do("GET", "/api/v1/agents/desk/clone", "").unzip(t), "desk")
	must(t, err)
	if written := allFiles(t, os.DirFS(clone)); written != allFiles(t, zipped) {
		t.Errorf("the route gives other files than the command:\n%s", written)
	}

	goTool(t, clone, "build", "-ldflags=-s", "-o", "desk.exe", ".")
	work := folderWith(t, "a.txt", "five")
	cmd := exec.CommandContext(patient(t), filepath.Join(clone, "desk.exe"), "-model-url", cloned.URL, "-model", servertest.ModelName, "-input", `{"region":"EU"}`, "Book it.", "a.txt")
	cmd.Dir, cmd.Env, cmd.Stdin = work, []string{"SECRET_ERP=invented-key", "MODEL_FAST_NAME=small"}, strings.NewReader("yes\n")
	if said, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(said), "All booked.") {
		t.Fatalf("the clone ended with %v:\n%s", err, said)
	}

	want, got := original.Steps(), cloned.Steps()
	if len(want) != len(script) || len(got) != len(script) {
		t.Fatalf("the server took %d steps and the clone %d", len(want), len(got))
	}
	for i := range want {
		if got[i].Body != want[i].Body {
			lines := strings.NewReplacer(",", ",\n").Replace
			t.Fatalf("step %d differs:\n%s", i, udiff.Unified("server", "clone", lines(want[i].Body), lines(got[i].Body)))
		}
	}
	if first, second := receive(t, calls, "the server's call"), receive(t, calls, "the clone's call"); first != second || !strings.Contains(first, "invented-key") {
		t.Errorf("the service got %s and %s", first, second)
	}
	if note, err := os.ReadFile(filepath.Join(work, "outputs", "note.md")); string(note) != "Booked." {
		t.Errorf("the deliverable is %q, %v", note, err)
	}
}

// The other test's clone has models, secrets and skills. This one has none of them, but an MCP program.
func TestCloneCompilesWithItsExampleOfAGoTool(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "desk.yaml", "tools: [{name: files, type: mcp, server: files}]")
	clone := t.TempDir()
	settings := configFile(t, "programs: {files: {command: [serve, pangolin], env: {FILES_KEY: pangolin}}}")
	newProgram(t, "agent", "clone", "desk", clone, "--agents", folder).exitsWith(1, "--config")
	newProgram(t, "agent", "clone", "desk", clone, "--agents", folder, "--config", settings).exitsWith(0, "cloned")
	if all := allFiles(t, os.DirFS(clone)); strings.Contains(all, "pangolin") || !strings.Contains(all, `os.Getenv("FILES_KEY")`) {
		t.Errorf("the clone should name the program's variable, and hold no value:\n%s", all)
	}
	source, err := os.ReadFile(filepath.Join(clone, "agent.go"))
	must(t, err)
	edited := strings.NewReplacer("\t// ", "\t", `"embed"`, `"context"; "embed"`).Replace(string(source))
	if !strings.Contains(edited, "\tharness.NewTool(") {
		t.Fatalf("found no example in:\n%s", source)
	}
	must(t, os.WriteFile(filepath.Join(clone, "agent.go"), []byte(edited), 0o600))
	goTool(t, clone, "list", "-export", ".") // compiles it, and spares the linking
}
