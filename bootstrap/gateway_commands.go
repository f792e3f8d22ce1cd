package bootstrap

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/internalclient"
	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/domain/identity"
)

type gatewayCommands struct {
	Demo      gatewayDemoCommand `cmd:"" help:"Try the gateway on loopback, with a built-in provider and a sample server."`
	Init      initCommand        `cmd:"" help:"Create the keys and certificates that the gateway's folder lacks."`
	RotateKey rotateKeyCommand   `cmd:"" help:"Sign internal tokens with the next key."`
	Offboard  offboardCommand    `cmd:"" help:"Refuse a user's tokens, and delete their credentials, on a running gateway."`
}

// gatewayPlace finds the folder and the internal ports in the settings of serve. It needs no other of them to be complete.
func gatewayPlace(flags Flags, command *kong.Context) (keyfiles.Dir, GatewayFlags, error) {
	source, err := newSource(flags, command)
	if err == nil {
		flags, err = source.read()
	}
	g := flags.Gateway.withDefaults("")
	return keyfiles.Dir(g.Dir), g, err
}

type initCommand struct {
	Host  []string `env:"-" placeholder:"NAME" help:"A further name or address of the internal port; repeat the flag for more."`
	Renew bool     `env:"-" help:"Reissue the roles' certificates, which last a year."`
	Flags `embed:""`
}

func (c *initCommand) Run(command *kong.Context) error {
	dir, _, err := gatewayPlace(c.Flags, command)
	if err != nil {
		return err
	}
	written, err := dir.Init(c.Host, c.Renew, time.Now())
	for _, name := range written {
		fmt.Println("wrote", dir.Path(name))
	}
	if err == nil && written == nil {
		fmt.Println(dir, "lacks nothing; --renew reissues its certificates")
	}
	return err
}

type rotateKeyCommand struct {
	Flags `embed:""`
}

func (c *rotateKeyCommand) Run(command *kong.Context) error {
	dir, _, err := gatewayPlace(c.Flags, command)
	if err != nil {
		return err
	}
	id, err := dir.RotateKey(time.Now())
	if err == nil {
		fmt.Printf("the key %s signs from now on; the one before stays published for an hour\n", id)
	}
	return explainWrongFolder(err)
}

func explainWrongFolder(err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fmt.Errorf("%w; name the gateway's folder with --gateway-dir, or give the --config that it serves with", err)
}

type offboardCommand struct {
	Sub   string `arg:"" help:"The user, as the provider's tokens name them."`
	Erase bool   `env:"-" help:"Also erase their traces in each project that the gateway writes to."`
	Flags `embed:""`
}

func (c *offboardCommand) Run(ctx context.Context, command *kong.Context) error {
	dir, g, err := gatewayPlace(c.Flags, command)
	if err != nil {
		return err
	}
	tell := func(role, address, path string, body map[string]any) error {
		client, origin, err := offboardingClient(dir, g, role, address)
		if err != nil {
			return err
		}
		return postAndPrint(ctx, client, origin+path, body)
	}
	// Tokens are refused first, so that the user cannot connect again in between. One failure does not hold up the other half.
	gatewayErr := tell(gatewayRole, g.GatewayURL, "/internal/v1/offboard", map[string]any{"sub": c.Sub, "erase": c.Erase})
	if err := errors.Join(gatewayErr, tell(brokerRole, g.BrokerURL, "/broker/v1/offboard", map[string]any{"sub": c.Sub})); err != nil {
		return fmt.Errorf("the offboarding is not complete, and can be repeated: %w", err)
	}
	return nil
}

// offboardingClient reaches a role at its URL or, if none is set, on the port that these settings would listen on.
func offboardingClient(dir keyfiles.Dir, g GatewayFlags, role, address string) (_ *http.Client, origin string, _ error) {
	config, err := dir.TLS(identity.OffboardingRole)
	if err != nil {
		return nil, "", explainWrongFolder(err)
	}
	client := &http.Client{Transport: internalclient.Transport(func() (*tls.Config, error) { return config, nil })}
	if address != "" {
		origin, err = serviceOrigin(role+"_url", address, false)
		return client, origin, err
	}
	if !g.has(role) {
		return nil, "", fmt.Errorf("gateway.%[1]s_url must say where the %[1]s is, since gateway.roles lacks it", role)
	}
	config.ServerName, address = string(g.servesAs()), g.InternalListen
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(cmp.Or(host, "::")).IsUnspecified() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return client, "https://" + address, nil
}

func postAndPrint(ctx context.Context, client *http.Client, url string, body map[string]any) error {
	text, _ := json.Marshal(body) // strings and flags always marshal
	request, err := http.NewRequestWithContext(ctx, "POST", url, bytes.NewReader(text))
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if text, err = io.ReadAll(response.Body); err != nil || response.StatusCode != 200 {
		return cmp.Or(err, errors.New(string(text)))
	}
	fmt.Println(string(text))
	return nil
}
