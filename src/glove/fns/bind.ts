import { assertCount, assertKeys, assertOneOf, shown } from "../../support/options.js";
import { treeOf } from "../../vfs/foreign.js";
import { capabilitiesOf } from "../../vfs/meta/capabilities.js";
import type { Vfs } from "../../vfs/types.js";
import { FILE_FNS } from "./files.js";
import { META_FNS } from "./meta.js";
import type { FnCall, FnDefinition, FsFn, FsFnsOptions, Parameter } from "./types.js";

const DEFAULT_MAX_READ_BYTES = 2 * 1024 * 1024;

/**
 * A tree as REPL functions: `fs.read`, `fs.grep`, `fs.write` and the rest.
 *
 * @example session.registerAll(fsFns(tree))
 */
export function fsFns(fs: Vfs, options: FsFnsOptions = {}): FsFn[] {
  const tree = treeOf(fs) as FnCall["tree"];
  const capabilities = capabilitiesOf(tree);
  assertKeys("fsFns", options, ["namespace", "maxReadBytes", "readOnly", "provenance"]);
  const { namespace = "fs", maxReadBytes = DEFAULT_MAX_READ_BYTES, readOnly = false } = options;
  assertCount("maxReadBytes", maxReadBytes, 1);
  if (!/^[A-Za-z_]\w*$/.test(namespace))
    throw new TypeError(`namespace must be a name such as "fs", got ${shown(namespace)}`);
  return Object.entries({ ...FILE_FNS, ...META_FNS })
    .filter(([, { needs, changes }]) => (!needs || capabilities[needs]) && !(changes && readOnly))
    .map(([name, fn]) => ({
      name: `${namespace}__${name}`,
      description: fn.description,
      inputSchema: { type: "object", properties: fn.parameters, required: fn.required, additionalProperties: false },
      readOnlyHint: !fn.changes,
      resultShape: fn.resultShape,
      server: namespace,
      serverDescription: "The agent's file tree, which scripts and memory share.",
      async call(args, context = {}) {
        const checked = checkedInput(`${namespace}.${name}`, fn, args ?? {});
        context.signal?.throwIfAborted();
        return fn.run(checked as never, {
          tree,
          namespace,
          maxReadBytes,
          provenance: () => options.provenance?.(context),
        });
      },
    }));
}

/** `null` counts as left out, which is how many models say it. */
function checkedInput(name: string, fn: FnDefinition, args: Record<string, unknown>): Record<string, unknown> {
  assertKeys(name, args, Object.keys(fn.parameters));
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined && value !== null));
  for (const [key, parameter] of Object.entries(fn.parameters)) {
    if (key in given) checkArgument(`${key} of ${name}`, parameter, given[key]);
    else if (fn.required.includes(key))
      throw new TypeError(`${name} needs ${key}: call ${name}({ ${fn.required.join(", ")} })`);
  }
  return given;
}

function checkArgument(what: string, { type, minimum, enum: choices }: Parameter, value: unknown): void {
  if (choices) assertOneOf(what, value, choices);
  else if (type === "integer") assertCount(what, value, minimum);
  else if ((Array.isArray(value) ? "array" : typeof value) !== type) {
    throw new TypeError(`${what} must be ${type === "array" ? "an" : "a"} ${type}, got ${shown(value)}`);
  }
}
