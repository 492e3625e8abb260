import type { XmlElement } from "../xml/element.js";

/** What needs no brackets to be read as one operand. */
const OPERAND = /^(?:\d+(?:\.\d+)?|\P{M}\p{M}*|√?\([^()]*\))$/u;
const DELETED = new Set(["w:del", "w:moveFrom"]);

function operand(text: string): string {
  return OPERAND.test(text) ? text : `(${text})`;
}

function script(sign: string, text: string): string {
  return text && sign + operand(text);
}

function contentOf(parent: XmlElement | undefined): string {
  const texts = parent?.children.map(equationText) ?? [];
  return texts.reduce((whole, text, at) => {
    // Otherwise 1/2 times x would read as 1/(2x), and x squared times 3 as x to the 23rd.
    const isOpenEnded = /^m:(f|sSup|sSub|sSubSup)$/.test(parent?.children[at - 1]?.name ?? "");
    const isMixedNumber = parent?.children[at]?.name === "m:f" && /\d$/.test(whole);
    return whole + ((isOpenEnded || isMixedNumber) && /^[\p{L}\p{N}]/u.test(text) ? " " : "") + text;
  }, "");
}

/** An equation of Word, PowerPoint or Excel (`m:oMath`), or any part of one, on one line: `x=(-b±√(b^2-4ac))/(2a)`. */
export function equationText(element: XmlElement): string {
  const { name } = element;
  if (name === "m:t" || name === "w:t") return element.text;
  if (DELETED.has(name) || name.endsWith("Pr")) return "";
  const part = (child: string): string => contentOf(element.child(child));
  const setting = (child: string): string | undefined => element.child(`${name}Pr`, child)?.attributes["m:val"];
  const scripts = (): string => script("_", part("m:sub")) + script("^", part("m:sup"));
  const parts = (parent = element): string[] => parent.all("m:e").map(contentOf);
  if (element.child(`${name}Pr`, "m:ctrlPr", "w:del")) return contentOf(element);
  switch (name) {
    case "m:f":
      if (setting("m:type") === "noBar") return `${part("m:num")}¦${part("m:den")}`;
      return `${operand(part("m:num"))}/${operand(part("m:den"))}`;
    case "m:d":
      return (setting("m:begChr") ?? "(") + parts().join(setting("m:sepChr") ?? "|") + (setting("m:endChr") ?? ")");
    case "m:rad":
      return /^2?$/.test(part("m:deg")) ? `√(${part("m:e")})` : `(${part("m:e")})^(1/${operand(part("m:deg"))})`;
    case "m:sSup":
    case "m:sSub":
    case "m:sSubSup":
      return (/[-+−/]/.test(part("m:e")) ? operand(part("m:e")) : part("m:e")) + scripts();
    case "m:sPre":
      return `${scripts()} ${part("m:e")}`;
    case "m:nary":
      return `${setting("m:chr") ?? "∫"}${scripts()} ${operand(part("m:e"))}`;
    case "m:func":
      return part("m:fName") + (/^\([^()]*\)$/.test(part("m:e")) ? part("m:e") : `(${part("m:e")})`);
    case "m:limLow":
    case "m:limUpp":
      return part("m:e") + script(name === "m:limLow" ? "_" : "^", part("m:lim"));
    case "m:acc":
      return operand(part("m:e")) + (setting("m:chr") ?? "\u0302");
    case "m:bar":
      return operand(part("m:e")) + (setting("m:pos") === "top" ? "\u0305" : "\u0332");
    case "m:m": {
      const rows = element.all("m:mr").map((row) => parts(row).join(", "));
      return `[${rows.join("; ")}]`;
    }
    case "m:eqArr":
      return parts().join("; ").replaceAll("&", "");
    case "m:oMathPara":
      return element.children.map(equationText).filter(Boolean).join("\n");
    case "m:phant":
      return /^(0|off|false)$/.test(setting("m:show") ?? "") ? "" : part("m:e");
    default:
      return contentOf(element);
  }
}
