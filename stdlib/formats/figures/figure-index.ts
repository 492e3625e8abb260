import { type Figure, standsFor } from "./figure.js";

/** Bins to each doubling. A figure is put in every bin that it reaches, so a look-up reads one. */
const BINS = 64;
const NONE: Figure[] = [];

const binOf = (value: number): number => Math.floor(Math.log2(Math.abs(value)) * BINS);

/** Finds the figures that could be a given number, rounded. */
export class FigureIndex {
  private readonly bins = new Map<number, Figure[]>();

  constructor(figures: Iterable<Figure>) {
    for (const figure of figures) {
      const [size, reach] = [Math.abs(figure.value), figure.step * 0.51];
      if (size <= reach) continue;
      for (let bin = binOf(size - reach); bin <= binOf(size + reach); bin++) {
        this.bins.get(bin)?.push(figure) ?? this.bins.set(bin, [figure]);
      }
    }
  }

  at(value: number): Figure[] {
    return this.bins.get(binOf(value))?.filter((figure) => standsFor(figure, value)) ?? NONE;
  }
}

/** How thickly some numbers lie, and so how likely a figure is to be one of them by chance. */
export class Density {
  private readonly weights = new Map<number, number>();

  add(value: number, weight = 1): void {
    const octave = Math.floor(Math.log2(Math.abs(value)));
    this.weights.set(octave, (this.weights.get(octave) ?? 0) + weight);
  }

  chance(value: number, step: number): number {
    const octave = Math.floor(Math.log2(Math.abs(value)));
    return Math.min(1, (Math.max(1, this.weights.get(octave) ?? 0) * step) / 2 ** octave);
  }
}
