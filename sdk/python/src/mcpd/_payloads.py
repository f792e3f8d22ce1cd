"""What a span keeps when its payloads are withheld."""

import functools
from collections.abc import Mapping
from typing import Any

# A span with this attribute decides for itself.
CAPTURE = "mcpd.capture_payloads"

# Libraries put prompts under ever new names, so this lists what stays. A final dot makes a prefix.
_KEPT = """
mcpd.span.type mcpd.model mcpd.provider mcpd.usage mcpd.cost_usd mcpd.time_to_first_token_ms
mcpd.tags mcpd.metadata mcpd.metadata. mcpd.project mcpd.environment mcpd.release
mcpd.service_name mcpd.service_version mcpd.user_id mcpd.session_id mcpd.thread_id
mcpd.resource_id mcpd.run_id mcpd.request_id mcpd.experiment_id
service. deployment. telemetry. host.name user.id enduser.id session.id
error.type error.message exception.type exception.message exception.stacktrace
http.request.method http.response.status_code http.route server.address server.port
db.system.name db.operation.name rpc.system rpc.service rpc.method
gen_ai.operation.name gen_ai.system gen_ai.provider.name gen_ai.agent.name gen_ai.tool.name
gen_ai.tool.call.id gen_ai.conversation.id gen_ai.user.id gen_ai.request.user gen_ai.environment
gen_ai.request.model gen_ai.request.temperature gen_ai.request.top_p gen_ai.request.max_tokens
gen_ai.response.model gen_ai.response.id gen_ai.response.finish_reasons
gen_ai.usage. gen_ai.aggregated_usage. gen_ai.cost. operation.cost
gen_ai.response.time_to_first_chunk gen_ai.client.operation.time_to_first_chunk
gen_ai.server.time_to_first_token
openinference.span.kind llm.model_name embedding.model_name llm.provider llm.system tool.name
llm.token_count. llm.cost. llm.usage. llm.request.type llm.response.model llm.response.id llm.user
traceloop.span.kind traceloop.entity.name
traceloop.association.properties.user_id traceloop.association.properties.session_id
ai.operationId ai.model.id ai.model.provider ai.response.model ai.response.id ai.usage.
ai.response.finishReason ai.response.msToFirstChunk ai.toolCall.name ai.toolCall.id
ai.telemetry.metadata.userId ai.telemetry.metadata.sessionId
ai.settings.context.userId ai.settings.context.sessionId
langfuse.observation.type langfuse.observation.model.name langfuse.observation.usage_details
langfuse.observation.cost_details langfuse.observation.completion_start_time
langfuse.observation.level langfuse.observation.status_message
langfuse.user.id langfuse.session.id langfuse.environment langfuse.release
langsmith.span.kind langsmith.metadata.ls_provider langsmith.metadata.ls_model_name
langsmith.metadata.usage_metadata langsmith.metadata.user_id langsmith.metadata.session_id
mlflow.spanType mlflow.llm. mlflow.chat.tokenUsage
mastra.span.type mastra.completion_start_time mastra.metadata.userId mastra.metadata.sessionId
genkit:type genkit:name genkit:state genkit:metadata:subtype
"""
_NAMES = frozenset(_KEPT.split())
_PREFIXES = tuple(name for name in _NAMES if name.endswith("."))


@functools.lru_cache(maxsize=1024)
def _is_kept(name: str) -> bool:
    return name in _NAMES or name.startswith(_PREFIXES)


def without_payloads(attributes: Mapping[str, Any] | None) -> dict[str, Any]:
    return {name: value for name, value in (attributes or {}).items() if _is_kept(name)}
