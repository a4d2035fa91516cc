package chat

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/wire"
)

// content is a string on the wire if it is text alone, and otherwise a list of parts.
type content struct {
	Text     string
	Thinking string
	Images   []model.Image
}

type part struct {
	Type     string          `json:"type"`
	Text     string          `json:"text,omitempty"`
	Image    imageURL        `json:"image_url,omitzero"`
	Thinking json.RawMessage `json:"thinking,omitempty"` // content in its turn
}

type imageURL struct {
	URL string `json:"url"`
}

// MarshalJSON implements json.Marshaler.
func (c *content) MarshalJSON() ([]byte, error) {
	if c.Thinking == "" && len(c.Images) == 0 {
		return wire.Marshal(c.Text)
	}
	var parts []part
	for _, image := range c.Images {
		parts = append(parts, part{Type: "image_url", Image: imageURL{image.URL()}})
	}
	if c.Thinking != "" {
		thinking, err := wire.Marshal([]part{{Type: "text", Text: c.Thinking}})
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{Type: "thinking", Thinking: thinking})
	}
	if c.Text != "" {
		parts = append(parts, part{Type: "text", Text: c.Text})
	}
	return wire.Marshal(parts)
}

// UnmarshalJSON implements json.Unmarshaler. It leaves out parts that are neither text nor thinking.
func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return wire.Unmarshal(data, &c.Text)
	}
	var parts []struct {
		Text     string   `json:"text"`
		Thinking *content `json:"thinking"`
	}
	if err := wire.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, p := range parts {
		c.Text += p.Text
		if p.Thinking != nil {
			c.Thinking += p.Thinking.Text
		}
	}
	return nil
}
