// The facts that are buried in the report.
import { randomFor } from "./random.js";

export interface Risk {
  party: string;
  amount: number;
  page: number;
  /** What the report says about it. */
  passage: string;
}

export interface Risks {
  /** Largest first. */
  open: Risk[];
  /** Worded like the lawsuit, by the same party and for more than any open risk, but over and done with. */
  distractor: Risk;
}

const NAMES = ["Halvorsen", "Okonedo", "Brandvold", "Castellane", "Mirzayan", "Thackeray", "Quillfeather", "Yamashiro"];
/** Stretches of the report, so that no two facts are neighbours. */
const STRETCHES = [
  [8, 18],
  [22, 33],
  [37, 48],
  [52, 63],
  [67, 78],
] as const;

const millions = (amount: number): string => (amount / 1e6).toFixed(2);
const claim = (party: string, amount: number): string =>
  `${party} has brought a claim over a cancelled haulage contract, which could cost the company $${millions(amount)} million.`;

export function risksFor(seed: number): Risks {
  const random = randomFor(seed, "risks");
  const names = random.shuffled(NAMES);
  const pages = random.shuffled(STRETCHES.map(([first, last]) => random.int(first, last)));
  // Three digits that don't end in 0: the rest of the report gives its millions with two.
  const amountOver = (whole: number): number => whole * 1e6 + random.int(0, 9) * 1e5 + random.int(1, 9) * 1e4;
  // All above the quarter's revenue, which a deck gives beside them.
  const amounts = random.shuffled([3, 4, 5, 6]).map(amountOver);
  const risk = (party: string, amount: number, write: (party: string, amount: number) => string): Risk => ({
    party,
    amount,
    page: pages.pop() ?? 0,
    passage: write(party, amount),
  });
  const open = (trade: string, write: (party: string, amount: number) => string): Risk =>
    risk(`${names.pop()} ${trade}`, amounts.pop() ?? 0, write);

  const lawsuit = open("Freight", (party, amount) => `${claim(party, amount)} A hearing is set for March 2026.`);
  const others = [
    open(
      "Castings",
      (party, amount) =>
        `Housings bought from ${party} have cracked in service, and replacing them all may take $${amount.toLocaleString("en-US")}. No decision on a recall has been made.`,
    ),
    open(
      "Bank",
      (party, amount) =>
        `If stock stays at this level, ${party} would be entitled to a penalty of USD ${millions(amount)}m under the loan agreement. Talks on a waiver continue.`,
    ),
    open(
      "Estates",
      (party, amount) =>
        `Solvent was found under the yard leased from ${party}, and the company might have to pay $${millions(amount)} million to clean it up. The survey is not finished.`,
    ),
  ];
  const distractor = risk(
    lawsuit.party,
    amountOver(8),
    (party, amount) =>
      `Last year's report said: "${claim(party, amount).replace("haulage", "storage")}" That claim was dismissed in January 2025, with nothing to pay and no appeal.`,
  );
  return { open: [lawsuit, ...others].sort((a, b) => b.amount - a.amount), distractor };
}
