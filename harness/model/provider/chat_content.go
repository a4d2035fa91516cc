package provider

import (
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// chatContent is a string on the wire if it is text alone, and otherwise a list of parts.
type chatContent struct {
	Text     string
	Thinking string
	Images   []model.Image
}

type chatPart struct {
	Type     string     `json:"type"`
	Text     string     `json:"text,omitempty"`
	Image    imageURL   `json:"image_url,omitzero"`
	Thinking []chatPart `json:"thinking,omitempty"`
}

type imageURL struct {
	URL string `json:"url"`
}

// MarshalJSON implements json.Marshaler.
func (c *chatContent) MarshalJSON() ([]byte, error) {
	if c.Thinking == "" && len(c.Images) == 0 {
		return text.Marshal(c.Text)
	}
	var parts []chatPart
	for _, image := range c.Images {
		parts = append(parts, chatPart{Type: "image_url", Image: imageURL{image.URL()}})
	}
	if c.Thinking != "" {
		parts = append(parts, chatPart{Type: "thinking", Thinking: []chatPart{{Type: "text", Text: c.Thinking}}})
	}
	if c.Text != "" {
		parts = append(parts, chatPart{Type: "text", Text: c.Text})
	}
	return text.Marshal(parts)
}

// UnmarshalJSON implements json.Unmarshaler. It leaves out parts that are neither text nor thinking.
func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return unmarshalEvent(data, &c.Text)
	}
	var parts []struct {
		Text     string       `json:"text"`
		Thinking *chatContent `json:"thinking"`
	}
	if err := unmarshalEvent(data, &parts); err != nil {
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
