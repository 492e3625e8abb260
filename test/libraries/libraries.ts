import { defineLibrary } from "foundry-workbench";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import * as bundled from "../../stdlib/libraries/index.js";

export const LIBRARIES = Object.values(bundled).map((library) => ({
  ...library,
  source: new URL(`../../dist/libraries/${library.name}.js`, import.meta.url),
}));

const shared = await createAdapterTestEnv(LIBRARIES.map(defineLibrary));

/** An environment with every bundled library, no module, and nothing in /out. */
export async function withLibraries() {
  for (const path of await shared.fs.glob("/out/*")) await shared.fs.rm(path);
  return shared;
}
