import { join } from "node:path";
import type { Browser, CDPSession } from "playwright-core";
import { launchChromium } from "../../net/chromium.js";
import { OperationError } from "../operation.js";
import { type Guard, NOWHERE } from "./guard.js";

const FLAGS = [
  // Chromium can resolve and reach nothing but the proxy, whatever asks.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // It would describe every form to Google.
  `--autofill-server-url=https://${NOWHERE}/`,
];
/** Without this, loopback and link-local addresses would skip the proxy. */
export const NO_BYPASS = "<-loopback>";

/** Starts Chromium with everything that it writes in `folder`. Its own traffic, outside any context, leads nowhere. */
export async function launch(executablePath: string, folder: string, timeout: number): Promise<Browser> {
  const playwright = await import("playwright-core").catch(() => {
    throw new OperationError("unavailable", "the browser needs a package: npm install playwright-core. Tell the user.");
  });
  const { LANG, TZ } = process.env;
  return launchChromium(playwright, {
    ...{ executablePath, timeout, args: FLAGS, downloadsPath: join(folder, "downloads") },
    proxy: { server: `http://${NOWHERE}`, bypass: NO_BYPASS },
    env: { LANG, TZ, HOME: folder, TMPDIR: folder },
    ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
  });
}

/**
 * Puts each request of any page, frame or worker to the guard. Playwright's own routes miss redirects. While
 * `wantsFile()`, a document that Chromium would display, such as a PDF, is made a download.
 */
export async function intercept(devtools: CDPSession, guard: Guard, wantsFile: () => boolean): Promise<void> {
  devtools.on("Fetch.requestPaused", async (paused) => {
    const { requestId, request, responseStatusCode: responseCode, responseHeaders = [] } = paused;
    const header = (name: string): string =>
      responseHeaders.find((each) => each.name.toLowerCase() === name)?.value ?? "";
    async function answer(): Promise<unknown> {
      if (responseCode === 200 && !/html/i.test(header("content-type"))) {
        const name = "content-disposition";
        const value = header(name).replace(/^[^;]*/, "attachment");
        const headers = [...responseHeaders.filter((each) => each.name.toLowerCase() !== name), { name, value }];
        return devtools.send("Fetch.continueResponse", { requestId, responseCode, responseHeaders: headers });
      }
      if (responseCode || paused.responseErrorReason) return devtools.send("Fetch.continueRequest", { requestId });
      if (!(await guard.allows({ id: requestId, after: paused.redirectedRequestId, ...request }))) {
        return devtools.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
      }
      const interceptResponse = paused.resourceType === "Document" && wantsFile();
      return devtools.send("Fetch.continueRequest", { requestId, interceptResponse });
    }
    // The page may have gone meanwhile.
    await answer().catch(() => {});
  });
  await devtools.send("Fetch.enable");
}
