import { defineLibrary } from "foundry-workbench";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import * as bundled from "../../stdlib/shared/libraries/index.js";

export const LIBRARIES = Object.values(bundled).map((library) => ({
  ...library,
  source: new URL(`../../dist/libraries/${library.name}.js`, import.meta.url),
}));

/** An environment with every bundled library, and no module. */
export const withLibraries = () => createAdapterTestEnv(LIBRARIES.map(defineLibrary));
