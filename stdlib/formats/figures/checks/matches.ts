import { type Figure, roundStep, standsFor } from "../figure.js";
import { Density, FigureIndex } from "../figure-index.js";
import {
  type Aggregates,
  type Cut,
  mixesCurrencies,
  namesGroup,
  type Quantity,
  quantitiesOf,
} from "../inputs/aggregates.js";
import { currencySlip, type Slip, type WrongView } from "../inputs/slips.js";

/** A figure that is what some wrong view of an input gives. */
export interface FigureMatch {
  figure: Figure;
  slips: Slip[];
  cut: Cut;
  codes: number[];
  quantity: Quantity;
  /** What the wrong view gives, and what a proper one does. */
  wrong: number;
  right: number;
  /** The figure's own words name its group. */
  isNamed: boolean;
  /** How likely a figure is to match one like this by chance: by all its digits, and without its trailing zeros. */
  chance: number;
  roundChance: number;
}

/** Right figures that lie thicker than this vouch for nothing. */
const THICK = 0.2;
/** A right figure shows that a fault was dealt with only if it is this exact. */
const EXACT = 0.005;

function fits({ unit, value, step, place }: Figure, { statistic }: Quantity): boolean {
  if (statistic === "share") return unit === "%";
  if (statistic === "count") return unit === "" && Number.isInteger(value) && (step === 1 || place === "column");
  return unit !== "%" && (place !== "column" || statistic === "sum");
}

function isNamedIn({ context, heading }: Figure, cut: Cut, codes: number[]): boolean {
  return namesGroup(`${context} ${heading.toLowerCase()}`, cut, codes);
}

/** The figures that a proper reading of some input gives: true if their words say of what, and false if not. */
export function rightFigures(all: readonly Aggregates[], figures: readonly Figure[]): Map<Figure, boolean> {
  const [index, density, found] = [new FigureIndex(figures), new Density(), new Map<Figure, boolean>()];
  for (const aggregates of all) {
    for (const cut of aggregates.cuts) {
      const tally = aggregates.tally(cut);
      for (const quantity of quantitiesOf(aggregates, cut)) {
        for (const { slot, codes } of cut.groups) {
          const value = quantity.valueIn(tally, slot);
          if (!value || mixesCurrencies(quantity, tally, slot)) continue;
          if (quantity.statistic === "sum") density.add(value);
          for (const figure of index.at(value)) {
            if (fits(figure, quantity)) found.set(figure, found.get(figure) || isNamedIn(figure, cut, codes));
          }
        }
      }
    }
  }
  return new Map([...found].filter(([{ value, step }, isNamed]) => isNamed || density.chance(value, step) < THICK));
}

export interface FigureMatches {
  /** Those that come from one sum, cut one way, under one view: each makes the others more certain. */
  families: FigureMatch[][];
  /** The kinds of slip that some exact figure shows were not made. */
  avoided: Set<Slip["kind"]>;
  /** Whether the document prints this number. */
  shows(value: number): boolean;
}

export function wrongFigures(aggregates: Aggregates, views: WrongView[], open: Figure[], all: Figure[]): FigureMatches {
  const [index, printed] = [new FigureIndex(open), new FigureIndex(all)];
  const [families, avoided] = [[] as FigureMatch[][], new Set<Slip["kind"]>()];
  const densities = new Map<string, Density>();
  const densityOf = (statistic: string, isNamed: boolean): Density => {
    const key = `${statistic} ${isNamed}`;
    return densities.get(key) ?? (densities.set(key, new Density()).get(key) as Density);
  };
  const mixed = currencySlip(aggregates);
  for (const view of views) {
    for (const cut of aggregates.cuts) {
      const proper = aggregates.tally(cut);
      const tally = view.slips.length > 0 ? aggregates.tally(cut, view) : proper;
      for (const quantity of quantitiesOf(aggregates, cut)) {
        const [named, unnamed] = [densityOf(quantity.statistic, true), densityOf(quantity.statistic, false)];
        const family: FigureMatch[] = [];
        for (const { slot, codes } of cut.groups) {
          const [value, right] = [quantity.valueIn(tally, slot), quantity.valueIn(proper, slot)];
          const isMixed = mixesCurrencies(quantity, tally, slot);
          if (!Number.isFinite(value) || (!isMixed && Math.abs(value - right) < 1e-6)) continue;
          named.add(value, 1 / cut.groups.length);
          unnamed.add(value);
          const [slip, second] = view.slips;
          const proves = (figure: Figure): boolean =>
            fits(figure, quantity) &&
            figure.step < Math.abs(right) * EXACT &&
            !standsFor(figure, value) &&
            isNamedIn(figure, cut, codes);
          if (slip && !second && printed.at(right).some(proves)) avoided.add(slip.kind);
          for (const figure of index.at(value).filter((each) => fits(each, quantity))) {
            const slips = [...(standsFor(figure, right) ? [] : view.slips), ...(isMixed ? [mixed] : [])];
            const isNamed = isNamedIn(figure, cut, codes);
            if (slips.length > 0)
              family.push({
                figure,
                slips,
                cut,
                codes,
                quantity,
                wrong: value,
                right,
                isNamed,
                chance: 1,
                roundChance: 1,
              });
          }
        }
        for (const by of new Set(family.map(({ figure }) => figure.scaled?.by)))
          families.push(family.filter(({ figure }) => figure.scaled?.by === by));
      }
    }
  }
  for (const match of families.flat()) {
    const [{ figure }, density] = [match, densityOf(match.quantity.statistic, match.isNamed)];
    match.chance = density.chance(figure.value, figure.step);
    match.roundChance = density.chance(figure.value, roundStep(figure));
  }
  return { families, avoided, shows: (value) => printed.at(value).some(({ place }) => place !== "column") };
}
