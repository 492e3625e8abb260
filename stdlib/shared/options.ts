/** The longest delay that a timer takes. */
const LARGEST = 2 ** 31 - 1;

/** A factory's options with their defaults. `types` gives the `typeof` of each one that isn't a whole number. */
export function settleOptions<Options extends object, Defaults extends object>(
  factory: string,
  options: Options,
  defaults: Defaults,
  types: Readonly<Record<string, string>>,
): Options & Defaults {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const names = Object.keys({ ...defaults, ...types });
  for (const [name, value] of given) {
    if (!names.includes(name)) {
      throw new TypeError(`${factory}() has no option "${name}". It takes: ${names.join(", ")}.`);
    }
    const type = types[name];
    if (type ? typeof value === type : Number.isInteger(value) && value > 0 && value <= LARGEST) continue;
    throw new TypeError(
      `${factory}()'s ${name} must be a ${type ?? `whole number from 1 to ${LARGEST}`}, got ${JSON.stringify(value)}`,
    );
  }
  return { ...defaults, ...(Object.fromEntries(given) as Options) };
}
