import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Each is a directory store that a release wrote. Never make one again: every later release must read these bytes. */
const fixtureDir = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));

/** Puts a fixture's objects in a store that keeps its head as an object. */
export async function putFixture(name, store) {
  for (const path of readdirSync(fixtureDir(name), { recursive: true, encoding: "utf8" })) {
    const [, head, other] = /^(.*\/head)\/\d|^(.*\/(?:packs\/.+|ledger))$/.exec(path) ?? [];
    if (head) await store.swap(head, readFileSync(join(fixtureDir(name), path)), null);
    if (other) await store.put(other, readFileSync(join(fixtureDir(name), path)));
  }
}

export async function copyFixture(name, place) {
  if (place.spec.dir) cpSync(fixtureDir(name), place.spec.dir, { recursive: true });
  else await putFixture(name, place.store());
  return place;
}
