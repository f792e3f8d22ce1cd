import{Nn as e,O as m,Q as n,Qt as u,Tt as p,cn as a,it as o,jn as s,kn as c,nt as l,r,x,yn as f}from"./index-CYEz2aU-.js";import{i}from"./Labels-C6Ne-wpf.js";import{t}from"./Tabs-Y7JJTavR.js";import{t as h}from"./shell-D5SoJjIo.js";var g=(...e)=>e.filter(Boolean).join(`
`),_=e=>Array.from(crypto.getRandomValues(new Uint8Array(e)),e=>e.toString(16).padStart(2,`0`)).join(``),v={trace:_(16),span:_(8),at:new Date().toISOString()},y=[{label:`Python`,install:`pip install "$MCPD/sdk/python"`,program:`import mcpd

mcpd.init()
with mcpd.agent("hello", input="Where is my order?") as run:
    run.set(output="It arrives on Tuesday.")
`,file:`hello.py`,run:`python hello.py`},{label:`TypeScript`,install:`npm ci --prefix "$MCPD/sdk/typescript"
npm install --install-links "$MCPD/sdk/typescript"`,program:`import * as mcpd from "mcpd";

mcpd.init();
mcpd.agent("hello", { input: "Where is my order?" }, () => "It arrives on Tuesday.");
`,file:`hello.mjs`,run:`node hello.mjs`},{label:`Go`,install:`go mod edit -replace "github.com/mcpd/mcpd/sdk/go=$MCPD/sdk/go"`,program:`package main

import (
	"context"
	"log"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

func main() {
	if err := mcpd.Init(mcpd.Settings{}); err != nil {
		log.Fatal(err)
	}
	defer mcpd.Shutdown(context.Background())

	_, run := mcpd.Agent(context.Background(), "hello", mcpd.Fields{Input: "Where is my order?"})
	run.End("It arrives on Tuesday.", nil)
}
`,file:`main.go in your module`,run:`go mod tidy && go run .`}];function b({endpoint:e,project:m,keyed:n}){let u=[m&&`x-mcpd-project=${encodeURIComponent(m)}`,n&&`x-mcpd-key=YOUR_INGEST_KEY`].filter(Boolean).join(`,`),p=g(`export MCPD_ENDPOINT=${e}`,m&&`export MCPD_PROJECT=${h(m)}`,n&&`export MCPD_API_KEY=YOUR_INGEST_KEY`);return[...y.map(({label:e,install:m,program:n,file:u,run:a})=>({label:e,about:`Install the SDK from a clone of mcpd, here called $MCPD. Then save the program as ${u}, and run it.`,steps:[[`set-up`,g(p,m)],[`program`,n.trimEnd()],[`run`,a]]})),{label:`curl`,about:`One model call, by hand. Its API key is redacted, and its user becomes a digest.`,steps:[[`request`,g(`curl ${e}/v1/ingest \\`,m&&`  -H ${h(`X-Mcpd-Project: ${m}`)} \\`,n&&`  -H "X-Mcpd-Key: $MCPD_API_KEY" \\`,`  -d '{"spans": [{
  "trace_id": "${v.trace}", "span_id": "${v.span}",
  "name": "answer", "type": "model_generation", "model": "gpt-4o-mini",
  "started_at": "${v.at}", "duration_ms": 840,
  "user_id": "customer-7731", "metadata": {"api_key": "sk-live-123"},
  "input": "Where is my order?", "output": "It arrives on Tuesday.",
  "usage": {"input_tokens": 120, "output_tokens": 18}}]}'`)]]},{label:`OpenTelemetry`,about:`An agent that is already instrumented needs only these settings. mcpd reads the GenAI conventions, OpenInference, OpenLLMetry, the Vercel AI SDK, Langfuse, LangSmith, MLflow, LiteLLM, Genkit and Mastra.`,steps:[[`settings`,g(`export OTEL_EXPORTER_OTLP_ENDPOINT=${e}`,`export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf`,u&&`export OTEL_EXPORTER_OTLP_HEADERS=${h(u)}`)]]}]}var d=e();function S(){let[e,h]=o(),g=s(),_=l(a,{query:{limit:1}},{poll:1e3}),v=l(p,{}).data?.default_project,y=l(u,{},{poll:3e3}).data?.items.filter(({name:m})=>m!==(e.project??v))??[],S=_.data&&(_.data.items[0]?.trace_id??``);n(S===void 0?void 0:String(S!==``),()=>S&&void g({to:`/traces/$id`,params:{id:S}}));let C=b({endpoint:location.origin,project:e.project===v?void 0:e.project,keyed:f()}).map(({label:e,about:m,steps:n})=>({id:e.toLowerCase(),label:e,content:d.jsxs(`div`,{className:`stack`,children:[d.jsx(`p`,{className:`muted`,children:m}),n.map(([m,n])=>d.jsx(i,{label:`${e}: ${m}`,code:n},m))]})}));return d.jsxs(r,{className:`narrow`,title:S?`Send traces`:`Send your first trace`,about:`Send with an mcpd SDK, with OpenTelemetry, or by hand.`,children:[_.error?d.jsx(x,{error:_.error,retry:()=>void _.refetch()}):S===``&&d.jsxs(`p`,{className:`notice`,role:`status`,children:[d.jsx(`i`,{className:`pulse`}),d.jsx(`span`,{children:`Listening. This page opens the first trace that arrives.`})]}),d.jsx(`div`,{className:`card tabbed`,children:d.jsx(t,{label:`Language`,tabs:C,value:e.tab,onChange:e=>h({tab:e},{replace:!0})})}),S===``&&y.length>0&&d.jsxs(`p`,{className:`row muted`,children:[`Other projects have data:`,y.slice(0,12).map(({name:e})=>d.jsx(c,{to:`/`,search:{project:e},children:d.jsx(m,{children:e})},e))]}),S===``&&d.jsxs(`p`,{className:`muted`,children:[`To look around first, stop the daemon and run `,d.jsx(`code`,{children:`mcpd demo`}),`, which serves a week of made-up traffic.`]})]})}export{S as default};