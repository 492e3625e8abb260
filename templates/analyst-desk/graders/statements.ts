// What several deliverables must say, and must not. Each function returns the problems that it finds.
import { dollars } from "../case/company.js";
import type { Risk, Risks } from "../case/risks.js";
import { revenue, revenueBy, type Sales } from "../case/sales.js";
import { amountIn, type Finder, type Precision } from "./amounts.js";
import { isStated, unpaired, words } from "./pairs.js";

export interface Figure {
  name: string;
  label: Finder;
  amount: number;
}

const EXPLAINS_A_SLIP =
  /paid|refund|cancel|export|duplicate|repeat|twice|gross|raw\b|before|unadjusted|overstat|includ|listed|source/i;
const CALLS_IT_CLOSED =
  /dismiss|closed|settled|\bresolved|withdrawn|exclu[ds]|omitted|left out|no longer|nothing to pay|not (?:been )?(?:includ|count|list|open|live)/i;

/** A company goes by the first word of its name. */
export function named(name: string, amount: number): Figure {
  return { name, amount, label: words(name.split(/\W/, 1)[0] ?? name) };
}

export function regionFigures({ counted }: Sales): Figure[] {
  return revenueBy(counted, "region").map(([name, amount]) => ({ name, amount, label: words(`${name}(?:ern)?`) }));
}

export function checkFigures(lines: string[], figures: Figure[], precision?: Precision): string[] {
  const pairs = figures.map((item) => ({ ...item, figure: amountIn(lines, item.amount, precision) }));
  return unpaired(lines, pairs).map(({ name, amount, figure }) =>
    isStated(lines, figure)
      ? `${dollars(amount)} is there, but not as the figure for ${name}`
      : `${name} should be ${dollars(amount)}`,
  );
}

export function checkTotal(lines: string[], sales: Sales): string[] {
  const total = revenue(sales.counted);
  const missing = isStated(lines, amountIn(lines, total)) ? [] : [`total revenue should be ${dollars(total)}`];
  return [...missing, ...checkNoWrongTotal(lines, sales)];
}

/** A wrong total may be quoted beside the right one, to explain the difference. */
export function checkNoWrongTotal(lines: string[], { counted, slips }: Sales): string[] {
  const hasRightTotal = isStated(lines, amountIn(lines, revenue(counted)));
  return slips.flatMap(({ cause, orders }) => {
    const find = amountIn(lines, revenue(orders));
    const isExplained = (at: number): boolean =>
      hasRightTotal && EXPLAINS_A_SLIP.test(lines.slice(Math.max(0, at - 1), at + 2).join(" "));
    const isClaimed = lines.some((line, at) => find(line).length > 0 && !isExplained(at));
    return isClaimed ? [`it gives ${dollars(revenue(orders))}, which ${cause}`] : [];
  });
}

export function checkRisks(lines: string[], wanted: Risk[], { open, distractor }: Risks): string[] {
  const problems = checkFigures(
    lines,
    wanted.map(({ party, amount }) => named(party, amount)),
  );
  // The closed claim may be mentioned as closed: on its line, or on one nearby that is not about an open risk.
  const find = amountIn(lines, distractor.amount);
  const isAboutOpenRisk = (line: string): boolean =>
    open.some(({ amount }) => isStated([line], amountIn(lines, amount)));
  const isCalledClosed = (at: number): boolean =>
    lines.some(
      (line, other) =>
        other >= at - 2 && other <= at + 1 && CALLS_IT_CLOSED.test(line) && (other === at || !isAboutOpenRisk(line)),
    );
  const mentions = [...lines.keys()].filter((at) => find(lines[at] ?? "").length > 0);
  if (!mentions.every(isCalledClosed)) {
    problems.push(`it gives the ${dollars(distractor.amount)} claim on page ${distractor.page}, which was dismissed`);
  }
  return problems;
}
