/** Names that a bundle gives, with the object that each belongs on. */
type Slots = ReadonlyArray<readonly [owner: object, names: string]>;

/**
 * Adds what a script expects of Node and of recent JavaScript, where the context lacks it. Each name is an accessor
 * until it is first used, so a run pays only for the bundles that it needs.
 */
export function installGlobals(requireBundle: (name: string) => unknown): void {
  const exported = (bundle: string, names: string): void => {
    for (const name of names.split(" ")) {
      defer(globalThis, name, () => assign(globalThis, name, Reflect.get(requireBundle(bundle) as object, name)));
    }
  };
  // These bundles install themselves wherever they find a name missing, so all their accessors must go first.
  const polyfilled = (bundle: string, slots: Slots): void => {
    const withdrawals: Array<() => void> = [];
    const load = (): void => {
      for (const withdraw of withdrawals) withdraw();
      requireBundle(bundle);
    };
    for (const [owner, names] of slots) for (const name of names.split(" ")) withdrawals.push(defer(owner, name, load));
  };

  exported("buffer", "Buffer atob btoa");
  exported("workbench-text", "TextEncoder TextDecoder");
  exported("workbench-web", "crypto AbortController AbortSignal");
  polyfilled("workbench-url", [[globalThis, "URL URLSearchParams"]]);
  polyfilled("workbench-clone", [[globalThis, "structuredClone DOMException"]]);
  polyfilled("workbench-language", [
    [Object, "groupBy"],
    [Map, "groupBy"],
    [Array, "fromAsync"],
    [Promise, "withResolvers try"],
    [RegExp, "escape"],
    [Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"],
    [globalThis, "Iterator"],
    [
      Object.getPrototypeOf(Object.getPrototypeOf([].values())),
      "map filter take drop flatMap reduce toArray forEach some every find",
    ],
  ]);
}

/** Makes the first read of a missing name call `load`, which must define it. Returns a way to take the accessor off. */
function defer(owner: object, name: string, load: () => void): () => void {
  const get = (): unknown => {
    load();
    return Reflect.get(owner, name);
  };
  function set(this: object, value: unknown): void {
    assign(this, name, value);
  }
  if (!(name in owner)) Object.defineProperty(owner, name, { get, set, configurable: true });
  return () => {
    if (Object.getOwnPropertyDescriptor(owner, name)?.get === get) Reflect.deleteProperty(owner, name);
  };
}

function assign(owner: object, name: string, value: unknown): void {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}
