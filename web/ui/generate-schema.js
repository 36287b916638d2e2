// Writes the page's types from the OpenAPI description: node generate-schema.js DESCRIPTION OUT

import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const [description, out] = process.argv.slice(2);

/** Drops what stands beside a reference, such as a comment, which would make a second copy of the type. */
function relink(_key, value) {
  return value?.$ref ? { $ref: value.$ref.replace("#/components/schemas/", "#/properties/") } : value;
}

const { schemas } = JSON.parse(readFileSync(description, "utf8"), relink).components;
const properties = Object.fromEntries(Object.entries(schemas).map(([title, schema]) => [title, { ...schema, title }]));
const types = await compile({ type: "object", properties }, "Schemas", {
  bannerComment: "// Code generated from web/openapi.json by `go generate ./web`. DO NOT EDIT.",
  additionalProperties: false,
});
writeFileSync(out, types);
