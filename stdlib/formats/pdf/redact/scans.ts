import { type PdfFile, withPdf } from "../read/document.js";
import type { Search } from "../read/find.js";
import { SCAN_COVER } from "../read/hidden.js";
import { pageRanges } from "../read/pages.js";
import { rasterise } from "../read/raster.js";

/** A picture over this share of its page may well have words to read. A smaller one is a logo. */
const LARGE_PICTURE = 0.1;
/** Between a pixel's strongest channel and its weakest, out of 255. Tinted paper stays under it. */
const VIVID = 80;
const GLANCE_PIXELS = 100;

/** Whether a page's pictures are mostly in strong colours, as a map or a photograph is and a sheet of paper is not. */
function isIllustration(pdf: PdfFile, page: number, share: number): boolean {
  const { data } = rasterise(pdf, page, { maxWidth: GLANCE_PIXELS });
  let vivid = 0;
  for (let at = 0; at < data.length; at += 4) {
    const channels = data.subarray(at, at + 3);
    if (Math.max(...channels) - Math.min(...channels) > VIVID) vivid++;
  }
  return share > 0 && share < SCAN_COVER && vivid > (0.5 * share * data.length) / 4;
}

/** Refuses a file with a scan that no one has looked at. Gives the other pages that have large pictures. */
export async function requireSearched(
  bytes: Uint8Array,
  path: string,
  { unsearched, pictured }: Search,
  checked: readonly number[],
): Promise<number[]> {
  const doubtful = unsearched.filter((page) => !checked.includes(page));
  const scans =
    doubtful.length > 0
      ? await withPdf(bytes, path, (pdf) =>
          doubtful.filter((page) => !isIllustration(pdf, page, pictured.get(page) ?? 0)),
        )
      : [];
  if (scans.length > 0) {
    const ranges = pageRanges(scans);
    throw new Error(
      `${path} was not redacted, because these pages are scans or have no readable text, so the words can't be looked for: ${ranges}. ` +
        `Look at those pages, give what must go as areas: [{ page, x, y, width, height }], and pass checkedPages: "${ranges}".`,
    );
  }
  return [...pictured].flatMap(([page, share]) => (share >= LARGE_PICTURE && !checked.includes(page) ? [page] : []));
}
