package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	maxMCPTools = 5000
	// MCP has no type for a file, so any string argument may name one in these ways.
	textPrefix   = "@text:"
	base64Prefix = "@base64:"
	fileHint     = "To send a workspace file's content as a string argument, write " +
		textPrefix + "/its/path or " + base64Prefix + "/its/path."
)

func (c *Client) mcpOperations(ctx context.Context, t spec.Tool) (operations []tool.Outside, err error) {
	l, err := c.linkTo(t)
	if err != nil {
		return nil, err
	}
	var tools []*mcp.Tool
	err = l.use(ctx, func(session *mcp.ClientSession) error {
		for listed, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			tools = append(tools, listed)
			if len(tools) > maxMCPTools {
				return fault.New(fault.TooLarge, "The MCP server lists more than %d tools, which is the limit.", maxMCPTools)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(tools, func(a, b *mcp.Tool) int { return strings.Compare(a.Name, b.Name) })
	own := make([]string, len(tools))
	for i, listed := range tools {
		own[i] = listed.Name
	}
	names, err := c.offeredNames(t, own)
	for i, name := range names {
		if name != "" {
			operations = append(operations, c.mcpOperation(l, name, tools[i]))
		}
	}
	return operations, err
}

// mcpOperation is never Repeatable: the protocol calls a server's word on that a hint.
func (c *Client) mcpOperation(l *link, name string, listed *mcp.Tool) tool.Outside {
	source, parameters := asObject(toTree(listed.InputSchema)), object{}
	b := newBundler(source)
	maps.Copy(parameters, asObject(b.forRequest(source)))
	b.finish(parameters)
	description := cmp.Or(listed.Description, listed.Title)
	for _, property := range asObject(parameters["properties"]) {
		if s := asObject(property); s["type"] == "string" && s["enum"] == nil && s["format"] == nil {
			description = sentences(description, fileHint)
			break
		}
	}
	call := func(ctx context.Context, env *tool.Env, raw json.RawMessage) (tool.Result, error) {
		inline := func(u *uploader, value string) (any, error) { return inlineFile(ctx, u, value) }
		arguments, err := (&uploader{env: env, schema: parameters, inline: inline}).arguments(raw)
		if err != nil {
			return tool.Result{}, err
		}
		var got *mcp.CallToolResult
		err = l.use(ctx, func(session *mcp.ClientSession) (err error) {
			got, err = session.CallTool(ctx, &mcp.CallToolParams{Name: listed.Name, Arguments: text.JSON(arguments)})
			return err
		})
		if refusal := refusalIn(err); refusal != nil {
			return tool.Result{}, fault.New(fault.Invalid, "The MCP server refused the call: %s", c.redactor.start(refusal.Message))
		} else if err != nil {
			return tool.Result{}, err
		}
		a := mcpAnswer(listed.Name, got)
		switch {
		case got.NeedsInput():
			return tool.Result{}, fault.New(fault.Invalid,
				"The MCP server asks for more input in the middle of the call, which Werkbank does not give.")
		case got.IsError:
			said := cmp.Or(c.redactor.start(a.text), "(no message)")
			return tool.Result{}, fault.New(fault.Invalid, "The tool reported an error: %s", said)
		}
		if fields := pagingFields([]byte(cmp.Or(string(a.value), a.text))); env.FromCode && fields != "" {
			a.notes = asNote(name, onePage+fields)
		}
		return c.result(env, a)
	}
	return tool.Outside{Name: name, Description: description, Schema: usable(parameters), Run: call}
}

func inlineFile(ctx context.Context, u *uploader, value string) (any, error) {
	if strings.HasPrefix(value, base64Prefix+"/") {
		return u.read(strings.TrimPrefix(value, base64Prefix))
	}
	if !strings.HasPrefix(value, textPrefix+"/") {
		return value, nil
	}
	file, err := u.find(strings.TrimPrefix(value, textPrefix))
	if err != nil {
		return nil, err
	}
	if !workspace.IsText(file) {
		return nil, fault.New(fault.Invalid, "%s is not text; send it as %s%s.", workspace.Describe(file), base64Prefix, file.Path)
	}
	return workspace.ReadText(ctx, u.env.Files, file)
}

func mcpAnswer(name string, got *mcp.CallToolResult) (a answer) {
	var parts []string
	for _, content := range got.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, content.Text)
		case *mcp.ImageContent:
			a.files = append(a.files, download{name: spec.SimpleName(name), kind: content.MIMEType, content: content.Data})
		case *mcp.AudioContent:
			a.files = append(a.files, download{name: spec.SimpleName(name), kind: content.MIMEType, content: content.Data})
		case *mcp.ResourceLink:
			parts = append(parts, fmt.Sprintf("Link: %s (%s)", content.Name, content.URI))
		case *mcp.EmbeddedResource:
			if r := content.Resource; r != nil && r.Blob != nil {
				a.files = append(a.files, download{name: r.URI, kind: r.MIMEType, content: r.Blob})
			} else if r != nil {
				parts = append(parts, r.URI+":\n"+r.Text)
			}
		}
	}
	if got.StructuredContent != nil {
		a.value = text.JSON(got.StructuredContent)
		// The text must hold all that code gets, for the log and the guardrails. Most servers repeat it there anyway.
		if !slices.ContainsFunc(parts, func(part string) bool { return sameJSON(part, a.value) }) {
			parts = append(parts, string(a.value))
		}
	}
	a.text = sentences(parts...)
	return a
}

func sameJSON(part string, canonical json.RawMessage) bool {
	value, err := schema.Parse([]byte(part))
	return err == nil && string(text.JSON(value)) == string(canonical)
}

// refusalIn returns the error that the server itself answered with, if that is what err is.
func refusalIn(err error) *jsonrpc.Error {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || refusal.Code == -32004 || refusal.Code == -32005 { // the library's codes for a connection that fails
		return nil
	}
	return refusal
}
