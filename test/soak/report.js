// How the host tells its supervisor, a line of JSON at a time.

export function report(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** A promise of the product's that was broken. `check` names it. */
export class Broken extends Error {
  constructor(check, text) {
    super(text);
    this.check = check;
  }
}

export function fail(check, text) {
  report({ failure: { check, text: text.replaceAll("\n", " ").slice(0, 300) } });
}
