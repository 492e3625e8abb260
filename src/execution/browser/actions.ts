import type { Locator, Page } from "playwright-core";
import * as z from "zod/mini";
import { shown } from "../../support/options.js";
import { described } from "../../verbs/verb.js";
import { OperationError } from "../operation.js";
import type { BrowsingSession } from "./session.js";
import { targetInput, withTarget } from "./targets.js";

/** How long a page that is readable is given to load the rest. */
const SETTLE_MS = 3000;
const READABLE = { waitUntil: "domcontentloaded" } as const;

type ElementAction = (element: Locator, options: { timeout: number }, value: string) => Promise<unknown>;

const ON_ELEMENT = {
  click: (element, options) => element.click(options),
  hover: (element, options) => element.hover(options),
  check: (element, options) => element.check(options),
  uncheck: (element, options) => element.uncheck(options),
  fill: (element, options, value) => element.fill(value, options),
  type: (element, options, value) => element.pressSequentially(value, options),
  press: (element, options, value) => element.press(value, options),
  select: (element, options, value) => element.selectOption(value, options),
  scroll: (element, options) => element.scrollIntoViewIfNeeded(options),
  wait: (element, options) => element.waitFor(options),
} satisfies Record<string, ElementAction>;

const ON_PAGE: Record<string, ((page: Page, value: string) => Promise<unknown>) | undefined> = {
  press: (page, value) => page.keyboard.press(value),
  type: (page, value) => page.keyboard.type(value),
  scroll: (page, value) => page.mouse.wheel(0, Number(value) || (page.viewportSize()?.height ?? 0)),
  back: (page) => page.goBack(READABLE),
  forward: (page) => page.goForward(READABLE),
  reload: (page) => page.reload(READABLE),
  closeTab: (page) => page.close(),
};

export const commandInput = z.strictObject({
  op: z.enum([...new Set([...Object.keys(ON_ELEMENT), ...Object.keys(ON_PAGE)])]),
  target: z.optional(targetInput),
  value: z.optional(
    described(z.union([z.string(), z.number()]), "Text, an option, a key such as Enter, or pixels to scroll"),
  ),
  acceptDialog: z.optional(z.boolean()),
});

async function settled(session: BrowsingSession): Promise<object> {
  await session.awaitTabs();
  const timeout = Math.min(SETTLE_MS, session.patienceMs);
  await (await session.page()).waitForLoadState("load", { timeout }).catch(() => {});
  return session.state();
}

export async function interact(session: BrowsingSession, command: z.output<typeof commandInput>): Promise<object> {
  const { op, target, acceptDialog = false } = command;
  if (command.value === undefined && ["fill", "type", "press", "select"].includes(op)) {
    throw new OperationError("invalid_input", `${op} needs a value.`);
  }
  const value = String(command.value ?? "");
  const [onPage, onElement] = [ON_PAGE[op], (ON_ELEMENT as Record<string, ElementAction | undefined>)[op]];
  session.acceptsDialogs = acceptDialog;
  try {
    if (onElement && (target || !onPage))
      await withTarget(session, target, (found, options) => onElement(found, options, value));
    else await onPage?.(await session.page(), value);
    return await settled(session);
  } finally {
    session.acceptsDialogs = false;
  }
}

/** Goes to a URL, and gives its HTTP status, or nothing if it is a download. */
export async function goTo(session: BrowsingSession, url: string): Promise<number | undefined> {
  if (!URL.canParse(url)) {
    throw new OperationError("invalid_input", `url must be whole, such as "https://example.com/", got ${shown(url)}.`);
  }
  // The browser reports no request for a `javascript:`, `data:` or `chrome:` URL.
  session.settings.policy.checkOrigin(new URL(url));
  session.guard.takeTroubles();
  const page = await session.page();
  try {
    return (await page.goto(url, READABLE))?.status();
  } catch (error) {
    if (error instanceof Error && error.message.includes("Download is starting")) return undefined;
    const troubles = session.guard.takeTroubles().join(" ");
    throw troubles ? new OperationError(troubles.includes(" is refused: ") ? "refused" : "failed", troubles) : error;
  }
}

export async function navigate(session: BrowsingSession, url: string): Promise<object> {
  const status = await goTo(session, url);
  return { status, ...(await settled(session)) };
}

/** Runs in the page. It is text, so that no bundler can change it. */
const BARE_HTML = `(() => {
  const root = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  for (const element of root.querySelectorAll("script, style, link, noscript, svg *")) element.remove();
  return root.outerHTML;
})()`;

export const READERS = {
  accessibility: (page) => page.ariaSnapshot({ mode: "ai" }),
  dom: async (page) => String(await page.evaluate(BARE_HTML)),
  text: (page) => page.locator(":root").innerText(),
} satisfies Record<string, (page: Page) => Promise<string>>;
