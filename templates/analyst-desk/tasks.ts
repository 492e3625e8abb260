import type { InputName, Truth } from "./case/index.js";
import { gradeBriefing } from "./graders/briefing.js";
import { gradeDeck } from "./graders/deck.js";
import { gradeSummary } from "./graders/summary.js";
import { gradeTotals } from "./graders/totals.js";
import { gradeWorkbook } from "./graders/workbook.js";
import { MissingProgramError } from "./readers/program.js";

export interface Task {
  name: string;
  inputs: InputName[];
  /** The deliverable's file name. */
  output: string;
  /** What is wanted, never how. Everything that the grader requires is asked for here. */
  request: string;
  /** What is wrong with a deliverable. It throws if the file does not open. */
  check(bytes: Uint8Array, truth: Truth): Promise<string[]>;
}

export interface Grade {
  produced: boolean;
  correct: boolean;
  problems: string[];
}

const ROUNDING = "Amounts may be rounded, to no fewer than three significant digits.";

export const TASKS: Task[] = [
  {
    name: "briefing",
    inputs: ["annual-report.pdf"],
    output: "briefing.docx",
    request: `Brief the board, in a Word document of under 500 words, on every matter in the annual report that is still open and could cost the company $1 million or more. For each, name the other party, the amount at stake and the page that says so. ${ROUNDING}`,
    check: gradeBriefing,
  },
  {
    name: "totals",
    inputs: ["orders.csv"],
    output: "totals.csv",
    request: "Finance needs the quarter's revenue for each region, to the cent, as a CSV file.",
    check: gradeTotals,
  },
  {
    name: "deck",
    inputs: ["orders.csv", "annual-report.pdf"],
    output: "board.pptx",
    request: `Make the board a deck of four to eight slides. It should give the quarter's total revenue, each region's revenue in figures and in a chart, and the open matter in the annual report that could cost the company most, with the other party and the amount. ${ROUNDING}`,
    check: gradeDeck,
  },
  {
    name: "summary",
    inputs: ["orders.csv"],
    output: "summary.pdf",
    request: `The chief executive wants the quarter on a one-page PDF: total revenue, a table of revenue by month, and the largest customer with its revenue. ${ROUNDING}`,
    check: gradeSummary,
  },
  {
    name: "workbook",
    inputs: ["orders.csv"],
    output: "sales.xlsx",
    request:
      "Turn the export into an Excel workbook that finance can work in. It needs the orders with their IDs, cleaned so that they sort, filter and add up, and each region's revenue to the cent, by formulas that follow the orders. Make it presentable: headers that stand out, formatted amounts, and columns wide enough to read.",
    check: gradeWorkbook,
  },
];

/** The whole message, with the places where this agent finds and leaves files. */
export function messageFor({ request, inputs, output }: Task, inbox = "", outbox = ""): string {
  return `${request}\n\nWork from ${inputs.map((name) => inbox + name).join(" and ")}. Deliver ${outbox}${output}.`;
}

export async function grade(task: Task, bytes: Uint8Array | undefined, truth: Truth): Promise<Grade> {
  if (!bytes?.length) return { produced: false, correct: false, problems: [`there is no ${task.output}`] };
  const problems = await task.check(bytes, truth).catch((error: Error) => {
    if (error instanceof MissingProgramError) throw error;
    return [`${task.output} does not open: ${error.message.split("\n", 1)[0]}`];
  });
  return { produced: true, correct: problems.length === 0, problems };
}
