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

function channels(colour: string): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

/** The colour of the nth series or slice. Past the palette's end it starts again, lighter and darker by turns. */
export function colourAt(index: number): string {
  const lap = Math.floor(index / PALETTE.length);
  const [towards, share] = [lap % 2 ? 255 : 0, 1 - 0.6 ** Math.ceil(lap / 2)];
  const mixed = channels(PALETTE[index % PALETTE.length] as string).map((level) => level + (towards - level) * share);
  return `#${mixed.map((level) => Math.round(level).toString(16).padStart(2, "0")).join("")}`;
}

/** The colour for text on top of `background`. */
export function inkOn(background: string): string {
  const [red = 0, green = 0, blue = 0] = channels(background);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? INK.title : INK.paper;
}
