const MAX_SUMMARY_LENGTH = 200;

/** A tag such as `@param {string} [args.sheet] - Its name.` */
export interface DocTag {
  tag: string;
  /** As written between the braces. */
  type: string | undefined;
  name: string;
  optional: boolean;
  text: string;
}

export interface DocComment {
  description: string;
  tags: DocTag[];
}

function splitType(text: string): [type: string | undefined, rest: string] {
  if (!text.startsWith("{")) return [undefined, text];
  for (let at = 0, depth = 0; at < text.length; at++) {
    if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return [text.slice(1, at).trim(), text.slice(at + 1).trim()];
  }
  return [undefined, ""];
}

function parseTag(part: string): DocTag {
  const tag = /^\w*/.exec(part)?.[0] ?? "";
  const [type, rest] = splitType(part.slice(tag.length).trim());
  const [whole = "", bracketed, bare] =
    /^(?:\[([\w$.]+(?:\[\][\w$.]*)*)(?:\s*=\S*)?.*?\](?!\S)|([\w$.[\]]+))/.exec(rest) ?? [];
  return {
    tag,
    type: type?.replace(/=$/, ""),
    name: bracketed ?? bare ?? "",
    optional: bracketed !== undefined || (type?.endsWith("=") ?? false),
    text: rest
      .slice(whole.length)
      .replace(/^\s*-?\s*/, "")
      .replace(/\s+/g, " "),
  };
}

export function parseDocComment(comment: string): DocComment {
  const body = comment.slice(3, -2).replace(/^[ \t]*\* ?/gm, "");
  const [description = "", ...tags] = body.split(/(?<!\S)@(?=\w)/);
  return { description: description.trim(), tags: tags.map(parseTag) };
}

export function firstSentence(description: string): string {
  const paragraph = (description.split(/\n\s*\n/)[0] ?? "").replace(/\s+/g, " ");
  const sentence = /^.*?(?:(?<!\b(?:e\.g|i\.e|vs))[.!?](?= |$)|。)/.exec(paragraph)?.[0] ?? paragraph;
  return sentence.length > MAX_SUMMARY_LENGTH
    ? `${sentence.slice(0, MAX_SUMMARY_LENGTH - 1).toWellFormed()}…`
    : sentence;
}
