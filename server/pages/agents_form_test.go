package pages

import (
	"reflect"
	"testing"

	"github.com/werkbank/werkbank/harness/spec"
)

// If the form lost the choice, saving would give the agent every tool.
func TestTheFormKeepsTheGroupsOfBuiltInTools(t *testing.T) {
	for _, groups := range [][]string{nil, {}, {"tables", "code"}} {
		fields, err := fieldsOf(&spec.Definition{Prompt: "Add up.", BuiltinTools: groups})
		if err != nil {
			t.Fatal(err)
		}
		saved, err := agentForm{Prompt: fields["prompt"], BuiltinTools: fields["builtin_tools"]}.definition()
		if err != nil || !reflect.DeepEqual(saved.BuiltinTools, groups) {
			t.Errorf("%#v is saved as %#v, %v", groups, saved, err)
		}
	}
}
