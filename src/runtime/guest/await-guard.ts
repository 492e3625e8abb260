import { port } from "./port.js";

const labels = new WeakMap<object, string>();
const { captureStackTrace } = Error;

export function guard<Value>(promise: Promise<Value>, label: string): Promise<Value> {
  labels.set(promise, label);
  return promise;
}

export function missingAwait(promise: unknown, use: string): TypeError {
  const label = labels.get(promise as object);
  const fix = label
    ? `Write \`await\` before ${label}`
    : "Write `await` before the async call that made it, or `await Promise.all(list)` for a list of them";
  return new TypeError(`missing await: a Promise was ${use}, not the value that it will give. ${fix}.`);
}

/**
 * Makes every promise in the context refuse to be used as its value. Libraries probe what they are given, promises
 * included, so reading a missing property throws only in the script's own files.
 */
export function installAwaitGuard(): void {
  const refusing = (use: string): PropertyDescriptor => ({
    value(this: object): never {
      throw missingAwait(this, use);
    },
    writable: true,
    configurable: true,
  });
  Object.defineProperties(Promise.prototype, {
    [Symbol.toPrimitive]: refusing("used as a string or a number"),
    toJSON: refusing("turned into JSON"),
  });

  function get(target: object, key: string | symbol, promise: object): unknown {
    const iterated = key === Symbol.iterator;
    if (key in target || (typeof key === "symbol" && !iterated)) return Reflect.get(target, key, promise);
    const site = {};
    captureStackTrace(site, get);
    if (!port("isScript", site)) return undefined;
    throw missingAwait(promise, iterated ? "iterated over" : `asked for .${String(key)}`);
  }
  Object.setPrototypeOf(Promise.prototype, new Proxy({}, { get }));
}
