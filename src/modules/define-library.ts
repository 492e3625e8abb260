import { BUILTIN_IMPORTS } from "./builtins/imports.js";
import type { Adapter, Library } from "./types.js";

/** An npm name, with or without a scope and a subpath. */
const PACKAGE_NAME = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*(\/[\w.-]+)*$/;

/**
 * Lets scripts import a CommonJS bundle by name. It runs inside their context, so its `fs` is the tree and it has no
 * more authority than they do. Put the result in `stdlib`.
 *
 * @example
 * const dayjs = defineLibrary({ name: "dayjs", source: new URL("./dayjs.bundle.cjs", import.meta.url) });
 */
export function defineLibrary(library: Library): Adapter {
  for (const name of [library?.name, ...(library?.aliases ?? [])]) {
    if (typeof name !== "string" || !PACKAGE_NAME.test(name)) {
      throw new TypeError(`a library's name is an import specifier such as "dayjs", got ${JSON.stringify(name)}`);
    }
    if (BUILTIN_IMPORTS.some(({ specifier }) => specifier === name)) {
      throw new TypeError(`"${name}" is built in; give the library another name`);
    }
  }
  const { name, source } = library;
  if (typeof source !== "function" && !(source instanceof URL && source.protocol === "file:")) {
    throw new TypeError(`library "${name}" needs a source: its bundle's file: URL, or a function that gives its text`);
  }
  return {
    name: `library-${name.toLowerCase().replace(/[^a-z0-9_-]/g, "_")}`,
    description: `The ${name} library`,
    types: "",
    libraries: [library],
    repeatable: true,
    create: () => ({}),
  };
}
