// The report's routine text. It is full of money and of the words "risk" and "claim", and holds no open risk.
import { PRODUCTS, REGIONS } from "./company.js";
import type { Random } from "./random.js";

export const CHAPTERS = [
  "The year in review",
  "Markets",
  "Products",
  "Manufacturing",
  "Supply and logistics",
  "Customer service",
  "Research",
  "People",
  "Property",
  "Information systems",
  "Treasury",
  "Risk management",
  "Governance",
];
export const SECTIONS = ["Overview", "Results", "Spending", "Projects", "Controls", "The year ahead"];

const SITES = ["Ashby", "Kelder", "Marlow Cross", "Penrith Road", "Stannard", "Wexcombe"];
const TEAMS = ["planning", "quality", "field service", "purchasing", "finance", "engineering", "dispatch"];
const WORKS = ["test bay", "stock system", "training course", "packing line", "service portal", "paint shop"];
const MONTHS = ["August", "October", "November", "January", "February", "April", "May"];

/** Each sentence once, in a new order, so that a page does not repeat itself. */
export function sentences({ int, pick, shuffled }: Random): string[] {
  const millions = (): string => `$${int(1, 9)}.${int(1, 9)} million`;
  const thousands = (): string => `$${int(12, 95)},000`;
  const product = (): string => pick(PRODUCTS).toLowerCase();
  return shuffled([
    `Sales of ${product()} reached ${millions()}, which was ${int(2, 14)}% more than in the year before.`,
    `The ${pick(TEAMS)} team at ${pick(SITES)} finished work on the new ${pick(WORKS)} in ${pick(MONTHS)}, ${int(2, 7)} weeks ahead of plan.`,
    `Deliveries in the ${pick(REGIONS)} region were on time in ${int(88, 98)}% of cases, against a target of 95%.`,
    `The board reviewed the risk register in ${pick(MONTHS)} and asked for no change to the way it is kept.`,
    `A warranty claim on ${product()} was settled for ${thousands()}, and the file is closed.`,
    `The company spent ${millions()} on the ${pick(SITES)} site, all of it paid from cash in hand.`,
    `Staff turnover in ${pick(TEAMS)} was ${int(4, 12)}%, and ${int(3, 19)} apprentices joined during the year.`,
    `A second shift on ${product()} could shorten lead times by ${int(2, 9)} days, and a trial is planned.`,
    `Internal audit visited ${pick(SITES)} and made ${int(2, 8)} minor recommendations, all of which have been carried out.`,
    `Customers rated the service at ${int(7, 9)}.${int(0, 9)} out of ten in a survey that drew ${int(140, 620)} replies.`,
    `Moving the ${pick(WORKS)} to ${pick(SITES)} saved ${thousands()} in its first six months.`,
    `Exposure to exchange rates stayed small, since ${int(90, 97)}% of purchases are made in dollars.`,
    `Managers meet each month to compare results with the budget, and report any large difference to the board.`,
    `Energy use for each unit built fell by ${int(2, 11)}%, helped by better lighting and a mild winter.`,
    `The order book for ${product()} stood at ${millions()} when the year ended.`,
    `Work on the ${pick(WORKS)} may continue into ${pick(MONTHS)}, within the budget already agreed.`,
    `Suppliers were paid in ${int(24, 41)} days on average, and ${int(5, 22)} of them signed longer agreements.`,
    `The ${pick(TEAMS)} team now shares one schedule with its colleagues, which has cut the number of late changes.`,
    `Insurance was renewed in ${pick(MONTHS)} on the same terms, at a premium of ${thousands()}.`,
    `Scrap at ${pick(SITES)} came to ${int(1, 3)}.${int(0, 9)}% of the material used, close to the five-year average.`,
  ]);
}

export function siteTable({ int, shuffled }: Random): string[][] {
  const rows = shuffled(SITES)
    .slice(0, 4)
    .map((site) => [site, `${int(20, 160)}`, `${int(310, 980)}`, `${int(88, 99)}%`]);
  return [["Site", "Staff", "Spending ($000)", "Work on time"], ...rows];
}
