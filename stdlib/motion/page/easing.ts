type Ease = (t: number) => number;

const BISECTIONS = 30;
const OVERSHOOT = 1.70158;

const quad: Ease = (t) => t * t;
const cubic: Ease = (t) => t ** 3;
const reversed =
  (ease: Ease): Ease =>
  (t) =>
    1 - ease(1 - t);
const mirrored =
  (ease: Ease): Ease =>
  (t) =>
    t < 0.5 ? ease(2 * t) / 2 : 1 - ease(2 - 2 * t) / 2;

/** Both `Easing.out` and `Easing.out(Easing.sin)` are easings. */
function either(shape: (ease: Ease) => Ease): (given: number | Ease) => number | Ease {
  return (given) => (typeof given === "function" ? shape(given) : shape(cubic)(given));
}

function bezier(x1: number, y1: number, x2: number, y2: number): Ease {
  const along = (a: number, b: number, s: number): number => 3 * (1 - s) * s * ((1 - s) * a + s * b) + s ** 3;
  return (t) => {
    if (t <= 0 || t >= 1) return t;
    let s = 0.5;
    for (let step = 2; step < BISECTIONS; step++) s += (along(x1, x2, s) < t ? 1 : -1) / 2 ** step;
    return along(y1, y2, s);
  };
}

/** A fall and three rebounds, each a quarter as high as the one before. */
function bounce(t: number): number {
  const x = t * 2.75;
  const [peak, reach] = x < 1 ? [0, 1] : x < 2 ? [1.5, 0.5] : x < 2.5 ? [2.25, 0.25] : [2.625, 0.125];
  return 1 + (x - peak) ** 2 - reach ** 2;
}

export const Easing = {
  linear: (t: number): number => t,
  quad,
  cubic,
  sin: (t: number): number => 1 - Math.cos((t * Math.PI) / 2),
  expo: (t: number): number => (t === 0 ? 0 : 2 ** (10 * (t - 1))),
  circle: (t: number): number => 1 - Math.sqrt(1 - t * t),
  back: (t: number): number => t * t * ((OVERSHOOT + 1) * t - OVERSHOOT),
  bounce,
  bezier,
  in: either((ease) => ease),
  out: either(reversed),
  inOut: either(mirrored),
  ease: bezier(0.25, 0.1, 0.25, 1),
  easeIn: bezier(0.42, 0, 1, 1),
  easeOut: bezier(0, 0, 0.58, 1),
  easeInOut: bezier(0.42, 0, 0.58, 1),
};

/** From 0 to 1 with a small overshoot, as `t` goes from 0 to 1. */
export function spring(t: number): number {
  if (typeof t !== "number") throw new TypeError("spring takes one number, which goes from 0 to 1: spring(frame / 20)");
  return t <= 0 ? 0 : t >= 1 ? 1 : 1 - Math.exp(-6 * t) * Math.cos(2.5 * Math.PI * t);
}

const areNumbers = (range: unknown): boolean =>
  Array.isArray(range) && range.length > 1 && range.every(Number.isFinite);

export function interpolate(x: number, from: number[], to: number[], options: { easing?: Ease } = {}): number {
  const fits = Number.isFinite(x) && areNumbers(from) && areNumbers(to) && from.length === to.length;
  if (!fits || from.some((stop, at) => stop < (from[at - 1] ?? stop))) {
    const got = JSON.stringify([x, from, to]).slice(1, -1);
    throw new TypeError(`interpolate takes a number, rising numbers and as many numbers to map them to, got ${got}`);
  }
  const next = from.findIndex((stop) => x < stop);
  if (next <= 0) return to.at(next) as number;
  const [x0 = 0, x1 = 0] = from.slice(next - 1);
  const [y0 = 0, y1 = 0] = to.slice(next - 1);
  const eased = (options.easing ?? Easing.linear)((x - x0) / (x1 - x0));
  if (typeof eased !== "number") throw new TypeError("easing must turn a number into a number, as Easing.out does");
  return y0 + (y1 - y0) * eased;
}
