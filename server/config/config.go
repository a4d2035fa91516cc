// Package config owns the settings, and the models that they fix or that administrators have saved. Each setting is a
// flag, a WERKBANK_* variable and a key of the configuration file, and the first of these that is set wins.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/adrg/xdg"
	"github.com/alecthomas/kong"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

// CommandLine is a command and its settings.
type CommandLine struct {
	// Command is such as "serve" or "agent clone <name> <dir>", or empty if help was asked for and has been printed.
	Command string `kong:"-"`
	Named   Named  `kong:"-"`

	Config string `placeholder:"FILE" help:"A YAML file whose keys are these flags."`
	Addr   string `default:"${addr}" help:"The address to listen on. Port 0 picks a free one."`

	Serve   Serve    `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
	Run     Run      `cmd:"" help:"Run an agent as a job, print its output as JSON, and save its files."`
	Sync    Sync     `cmd:"" help:"Make a library equal to a folder, sending only what has changed."`
	Backup  Backup   `cmd:"" help:"Write a backup of the data folder, also while a server runs on it."`
	Restore Restore  `cmd:"" help:"Unpack a backup into a new data folder, and check it."`
	Check   Folder   `cmd:"" help:"Verify the logs and hashes of a data folder that is not in use, and rebuild its catalogue."`
	Move    Move     `cmd:"" help:"Copy a data folder that is not in use into a new cluster. The folder stays as it is."`
	Version struct{} `cmd:"" help:"Print the version."`
	Health  struct{} `cmd:"" help:"Exit with 0 if the server at --addr is healthy."`
	Agent   struct {
		Clone Clone `cmd:"" help:"Write a Go module that runs an agent without the server."`
	} `cmd:"" help:"Work with agents."`
}

// Folder is the setting of every command that works on data.
type Folder struct {
	Data string `type:"path" default:"${data}" help:"The data folder."`
}

// Cluster says where a cluster's data is.
type Cluster struct {
	NATS         string `placeholder:"URL" help:"A cluster's NATS servers, with commas between. The data folder is then only a cache."`
	NATSReplicas int    `default:"3" help:"How many of those servers keep a copy, from 1 to 5."`
}

func (c Cluster) check() error {
	if c.NATSReplicas < 1 || c.NATSReplicas > 5 {
		return errors.New("--nats-replicas must be from 1 to 5")
	}
	return nil
}

// Move is the settings of the command "move".
type Move struct {
	Folder
	Cluster `group:"Cluster"`
}

// Sync is the settings of the command "sync".
type Sync struct {
	Library string `arg:"" help:"The library's name. A new one is made."`
	Dir     string `arg:"" help:"The folder, or a mounted share."`
	Folder
	Server string `placeholder:"URL" help:"The server. By default the one that holds the data folder."`
	Token  string `help:"The token of somebody who may write to the library. By default the owner's, from the data folder."`
	DryRun bool   `env:"-" help:"Say what would be sent and deleted, and change nothing."`
	Force  bool   `env:"-" help:"Delete also if that looks as if a share were not mounted."`
}

// Restore is the settings of the command "restore".
type Restore struct {
	Archive string `arg:"" help:"The backup's file."`
	Folder
}

// Backup is the settings of the command "backup".
type Backup struct {
	Restore
	NATS   string `hidden:""` // to refuse a node's cache as the thing to back up
	Server string `placeholder:"URL" help:"The server to back up. By default the one that holds the data folder, if any does."`
	Token  string `help:"The owner's token, unless the data folder has it."`
}

// AgentSources is where the agents and their skills are.
type AgentSources struct {
	Folder
	Agents string `placeholder:"DIR" help:"A folder of agents, each in a file NAME.yaml."`
	Skills string `placeholder:"DIR" help:"A folder of skills, each a folder with a SKILL.md."`
}

// Clone is the settings of the command "agent clone".
type Clone struct {
	Name string `arg:"" help:"The agent."`
	Dir  string `arg:"" help:"A new or empty folder."`
	AgentSources
	ModelPrices Prices `placeholder:"IN,CACHED,OUT" help:"What a million tokens of the default model cost."`
}

// Run is the settings of the command "run". Those of Serve count only if it finds no server.
type Run struct {
	JobRequest
	Server string `placeholder:"URL" help:"The server to run it on. By default the one that holds the data folder, if any does."`
	Serve
}

// JobRequest is what the command "run" asks for.
type JobRequest struct {
	Agent string   `arg:"" help:"The agent."`
	Input []string `sep:"none" env:"-" placeholder:"NAME=VALUE" help:"An input. Give the flag once for each."`
	File  []string `sep:"none" env:"-" placeholder:"NAME=PATH" help:"An input that is a file."`
	Out   string   `placeholder:"DIR" help:"Where the job's files are saved. By default a new folder, job-ID."`
	Key   string   `env:"-" help:"An idempotency key. With the key of an earlier job, that one is followed."`
	Draft bool     `env:"-" help:"Run the agent's draft."`
	Wait  bool     `help:"Go on waiting while the job waits for a person."`
}

// check finds what is wrong before anything is started.
func (r JobRequest) check() error {
	for _, input := range r.Input {
		if name, _, ok := strings.Cut(input, "="); !ok || name == "" {
			return fmt.Errorf("--input %.80q must be NAME=VALUE", input)
		}
	}
	for _, file := range r.File {
		name, path, ok := strings.Cut(file, "=")
		if !ok || name == "" {
			return fmt.Errorf("--file %.80q must be NAME=PATH, where NAME is the agent's input", file)
		}
		if info, err := os.Stat(path); err != nil {
			return fmt.Errorf("--file %s: %w", name, err)
		} else if info.IsDir() {
			return fmt.Errorf("--file %s: %s is a folder; give a ZIP of it, or each file", name, path)
		}
	}
	return nil
}

// Serve is the settings of the server.
type Serve struct {
	AgentSources
	Cluster      `group:"Cluster"`
	PublicURL    auth.Site `placeholder:"URL" help:"The address that people use, behind a proxy. Its path is the prefix to serve under."`
	Token        string    `help:"The owner's token. Without it, one is made, kept and printed as a sign-in link."`
	RequireHuman bool      `help:"Publish only agents that have an escalation tool, or a guardrail that escalates."`

	SignInFlags    `group:"Sign-in"`
	OperationFlags `group:"Operation"`
	ModelFlags     `group:"Model"`
	ProgramFlags   `group:"Documents"`
	LimitFlags     `group:"Limits"`
}

// SignInFlags say how people sign in.
type SignInFlags struct {
	OIDCIssuer       string       `placeholder:"URL" help:"An OpenID Connect provider."`
	OIDCClientID     string       `placeholder:"ID" help:"This server's id at the provider."`
	OIDCClientSecret string       `placeholder:"SECRET" help:"Its secret there."`
	OIDCJoin         []string     `placeholder:"DOMAIN" help:"Email domains whose people need no invitation, or * for everybody."`
	TrustedProxies   auth.Proxies `default:"127.0.0.0/8,::1" help:"Addresses and networks whose X-Forwarded-* is believed, or none."`
}

// OperationFlags are for whoever runs the server.
type OperationFlags struct {
	Retention Period `placeholder:"PERIOD" help:"Delete conversations and jobs idle this long, such as 90d, unless pinned or waiting."`

	DrainTimeout time.Duration `default:"5s" help:"How long calls under way may take to finish when the server is told to stop."`
	LogFormat    string        `default:"text" enum:"text,json" help:"The log's format: text or json."`
	LogLevel     slog.Level    `default:"info" help:"The least that is logged: debug, info, warn or error."`
	OTLPEndpoint string        `placeholder:"URL" help:"An OpenTelemetry collector for traces, such as http://127.0.0.1:4318."`
}

// ModelFlags set the default model.
type ModelFlags struct {
	Provider         string        `placeholder:"NAME" help:"compatible (Chat Completions), ollama, openai (Responses) or anthropic."`
	ModelURL         string        `placeholder:"URL" help:"The base URL of the model's server, such as http://127.0.0.1:11434/v1."`
	Model            string        `placeholder:"NAME" help:"The model's name. Optional if the server at --model-url has only one."`
	ModelKey         string        `placeholder:"KEY" help:"The API key, if the model's server needs one."`
	ContextWindow    int           `placeholder:"TOKENS" help:"The model's window. By default it comes from the provider's model list."`
	ModelVision      bool          `help:"The model can read pictures, so scans may go to it."`
	ModelRetryFor    time.Duration `default:"10m" help:"How long a call of any model is tried again, through rate limits and outages."`
	ModelIdleTimeout time.Duration `default:"10m" help:"How long to wait for the model's next byte."`
	ModelConcurrency int           `placeholder:"CALLS" help:"The most calls of the model at once; more wait. By default no limit."`
	ModelPrices      Prices        `placeholder:"IN,CACHED,OUT" help:"What a million tokens cost. Limits on cost need these prices."`
	ModelTier        string        `placeholder:"NAME" help:"One of the configuration file's tiers. Without one, its rate is 1."`
	AdvancedFactor   float64       `default:"0.5" help:"What a tier's rate is multiplied by, for a call on the advanced harness."`
	StandardFactor   float64       `default:"1" help:"The same for the standard harness."`
}

// ProgramFlags choose the optional programs that read old formats and scans.
type ProgramFlags struct {
	LibreOffice  string   `name:"libreoffice" placeholder:"PATH" help:"LibreOffice's soffice, or none. By default it is looked for."`
	Tesseract    string   `placeholder:"PATH" help:"The program that reads scans, or none. By default it is looked for."`
	OCRLanguages []string `name:"ocr-languages" placeholder:"CODES" help:"The scans' languages, such as deu,eng. By default those installed."`
}

// Programs finds them.
func (f ProgramFlags) Programs() (document.Programs, error) {
	return document.FindPrograms(document.ProgramSettings{LibreOffice: f.LibreOffice, Tesseract: f.Tesseract, Languages: f.OCRLanguages})
}

// LimitFlags bound what the server takes on.
type LimitFlags struct {
	MaxUpload         Size          `default:"${upload}" help:"The largest upload."`
	MaxWorkspace      Size          `default:"${workspace}" help:"The largest workspace, with its earlier versions."`
	MaxFiles          int           `default:"${files}" help:"The most files in a workspace."`
	MaxLibrary        Size          `default:"${library}" help:"The largest library, with its earlier versions."`
	MaxLibraryFiles   int           `default:"${library_files}" help:"The most files in a library."`
	MaxMessage        Size          `default:"${message}" help:"The largest message."`
	MaxJSON           Size          `placeholder:"SIZE" help:"The largest JSON body or frame. By default max(2MB, twice --max-message)."`
	MaxModelCalls     int           `default:"1000" help:"The most model calls in a run, for advanced agents that set no limit."`
	MaxJobs           int           `default:"${jobs}" help:"The most jobs at work at once; more wait their turn."`
	MaxQueuedJobs     int           `default:"${queued}" help:"The most jobs that may wait for a turn."`
	MaxSubagents      int           `default:"8" help:"The most sub-agents at work at once in a run; more wait their turn."`
	MaxSubagentDepth  int           `default:"2" help:"How deep sub-agents may nest."`
	MaxCellMemory     Size          `default:"512MB" help:"The most memory for a thread's JavaScript."`
	MaxCellTime       time.Duration `default:"30s" help:"The most time that a cell may compute."`
	MaxCellCalls      int           `default:"10000" help:"The most tool calls of a cell."`
	MaxUnpacked       Size          `default:"1GB" help:"The most that one document may unpack to."`
	MaxChildMemory    Size          `placeholder:"SIZE" help:"Memory for all child processes; more work waits. By default half the RAM."`
	UploadIdleTimeout time.Duration `default:"1m" help:"How long to wait for an upload's next byte."`
}

const variablePrefix = "WERKBANK"

// DefaultAddr is --addr unless that is given.
const DefaultAddr = "127.0.0.1:8080"

// Parse reads args, the environment and the configuration file.
func Parse(args []string) (*CommandLine, error) {
	dropEmptyVariables()
	var line CommandLine
	var helped bool
	parser, err := kong.New(&line,
		kong.Name("werkbank"),
		kong.Description("A chat server in which an agent works on a conversation's files."),
		kong.DefaultEnvars(variablePrefix),
		kong.Exit(func(int) { helped = true }),
		defaults(),
	)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(args)
	if helped {
		return &CommandLine{}, nil
	}
	if err != nil {
		return nil, err
	}
	line.Command = parsed.Command()
	if line.Addr == "" { // net.Listen would take it for every interface
		return nil, errors.New("--addr is empty; give HOST:PORT, such as 127.0.0.1:8080")
	}
	if line.Command == "run <agent>" {
		return &line, cmp.Or(line.Run.Serve.check(), line.Run.JobRequest.check())
	}
	if line.Command == "move" && line.Move.NATS == "" {
		return nil, errors.New("name the cluster's servers with --nats")
	} else if line.Command == "move" {
		return &line, line.Move.check()
	}
	return &line, line.Serve.check()
}

func defaults() kong.Vars {
	limits := session.DefaultStoreLimits()
	return kong.Vars{
		"addr":          DefaultAddr,
		"data":          filepath.Join(xdg.DataHome, "werkbank"),
		"upload":        Size(limits.Upload).String(),
		"workspace":     Size(limits.Workspace).String(),
		"library":       Size(limits.Library).String(),
		"library_files": strconv.Itoa(limits.LibraryFiles),
		"files":         strconv.Itoa(limits.Files),
		"jobs":          strconv.Itoa(limits.Jobs),
		"queued":        strconv.Itoa(limits.QueuedJobs),
		"message":       Size(limits.Message).String(),
	}
}

// dropEmptyVariables makes an empty variable mean "not set", as Compose files and unit files expect.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, variablePrefix+"_") {
			_ = os.Unsetenv(name) // the name came from the environment, so it is valid
		}
	}
}

func (s *Serve) check() error {
	s.Token = strings.TrimSpace(s.Token) // secret files often end in a newline
	switch {
	case s.Data == "":
		return errors.New("--data is empty; name a folder")
	case strings.ContainsFunc(s.Token, unicode.IsControl):
		return errors.New("--token holds a line break or another control character, which no header can carry")
	case (s.OIDCIssuer == "") != (s.OIDCClientID == ""):
		return errors.New("--oidc-issuer and --oidc-client-id go together; give both or neither")
	case !isWebAddress(s.OIDCIssuer) || !isWebAddress(s.OTLPEndpoint):
		return errors.New("--oidc-issuer and --otlp-endpoint must begin with http:// or https:// and name a host")
	case s.ContextWindow < 0:
		return errors.New("--context-window is negative; give a number of tokens")
	case s.ModelConcurrency < 0:
		return errors.New("--model-concurrency is negative; give a number of calls, or 0 for no limit")
	case s.MaxMessage > maxInMemory || s.MaxJSON > maxInMemory:
		return fmt.Errorf("--max-message and --max-json may be %s at most, as a message is held in memory", maxInMemory)
	}
	for flag, count := range map[string]int{
		"max-files": s.MaxFiles, "max-model-calls": s.MaxModelCalls, "max-subagents": s.MaxSubagents,
		"max-subagent-depth": s.MaxSubagentDepth, "max-cell-calls": s.MaxCellCalls,
		"max-jobs": s.MaxJobs, "max-queued-jobs": s.MaxQueuedJobs, "max-library-files": s.MaxLibraryFiles,
	} {
		if count <= 0 {
			return fmt.Errorf("--%s must be 1 or more", flag)
		}
	}
	if err := cmp.Or(checkAmount(s.AdvancedFactor), checkAmount(s.StandardFactor)); err != nil {
		return fmt.Errorf("--advanced-factor and --standard-factor: %w", err)
	}
	for flag, wait := range map[string]time.Duration{
		"model-idle-timeout": s.ModelIdleTimeout, "model-retry-for": s.ModelRetryFor,
		"upload-idle-timeout": s.UploadIdleTimeout, "max-cell-time": s.MaxCellTime,
	} {
		if wait <= 0 {
			return fmt.Errorf("--%s must be more than zero, such as 1m", flag)
		}
	}
	return cmp.Or(checkProvider(s.Provider), s.Cluster.check())
}

// isWebAddress takes an empty one too.
func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return text == "" || err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// StoreLimits are the limits of a conversation.
func (s *Serve) StoreLimits() session.StoreLimits {
	return session.StoreLimits{
		Upload: int64(s.MaxUpload), Workspace: int64(s.MaxWorkspace), Files: s.MaxFiles, Message: int(s.MaxMessage),
		Library: int64(s.MaxLibrary), LibraryFiles: s.MaxLibraryFiles, Jobs: s.MaxJobs, QueuedJobs: s.MaxQueuedJobs,
	}
}

// RunLimits are the limits of a run.
func (s *Serve) RunLimits() harness.Limits {
	return harness.Limits{ModelCalls: s.MaxModelCalls, Subagents: s.MaxSubagents, SubagentDepth: s.MaxSubagentDepth}
}

// SandboxLimits are the limits of the child processes.
func (s *Serve) SandboxLimits() harness.SandboxLimits {
	return harness.SandboxLimits{
		Cell:     sandbox.Limits{Memory: int64(s.MaxCellMemory), CPU: s.MaxCellTime, Calls: s.MaxCellCalls},
		Unpacked: int64(s.MaxUnpacked), Memory: int64(s.MaxChildMemory),
	}
}

// JSONLimit is the most bytes in a JSON body or frame. By default it leaves a message room for its escapes.
func (s *Serve) JSONLimit() int64 {
	return int64(cmp.Or(s.MaxJSON, max(route.DefaultJSONLimit, 2*s.MaxMessage)))
}
