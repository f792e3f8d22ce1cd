// The protocol's reference server. It would listen on every interface, so it is held to loopback. It prints its address.
import { Server } from "node:http";

const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log("listening at", `http://127.0.0.1:${this.address().port}/mcp`));
};
await import("@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js");
