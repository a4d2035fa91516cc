package provider

import "github.com/werkbank/werkbank/harness/model"

type imageBlock struct {
	Type   string      `json:"type"`
	Source imageSource `json:"source"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func imageBlocks(m *model.Message) (blocks []any) {
	for _, image := range m.Images {
		blocks = append(blocks, imageBlock{"image", imageSource{"base64", image.MediaType, image.Data}})
	}
	return blocks
}
