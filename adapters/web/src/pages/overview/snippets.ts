import go from '../../../../../sdk/go/examples/first-trace/main.go?raw'
import python from '../../../../../sdk/python/examples/first_trace.py?raw'
import typescript from '../../../../../sdk/typescript/examples/first-trace.ts?raw'
import { quoted } from '../../lib/shell'

interface Target {
  endpoint: string
  project?: string
  keyed: boolean
}

interface Recipe {
  label: string
  about: string
  steps: [name: string, code: string][]
}

const lines = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n')
const hex = (bytes: number) => Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, '0')).join('')
const example = { trace: hex(16), span: hex(8), at: new Date().toISOString() }

const sdks = [
  { label: 'Python', install: 'pip install "$MCPD/sdk/python"', program: python, file: 'hello.py', run: 'python hello.py' },
  { label: 'TypeScript', install: 'npm ci --prefix "$MCPD/sdk/typescript"\nnpm install --install-links "$MCPD/sdk/typescript"', program: typescript, file: 'hello.mjs', run: 'node hello.mjs' },
  { label: 'Go', install: 'go mod edit -replace "github.com/mcpd/mcpd/sdk/go=$MCPD/sdk/go"', program: go, file: 'main.go in your module', run: 'go mod tidy && go run .' },
]

export function snippetsFor({ endpoint, project, keyed }: Target): Recipe[] {
  const headers = [project && `x-mcpd-project=${encodeURIComponent(project)}`, keyed && 'x-mcpd-key=YOUR_INGEST_KEY'].filter(Boolean).join(',')
  const settings = lines(`export MCPD_ENDPOINT=${endpoint}`, project && `export MCPD_PROJECT=${quoted(project)}`, keyed && 'export MCPD_API_KEY=YOUR_INGEST_KEY')
  return [
    ...sdks.map(({ label, install, program, file, run }): Recipe => ({
      label,
      about: `Install the SDK from a clone of mcpd, here called $MCPD. Then save the program as ${file}, and run it.`,
      steps: [['set-up', lines(settings, install)], ['program', program.trimEnd()], ['run', run]],
    })),
    {
      label: 'curl',
      about: 'One model call, by hand. Its API key is redacted, and its user becomes a digest.',
      steps: [['request', lines(
        `curl ${endpoint}/v1/ingest \\`,
        project && `  -H ${quoted(`X-Mcpd-Project: ${project}`)} \\`,
        keyed && '  -H "X-Mcpd-Key: $MCPD_API_KEY" \\',
        `  -d '{"spans": [{
  "trace_id": "${example.trace}", "span_id": "${example.span}",
  "name": "answer", "type": "model_generation", "model": "gpt-4o-mini",
  "started_at": "${example.at}", "duration_ms": 840,
  "user_id": "customer-7731", "metadata": {"api_key": "sk-live-123"},
  "input": "Where is my order?", "output": "It arrives on Tuesday.",
  "usage": {"input_tokens": 120, "output_tokens": 18}}]}'`,
      )]],
    },
    {
      label: 'OpenTelemetry',
      about: 'An agent that is already instrumented needs only these settings. mcpd reads the GenAI conventions, OpenInference, OpenLLMetry, the Vercel AI SDK, Langfuse, LangSmith, MLflow, LiteLLM, Genkit and Mastra.',
      steps: [['settings', lines(`export OTEL_EXPORTER_OTLP_ENDPOINT=${endpoint}`, 'export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf', headers && `export OTEL_EXPORTER_OTLP_HEADERS=${quoted(headers)}`)]],
    },
  ]
}
