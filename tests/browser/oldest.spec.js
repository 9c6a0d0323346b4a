import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { OLDEST_BROWSERS } from "../../scripts/browsers.js";
import { PAGE } from "./reviewer.js";

test("the style sheet has the prefixes that Safari needs", () => {
  const style = readFileSync(join(PAGE, "style.css"), "utf8");
  for (const property of ["user-select", "text-size-adjust"])
    expect(style).toContain(`-webkit-${property}:`);
});

test("the manual names the browsers that the page is built for", () => {
  const manual = readFileSync("docs/install.md", "utf8");
  for (const [name, version] of Object.entries(OLDEST_BROWSERS))
    expect(manual).toMatch(new RegExp(`\\| ${name}[^|]*\\| ${version} \\|`));
});
