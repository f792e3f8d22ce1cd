package oidc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	fetchEvery   = time.Second // at most
	fetchTimeout = 5 * time.Second
)

type keySet struct {
	fetchedAt time.Time
	byID      map[string][]jose.JSONWebKey
	verified  map[string]*claims // by token

	authorizeURL, tokenURL string
}

type attempt struct {
	began, ended time.Time
	set          *keySet
	err          error
}

func (v *Verifier) youngKeys() *keySet {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.keys == nil || v.Now().Sub(v.keys.fetchedAt) >= v.MaxAge {
		return nil
	}
	return v.keys
}

// keysWith returns a set that has the key, or else one that was fetched after it was asked for.
func (v *Verifier) keysWith(ctx context.Context, id string) (*keySet, error) {
	if set := v.youngKeys(); set != nil && set.byID[id] != nil {
		return set, nil
	}
	return v.refetch(ctx)
}

// Renew fetches the key set once half its time is over, so that no request waits for it. It is to be called often.
func (v *Verifier) Renew(ctx context.Context) error {
	if set := v.youngKeys(); set == nil || v.Now().Sub(set.fetchedAt) < v.MaxAge/2 {
		return nil
	}
	_, err := v.refetch(ctx)
	return err
}

// refetch lets all who wait share one fetch.
func (v *Verifier) refetch(ctx context.Context) (*keySet, error) {
	asked := time.Now()
	v.fetching.Lock()
	defer v.fetching.Unlock()
	if v.last.began.After(asked) || v.last.err != nil && time.Since(v.last.ended) < fetchEvery {
		return v.last.set, v.last.err
	}
	time.Sleep(fetchEvery - time.Since(v.last.began))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	began := time.Now()
	set, err := v.fetch(ctx)
	if err != nil {
		err = fmt.Errorf("reading the identity provider's keys: %w", err)
	} else {
		v.mu.Lock()
		v.keys = set
		v.mu.Unlock()
	}
	v.last = attempt{began, time.Now(), set, err}
	return set, err
}

func (v *Verifier) fetch(ctx context.Context) (*keySet, error) {
	var discovery struct {
		Issuer    string `json:"issuer"`
		Keys      string `json:"jwks_uri"`
		Authorize string `json:"authorization_endpoint"`
		Token     string `json:"token_endpoint"`
	}
	if err := v.get(ctx, strings.TrimSuffix(v.Issuer, "/")+"/.well-known/openid-configuration", &discovery); err != nil {
		return nil, err
	}
	if discovery.Issuer != v.Issuer {
		return nil, fmt.Errorf("it calls itself %q, and the gateway's issuer must be exactly that", discovery.Issuer)
	}
	if strings.HasPrefix(v.Issuer, "https:") && !strings.HasPrefix(discovery.Keys, "https:") {
		return nil, errors.New("its jwks_uri is not HTTPS")
	}
	var published struct{ Keys []json.RawMessage }
	if err := v.get(ctx, discovery.Keys, &published); err != nil {
		return nil, err
	}
	if published.Keys == nil {
		return nil, errors.New("its jwks_uri holds no key set")
	}
	set := &keySet{fetchedAt: v.Now(), byID: map[string][]jose.JSONWebKey{}, verified: map[string]*claims{}}
	set.authorizeURL, set.tokenURL = discovery.Authorize, discovery.Token
	for _, text := range published.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" { // a key of an unknown kind costs the others nothing
			set.byID[key.KeyID] = append(set.byID[key.KeyID], key)
		}
	}
	return set, nil
}

func (v *Verifier) get(ctx context.Context, url string, into any) error {
	request, err := http.NewRequestWithContext(ctx, "GET", url, nil)
	if err != nil {
		return err
	}
	response, err := v.Client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != 200 {
		return fmt.Errorf("%s answered %d", url, response.StatusCode)
	}
	return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(into)
}
