import * as mcpd from "mcpd";

mcpd.init();
mcpd.agent("hello", { input: "Where is my order?" }, () => "It arrives on Tuesday.");
