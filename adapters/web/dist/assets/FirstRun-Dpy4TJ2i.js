import{An as e,En as m,J as n,On as l,Q as p,Yt as a,an as o,et as s,gn as c,r,v,w as d,xt as f}from"./index-1HXQVwml.js";import{i}from"./Labels-DMCkLxG4.js";import{t}from"./Tabs-Bb21cB2f.js";import{t as h}from"./shell-D5SoJjIo.js";var g=(...e)=>e.filter(Boolean).join(`
`),_=e=>Array.from(crypto.getRandomValues(new Uint8Array(e)),e=>e.toString(16).padStart(2,`0`)).join(``),u={trace:_(16),span:_(8),at:new Date().toISOString()},y=[{label:`Python`,install:`pip install "$MCPD/sdk/python"`,program:`import mcpd

mcpd.init()
with mcpd.agent("hello", input="Where is my order?") as run:
    run.set(output="It arrives on Tuesday.")`},{label:`TypeScript`,install:`npm ci --prefix "$MCPD/sdk/typescript"
npm install --install-links "$MCPD/sdk/typescript"`,program:`import * as mcpd from "mcpd";

mcpd.init();
mcpd.agent("hello", { input: "Where is my order?" }, () => "It arrives on Tuesday.");`},{label:`Go`,install:`go mod edit -replace "github.com/mcpd/mcpd/sdk/go=$MCPD/sdk/go"
go get github.com/mcpd/mcpd/sdk/go`,program:`package main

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
}`}];function b({endpoint:e,project:m,keyed:n}){let l=[m&&`x-mcpd-project=${encodeURIComponent(m)}`,n&&`x-mcpd-key=YOUR_INGEST_KEY`].filter(Boolean).join(`,`),p=g(`export MCPD_ENDPOINT=${e}`,m&&`export MCPD_PROJECT=${h(m)}`,n&&`export MCPD_API_KEY=YOUR_INGEST_KEY`);return[...y.map(({label:e,install:m,program:n})=>({label:e,about:`Install the SDK from a clone of mcpd, here called $MCPD, and run these lines.`,steps:[[`set-up`,g(p,m)],[`program`,n]]})),{label:`curl`,about:`One model call, by hand. Its API key is redacted, and its user becomes a digest.`,steps:[[`request`,g(`curl ${e}/v1/ingest \\`,m&&`  -H ${h(`X-Mcpd-Project: ${m}`)} \\`,n&&`  -H "X-Mcpd-Key: $MCPD_API_KEY" \\`,`  -d '{"spans": [{
  "trace_id": "${u.trace}", "span_id": "${u.span}",
  "name": "answer", "type": "model_generation", "model": "gpt-4o-mini",
  "started_at": "${u.at}", "duration_ms": 840,
  "user_id": "customer-7731", "metadata": {"api_key": "sk-live-123"},
  "input": "Where is my order?", "output": "It arrives on Tuesday.",
  "usage": {"input_tokens": 120, "output_tokens": 18}}]}'`)]]},{label:`OpenTelemetry`,about:`An agent that is already instrumented needs only these settings. mcpd reads the GenAI conventions, OpenInference, OpenLLMetry, the Vercel AI SDK, Langfuse, LangSmith, MLflow, LiteLLM, Genkit and Mastra.`,steps:[[`settings`,g(`export OTEL_EXPORTER_OTLP_ENDPOINT=${e}`,`export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf`,l&&`export OTEL_EXPORTER_OTLP_HEADERS=${h(l)}`)]]}]}var x=e();function S(){let[e,h]=s(),g=l(),_=p(o,{query:{limit:1}},{poll:1e3}),u=p(f,{}).data?.default_project,y=p(a,{},{poll:3e3}).data?.items.filter(({name:m})=>m!==(e.project??u))??[],S=_.data&&(_.data.items[0]?.trace_id??``);n(S===void 0?void 0:String(S!==``),()=>S&&void g({to:`/traces/$id`,params:{id:S}}));let C=b({endpoint:location.origin,project:e.project===u?void 0:e.project,keyed:c()}).map(({label:e,about:m,steps:n})=>({id:e.toLowerCase(),label:e,content:x.jsxs(`div`,{className:`stack`,children:[x.jsx(`p`,{className:`muted`,children:m}),n.map(([m,n])=>x.jsx(i,{label:`${e}: ${m}`,code:n},m))]})}));return x.jsxs(r,{className:`narrow`,title:S?`Send traces`:`Send your first trace`,about:`Send with an mcpd SDK, with OpenTelemetry, or by hand.`,children:[_.error?x.jsx(v,{error:_.error,retry:()=>void _.refetch()}):S===``&&x.jsxs(`p`,{className:`notice`,role:`status`,children:[x.jsx(`i`,{className:`pulse`}),x.jsx(`span`,{children:`Listening. This page opens the first trace that arrives.`})]}),x.jsx(`div`,{className:`card tabbed`,children:x.jsx(t,{label:`Language`,tabs:C,value:e.tab,onChange:e=>h({tab:e},{replace:!0})})}),S===``&&y.length>0&&x.jsxs(`p`,{className:`row muted`,children:[`Other projects have data:`,y.slice(0,12).map(({name:e})=>x.jsx(m,{to:`/`,search:{project:e},children:x.jsx(d,{children:e})},e))]}),S===``&&x.jsxs(`p`,{className:`muted`,children:[`To look around first, stop the daemon and run `,x.jsx(`code`,{children:`mcpd demo`}),`, which serves a week of made-up traffic.`]})]})}export{S as default};