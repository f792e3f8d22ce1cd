package keyfiles

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/mcpd/mcpd/domain/identity"
)

func (d Dir) pair(name string) (tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(d.Path(name+".crt"), d.Path(name+".key"))
	if err != nil {
		return pair, fmt.Errorf("%s and its key: %w", d.Path(name+".crt"), err)
	}
	return pair, nil
}

func (d Dir) issuePairs(hosts []string, renew bool, now time.Time, write func(string, []byte) error) error {
	issue := func(name string, template *x509.Certificate, by *tls.Certificate) error {
		certificate, key, err := sign(template, by)
		if err != nil {
			return err
		}
		return errors.Join(write(name+".key", key), write(name+".crt", certificate))
	}
	if d.lacks("ca.crt") && d.lacks("ca.key") {
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: "mcpd gateway internal CA"}, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(20, 0, 0),
			IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
		}
		if err := issue("ca", template, nil); err != nil {
			return err
		}
	}
	for _, role := range []identity.Role{identity.GatewayRole, identity.BrokerRole, identity.PortalRole, identity.OffboardingRole} {
		name := string(role)
		if !renew && (!d.lacks(name+".crt") || !d.lacks(name+".key")) {
			continue
		}
		authority, err := d.pair("ca")
		if err != nil {
			return err
		}
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(1, 0, 0),
			KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		}
		if role == identity.GatewayRole || role == identity.BrokerRole {
			template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageServerAuth)
			for _, host := range append([]string{name, "localhost", "127.0.0.1"}, hosts...) {
				if address := net.ParseIP(host); address != nil {
					template.IPAddresses = append(template.IPAddresses, address)
				} else {
					template.DNSNames = append(template.DNSNames, host)
				}
			}
		}
		if err := issue(name, template, &authority); err != nil {
			return err
		}
	}
	return nil
}

// sign returns a new pair as PEM. With no authority, it signs itself.
func sign(template *x509.Certificate, by *tls.Certificate) (certificate, key []byte, _ error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if by == nil {
		by = &tls.Certificate{Leaf: template, PrivateKey: private}
	}
	if certificate, err = x509.CreateCertificate(rand.Reader, template, by.Leaf, private.Public(), by.PrivateKey); err != nil {
		return nil, nil, err
	}
	key, err = x509.MarshalPKCS8PrivateKey(private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), err
}

// TLS is a role's side of a connection on the internal port, as a client or as the server.
func (d Dir) TLS(role identity.Role) (*tls.Config, error) {
	pair, err := d.pair(string(role))
	if err != nil {
		return nil, err
	}
	authority := x509.NewCertPool()
	if err := AddRoots(authority, d.Path("ca.crt")); err != nil {
		return nil, err
	}
	// Before 1.3, a client's certificate crosses the network in the clear.
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{pair}, RootCAs: authority, ClientCAs: authority, ClientAuth: tls.RequireAndVerifyClientCert,
	}, nil
}

// ServerTLS is TLS with the files read anew for each connection.
func (d Dir) ServerTLS(role identity.Role) (*tls.Config, error) {
	_, err := d.TLS(role)
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return d.TLS(role) }}, err
}

// AddRoots adds the certificates of a PEM file.
func AddRoots(pool *x509.CertPool, path string) error {
	text, err := os.ReadFile(path)
	if err == nil && !pool.AppendCertsFromPEM(withoutBOM(text)) {
		err = fmt.Errorf("%s holds no PEM certificate", path)
	}
	return err
}
