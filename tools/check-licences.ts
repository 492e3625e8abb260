// Fails unless every package that a user installs, and every one that is bundled into dist/, has a permissive licence.
import { readFileSync } from "node:fs";

const PERMISSIVE = new Set(
  "0BSD Apache-2.0 BlueOak-1.0.0 BSD-2-Clause BSD-3-Clause CC0-1.0 ISC MIT MIT-0 OFL-1.1 PSF-2.0 Unlicense Zlib".split(
    " ",
  ),
);

/** The one exception: sharp's packages hold libvips, a shared library that npm installs apart and a user can replace. */
const LIBVIPS = { packages: /^@img\/sharp-/, licence: "LGPL-3.0-or-later" };

/** Reads an SPDX expression, from its innermost brackets outwards. */
function isAllowed(name: string, expression: string): boolean {
  const inner = /\(([^()]*)\)/.exec(expression);
  if (inner) return isAllowed(name, expression.replace(inner[0], isAllowed(name, inner[1] ?? "") ? "MIT" : "refused"));
  const allows = (id: string): boolean => PERMISSIVE.has(id) || (id === LIBVIPS.licence && LIBVIPS.packages.test(name));
  return expression.split(/ OR |\//).some((choice) => choice.split(" AND ").every(allows));
}

const read = (path: string): string => readFileSync(path, "utf8");
const locked: Record<string, { license?: string; dev?: boolean }> = JSON.parse(read("package-lock.json")).packages;
const peers = Object.keys(JSON.parse(read("package.json")).peerDependencies ?? {});

const installed = Object.entries(locked)
  .map(([path, { license = "none stated", dev }]) => ({ name: path.replace(/.*node_modules\//, ""), license, dev }))
  .filter(({ name, dev }) => name !== "" && (!dev || peers.includes(name)));
const bundled = Array.from(
  read("dist/THIRD_PARTY_NOTICES.md").matchAll(/^## (\S+) \d+\.\d+\S* \((.*)\)$/gm),
  ([, name = "", license = ""]) => ({ name, license }),
);

const refused = [...installed, ...bundled].filter(({ name, license }) => !isAllowed(name, license));
for (const { name, license } of refused)
  console.error(`${name}: ${license} is not a licence that we know as permissive`);
console.log(`checked ${installed.length} installed and ${bundled.length} bundled packages`);
process.exitCode = refused.length > 0 ? 1 : 0;
