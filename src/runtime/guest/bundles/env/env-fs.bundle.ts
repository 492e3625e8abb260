import { fileText } from "../decode.js";
import { treePath } from "../fs/paths.js";
import { host, tree } from "../host.js";
import { asBytes, asText, encodingOf } from "../values.js";
import type * as Api from "./fs-api.js";

/** Names the call in its errors, and in the error for using its promise as a value. */
function binding<Args extends unknown[], Result>(
  name: string,
  call: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  const named = async (args: Args): Promise<Result> => {
    try {
      return await call(...args);
    } catch (error) {
      if (error instanceof Error && !error.message.startsWith("env:fs."))
        error.message = `env:fs.${name}: ${error.message}`;
      throw error;
    }
  };
  return (...args) => host.guard(named(args), `${name}(…)`);
}

function writer(name: "writeFile" | "appendFile"): typeof Api.writeFile {
  return binding(name, (path, data, options?: unknown) => {
    const encoding = encodingOf(options);
    return tree(
      name,
      treePath(path),
      typeof data === "string" && !encoding ? data : asBytes(data, "the data", encoding),
    );
  });
}

export default {
  readFile: binding("readFile", async (file: string, options?: unknown) => {
    const path = treePath(file);
    const instead = `Use readBytes(${JSON.stringify(path)}) for its bytes.`;
    return fileText(await tree("readBytes", path), { path, encoding: encodingOf(options), instead });
  }),
  readBytes: binding("readBytes", (path: string) => tree("readBytes", treePath(path))),
  writeFile: writer("writeFile"),
  appendFile: writer("appendFile"),
  readdir: binding("readdir", (path: string) => tree("readdir", treePath(path))),
  glob: binding("glob", (pattern: string) => tree("glob", asText(pattern, "the pattern"))),
  stat: binding("stat", (path: string) => tree("stat", treePath(path))),
  exists: binding("exists", (path: string) => tree("exists", treePath(path))),
  mkdir: binding("mkdir", (path: string) => tree("mkdir", treePath(path))),
  rm: binding("rm", (path: string) => tree("rm", treePath(path))),
  mv: binding("mv", (from: string, to: string) => tree("mv", treePath(from), treePath(to))),
  cp: binding("cp", (from: string, to: string) => tree("cp", treePath(from), treePath(to))),
  get limits() {
    return host.callSync("fs.limits", []) as typeof Api.limits;
  },
} satisfies typeof Api;
