import { posix } from "node:path";
import type { AdapterContext } from "../../../src/modules/types.js";
import { findProgram } from "../../../src/support/find-program.js";
import { Slots } from "../../../src/support/slots.js";
import type { TreeFile } from "../../formats/image/open.js";
import { isPdf } from "../../formats/pdf/read/kind.js";
import { RENDER_ENGINE } from "../engine.js";
import type { RenderSettings } from "../options.js";
import type { OfficeKind } from "./kind.js";

/** Turns an Office file into a PDF. */
export type Converter = (file: TreeFile, kind: OfficeKind, ctx: AdapterContext) => Promise<Uint8Array>;

const USUAL_PROGRAMS = ["soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice"];
/** Long enough for a model to ask for a document's next page. */
const REMEMBERED_MS = 60_000;

function hostsOwn(convertOffice: NonNullable<RenderSettings["convertOffice"]>, timeoutMs: number): Converter {
  return async ({ path, bytes }, kind, ctx) => {
    const run = ctx.signal;
    const stopping = new AbortController();
    const { signal } = stopping;
    const stopped = new Promise<never>((_, fail) => signal.addEventListener("abort", () => fail(signal.reason)));
    const cancel = (): void => stopping.abort(run.reason);
    const timer = setTimeout(
      () => stopping.abort(new Error(`converting ${path} took over ${timeoutMs} ms (officeTimeoutMs).`)),
      timeoutMs,
    );
    run.addEventListener("abort", cancel);
    try {
      const pdf = await Promise.race([convertOffice(bytes, `${posix.parse(path).name}.${kind}`, { signal }), stopped]);
      if (pdf instanceof Uint8Array && isPdf(pdf)) return pdf;
      throw new Error(`the host's convertOffice gave no PDF for ${path}.`);
    } finally {
      clearTimeout(timer);
      run.removeEventListener("abort", cancel);
    }
  };
}

function libreOffice(program: string, { officeTimeoutMs, profilePoolSize }: RenderSettings): Converter {
  const slots = new Slots(profilePoolSize);
  const options = { program, timeoutMs: officeTimeoutMs };
  return (file, kind, ctx) =>
    slots.take(() => ctx.offload(RENDER_ENGINE, "officeToPdf", [file, kind, options]), ctx.signal);
}

/** The host's converter, else LibreOffice if it is there. */
export function findConverter(settings: RenderSettings): Converter | undefined {
  if (settings.convertOffice) return hostsOwn(settings.convertOffice, settings.officeTimeoutMs);
  const program = findProgram(...(settings.sofficePath === undefined ? USUAL_PROGRAMS : [settings.sofficePath]));
  return program === undefined ? undefined : libreOffice(program, settings);
}

/** Keeps the last PDF for a while, since pages are often looked at one by one and each conversion takes seconds. */
export function rememberingLast(convert: Converter): Converter {
  let last: { key: string; pdf: Uint8Array } | undefined;
  let expiry: NodeJS.Timeout | undefined;
  return async (file, kind, ctx) => {
    const hash = await crypto.subtle.digest("SHA-256", file.bytes as Uint8Array<ArrayBuffer>);
    const key = Buffer.from(hash).toString("hex") + file.path;
    const pdf = last?.key === key ? last.pdf : await convert(file, kind, ctx);
    last = { key, pdf };
    clearTimeout(expiry);
    expiry = setTimeout(() => (last = undefined), REMEMBERED_MS).unref();
    return pdf;
  };
}
