import { withDirection } from "../fonts/direction.js";
import { FONT_FAMILY } from "../fonts/files.js";
import { escapeXml } from "../xml/escape.js";
import { INK } from "./palette.js";
import { type ChartShape, type Drawing, round } from "./shapes.js";

function attributes(values: Record<string, string | number | false | undefined>): string {
  return Object.entries(values)
    .flatMap(([name, value]) => (value === undefined || value === false ? [] : ` ${name}="${value}"`))
    .join("");
}

function element(shape: ChartShape): string {
  if (shape.kind === "path") {
    const { d, fill = "none", stroke, strokeWidth, opacity } = shape;
    return `<path${attributes({ d, fill, stroke, "stroke-width": strokeWidth, opacity })}/>`;
  }
  const [x, y] = [round(shape.x), round(shape.y)];
  return `<text${attributes({
    x,
    y,
    fill: shape.fill,
    "font-size": shape.size,
    "font-weight": shape.bold && "bold",
    "text-anchor": shape.anchor,
    transform: shape.rotate !== undefined && `rotate(${shape.rotate} ${x} ${y})`,
  })}>${escapeXml(withDirection(shape.text))}</text>`;
}

/** A drawing as SVG, on white: only `rect`, `path` and `text`, styled by attributes. */
export function chartSvg({ width, height, shapes }: Drawing): string {
  const size = attributes({ width, height });
  const style = attributes({
    "font-family": `${FONT_FAMILY}, Helvetica, Arial, sans-serif`,
    "stroke-linejoin": "round",
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg"${size} viewBox="0 0 ${width} ${height}"${style}>`,
    `<rect${size} fill="${INK.paper}"/>`,
    ...shapes.map(element),
    "</svg>\n",
  ].join("\n");
}
