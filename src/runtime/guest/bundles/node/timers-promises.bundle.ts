export function setTimeout<Value>(ms?: number, value?: Value): Promise<Value | undefined> {
  return new Promise((resolve) => globalThis.setTimeout(() => resolve(value), ms));
}

export function setImmediate<Value>(value?: Value): Promise<Value | undefined> {
  return new Promise((resolve) => globalThis.setImmediate(() => resolve(value)));
}
