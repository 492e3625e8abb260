import { POINTS_PER_PIXEL } from "../../units.js";
import {
  type Caption,
  type Component,
  descriptionOf,
  everyComponent,
  type FigureComponent,
  type ListComponent,
  spansIn,
  type TocComponent,
  wordsIn,
} from "../components.js";
import { chartOf, pictureOf } from "../figures.js";
import { BULLETS, CAPTION_GAP, FIGURE_SPACE, headingLook, LIST_INDENT, LOOKS, QUOTE, TOC_INDENT } from "../theme.js";
import type { Flow, Strip } from "./flow.js";
import {
  baselineOf,
  codeBlock,
  endedWith,
  isLeftwardIn,
  keptWithNext,
  leadingFor,
  ledBy,
  paragraph,
} from "./paragraphs.js";
import { indented, type LayoutSheet, leftIn } from "./sheet.js";
import { tableStrips } from "./table.js";

/** Between a list's marker and its text, in ems. */
const MARKER_GAP = 0.6;
/** The most of its width that a list or quote gives up, so that deep ones still have room for words. */
const INDENT_SHARE = 0.2;

function directionOf(components: readonly Component[], sheet: LayoutSheet): boolean {
  return (
    sheet.isLeftward ??
    isLeftwardIn(
      sheet,
      everyComponent(components)
        .map((each) => wordsIn(spansIn(each)))
        .join(" "),
    )
  );
}

async function stripsIn(components: readonly Component[], sheet: LayoutSheet): Promise<Strip[]> {
  return (await flowOf(components, sheet)).filter((each) => each !== "page break");
}

async function list({ start, items }: ListComponent, sheet: LayoutSheet): Promise<Strip[]> {
  const { type, frame, depth, report } = sheet;
  const [{ size }, isLeftward] = [LOOKS.item, directionOf(items.flat(), sheet)];
  const markers = items.map((_, at) =>
    type.line(start === undefined ? (BULLETS[depth % BULLETS.length] as string) : `${start + at}.`, {
      tabular: true,
      isLeftward,
    }),
  );
  const widest = ((markers.at(-1)?.width ?? 0) + MARKER_GAP) * size;
  const inner = indented(frame, Math.max(Math.min(LIST_INDENT, frame.width * INDENT_SHARE), widest), isLeftward);
  const whole = { type: "L", parent: sheet.parent };
  const groups: Strip[][] = [];
  for (const [at, marker] of markers.entries()) {
    const item = { type: "LI", parent: whole };
    const given = items[at] ?? [];
    const content: Component[] = given[0]?.kind === "text" ? given : [{ kind: "text", spans: [] }, ...given];
    const strips = await stripsIn(content, {
      ...sheet,
      frame: inner,
      depth: depth + 1,
      isLeftward,
      parent: { type: "LBody", parent: item },
    });
    const x = isLeftward
      ? inner.left + inner.width + MARKER_GAP * size
      : inner.left - (marker.width + MARKER_GAP) * size;
    const pen = { x, size, colour: report.colours.link, tag: { type: "Lbl", parent: item } };
    const drop = baselineOf({ size, leading: (strips[0]?.height ?? 0) / size });
    groups.push(ledBy((painter, top) => painter.text(marker, { ...pen, baseline: top + drop }), strips));
  }
  const strips = groups.flat();
  return depth > 0 ? strips : endedWith(strips, { after: Math.max(strips.at(-1)?.after ?? 0, LOOKS.text.after) });
}

async function quote(content: readonly Component[], sheet: LayoutSheet): Promise<Strip[]> {
  const isLeftward = directionOf(content, sheet);
  const frame = indented(sheet.frame, Math.min(QUOTE.indent, sheet.frame.width * INDENT_SHARE), isLeftward);
  const strips = await stripsIn(content, {
    ...sheet,
    frame,
    isLeftward,
    isQuoted: true,
    parent: { type: "BlockQuote", parent: sheet.parent },
  });
  const left = leftIn(sheet.frame, QUOTE.bar, isLeftward);
  return strips.flatMap((strip, at) => {
    const next = strips[at + 1];
    const height = strip.height + (next ? Math.max(strip.after ?? 0, next.before ?? 0, 0.5) : 0);
    return ledBy(
      (painter, top) => painter.box({ left, top, width: QUOTE.bar, height }, sheet.report.colours.rule),
      [strip],
    );
  });
}

