package outside

import (
	"encoding/base64"
	"io"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// upload is a workspace file in the place of the argument that named it.
type upload struct {
	file    event.File
	content []byte
}

func (u *upload) base64() string { return base64.StdEncoding.EncodeToString(u.content) }

func (u *upload) MarshalText() ([]byte, error) { return []byte(u.base64()), nil }

func isFile(s object) bool { return s["format"] == "file" || s["format"] == "binary" }

// describeFiles tells the model which parameters take a file, and reports whether any does.
func describeFiles(s object) (found bool) {
	found = isFile(s)
	if found {
		s["format"] = "file"
		s["description"] = sentences(asString(s["description"]), "The path of a workspace file, whose content is sent.")
		for _, ofContent := range []string{"minLength", "maxLength", "pattern", "contentMediaType", "contentEncoding"} {
			delete(s, ofContent)
		}
	}
	mapSubschemas(s, func(sub any) any {
		found = describeFiles(asObject(sub)) || found
		return sub
	})
	return found
}

// uploader reads the files of one call.
type uploader struct {
	env    *tool.Env
	schema object
	// inline, if set, may replace a string that the schema does not mark as a file.
	inline func(u *uploader, value string) (any, error)
	total  int64
}

// arguments decodes a call's arguments, with an *upload for each file.
func (u *uploader) arguments(raw []byte) (object, error) {
	arguments, err := decodeObject(raw)
	if err == nil {
		_, err = u.fill(arguments, []any{u.schema})
	}
	return arguments, err
}

func (u *uploader) fill(value any, schemas []any) (_ any, err error) {
	applying := schema.Expand(u.schema, schemas, "allOf", "anyOf", "oneOf")
	switch value := value.(type) {
	case string:
		if slices.ContainsFunc(applying, isFile) {
			return u.read(value)
		} else if u.inline != nil {
			return u.inline(u, value)
		}
	case []any:
		var items []any
		for _, s := range applying {
			items = append(items, s["items"])
		}
		for i := range value {
			if value[i], err = u.fill(value[i], items); err != nil {
				return nil, err
			}
		}
	case object:
		for _, name := range sortedKeys(value) {
			var properties []any
			for _, s := range applying {
				property, listed := asObject(s["properties"])[name]
				if !listed {
					property = s["additionalProperties"]
				}
				properties = append(properties, property)
			}
			if value[name], err = u.fill(value[name], properties); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

func (u *uploader) find(path string) (event.File, error) {
	file, err := workspace.Find(u.env.Files, path)
	if err != nil {
		return file, err
	}
	u.total += file.Size
	if u.total > maxMessage {
		return file, fault.New(fault.TooLarge, "With %s, the call's files are over the limit of %s, so nothing was sent.",
			workspace.Describe(file), text.Size(maxMessage))
	}
	u.env.Read(file)
	return file, nil
}

func (u *uploader) read(path string) (*upload, error) {
	file, err := u.find(path)
	if err != nil {
		return nil, err
	}
	reader, err := u.env.Files.Open(file.Hash)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(reader)
	return &upload{file: file, content: content}, err
}
