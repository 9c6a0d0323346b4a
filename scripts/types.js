// Makes the page's types from the Rust types that they are of. Its argument is the `stillpoint` binary.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** A description or a default beside a reference would make a second copy of its type. */
const plainReferences = (_key, value) => (value?.$ref ? { $ref: value.$ref } : value);

const definitions = JSON.parse(
  execFileSync(process.argv[2], ["schema", "page"], { encoding: "utf8" }),
  (key, value) => plainReferences(key, value?.allOf?.length === 1 ? value.allOf[0] : value),
);
const properties = Object.fromEntries(
  Object.keys(definitions).map((name) => [name, { $ref: `#/definitions/${name}` }]),
);
const types = await compile({ type: "object", properties, definitions }, "All", {
  additionalProperties: false,
  ignoreMinAndMaxItems: true,
  bannerComment: "// Made by scripts/types.js.",
  format: false,
});
writeFileSync("target/types.d.ts", types);
