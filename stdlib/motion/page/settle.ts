// Waits for all that a scene has set going, so that no frame depends on how fast the machine is.

/** React itself gives up after 50 updates in a row. */
const MAX_TASKS = 1000;

const realFrame = requestAnimationFrame.bind(globalThis);
const channel = new MessageChannel();
const tasks: Array<() => void> = [];
const pending = new Set<Promise<unknown>>();
const decoded = new Map<string, HTMLImageElement>();

export function awaitBeforeFrame<Value>(work: Promise<Value>): Promise<Value> {
  const ended: Promise<unknown> = work.catch(() => {}).then(() => pending.delete(ended));
  pending.add(ended);
  return work;
}

function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

export function nextPaint(): Promise<unknown> {
  return new Promise((resolve) => realFrame(resolve));
}

/** Runs React's work and waits for what is loading, until there is neither. */
export async function untilIdle(): Promise<void> {
  for (let count = 0; count < MAX_TASKS; count++) {
    await nextTask();
    // Whether a transition starts depends on when styles are worked out, so that is done after every task.
    document.documentElement.getBoundingClientRect();
    if (tasks.length > 0) tasks.shift()?.();
    else if (pending.size > 0) await Promise.all(pending);
    else return;
  }
  throw new Error("it never stops updating. An effect probably sets state each time that it runs.");
}

function* picturesOf(element: Element): Generator<string> {
  if (element instanceof HTMLImageElement) {
    element.loading = "eager";
    yield element.currentSrc || element.src;
  }
  if (element instanceof SVGImageElement) yield element.href.baseVal;
  for (const part of [null, "::before", "::after"]) {
    const style = getComputedStyle(element, part);
    if (part && style.content === "none") continue;
    const named = style.backgroundImage + style.maskImage + style.borderImageSource + style.content;
    for (const [, url = ""] of named.matchAll(/url\("(.*?)"\)/g)) yield url;
  }
}

/** Starts on the fonts and pictures that the page now shows. True if any is new. */
export function loadWhatIsShown(): boolean {
  if (document.fonts.status === "loading") awaitBeforeFrame(document.fonts.ready);
  for (const element of document.querySelectorAll("*")) {
    for (const url of picturesOf(element)) {
      if (url && !decoded.has(url)) decoded.set(url, Object.assign(new Image(), { src: url }));
    }
  }
  return pending.size > 0;
}

function watch(owner: object, ...methods: string[]): void {
  for (const method of methods) {
    const apply = (target: () => Promise<unknown>, self: unknown, args: []): Promise<unknown> =>
      awaitBeforeFrame(Reflect.apply(target, self, args));
    Reflect.set(owner, method, new Proxy(Reflect.get(owner, method), { apply }));
  }
}

export function watchLoading(): void {
  // React's scheduler takes this before any other way to wait.
  Object.assign(globalThis, { setImmediate: (task: () => void) => tasks.push(task) });
  watch(globalThis, "fetch", "createImageBitmap");
  watch(Response.prototype, "json", "text", "blob", "arrayBuffer");
  watch(FontFace.prototype, "load");
  watch(document.fonts, "load");
  watch(HTMLImageElement.prototype, "decode");
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  Object.defineProperty(HTMLImageElement.prototype, "src", {
    ...source,
    set(this: HTMLImageElement, url: string): void {
      this.loading = "eager";
      source?.set?.call(this, url);
      void this.decode();
    },
  });
}
