import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import { IMAGE_EXTENSIONS, imageKind } from "../formats/image/kind.js";
import { isPdf } from "../formats/pdf/read/kind.js";
import types from "./api.d.ts?raw";
import { renderBinding } from "./binding.js";
import { findConverter, rememberingLast } from "./office/converter.js";
import { OFFICE_KINDS, officeKind, VIEWED_KINDS } from "./office/kind.js";
import { type RenderOptions, settleRenderOptions } from "./options.js";
import docs from "./README.md?raw";

export type { RenderOptions };

const INSTALL = "apt-get install --no-install-recommends libreoffice-writer libreoffice-calc libreoffice-impress";

/**
 * `env:render`: draws pages as PNG files, for scripts and for the `view_image` verb. PDFs, images, docx, xlsx and
 * pptx files need nothing installed; other Office formats need LibreOffice or `convertOffice`.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [render({ maxPages: 50 })] });
 */
export function render(options: RenderOptions = {}): Adapter {
  const settings = settleRenderOptions(options);
  const converter = findConverter(settings);
  const office = converter ? Object.keys(OFFICE_KINDS) : VIEWED_KINDS;
  const kinds = converter ? "PDFs, images and Office files" : "PDFs, images and docx, xlsx and pptx files";
  const missing = `LibreOffice was not found as ${settings.sofficePath ?? "soffice"}, so doc, xls, ppt, rtf and OpenDocument files can't be drawn.`;
  return defineAdapter({
    name: "render",
    description: `Draws ${kinds} as PNG pages`,
    types: `${types}\n${UNLOCK_TYPES}`,
    docs: `${docs}\nIt draws ${kinds}, up to ${settings.maxPages} pages a call.\n`,
    renders: {
      extensions: [".pdf", ...IMAGE_EXTENSIONS, ...office.map((kind) => `.${kind}`)],
      detect: (bytes) => isPdf(bytes) || imageKind(bytes) !== undefined || office.includes(officeKind(bytes) ?? ""),
    },
    warnings: converter ? [] : [`${missing} For those: ${INSTALL}`],
    repeatable: !settings.convertOffice,
    create: (fs, ctx) => ({
      render: renderBinding({ settings, kinds, convert: converter && rememberingLast(converter) }, fs, ctx),
      unlock: unlockBinding(fs, ctx),
    }),
  });
}
