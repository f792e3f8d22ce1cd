// Package keyfiles keeps the gateway's keys and certificates in its folder, and reads each again when its file changes.
package keyfiles

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// Dir is the gateway's folder.
type Dir string

// The files of the two ciphers.
const (
	MasterKey  = "master.key"
	SessionKey = "session.key"
)

// Path is that of a file in it.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// Init creates what is missing and replaces nothing, unless renew has it reissue the roles' pairs. It returns the files that it wrote.
func (d Dir) Init(hosts []string, renew bool, now time.Time) (written []string, _ error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, err
	}
	write := func(name string, content []byte) error {
		written = append(written, name)
		return d.write(name, content)
	}
	for _, name := range []string{MasterKey, SessionKey} {
		if d.lacks(name) {
			key := make([]byte, keyBytes)
			_, _ = rand.Read(key) // it never fails
			if err := write(name, []byte(hex.EncodeToString(key)+"\n")); err != nil {
				return written, err
			}
		}
	}
	if d.lacks(signingKeys) {
		keys, err := newSigningKeys()
		if err == nil {
			err = write(signingKeys, keys)
		}
		if err != nil {
			return written, err
		}
	}
	err := d.issuePairs(hosts, renew, now, write)
	return written, err
}

// KeyFiles names the keys and certificates that it has, with the service accounts'. The folder may hold other things too.
func (d Dir) KeyFiles() (names []string) {
	for _, pattern := range []string{MasterKey, SessionKey, signingKeys, "ca.crt", "ca.key", "mcp-*.crt", "mcp-*.key", serviceAccounts + "[a-z]*"} {
		found, _ := fs.Glob(os.DirFS(string(d)), pattern) // it fails only for a bad pattern
		names = append(names, found...)
	}
	return names
}

func (d Dir) lacks(name string) bool {
	_, err := os.Lstat(d.Path(name))
	return errors.Is(err, fs.ErrNotExist)
}

// write replaces a file whole, with mode 0600, so that a running gateway never reads half of one.
func (d Dir) write(name string, content []byte) error {
	file, err := os.CreateTemp(string(d), "."+name)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), d.Path(name))
}

// watch returns what parse makes of a file as it is at each call.
func watch[T any](path string, parse func([]byte) (T, error)) func() (T, error) {
	var mu sync.Mutex
	var parsed T
	var from fs.FileInfo
	return func() (none T, _ error) {
		info, err := os.Stat(path)
		if err != nil {
			return none, err
		}
		mu.Lock()
		defer mu.Unlock()
		if from != nil && os.SameFile(from, info) && from.ModTime().Equal(info.ModTime()) && from.Size() == info.Size() {
			return parsed, nil
		}
		from = nil
		text, err := os.ReadFile(path)
		if err != nil {
			return none, err
		}
		if parsed, err = parse(text); err != nil {
			return none, fmt.Errorf("%s: %w", path, err)
		}
		if time.Since(info.ModTime()).Abs() > time.Second { // else a further change could leave the same time
			from = info
		}
		return parsed, nil
	}
}
