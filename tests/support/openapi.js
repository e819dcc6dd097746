// docs/openapi.yaml, and a caller that holds each request and reply to it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";

import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";

import { root } from "./tercet.js";

const spec = parse(readFileSync(path.join(root, "docs/openapi.yaml"), "utf8"));

/** With references followed and allOf joined. An object is closed, so that a member without a description fails. */
function expand(node) {
  if (Array.isArray(node)) return node.map(expand);
  if (typeof node !== "object" || node === null) return node;
  if (node.$ref)
    return expand(
      node.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], spec),
    );
  const { allOf, ...own } = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, expand(value)]));
  if (allOf) {
    own.type = "object";
    own.properties = Object.assign({}, ...allOf.map(({ properties }) => properties));
    own.required = allOf.flatMap(({ required }) => required ?? []);
  }
  return own.properties ? { additionalProperties: false, ...own } : own;
}

/** Each has its `method`, `template` and `security`, and its path's parameters with its own. */
export const operations = Object.entries(expand(spec.paths)).flatMap(([template, { parameters = [], ...methods }]) =>
  Object.entries(methods).map(([method, operation]) => ({
    security: spec.security,
    ...operation,
    method: method.toUpperCase(),
    template,
    parameters: [...parameters, ...(operation.parameters ?? [])],
  })),
);

const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, validateSchema: false, code: { optimize: false } });
ajv.addFormat("date-time", /^\d{4}-\d\d-\d\dT[\d:.]+Z$/);

function assertFits(schema, value, what) {
  const fits = ajv.validate(schema, value);
  const faults = ajv.errors?.map(
    ({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`,
  );
  assert.ok(fits, `${what} is not as docs/openapi.yaml says:\n${faults?.join("\n")}`);
}

/**
 * Calls the operation `id` through `who` (see accounts.js), and resolves with the reply's body.
 * `values` fill its path, and the rest are its query.
 */
export async function callOperation(who, id, { body, status = 200, ...values }) {
  const { method, template, parameters, requestBody, responses } = operations.find((each) => each.operationId === id);
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    const parameter = parameters.find((each) => each.name === name);
    assert.ok(parameter || name === "study", `${id} has no parameter ${name}`);
    if (parameter) assertFits(parameter.schema, value, `${name} of ${id}`);
    if (parameter?.in === "query") query.set(name, value);
  }
  if (typeof body === "object") assertFits(requestBody.content["application/json"].schema, body, `the body of ${id}`);

  const reply = await who.call(method, `${template.replace(/\{(\w+)\}/g, (_, name) => values[name])}?${query}`, body);
  assert.equal(reply.status, status, `${id}: ${reply.text}`);
  const { content } = responses[status] ?? responses.default;
  const type = reply.headers.get("content-type")?.split(";")[0];
  assert.ok(!content || content[type] || content["*/*"], `${id} gives ${type}`);
  if (content?.[type]?.schema) assertFits(content[type].schema, reply.body, `the reply of ${id}`);
  return reply.body;
}
