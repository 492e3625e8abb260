/** Neighbours differ in lightness as well as hue, so that they can be told apart in greyscale too. */
export const PALETTE = [
  "#2b6cb0",
  "#ee9a3a",
  "#24857a",
  "#d9574f",
  "#7a5fb5",
  "#8fbf5a",
  "#8a5a44",
  "#e58bb8",
  "#5b6778",
  "#6cc0e0",
] as const;

export const INK = { title: "#1a202c", label: "#4a5568", axis: "#8c96a5", grid: "#e4e8ee", paper: "#ffffff" } as const;

/** Series nearer in colour than this are hard to tell apart. */
const DISTINCT_COLOUR = 70;

function channels(colour: string): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

/** A colour moved by a share of the way to black (0) or white (255). */
export function mixed(colour: string, towards: number, share: number): string {
  const levels = channels(colour).map((level) => Math.round(level + (towards - level) * share));
  return `#${levels.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

/** From 0 to 255, as the eye sees it. */
export function brightnessOf(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/** How far apart two colours are, in levels out of 255. */
function colourDistance(one: string, other: string): number {
  const levels = channels(other);
  return Math.hypot(...channels(one).map((level, at) => level - (levels[at] ?? 0)));
}

/** The colour of the nth series or slice. Past the palette's end it starts again, lighter and darker by turns. */
export function colourAt(index: number): string {
  const lap = Math.floor(index / PALETTE.length);
  const [towards, share] = [lap % 2 ? 255 : 0, 1 - 0.6 ** Math.ceil(lap / 2)];
  return mixed(PALETTE[index % PALETTE.length] as string, towards, share);
}

/** The same, with another colour first. The one that looks most like it, if any does, takes the colour that it replaced. */
export function colourAfter(first: string | undefined, index: number): string {
  if (first === undefined || index === 0) return first ?? colourAt(index);
  const distances = PALETTE.map((colour) => colourDistance(colour, first));
  return colourAt(distances[index] === Math.min(DISTINCT_COLOUR, ...distances) ? 0 : index);
}

/** The colour for text on top of `background`. */
export function inkOn(background: string): string {
  return brightnessOf(background) > 140 ? INK.title : INK.paper;
}
