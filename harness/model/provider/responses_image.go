package provider

import "github.com/werkbank/werkbank/harness/model"

type imageMessage struct {
	Type    string      `json:"type"`
	Role    model.Role  `json:"role"`
	Content []inputPart `json:"content"`
}

type inputPart struct {
	Type   string `json:"type"`
	Text   string `json:"text,omitempty"`
	URL    string `json:"image_url,omitempty"`
	Detail string `json:"detail,omitempty"`
}

func withImages(m *model.Message) imageMessage {
	var parts []inputPart
	for _, image := range m.Images {
		parts = append(parts, inputPart{Type: "input_image", URL: image.URL(), Detail: "high"})
	}
	return imageMessage{"message", m.Role, append(parts, inputPart{Type: "input_text", Text: m.Text})}
}
