package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

const skillFile = "SKILL.md"

// Skill is a folder with a SKILL.md.
type Skill struct {
	Name        string // of the folder
	Description string // when to use it
	Files       fs.FS
}

// LoadSkills reads the skills that are the folders of root.
func LoadSkills(root fs.FS) (skills []Skill, err error) {
	files, err := fs.Glob(root, "*/"+skillFile)
	for _, name := range files {
		content, err := fs.ReadFile(root, name)
		if err != nil {
			return nil, err
		}
		var header struct{ Description string }
		rest, opened := bytes.CutPrefix(workspace.UnixLines(bytes.TrimPrefix(content, []byte("\uFEFF"))), []byte("---\n"))
		front, _, closed := bytes.Cut(rest, []byte("\n---"))
		if !opened || !closed || yaml.Unmarshal(front, &header) != nil || strings.TrimSpace(header.Description) == "" {
			return nil, fault.New(fault.Invalid, "%s must begin with YAML between two lines of ---, "+
				"with a description that says when to use the skill.", name)
		}
		folder, err := fs.Sub(root, path.Dir(name))
		if err != nil {
			return nil, err
		}
		skills = append(skills, Skill{path.Dir(name), strings.Join(strings.Fields(header.Description), " "), folder})
	}
	return skills, err
}

type readSkillInput struct {
	Name string `json:"name"`
	File string `json:"file,omitempty" jsonschema_description:"Another file of the skill"`
}

// NewReadSkill lists the skills in its description, and reads them.
func NewReadSkill(skills []Skill) *tool.Tool {
	description, names := []string{"Read a skill's instructions, before work that it is for."}, []string{}
	for _, s := range skills {
		description, names = append(description, s.Name+": "+text.Head(s.Description, 400)), append(names, s.Name)
	}
	return tool.New(tool.Spec[readSkillInput]{
		Name: "read_skill", Description: strings.Join(description, "\n"), Reserved: true, Repeatable: true,
		Run: func(_ context.Context, _ *tool.Env, in readSkillInput) (tool.Result, error) {
			i := slices.Index(names, in.Name)
			if i < 0 {
				return tool.Result{}, fault.New(fault.NotFound, "There is no skill %.80q. The skills are: %s.",
					in.Name, strings.Join(names, ", "))
			}
			content, err := skills[i].read(path.Clean(cmp.Or(in.File, skillFile)))
			return tool.Result{Text: content}, err
		},
	})
}

const maxSkillFile = 1 << 20

func (s Skill) read(name string) (string, error) {
	var files []string
	err := fs.WalkDir(s.Files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains("/"+file, "/.") { // no link leads out, and .env stays private
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	listing := strings.Join(text.Within(files, 2000), ", ")
	if !slices.Contains(files, name) && name != skillFile {
		return "", fault.New(fault.NotFound, "The skill has no file %.200q. It has: %s.", name, listing)
	}
	content, err := fs.ReadFile(s.Files, name)
	switch {
	case err != nil:
		return "", err
	case len(content) > maxSkillFile || !utf8.Valid(content):
		return "", fault.New(fault.Invalid, "%s is not UTF-8 text of at most 1 MB, so it cannot be read.", name)
	case name == skillFile && len(files) > 1:
		return fmt.Sprintf("%s\n[The skill's files: %s]", content, listing), nil
	}
	return string(content), nil
}
