import { NA, type Scalar } from "../core/operands.js";
import { define, type Functions, strictNumber, text } from "../core/parameters.js";

const [INCH, FOOT, YARD, MILE, NAUTICAL_MILE, LIGHT_YEAR] = [
  0.0254, 0.3048, 0.9144, 1609.344, 1852, 9_460_730_472_580_800,
];
const [POUND, GRAVITY, GALLON, UK_GALLON] = [453.592_37, 9.806_65, 231 * INCH ** 3, 0.004_546_09];
const POUND_FORCE = (POUND * GRAVITY) / 1000;
const HORSEPOWER = 550 * FOOT * POUND_FORCE;

const LENGTHS = {
  "*m": 1,
  mi: MILE,
  Nmi: NAUTICAL_MILE,
  in: INCH,
  ft: FOOT,
  yd: YARD,
  "*ang": 1e-10,
  "*ly": LIGHT_YEAR,
  "Picapt Pica": INCH / 72,
};
const raised = (power: number): Record<string, number> =>
  Object.fromEntries(
    Object.entries(LENGTHS).map(([names, size]) => [names.replace(/\w+/g, `$&${power}`), size ** power]),
  );

/** For each quantity, its units' sizes. A key holds a unit's spellings, after a star if it takes metric prefixes. */
const QUANTITIES: ReadonlyArray<Record<string, number>> = [
  {
    "*g": 1,
    sg: (POUND * GRAVITY) / FOOT,
    lbm: POUND,
    "*u": 1.660_538_782e-24,
    ozm: POUND / 16,
    grain: POUND / 7000,
    "cwt shweight": 100 * POUND,
    "uk_cwt lcwt hweight": 112 * POUND,
    stone: 14 * POUND,
    ton: 2000 * POUND,
    "uk_ton LTON brton": 2240 * POUND,
  },
  { ...LENGTHS, ell: 45 * INCH, "*parsec pc": 3.085_677_581_281_55e16, pica: INCH / 6, survey_mi: 6_336_000 / 3937 },
  { yr: 31_557_600, "day d": 86_400, hr: 3600, "mn min": 60, "*sec s": 1 },
  { "*Pa p": 1, "*atm at": 101_325, "*mmHg": 133.322, psi: POUND_FORCE / INCH ** 2, Torr: 101_325 / 760 },
  { "*N": 1, "*dyn dy": 1e-5, lbf: POUND_FORCE, "*pond": GRAVITY / 1000 },
  {
    "*J": 1,
    "*e": 1e-7,
    "*c": 4.184,
    "*cal": 4.1868,
    "*eV ev": 1.602_176_487e-19,
    "HPh hh": HORSEPOWER * 3600,
    "*Wh wh": 3600,
    flb: FOOT * POUND_FORCE,
    "BTU btu": 1055.055_852_62,
  },
  { "HP h": HORSEPOWER, PS: 75 * GRAVITY, "*W w": 1 },
  { "*T": 1, "*ga": 1e-4 },
  {
    ...raised(2),
    uk_acre: 43_560 * FOOT ** 2,
    us_acre: 43_560 * (1200 / 3937) ** 2,
    "*ar": 100,
    ha: 10_000,
    Morgen: 2500,
  },
  {
    ...raised(3),
    tsp: GALLON / 768,
    tspm: 5e-6,
    tbs: GALLON / 256,
    oz: GALLON / 128,
    cup: GALLON / 16,
    "pt us_pt": GALLON / 8,
    uk_pt: UK_GALLON / 8,
    qt: GALLON / 4,
    uk_qt: UK_GALLON / 4,
    gal: GALLON,
    uk_gal: UK_GALLON,
    "*l L lt": 0.001,
    barrel: 42 * GALLON,
    bushel: 2150.42 * INCH ** 3,
    "GRT regton": 100 * FOOT ** 3,
    MTON: 40 * FOOT ** 3,
  },
  { "*bit": 1, "*byte": 8 },
  {
    admkn: (6080 * FOOT) / 3600,
    kn: NAUTICAL_MILE / 3600,
    "*m/h m/hr": 1 / 3600,
    "*m/s m/sec": 1,
    "*mph": MILE / 3600,
  },
  { "C cel": 1, "F fah": 5 / 9, "*K kel": 1, Rank: 5 / 9, Reau: 1.25 },
];
/** Where a temperature scale has the freezing point of water. */
const FREEZING: Readonly<Record<string, number>> = { F: 32, fah: 32, K: 273.15, kel: 273.15, Rank: 491.67 };
const POWERS_OF_TEN = {
  Y: 24,
  Z: 21,
  E: 18,
  P: 15,
  T: 12,
  G: 9,
  M: 6,
  k: 3,
  h: 2,
  da: 1,
  e: 1,
  d: -1,
  c: -2,
  m: -3,
  u: -6,
  n: -9,
  p: -12,
  f: -15,
  a: -18,
  z: -21,
  y: -24,
};
const PREFIXES: Array<[string, number]> = [
  ["", 1],
  ...Object.entries(POWERS_OF_TEN).map(([prefix, power]): [string, number] => [prefix, Number(`1e${power}`)]),
  ...["ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"].map((prefix, at): [string, number] => [prefix, 1024 ** (at + 1)]),
];

const UNITS = new Map(
  QUANTITIES.flatMap((units, quantity) =>
    Object.entries(units).flatMap(([names, size]) =>
      names
        .replace("*", "")
        .split(" ")
        .map((name) => [name, { quantity, size, takesPrefix: names.startsWith("*") }] as const),
    ),
  ),
);

function unitOf(given: string): { quantity: number; size: number; zero: number } | undefined {
  for (const [prefix, factor] of PREFIXES) {
    const name = given.slice(prefix.length).replace("^", "");
    const unit = given.startsWith(prefix) ? UNITS.get(name) : undefined;
    if (!unit || (prefix && !unit.takesPrefix) || (prefix.endsWith("i") && name !== "bit" && name !== "byte")) continue;
    return {
      quantity: unit.quantity,
      size: unit.size * factor ** Number(/[23]$/.exec(name) ?? 1),
      zero: (FREEZING[name] ?? 0) / factor,
    };
  }
  return undefined;
}

function convert(value: number, fromName: string, toName: string): Scalar {
  const [from, to] = [unitOf(fromName), unitOf(toName)];
  return from && from.quantity === to?.quantity ? ((value - from.zero) * from.size) / to.size + to.zero : NA;
}

export const UNIT_CONVERSION: Functions = { CONVERT: define([strictNumber, text, text], convert) };
