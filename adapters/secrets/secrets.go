// Package secrets reads settings that may be given as file:PATH.
package secrets

import (
	"fmt"
	"os"
	"strings"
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
