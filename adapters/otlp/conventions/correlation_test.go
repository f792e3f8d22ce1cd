package conventions_test

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
)

func TestASecondUserLeavesNoRawCopy(t *testing.T) {
	redactor, err := redaction.New(redaction.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for _, attribute := range []string{
		"llm.user=Ann Lee",
		"gen_ai.request.user=Ann Lee",
		`llm.invocation_parameters={"user": "Ann Lee"}`,
		`input.value={"prompt": "hi", "user": "Ann Lee"}`,
		"enduser.id=Ann Lee\napp.customer=Ann Lee",
	} {
		span := spanCase{attributes: "openinference.span.kind=LLM\nuser.id=u-1\n" + attribute}.mapped()
		redactor.Batch([]signal.Signal{span})
		stored := jsonOf(span.Attributes)
		if strings.Contains(stored, "Ann Lee") || !strings.Contains(stored, redactor.Identifier("Ann Lee")) || span.OtherUserIDs != nil {
			t.Errorf("%s is stored as %s, with %q", attribute, stored, span.OtherUserIDs)
		}
	}
}
