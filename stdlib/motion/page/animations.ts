import { now } from "./clock.js";

const firstSeen = new WeakMap<SVGSVGElement, number>();

/** To the microsecond, so that nothing of the browser's own arithmetic builds up. */
export function toMicrosecond(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}

/** Moves CSS animations, transitions and Web Animations on. The document's timeline stands still, so nothing else does. */
export function advanceAnimations(ms: number): boolean {
  const running = document.getAnimations().filter(({ playState }) => playState === "running");
  for (const animation of running) {
    animation.currentTime = toMicrosecond(Number(animation.currentTime) + ms * animation.playbackRate);
  }
  return running.length > 0;
}

/** SVG's `<animate>` has a clock for each drawing. */
export function seekDrawings(): void {
  for (const svg of document.querySelectorAll("svg")) {
    if (!firstSeen.has(svg)) firstSeen.set(svg, now());
    svg.pauseAnimations();
    svg.setCurrentTime((now() - (firstSeen.get(svg) ?? 0)) / 1000);
  }
}
