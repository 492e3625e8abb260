// Runs in the browser, before the scene does, and plays it one frame at a time.
import { MOTION_MODULE, type Player, type SceneReport, type Setup } from "../protocol.js";
import { advanceAnimations, seekDrawings, toMicrosecond } from "./animations.js";
import { advanceTo, now, replaceClocks, runFrameCallbacks } from "./clock.js";
import { motionLibrary, type React } from "./library.js";
import { load } from "./loader.js";
import { replaceRandomness } from "./random.js";
import { loadWhatIsShown, nextPaint, untilIdle, watchLoading } from "./settle.js";

interface ReactClient {
  createRoot(element: Element | null): { render(tree: unknown): void };
}

const SHOWN_PLACES = 3;
const report: SceneReport = { blocked: [], logged: [] };
let show = (_frame: number): void => {};
let fps = 1;

/** Keeps the first error, with the lines of the scene's own files that led to it. */
function fail(error: unknown): void {
  const stack = (error instanceof Error && error.stack) || "";
  const places = Array.from(stack.matchAll(/^ +at (?:.* \()?(\/[^\s)]+:\d+):\d+\)?$/gm), ([, at]) => `    at ${at}`);
  report.error ??= [String(error), ...places.slice(0, SHOWN_PLACES)].join("\n");
}

function listen(): void {
  addEventListener("error", (event) => fail(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  addEventListener("securitypolicyviolation", (event) => report.blocked.push(event.blockedURI));
  console.log = (...values: unknown[]): void => void report.logged.push(values.map(printed).join(" "));
}

function printed(value: unknown): string {
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return String(value);
  }
}

function start({ stage, scene, modules }: Setup): void {
  if (!CSS.supports("color", stage.background)) {
    throw new TypeError(`background must be a CSS colour, got ${JSON.stringify(stage.background)}`);
  }
  document.documentElement.style.background = stage.background;
  fps = stage.fps;
  const loaded = new Map<string, { exports: unknown }>();
  const react = load("react", modules, loaded) as React;
  const root = (load("react-dom/client", modules, loaded) as ReactClient).createRoot(document.getElementById("root"));
  const { exports, atFrame } = motionLibrary(react, stage);
  loaded.set(MOTION_MODULE, { exports });
  Object.assign(globalThis, { React: react });
  const { default: Scene } = load(scene, modules, loaded) as { default?: unknown };
  if (!Scene) throw new Error(`${scene} must export its component: export default function Scene() { ... }`);
  show = (frame) => root.render(atFrame(frame, react.createElement(Scene)));
}

/** Everything that the browser does only when it paints, such as ending an animation, has a paint of its own to do it in. */
async function play(frame: number): Promise<void> {
  const time = toMicrosecond((frame * 1000) / fps);
  if (advanceAnimations(time - now())) await nextPaint();
  await untilIdle();
  await advanceTo(time, untilIdle);
  show(frame);
  await untilIdle();
  await advanceTo(time, untilIdle);
  runFrameCallbacks();
  do {
    await untilIdle();
    seekDrawings();
    await nextPaint();
    await untilIdle();
  } while (loadWhatIsShown());
}

const player: Player = {
  load(setup): void {
    replaceClocks();
    replaceRandomness();
    watchLoading();
    listen();
    try {
      start(setup);
    } catch (error) {
      fail(error);
    }
  },
  async step(frame): Promise<SceneReport> {
    await play(frame).catch(fail);
    return { error: report.error, blocked: report.blocked.splice(0), logged: report.logged.splice(0) };
  },
};

Object.assign(globalThis, { workbenchPlayer: player });
