// Checks of what a host or a model passes in. A misspelt option must not leave a rule silently unapplied.

/** A value as it appears in a message. */
export function shown(value: unknown): string {
  const text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? typeof value);
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

export function assertKeys(what: string, given: unknown, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new TypeError(`${what} takes { ${known.join(", ")} }, got ${shown(given)}`);
  }
  const stray = Object.keys(given).find((key) => !known.includes(key));
  if (stray !== undefined) throw new TypeError(`${what} has no option "${stray}". It takes ${known.join(", ")}.`);
}

export function assertOneOf(what: string, given: unknown, choices: readonly string[]): void {
  if (!choices.includes(given as string)) {
    throw new TypeError(`${what} must be one of ${choices.map(shown).join(", ")}, got ${shown(given)}`);
  }
}

/** A whole number from `least` up. Infinity stands for no limit. */
export function assertCount(what: string, given: unknown, least = 0): void {
  if (typeof given !== "number" || Math.floor(given) !== given || given < least) {
    throw new RangeError(`${what} must be a whole number from ${least} up, got ${shown(given)}`);
  }
}

export function assertString(what: string, given: unknown): void {
  if (typeof given !== "string") throw new TypeError(`${what} must be a string, got ${shown(given)}`);
}
