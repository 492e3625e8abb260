import type { Locator, Page } from "playwright-core";
import * as z from "zod/mini";
import { shown } from "../../support/options.js";
import { described, wholeNumber } from "../../verbs/verb.js";
import { OperationError } from "../operation.js";
import type { BrowsingSession } from "./session.js";

const text = z.optional(z.string());

export const targetInput = described(
  z.strictObject({
    ref: text,
    role: text,
    name: text,
    label: text,
    text,
    selector: text,
    nth: z.optional(wholeNumber(0)),
  }),
  "One of ref (from the last observe), role with name, label, text or a CSS selector",
);

export type PageTarget = z.output<typeof targetInput>;

function locatorOf(page: Page, { ref, role, name, label, text, selector }: PageTarget): Locator {
  const found = [
    ref !== undefined && page.locator(`aria-ref=${ref}`),
    role !== undefined && page.getByRole(role as "button", { name }),
    label !== undefined && page.getByLabel(label),
    text !== undefined && page.getByText(text),
    selector !== undefined && page.locator(selector),
  ].filter((locator) => locator !== false);
  if (found.length === 1 && found[0]) return found[0];
  throw new OperationError("invalid_input", 'target takes one of ref, role, label, text and selector: { ref: "e2" }.');
}

/** Acts on the one element that a target names. */
export async function withTarget<Result>(
  session: BrowsingSession,
  target: PageTarget | undefined,
  act: (element: Locator, options: { timeout: number }) => Promise<Result>,
): Promise<Result> {
  const all = locatorOf(await session.page(), target ?? {});
  const element = target?.nth === undefined ? all : all.nth(target.nth);
  try {
    return await act(element, { timeout: session.patienceMs });
  } catch (error) {
    if (error instanceof Error && error.message.includes("strict mode violation")) {
      const advice = "Use a ref from observe, or add nth, from 0.";
      throw new OperationError("ambiguous", `${await all.count()} elements match ${shown(target)}. ${advice}`);
    }
    if (!(error instanceof Error) || error.name !== "TimeoutError") throw error;
    const fault = (await element.count()) === 0 ? "nothing matches" : "it is hidden, disabled or covered:";
    throw new OperationError("not_found", `${fault} ${shown(target)}. Use observe to see the page as it is now.`);
  }
}