function contents({ title, entries }: TocComponent, sheet: LayoutSheet): Strip[] {
  const { type, report, frame, pageNumbers } = sheet;
  const { isLeftward, colours } = report;
  const whole = { type: "TOC", parent: sheet.parent };
  const lines = entries.flatMap(({ spans, level, anchor }) => {
    const [text, tag] = [wordsIn(spans), { type: "TOCI", parent: whole }];
    const given = level === 1 ? LOOKS.toc1 : LOOKS.toc2;
    const look = { ...given, leading: leadingFor(text, given) };
    const { size } = look;
    const room = indented(indented(frame, (level - 1) * TOC_INDENT.level, isLeftward), TOC_INDENT.number, !isLeftward);
    const wrapped = type.wrap(type.words([{ text }], { bold: level === 1 }), room.width / size);
    return wrapped.map((line, at): Strip => {
      const [isLast, height, width] = [at === wrapped.length - 1, size * look.leading, line.width * size];
      const draw: Strip["draw"] = (painter, top) => {
        const pen = {
          x: leftIn(room, width, isLeftward),
          baseline: top + baselineOf(look),
          size,
          colour: colours[look.colour],
          tag,
        };
        painter.text(line, pen);
        painter.link({ ...frame, top, height }, `#${anchor}`, text, tag);
        if (!isLast) return;
        const number = type.line(`${pageNumbers.get(anchor)}`, { bold: level === 1, tabular: true });
        const x = leftIn(frame, number.width * size, !isLeftward);
        const [from, to] = isLeftward ? [x + number.width * size, pen.x] : [pen.x + width, x];
        painter.dots(from + size / 2, to - size / 2, pen.baseline, colours.muted);
        painter.text(number, { ...pen, x });
      };
      return {
        height,
        before: at === 0 ? look.before : 0,
        after: isLast ? look.after : 0,
        keepWithNext: !isLast,
        draw,
      };
    });
  });
  const heading = title ? keptWithNext(paragraph([{ text: title }], LOOKS.heading1, sheet)) : [];
  return [...heading, ...endedWith(lines, { after: FIGURE_SPACE.after })];
}

async function figure(component: FigureComponent, sheet: LayoutSheet): Promise<Strip> {
  const { frame, inputs, report, forWord } = sheet;
  const tag = { type: "Figure", parent: sheet.parent, alt: descriptionOf(component) };
  const atRight = sheet.isLeftward ?? report.isLeftward;
  if (component.kind === "image") {
    const picture = await pictureOf(component, inputs, frame, report.warnings);
    const left = leftIn(frame, picture.width, atRight);
    return {
      height: picture.height,
      ...FIGURE_SPACE,
      draw: (painter, top) => painter.picture(picture, left, top, tag),
    };
  }
  const drawing = chartOf(component, frame, forWord ? new Set() : report.warnings);
  const left = leftIn(frame, drawing.width * POINTS_PER_PIXEL, atRight);
  return {
    height: drawing.height * POINTS_PER_PIXEL,
    ...FIGURE_SPACE,
    draw: (painter, top) => painter.chart(drawing, left, top, tag),
  };
}

function captioned(strips: Strip[], caption: Caption | undefined, sheet: LayoutSheet): Strip[] {
  if (!caption) return strips;
  const { label, spans } = caption;
  const lines = paragraph(
    label ? [{ text: `${label.word} ${label.number}. `, bold: true }, ...spans] : spans,
    LOOKS.caption,
    sheet,
    "Caption",
  );
  return [...endedWith(strips, { after: CAPTION_GAP, keepWithNext: true }), ...lines];
}

async function componentFlow(component: Component, sheet: LayoutSheet): Promise<Flow> {
  switch (component.kind) {
    case "heading": {
      const lines = keptWithNext(
        paragraph(component.spans, headingLook(component.level), sheet, `H${component.level}`),
      );
      return lines.map((line, at) => (at === 0 ? { ...line, blank: false, heading: component } : line));
    }
    case "text": {
      const look = sheet.depth > 0 ? LOOKS.item : LOOKS.text;
      return paragraph(component.spans, sheet.isQuoted ? { ...look, colour: LOOKS.quote.colour } : look, sheet);
    }
    case "list":
      return list(component, sheet);
    case "quote":
      return quote(component.content, sheet);
    case "code":
      return codeBlock(component.text, sheet);
    case "toc":
      return contents(component, sheet);
    case "pageBreak":
      return ["page break"];
    case "rule": {
      const draw: Strip["draw"] = (painter, top) =>
        painter.box({ ...sheet.frame, top, height: 1 }, sheet.report.colours.rule);
      return [{ height: 1, ...FIGURE_SPACE, blank: true, draw }];
    }
    case "table":
      return captioned(tableStrips(component, sheet), component.caption, sheet);
    default:
      return captioned([await figure(component, sheet)], component.caption, sheet);
  }
}

export async function flowOf(components: readonly Component[], sheet: LayoutSheet): Promise<Flow> {
  const flows: Flow[] = [];
  for (const component of components) flows.push(await componentFlow(component, sheet));
  return flows.flat();
}
