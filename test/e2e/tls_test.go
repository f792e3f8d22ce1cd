package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// selfSigned is a certificate for 127.0.0.1 and its key, as PEM.
type selfSigned struct{ certificate, key string }

func newSelfSigned(t *testing.T) selfSigned {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return selfSigned{encode("CERTIFICATE", certificate), encode("PRIVATE KEY", private)}
}

func (s selfSigned) files(t *testing.T) (certificate, key string) {
	dir := t.TempDir()
	return writeFile(t, dir, "cert.pem", s.certificate), writeFile(t, dir, "key.pem", s.key)
}

// trusted is a client's settings that trust this certificate and no other.
func (s selfSigned) trusted() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(s.certificate))
	return &tls.Config{RootCAs: roots}
}

// wantTLS checks whether each listener serves a new connection with these settings, where nil is for clear text.
func (d *daemon) wantTLS(who string, config *tls.Config, served bool) {
	d.t.Helper()
	address, transport := strings.Replace(d.url, "https:", "http:", 1), insecure.NewCredentials()
	if config != nil {
		address, transport = d.url, credentials.NewTLS(config)
	}
	request, err := http.NewRequestWithContext(d.t.Context(), "GET", address+"/v1/api/spans", nil)
	must(d.t, err)
	response, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(request)
	if err == nil {
		must(d.t, response.Body.Close())
	}
	if (err == nil && response.StatusCode == 200) != served {
		d.t.Errorf("%s over HTTP: error %v, want served: %v", who, err, served)
	}
	if err := d.sampleExports(transport)["/spans"](); (err == nil) != served {
		d.t.Errorf("%s over gRPC: error %v, want served: %v", who, err, served)
	}
}

func TestTLSCoversBothListeners(t *testing.T) {
	t.Parallel()
	own := newSelfSigned(t)
	certificate, key := own.files(t)
	d := start(t, "--tls-cert", certificate, "--tls-key", "file:"+key)
	limitedTo := func(version uint16) *tls.Config {
		config := own.trusted()
		config.MinVersion, config.MaxVersion = version, version
		return config
	}
	d.wantTLS("TLS 1.3", limitedTo(tls.VersionTLS13), true)
	d.wantTLS("TLS 1.2", limitedTo(tls.VersionTLS12), true)
	d.wantTLS("TLS 1.1", limitedTo(tls.VersionTLS11), false)
	d.wantTLS("clear text", nil, false)

	verify := []string{"audit", "verify", "--endpoint", d.url}
	if got := run(t, t.TempDir(), nil, verify...); got.status != 1 || !strings.Contains(got.stderr, "certificate") {
		t.Errorf("the command line with a certificate that it does not trust: %+v", got)
	}
	if runtime.GOOS == "linux" {
		if got := run(t, t.TempDir(), []string{"SSL_CERT_FILE=" + certificate}, verify...); got.status != 0 {
			t.Errorf("the command line with SSL_CERT_FILE: %+v", got)
		}
	}
}

func TestCertificatesAreReloaded(t *testing.T) {
	t.Parallel()
	old, fresh := newSelfSigned(t), newSelfSigned(t)
	certificate, key := old.files(t)
	config := configFile(t, object{"tls_cert": certificate, "tls_key": key})
	d := start(t, "--config", config)
	connected := d.sampleExports(credentials.NewTLS(old.trusted()))["/spans"]
	must(t, connected())

	d.reloadWith(certificate, fresh.certificate, reloadRefused) // its key is not there yet
	d.wantTLS("the old certificate, after a bad reload", old.trusted(), true)

	d.reloadWith(key, fresh.key, reloadDone)
	d.wantTLS("the new certificate", fresh.trusted(), true)
	d.wantTLS("the old certificate", old.trusted(), false)
	must(t, connected())

	must(t, os.Remove(key))
	d.reloadWith(config, "{}", "turning TLS on or off needs a restart")
	d.wantTLS("the new certificate, after a reload without TLS", fresh.trusted(), true)
}

func TestBadTLSSettingsAreNamedAndShowNoKey(t *testing.T) {
	t.Parallel()
	own := newSelfSigned(t)
	certificate, key := own.files(t)
	other, _ := newSelfSigned(t).files(t)
	for name, pair := range map[string][2]string{
		"no key":                {certificate, ""},
		"no certificate":        {"", key},
		"another's certificate": {other, key},
		"swapped":               {key, certificate},
		"the key for its path":  {certificate, own.key},
	} {
		got := run(t, t.TempDir(), nil, "config", "--config", configFile(t, object{"tls_cert": pair[0], "tls_key": pair[1]}))
		if shown := strings.Contains(got.stderr, strings.Split(own.key, "\n")[1]); got.status == 0 || !strings.Contains(got.stderr, "--tls-") || shown {
			t.Errorf("%s: status %d, shows the private key: %v, %.80q", name, got.status, shown, got.stderr)
		}
	}
}
