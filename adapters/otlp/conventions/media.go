package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

var (
	mediaWrappers  = slices.Concat(mediaHolders, []string{"source", "file", "input_audio"})
	mediaLocations = []string{"url", "uri", "fileUri", "file_uri", "file_url", "image_url", "image", "data", "file_data", "base64", "bytes"}
)

// mediaPart returns an image, a sound or a file as a blob part, or as a uri part if it lies elsewhere.
func mediaPart(part value.Object) value.Value {
	fields := remainderOf(part)
	given := fields.takeText("type")
	for range 2 { // OpenInference nests deepest: image.image.url
		if fields.open(mediaWrappers...) {
			fields.takeText("type")
		}
	}
	location := fields.takeText(mediaLocations...)
	if location == "" {
		if given == "" {
			return opaquePart(part)
		}
		return part
	}

	mimeType := fields.takeText("mime_type", "mimeType", "media_type", "mediaType", "contentType")
	kind, name := "blob", "content"
	if header, data, ok := strings.Cut(location, ";base64,"); ok && strings.HasPrefix(header, "data:") {
		mimeType, location = cmp.Or(header[len("data:"):], mimeType), data
	} else if strings.Contains(location[:min(len(location), 16)], ":") {
		kind, name = "uri", "uri"
	}
	rebuilt := value.Object{{Key: "type", Value: value.String(kind)}}.With("modality", modality(given, mimeType))
	return fields.onto(rebuilt.With("mime_type", value.String(mimeType)).With(name, value.String(location)))
}

func modality(partType, mimeType string) value.String {
	for _, known := range []string{"image", "audio", "video"} {
		if strings.HasPrefix(mimeType, known) || strings.Contains(partType, known) {
			return value.String(known)
		}
	}
	return ""
}
