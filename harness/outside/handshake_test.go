package outside

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"testing"
)

// serveOneHandshake is a program, written without the MCP library, that takes only one first message. At another, "exits" exits,
// "silent" never speaks again, and "modern", which wants server/discover, answers with an error.
func serveOneHandshake(role string) {
	first := "initialize"
	if role == "modern" {
		first = "server/discover"
	}
	results := map[string]string{
		"initialize":      `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"old","version":"1"}}`,
		"server/discover": `{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`,
		"tools/list":      `{"tools":[{"name":"hello","inputSchema":{"type":"object"}}]}`,
		"tools/call":      `{"content":[{"type":"text","text":"after ` + first + `"}]}`,
	}
	begun := false
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		_ = json.Unmarshal(lines.Bytes(), &request)
		begun = begun || request.Method == first
		switch {
		case request.ID == nil:
		case begun:
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, results[request.Method])
		case role == "exits":
			os.Exit(1)
		case role == "silent":
			_, _ = io.Copy(io.Discard, os.Stdin)
		default:
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no such method"}}`+"\n", request.ID)
		}
	}
}

func TestProgramsOfEitherHandshakeConnect(t *testing.T) {
	for role, want := range map[string]string{"exits": "after initialize", "silent": "after initialize",
		"modern": "after server/discover"} {
		t.Run(role, func(t *testing.T) {
			b := newBench(t, self(t, role))
			b.says(b.operation(program, "m_hello"), `{}`, want)
		})
	}
}
