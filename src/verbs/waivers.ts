import type { Finding } from "../support/findings.js";
import type { Waiver } from "./context.js";

/** A reason for each finding, by its id, or just the reason. */
export type Accept = string | Record<string, string>;

/** Each of these is about a figure of its own, so a reason for one says nothing of the next. */
const ABOUT_A_FIGURE =
  /^(typed-figure|wrong-total|shares-not-100|chart-differs|split-name|date-order|mixed-currencies|misparsed-numbers|.*-counted)$/;

/** A finding's id is its kind, with a number if there are several of that kind. */
export function idsOf(findings: readonly Finding[]): string[] {
  return findings.map(({ kind }, at) => {
    const count = (some: readonly Finding[]): number => some.filter((each) => each.kind === kind).length;
    return count(findings) === 1 ? kind : `${kind}-${count(findings.slice(0, at + 1))}`;
  });
}

/** Whether one reason can be for them all: there is one, or they are one fault of form in several places. */
export function takesOneReason(findings: readonly Finding[]): boolean {
  return (
    findings.length === 1 || findings.every(({ kind }) => kind === findings[0]?.kind && !ABOUT_A_FIGURE.test(kind))
  );
}

export function waiversFor(findings: readonly Finding[], accept: Accept = {}): Waiver[] {
  const ids = idsOf(findings);
  return findings.flatMap((finding, at) => {
    const reason = typeof accept === "string" ? takesOneReason(findings) && accept : accept[ids[at] as string];
    return reason ? { finding, reason } : [];
  });
}

/** The caption, then a line for each reason, so that they reach the person wherever the caption does. */
export function captionWith(caption: string, waivers: readonly Waiver[]): string {
  const lines = new Map<string, string>();
  for (const { finding, reason } of waivers) {
    const key = `${finding.kind} ${reason}`;
    if (!lines.has(key))
      lines.set(key, `Left as it is (${finding.where}): ${finding.message.replace(/\.?$/, ".")} Reason: ${reason}`);
  }
  return [caption, ...lines.values()].join("\n");
}
