import { createRequire } from "node:module";
import { numberInText } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import { type Operand, type Scalar, VALUE, ValueArray } from "../core/operands.js";
import { define, type Functions, here, text } from "../core/parameters.js";

/** Few workbooks need these libraries, so they are loaded at the first call. */
const load = createRequire(import.meta.url);

/** The text of each node that a path selects, or none if the XML or the path is faulty. */
function selected(xml: string, path: string): string[] {
  const { DOMParser, onErrorStopParsing } = load("@xmldom/xmldom") as typeof import("@xmldom/xmldom");
  const { select } = load("xpath") as { select(path: string, root: unknown): unknown };
  try {
    const found = select(path, new DOMParser({ onError: onErrorStopParsing }).parseFromString(xml, "text/xml"));
    return Array.isArray(found) ? found.map(({ textContent }) => String(textContent ?? "").trim()) : [];
  } catch {
    return [];
  }
}

function filterXml(scope: Evaluation, xml: string, path: string): Operand {
  const typed = (found: string): Scalar => {
    if (/^(true|false)$/i.test(found)) return found.toLowerCase() === "true";
    return found === "" ? VALUE : (numberInText(found, scope) ?? found);
  };
  const values = selected(xml, path).map(typed);
  return values.length > 1 ? new ValueArray(values.length, 1, values) : (values[0] ?? VALUE);
}

export const XML: Functions = { FILTERXML: define([here, text, text], filterXml) };
