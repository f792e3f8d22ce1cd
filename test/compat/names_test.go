package compat

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/cli"
	"github.com/mcpd/mcpd/bootstrap"
	"github.com/mcpd/mcpd/spec"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// commandFacts has a line for each thing that a script can rely on. One lists all that a command requires, so that cannot grow.
func commandFacts(command *kong.Node) (facts []string) {
	var required []string
	for place, argument := range command.Positional {
		facts = append(facts, fmt.Sprintf("%s has %s as argument %d", command.FullPath(), argument.Name, place+1))
		if facts = append(facts, fmt.Sprintf("%s takes %s", command.FullPath(), argument.Name)); argument.Required {
			required = append(required, argument.Name)
		}
	}
	for _, flag := range command.Flags {
		name := command.FullPath() + " --" + flag.Name
		facts = append(facts, fmt.Sprintf("%s: %s, by default %q, or %s", name, flag.Target.Kind(), flag.Default, flag.Envs))
		if flag.Short != 0 {
			facts = append(facts, fmt.Sprintf("%s is -%c", name, flag.Short))
		}
		for _, choice := range flag.EnumSlice() {
			if choice != "" {
				facts = append(facts, name+" takes "+choice)
			}
		}
		if flag.Required {
			required = append(required, "--"+flag.Name)
		}
	}
	facts = append(facts, fmt.Sprintf("%s requires %s", command.FullPath(), required))
	for _, child := range command.Children {
		facts = append(facts, commandFacts(child)...)
	}
	return facts
}

func fileFacts(path string, of reflect.Type) (facts []string) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice || of.Kind() == reflect.Map {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(of) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			facts = append(append(facts, path+key+": "+field.Type.Kind().String()), fileFacts(path+key+".", field.Type)...)
		}
	}
	return facts
}

func TestCommandsFlagsSettingsAndScopesKeepWhatWasReleased(t *testing.T) {
	var commands struct {
		Daemon  bootstrap.Commands `embed:""`
		Clients cli.Commands       `embed:""`
	}
	parser := kong.Must(&commands, kong.Name("mcpd"), kong.DefaultEnvars("MCPD"))
	facts := slices.Concat(commandFacts(parser.Model.Node), fileFacts("config file ", reflect.TypeFor[bootstrap.Flags]()))
	operations, err := spec.Operations()
	fx.NoError(t, err)
	for _, op := range operations {
		facts = append(facts, fmt.Sprintf("route %s %s: scope %s, audited as %s", op.Method, op.Path, op.Scope, op.Audit),
			fmt.Sprintf("route %s %s: also needs the scope %q", op.Method, op.Path, op.AlsoScope))
	}
	slices.Sort(facts)

	for fact := range strings.Lines(string(released(t, "names.txt", []byte(strings.Join(facts, "\n")+"\n")))) {
		if fact = strings.TrimSpace(fact); !slices.Contains(facts, fact) {
			t.Errorf("no longer true: %s", fact)
		}
	}
}
