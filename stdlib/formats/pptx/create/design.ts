import type { Frame } from "../read/geometry.js";
import type { Slot } from "../read/layouts.js";

/** What a slide's content is laid out by. Lengths are in points. */
export interface Stage {
  /** All the room under the title. */
  room: Frame;
  /** The placeholder for running text. */
  body: Slot;
  font: string;
}

/** Between the parts of a slide. */
export const GAP = { across: 32, down: 22 } as const;

/** Running text shrinks as far as `least` to stay on one slide. What can't is set at `continued`. Beside a figure it is at most `beside`. */
export const BODY_TYPE = { least: 15, continued: 18, beside: 22 } as const;
/** Of each level of a list. */
export const INDENT = 22;
