// Writes the API's types, and one function for each of its operations, from the daemon's own spec.
import { readFileSync, writeFileSync } from 'node:fs'
import openapiTS, { astToString } from 'openapi-typescript'

const spec = JSON.parse(readFileSync('../../spec/mcpd.spec.json', 'utf8'))
writeFileSync('src/api/schema.gen.ts', astToString(await openapiTS(spec, { defaultNonNullable: false })))

const functions = Object.entries(spec.paths).flatMap(([path, methods]) =>
  Object.entries(methods)
    .filter(([, operation]) => operation.operationId && path.startsWith('/v1/api/'))
    .map(([method, { operationId: id, parameters = [], 'x-scope': scope }]) => {
      const inProject = parameters.some((parameter) => parameter.name === 'project')
      const route = JSON.stringify({ id, method: method.toUpperCase(), path, scope, inProject })
      return `const _${id} = /* @__PURE__ */ operation<'${id}'>(${route})\nexport { _${id} as ${id} }\n`
    }),
)
writeFileSync('src/api/operations.gen.ts', `import { operation } from './operation'\n\n${functions.join('')}`)
