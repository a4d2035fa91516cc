package harness

import (
	"github.com/werkbank/werkbank/harness/loop"
)

// OpenRunner opens a conversation's one writer, with its children in the sandbox. If the log ends within a run, the run
// goes on. find is asked for the agent whenever a run starts or resumes.
func (s *Sandbox) OpenRunner(config loop.Config, find func(loop.AgentRef) (*Agent, error)) (*loop.Runner, error) {
	config.MaxUnpacked, config.Children, config.Interpreter = s.maxUnpacked, s.Children, s.interpreter
	config.Programs = s.Programs
	config.Agent = func(ref loop.AgentRef) (*loop.Agent, error) {
		agent, err := find(ref)
		if err != nil {
			return nil, err
		}
		return agent.resolve(ref.Choice)
	}
	return loop.Open(config)
}
