package model

import "encoding/base64"

// Image is a picture for a model with vision.
type Image struct {
	MediaType string // image/png or image/jpeg
	Data      []byte
}

// URL is the image as a data URL.
func (i Image) URL() string {
	return "data:" + i.MediaType + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}
