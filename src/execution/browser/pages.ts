import * as z from "zod/mini";
import { someText, wholeNumber } from "../../verbs/verb.js";
import { linkedOperation, type OperationScope, Pictured } from "../operation.js";
import type { Operation } from "../types.js";
import { commandInput, interact, navigate, READERS } from "./actions.js";
import type { Sessions } from "./sessions.js";

/** Leaves room for its escapes in a reply. */
const OBSERVED_CHARACTERS = 20_000;
/** A vision model can't read a taller picture once it has been scaled to fit. */
const MAX_SCREENSHOT_HEIGHT = 4000;

const sessionId = z.string();

/** Reading and working a session's page. */
export function pageOperations(scope: OperationScope, sessions: Sessions, allowEvaluate: boolean): Operation[] {
  const evaluate = linkedOperation(scope, {
    name: "evaluate",
    description: "Runs a JavaScript expression in the page. Gives { value }, as JSON.",
    input: { sessionId, expression: someText },
    run: (input, { signal }) =>
      sessions.use(input.sessionId, signal, async (session) => {
        const value: unknown = await (await session.page()).evaluate(input.expression);
        return { value: JSON.parse(JSON.stringify(value) ?? "null") };
      }),
  });
  return [
    linkedOperation(scope, {
      name: "navigate",
      description: "Goes to a URL. Gives { status, url, title }.",
      input: { sessionId, url: someText },
      run: (input, { signal }) => sessions.use(input.sessionId, signal, (session) => navigate(session, input.url)),
    }),
    linkedOperation(scope, {
      name: "observe",
      description:
        "Reads the page. Gives { url, title, content, nextOffset? }. The default mode gives each element's ref.",
      input: {
        sessionId,
        mode: z.optional(z.enum(["accessibility", "dom", "text"])),
        offset: z.optional(wholeNumber(0)),
        maxChars: z.optional(wholeNumber(1)),
      },
      run: ({ sessionId, mode = "accessibility", offset = 0, maxChars = OBSERVED_CHARACTERS }, { signal }) =>
        sessions.use(sessionId, signal, async (session) => {
          const [whole, end] = [await READERS[mode](await session.page()), offset + maxChars];
          const rest = end < whole.length && { nextOffset: end, totalChars: whole.length };
          return { ...(await session.state()), ...rest, content: whole.slice(offset, end).toWellFormed() };
        }),
    }),
    linkedOperation(scope, {
      name: "interact",
      description: "Acts on the page. Gives { url, title }. A new tab becomes the page until it is closed.",
      input: { sessionId, command: commandInput },
      run: (input, { signal }) => sessions.use(input.sessionId, signal, (session) => interact(session, input.command)),
    }),
    linkedOperation(scope, {
      name: "screenshot",
      description: `Takes a picture of the window, or with fullPage of the page's first ${MAX_SCREENSHOT_HEIGHT} pixels.`,
      input: { sessionId, fullPage: z.optional(z.boolean()) },
      run: ({ sessionId, fullPage }, { signal }) =>
        sessions.use(sessionId, signal, async (session) => {
          const page = await session.page();
          const clip = { x: 0, y: 0, width: page.viewportSize()?.width ?? 0, height: MAX_SCREENSHOT_HEIGHT };
          const png = await page.screenshot(fullPage ? { fullPage, clip } : {});
          return new Pictured(await session.state(), { mimeType: "image/png", base64: png.toString("base64") });
        }),
    }),
    ...(allowEvaluate ? [evaluate] : []),
  ];
}
