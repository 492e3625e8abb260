// The viewer's thread: it holds one Word file, deck or workbook, laid out by @silurus/ooxml, and draws its pages.
import { parentPort, workerData } from "node:worker_threads";
import { type Canvas, createCanvas } from "@napi-rs/canvas";
import { actAsBrowser } from "./browser.js";
import { supplyFonts, takeMissing } from "./fonts.js";
import { type OpenFile, openInViewer } from "./formats.js";
import type { ViewerCalls, ViewerReply } from "./protocol.js";

let held: OpenFile | undefined;
let canvas: Canvas | undefined;

const calls: ViewerCalls = {
  async open(format, bytes) {
    held?.close();
    held = undefined;
    held = await openInViewer(format, bytes);
  },

  layOut: (pages) => (held as OpenFile).layOut(pages),

  async draw(page, zoom) {
    canvas ??= createCanvas(1, 1);
    const faults = await (held as OpenFile).draw(canvas, page, zoom);
    const { width, height } = canvas;
    const data = new Uint8Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
    return { width, height, data, faults, missing: takeMissing() };
  },
};

async function answer(name: keyof ViewerCalls, args: unknown[]): Promise<ViewerReply> {
  try {
    return { value: await (calls[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    const { message = String(error), code } = error as { message?: string; code?: unknown };
    return { failure: message, code };
  }
}

actAsBrowser();
supplyFonts();
parentPort?.on("message", async ([number, name, args]) => {
  parentPort?.postMessage(await answer(name, args));
  // Until the next call, so that no layout goes on that nobody has asked for.
  Atomics.wait(workerData as Int32Array, 0, number);
});
