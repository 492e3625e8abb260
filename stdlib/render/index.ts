import { defineAdapter } from "../../src/modules/define-adapter.js";
import type { Adapter } from "../../src/modules/types.js";
import { UNLOCK_TYPES, unlockBinding } from "../calls/unlock/binding.js";
import { IMAGE_EXTENSIONS, imageKind } from "../formats/image/kind.js";
import { isPdf } from "../formats/pdf/read/kind.js";
import types from "./api.d.ts?raw";
import { renderBinding } from "./binding.js";
import { findConverter, rememberingLast } from "./office/converter.js";
import { OFFICE_KINDS, officeKind } from "./office/kind.js";
import { type RenderOptions, settle } from "./options.js";
import docs from "./README.md?raw";

export type { RenderOptions };

const INSTALL = "apt-get install --no-install-recommends libreoffice-writer libreoffice-calc libreoffice-impress";

/** The Office files that can be drawn, and what the model is told, by what the host has. */
const SUPPORT = {
  converter: {
    office: Object.keys(OFFICE_KINDS),
    kinds: "PDFs, images and Office files",
    advice: "A workbook's pages are those that it would print. An Office file's linked pictures are not drawn.",
  },
  schematic: {
    office: ["pptx"],
    kinds: "PDFs, images and sketches of pptx slides",
    advice: "A slide's sketch shows where its text, pictures and shapes are, not how it will really look.",
  },
  none: { office: [] as string[], kinds: "PDFs and images", advice: "" },
};

/**
 * `env:render`: draws pages as PNG files, for scripts and for the `view_image` verb. PDFs and images need nothing
 * installed; Office files need LibreOffice or `convertOffice`.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [render({ maxPages: 50 })] });
 */
export function render(options: RenderOptions = {}): Adapter {
  const settings = settle(options);
  const converter = findConverter(settings);
  const { office, kinds, advice } =
    SUPPORT[converter ? "converter" : settings.schematicFallback ? "schematic" : "none"];
  const missing = `LibreOffice was not found as ${settings.sofficePath ?? "soffice"}, so only ${kinds} can be drawn.`;
  return defineAdapter({
    name: "render",
    description: `Draws ${kinds} as PNG pages`,
    types: `${types}\n${UNLOCK_TYPES}`,
    docs: `${docs}\nIt draws ${kinds}, up to ${settings.maxPages} pages a call. ${advice}\n`,
    renders: {
      extensions: [".pdf", ...IMAGE_EXTENSIONS, ...office.map((kind) => `.${kind}`)],
      detect: (bytes) => isPdf(bytes) || imageKind(bytes) !== undefined || office.includes(officeKind(bytes) ?? ""),
    },
    warnings: converter ? [] : [`${missing} For Office files: ${INSTALL}`],
    repeatable: !settings.convertOffice,
    create: (fs, ctx) => ({
      render: renderBinding({ settings, kinds, convert: converter && rememberingLast(converter) }, fs, ctx),
      unlock: unlockBinding(fs, ctx),
    }),
  });
}
