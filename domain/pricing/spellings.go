package pricing

import "regexp"

const (
	year  = `20[2-9]\d`
	month = `(?:0[1-9]|1[0-2])`
	day   = `(?:0[1-9]|[12]\d|3[01])`
)

var (
	// decorations are the only endings that leave a name the same model. The first group is what stays.
	decorations = []*regexp.Regexp{
		regexp.MustCompile(`^(ft:[^:]+):.*$`),                                    // an OpenAI fine-tune's owner and id
		regexp.MustCompile(`^(.+\.ft)-.+$`),                                      // an Azure fine-tune's id
		regexp.MustCompile(`^(.+):(?:\d|\d+k)$`),                                 // Bedrock's revision and context size
		regexp.MustCompile(`^(.+)-v\d@` + year + month + day + `$`),              // -v2@20241022
		regexp.MustCompile(`^(.+-` + year + month + day + `)-v\d$`),              // -20241022-v2
		regexp.MustCompile(`^(.+)[-@]` + year + `-?` + month + `-?` + day + `$`), // -2024-08-06, @20250929
		regexp.MustCompile(`^(.+)-` + month + `-` + year + `$`),                  // -09-2025
		regexp.MustCompile(`^(.+-(?:preview|exp))-` + month + `-` + day + `$`),   // -preview-05-06
		regexp.MustCompile(`^(.+)-(?:` + month + day + `|2[3-9]` + month + `)$`), // -0613, -2411
		regexp.MustCompile(`^(.+)[-@](?:00\d|v1|latest|preview|default)$`),       // a bare -v2 is a new model
	}

	fullDate      = regexp.MustCompile(`[-@](` + year + `)-?(` + month + `)-?(` + day + `)$`)
	bedrockRegion = regexp.MustCompile(`^(?:global|us|us-gov|eu|apac|au|ca|jp|in)\.`)
)

// spellings lists the names under which a model may be listed, the fullest first. A name is only
// ever shortened by a known decoration, so it cannot land on a neighbour that it merely starts with.
func spellings(model string) []string {
	names := undecorated(model)
	if region := bedrockRegion.FindString(model); region != "" {
		names = append(names, undecorated(model[len(region):])...)
	}
	return names
}

func undecorated(name string) []string {
	const mostDecorations = 5
	var names []string
	for range mostDecorations + 1 {
		names = append(names, name)
		if fullDate.MatchString(name) {
			names = append(names, fullDate.ReplaceAllString(name, "-$1-$2-$3"), fullDate.ReplaceAllString(name, "-$1$2$3"))
		}
		var ok bool
		if name, ok = cutDecoration(name); !ok {
			break
		}
	}
	return names
}

func cutDecoration(name string) (rest string, ok bool) {
	for _, decoration := range decorations {
		if match := decoration.FindStringSubmatch(name); match != nil {
			return match[1], true
		}
	}
	return "", false
}
