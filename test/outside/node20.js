// The conformance suite imports fs.globSync, which came with Node 22, for a command that is not used here.
// With `node --import ./node20.js`, older versions get an fs that has the name.
import fs from "node:fs";
import { register } from "node:module";

const standIn = `export * from "node:fs"; export { default } from "node:fs"; export function globSync() { throw new Error("needs Node 22"); }`;
const hooks = `export const resolve = (specifier, context, next) =>
  specifier === "fs" && context.parentURL?.includes("/conformance/dist/")
    ? { url: ${JSON.stringify("data:text/javascript," + encodeURIComponent(standIn))}, shortCircuit: true }
    : next(specifier, context);`;

if (!("globSync" in fs)) register("data:text/javascript," + encodeURIComponent(hooks));
