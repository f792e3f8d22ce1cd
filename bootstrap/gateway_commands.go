package bootstrap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/domain/identity"
)

type gatewayCommands struct {
	Demo      gatewayDemoCommand `cmd:"" help:"Try the gateway on loopback, with a built-in provider and a sample server."`
	Init      initCommand        `cmd:"" help:"Create the keys and certificates that the gateway's folder lacks."`
	RotateKey rotateKeyCommand   `cmd:"" help:"Sign internal tokens with the next key."`
	Offboard  offboardCommand    `cmd:"" help:"Refuse a user's tokens, and delete their credentials, on a running gateway."`
}

// gatewayPlace finds the folder and the internal port in the settings of serve. It needs no other of them to be complete.
func gatewayPlace(flags Flags, command *kong.Context) (keyfiles.Dir, string, error) {
	source, err := newSource(flags, command)
	if err == nil {
		flags, err = source.read()
	}
	g := flags.Gateway.withDefaults("")
	return keyfiles.Dir(g.Dir), g.InternalListen, err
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
	return err
}

type offboardCommand struct {
	Sub   string `arg:"" help:"The user, as the provider's tokens name them."`
	Erase bool   `env:"-" help:"Also erase their traces in each project that the gateway writes to."`
	Flags `embed:""`
}

func (c *offboardCommand) Run(ctx context.Context, command *kong.Context) error {
	dir, address, err := gatewayPlace(c.Flags, command)
	if err != nil {
		return err
	}
	config, err := dir.TLS(identity.OffboardingRole)
	if err != nil {
		return err
	}
	config.ServerName = string(identity.GatewayRole)
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(cmp.Or(host, "::")).IsUnspecified() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: config}}
	// Tokens are refused first, so that the user cannot connect again in between. One failure does not hold up the other half.
	gatewayErr := postAndPrint(ctx, client, "https://"+address+"/internal/v1/offboard", map[string]any{"sub": c.Sub, "erase": c.Erase})
	if err := cmp.Or(gatewayErr, postAndPrint(ctx, client, "https://"+address+"/broker/v1/offboard", map[string]any{"sub": c.Sub})); err != nil {
		return fmt.Errorf("the offboarding is not complete, and can be repeated: %w", err)
	}
	return nil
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
