package keyfiles

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"errors"

	"github.com/mcpd/mcpd/ports"
)

const (
	keyBytes = 32
	// A ciphertext is this byte, a data key wrapped by the file's key, and the text under the data key.
	cipherFormat = 1
)

// Cipher implements ports.Cipher with AES-256-GCM.
type Cipher struct{ wrapper func() (cipher.AEAD, error) }

// Cipher fails if the named key cannot be used now.
func (d Dir) Cipher(name string) (Cipher, error) {
	c := Cipher{watch(d.Path(name), func(text []byte) (cipher.AEAD, error) {
		key, err := hex.DecodeString(string(bytes.TrimSpace(withoutBOM(text))))
		if err != nil || len(key) != keyBytes {
			return nil, errors.New("it must hold 64 hex digits")
		}
		return newAEAD(key)
	})}
	_, err := c.wrapper()
	return c, err
}

func newAEAD(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal implements ports.Cipher.
func (c Cipher) Seal(_ context.Context, plain []byte, purpose string) ([]byte, error) {
	key := make([]byte, keyBytes)
	_, _ = rand.Read(key) // it never fails
	wrapper, err := c.wrapper()
	data, dataErr := newAEAD(key)
	if err := errors.Join(err, dataErr); err != nil {
		return nil, err
	}
	return data.Seal(wrapper.Seal([]byte{cipherFormat}, nil, key, []byte(purpose)), nil, plain, []byte(purpose)), nil
}

// Open implements ports.Cipher.
func (c Cipher) Open(_ context.Context, sealed []byte, purpose string) ([]byte, error) {
	wrapper, err := c.wrapper()
	if err != nil {
		return nil, err
	}
	end := 1 + keyBytes + wrapper.Overhead()
	if len(sealed) < end || sealed[0] != cipherFormat {
		return nil, ports.ErrUnreadable
	}
	key, err := wrapper.Open(nil, nil, sealed[1:end], []byte(purpose))
	if err != nil {
		return nil, ports.ErrUnreadable
	}
	data, err := newAEAD(key)
	if err != nil {
		return nil, err
	}
	plain, err := data.Open(nil, nil, sealed[end:], []byte(purpose))
	if err != nil {
		return nil, ports.ErrUnreadable
	}
	return plain, nil
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }
