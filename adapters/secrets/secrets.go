// Package secrets reads settings that may be given as file:PATH.
package secrets

import (
	"fmt"
	"os"
	"strings"
	"unicode"
)

// Resolve returns a secret as it was given or, for file:PATH, the file's text without the space around it.
// An empty file is an error, since an unset key would leave the daemon open.
func Resolve(setting string) (string, error) {
	path, fromFile := strings.CutPrefix(setting, "file:")
	if !fromFile {
		return setting, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if secret == "" {
		return "", fmt.Errorf("%s is empty", path)
	}
	return secret, nil
}

// Keys resolves API keys. It takes each line for one, so that an old and a new key can stand together while they are swapped.
func Keys(setting string) (keys []string, _ error) {
	text, err := Resolve(setting)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case len(lines) > 1 && strings.HasPrefix(line, "#"):
			return nil, fmt.Errorf("line %d looks like a comment, but every line of a key file is a key", i+1)
		case strings.ContainsFunc(line, unicode.IsControl):
			return nil, fmt.Errorf("line %d has a control character; a key is plain text, and its file UTF-8, not UTF-16", i+1)
		default:
			keys = append(keys, line)
		}
	}
	return keys, nil
}
