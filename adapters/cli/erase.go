package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/adapters/wire"
)

type erase struct {
	Daemon client `embed:""`
	UserID string `arg:"" optional:"" name:"user-id" help:"The id as the instrumentation set it, or its digest. Put -- before one that begins with a dash."`
	DryRun bool   `env:"-" help:"Count what would be erased, and change nothing."`
	JSON   bool   `name:"json" env:"-" xor:"report" help:"Print the daemon's report as JSON."`
	Replay string `env:"-" xor:"report" placeholder:"FILE" help:"Repeat the erasures and deletions in an audit log (a whole-project export, or pages of /v1/api/audit), each in its own project. --project limits it to that one."`
}

func (c *erase) Validate(command *kong.Context) error {
	if (c.UserID == "") == (c.Replay == "") {
		return errors.New("give either a user id or --replay FILE")
	}
	return c.Daemon.check(command)
}

func (c *erase) Run(ctx context.Context) error {
	if c.Replay != "" {
		return replay(ctx, &c.Daemon, c.Replay, c.DryRun)
	}
	activity, method, query := "erasing", http.MethodDelete, url.Values{}
	if c.DryRun {
		activity, method, query = "counting", http.MethodGet, url.Values{"counts_only": {"true"}}
	}
	var answer json.RawMessage
	stop := spin(activity)
	err := c.Daemon.call(ctx, method, subjectPath(c.UserID), query, &answer)
	if stop(); err != nil {
		return err
	}
	var report wire.ErasureReport
	if err := json.Unmarshal(answer, &report); err != nil {
		return notMcpd(err)
	}
	if c.JSON {
		fmt.Println(string(answer))
	} else {
		fmt.Print(describeErasure(report, c.DryRun))
	}
	return nil
}

// subjectPath escapes dots too, or "." and ".." would be read as steps of the path.
func subjectPath(userID string) string {
	return "/v1/api/subjects/" + strings.ReplaceAll(url.PathEscape(userID), ".", "%2E")
}

// describeErasure leaves what the counts do not show to the daemon's note.
func describeErasure(report wire.ErasureReport, dryRun bool) string {
	var erased []string
	for _, count := range []struct {
		n    int64
		noun string
	}{
		{report.Traces, "trace"}, {report.Spans, "span"}, {report.Logs, "log"}, {report.Metrics, "metric point"},
		{report.Scores, "score"}, {report.Feedback, "feedback record"}, {report.AspectNotesErased, "aspect note"},
		{report.RunsErased, "run"}, {report.DatasetItemsErased, "dataset case"},
	} {
		if count.n > 0 {
			erased = append(erased, counted(count.n, count.noun))
		}
	}
	verb := "Erased"
	if dryRun {
		verb = "Would erase"
	}
	text := fmt.Sprintf("%s %s in the project %q.\n", verb, cmp.Or(listed(erased...), "nothing"), report.Project)
	if report.DeletesPending {
		text += "Reads no longer show them; the store is still deleting them in the background.\n"
	}
	return text + report.Note + "\n"
}
