package harness

import (
	"github.com/werkbank/werkbank/harness/outside"
)

// Connections reach outside tools, for any number of agents. They are safe for concurrent use.
type Connections struct{ client *outside.Client }

// NewConnections takes the secrets and programs that definitions may name. It connects to nothing until a run needs it.
func NewConnections(secrets map[string]outside.Secret, programs map[string]outside.Program) *Connections {
	return &Connections{outside.New(secrets, programs)}
}

// Close ends all connections and programs.
func (c *Connections) Close() { c.client.Close() }
