import type { Frame, Page, Request } from "playwright-core";

/** The one failure of a navigation that leaves the page as it was, as after a download or a 204. */
const ABORTED = "net::ERR_ABORTED";

/**
 * Chromium reports a failed navigation before it shows the error page, and Playwright takes that page for the end of
 * whichever navigation is then under way. So `coming` is handed a promise that it is there, or is given up on.
 */
export function watchErrorPages(page: Page, timeout: number, coming: (shown: Promise<unknown>) => void): void {
  const isMain = (frame: Frame): boolean => frame === page.mainFrame();
  let uncommitted: Request | undefined;
  page.on("request", (request) => {
    if (request.isNavigationRequest() && isMain(request.frame())) uncommitted = request;
  });
  page.on("framenavigated", (frame) => {
    if (isMain(frame)) uncommitted = undefined;
  });
  page.on("requestfailed", (request) => {
    if (request !== uncommitted || request.failure()?.errorText === ABORTED) return;
    coming(page.waitForEvent("framenavigated", { predicate: isMain, timeout }).catch(() => {}));
  });
}
