"""An agent that searches, calls a model, uses tools and streams its answer. The model is a stand-in."""

import contextlib
from collections.abc import Iterator

import mcpd

mcpd.init(service_name="helpdesk", environment="example")


@mcpd.retrieval
def search_policies(query: str) -> list[dict[str, str]]:
    return [{"id": "shipping", "text": "Parcels take three days."}]


@mcpd.tool(capture_payloads=True)  # whole even with MCPD_CAPTURE_PAYLOADS=false
def find_order(order: str) -> dict[str, str]:
    mcpd.log("order found", {"warehouse": "north"})
    return {"eta": "Tuesday"}


@mcpd.tool
def track_parcel(parcel: str) -> None:
    raise TimeoutError("the carrier did not answer")


@mcpd.model_call(model="gpt-4o-mini", provider="openai")
def reply(prompt: str) -> Iterator[str]:
    yield from ["It arrives ", "in two days."]
    mcpd.current_span().set(usage={"input_tokens": 180, "output_tokens": 6, "cached_input_tokens": 64})


@mcpd.agent(tags=["support"], metadata={"plan": "pro"})
def helpdesk(question: str) -> str:
    search_policies("delivery times")
    with mcpd.model_call("plan", model="gpt-4o", provider="openai") as call:
        call.set(input=[{"role": "user", "content": question}])
        call.set(output="Look the order up.", usage={"input_tokens": 120, "output_tokens": 5})
    find_order("A-1042")
    with contextlib.suppress(TimeoutError):
        track_parcel("P-77")
    answer = "".join(reply(question))
    mcpd.score("resolved", 1, reason="gave a date")
    mcpd.feedback(True, name="thumbs", comment="Quick!")
    return answer


with mcpd.correlate(user_id="ann@example.com", session_id="chat-7"):
    print(helpdesk("Where is my jacket?"))
