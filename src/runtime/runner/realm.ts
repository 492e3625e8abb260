const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
/** Assigning one of these to an instance would fail if it were frozen on the prototype, and Node's own code does. */
const OVERRIDDEN = ["constructor", "name", "message", "toString", "valueOf", "toLocaleString", "hasOwnProperty"];

/** This realm's view of a context's bytes, made without running any getter that a script may have put on them. */
export function viewOf(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(
    Reflect.get(typedArray, "buffer", bytes),
    Reflect.get(typedArray, "byteOffset", bytes),
    Reflect.get(typedArray, "byteLength", bytes),
  );
}

/**
 * Makes the worker's own built-ins worthless to a script that gets hold of one, as it can from a stack overflow:
 * they compile no code, remember nothing, and can't be altered. `names` are the language's globals.
 */
export function hardenRealm(names: readonly string[]): void {
  const functions = [(): void => {}, async (): Promise<void> => {}, function* () {}, async function* () {}];
  for (const example of functions) {
    Object.defineProperty(Object.getPrototypeOf(example), "constructor", { value: refuseToCompile });
  }
  // RegExp.$1 and its kin hold the last match, which may be another run's text.
  for (const key of Object.getOwnPropertyNames(RegExp)) {
    if (Object.getOwnPropertyDescriptor(RegExp, key)?.get) Reflect.deleteProperty(RegExp, key);
  }
  const errors = [Error, TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError, AggregateError];
  for (const { prototype } of [Object, Function, ...errors]) allowOverrides(prototype);

  const iterators = [[].values(), new Map().values(), new Set().values(), ""[Symbol.iterator](), "".matchAll(/./g)];
  // Iterator helpers, where Node has them, bring two more prototypes that no global leads to.
  const Iterators = Reflect.get(globalThis, "Iterator");
  if (Iterators) iterators.push(Iterators.from({ next() {} }), Iterators.from([]).take(0));
  const globals = names.filter((name) => name !== "globalThis" && name !== "console");
  const reached = new Set<unknown>([
    ...functions,
    ...iterators,
    ...globals.map((name) => Reflect.get(globalThis, name)),
  ]);
  for (const value of reached) {
    if (Object(value) !== value) continue;
    reached.add(Object.getPrototypeOf(Object.freeze(value)));
    for (const key of Reflect.ownKeys(value as object)) {
      const { value: member, get, set } = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      if (get || set) reached.add(get).add(set).add(overridden.get(get));
      else reached.add(member);
    }
  }
}

function refuseToCompile(): never {
  throw new EvalError("Code generation from strings disallowed for this context");
}

/** The value behind each getter that `allowOverrides` made. */
const overridden = new Map<unknown, unknown>();

function allowOverrides(prototype: object): void {
  for (const key of OVERRIDDEN.filter((name) => Object.getOwnPropertyDescriptor(prototype, name)?.writable)) {
    const value: unknown = Reflect.get(prototype, key);
    const get = (): unknown => value;
    overridden.set(get, value);
    Object.defineProperty(prototype, key, {
      get,
      set(this: object, own: unknown): void {
        Object.defineProperty(this, key, { value: own, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}
