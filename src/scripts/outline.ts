import type { AnyNode, Function as FunctionNode, Pattern } from "acorn";
import type { Content } from "../vfs/content.js";
import type { Annotations, FunctionSignature } from "./annotations.js";
import { bounded, type ParseJob } from "./bounded.js";
import { type DocComment, firstSentence, parseDocComment } from "./doc-comment.js";
import { docFields, docType, objectType } from "./doc-types.js";
import { definitionsOf, entriesOf } from "./entries.js";
import { isTypeScriptPath } from "./kinds.js";
import { type ParsedScript, parseScript, readSource } from "./syntax.js";
import type { Apart, ScriptOutline } from "./types.js";
import { isIdentifier } from "./wording.js";

const HEADER = "// Generated from the script beside it. Edit that instead.";
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
const NO_DOC: DocComment = { description: "", tags: [] };

/** The types of a value that is written out, such as a parameter's default. */
function literalType(node: AnyNode | undefined): string | undefined {
  if (node?.type === "Literal" && node.value !== null && !node.regex) return typeof node.value;
  if (node?.type === "UnaryExpression" && node.operator === "-") return literalType(node.argument);
  if (node?.type === "ArrayExpression") return `${literalType(node.elements[0] ?? undefined) ?? "unknown"}[]`;
  return node?.type === "TemplateLiteral" ? "string" : undefined;
}

function patternType(pattern: Pattern): string {
  if (pattern.type === "AssignmentPattern") return literalType(pattern.right) ?? patternType(pattern.left);
  if (pattern.type === "ArrayPattern" || pattern.type === "RestElement") return "unknown[]";
  if (pattern.type !== "ObjectPattern") return "unknown";
  const fields = pattern.properties.flatMap((part) => {
    if (part.type !== "Property" || part.computed) return [];
    const name = part.key.type === "Identifier" ? part.key.name : String((part.key as { value?: unknown }).value);
    return [{ name, type: patternType(part.value), optional: part.value.type === "AssignmentPattern" }];
  });
  return objectType(fields);
}

function signatureOf(
  fn: FunctionNode,
  doc: DocComment,
  typedefs: ReadonlySet<string>,
  written?: FunctionSignature,
): string {
  const tags = doc.tags.filter(({ tag }) => /^(?:param|arg|argument)$/.test(tag));
  const documented = docFields(tags, "", typedefs);
  const names = new Set<string>();
  const parameters = fn.params.map((parameter, index) => {
    const rest = parameter.type === "RestElement";
    const target = rest ? parameter.argument : parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    let name = target.type === "Identifier" ? target.name : "args";
    while (names.has(name)) name += "_";
    names.add(name);
    const keys =
      target.type === "ObjectPattern" ? target.properties.map((part) => part.type === "Property" && part.key) : [];
    // People often document a destructured parameter's fields as if each were a parameter.
    const flat =
      fn.params.length === 1 &&
      keys.some((key) => key && key.type === "Identifier" && key.name === documented[0]?.name);
    const field = target.type === "Identifier" ? documented.find((field) => field.name === name) : documented[index];
    const inner = docFields(tags, `${name}.`, typedefs);
    const fields = flat ? documented : inner;
    const unnamed = tags[index]?.name === "" ? docType(tags[index]?.type, typedefs) : undefined;
    const vague = !field || rest || /^(?:unknown|Record<string, unknown>)$/.test(field.type);
    const described = fields.length > 0 ? objectType(fields) : vague ? unnamed : field.type;
    const annotated = written?.parameters[index];
    const optional = parameter.type === "AssignmentPattern" || annotated?.optional || (!flat && field?.optional);
    return { name, rest, optional, type: annotated?.type ?? described ?? patternType(parameter) };
  });
  const lastRequired = parameters.findLastIndex(({ rest, optional }) => !rest && !optional);
  const list = parameters.map(({ name, rest, type }, index) =>
    rest ? `...${name}: ${type}` : `${name}${index > lastRequired ? "?" : ""}: ${type}`,
  );
  const result = docType(doc.tags.find(({ tag }) => /^returns?$/.test(tag))?.type, typedefs) ?? "unknown";
  const returns =
    written?.returns ?? (fn.async && !fn.generator && !result.startsWith("Promise<") ? `Promise<${result}>` : result);
  return `${written?.typeParameters ?? ""}(${list.join(", ")}): ${returns}`;
}

function typedefsIn(comments: string[]): Map<string, string> {
  const tags = comments.flatMap((comment) => parseDocComment(comment).tags);
  const defined = new Set(
    tags.filter(({ tag, name }) => tag === "typedef" && /^[A-Z]\w*$/.test(name)).map(({ name }) => name),
  );
  const typedefs = new Map<string, string>();
  tags.forEach(({ tag, name, type }, index) => {
    if (tag !== "typedef" || !defined.has(name)) return;
    let end = index + 1;
    while (/^prop(?:erty)?$/.test(tags[end]?.tag ?? "")) end++;
    const fields = docFields(tags.slice(index + 1, end), "", defined);
    // Only earlier typedefs, as an alias that leads back to itself is not valid.
    const alias = docType(type, new Set(typedefs.keys())) ?? "unknown";
    typedefs.set(name, `type ${name} = ${fields.length > 0 ? objectType(fields) : alias};`);
  });
  return typedefs;
}

function docCommentsIn(gap: string): string[] {
  return (gap.match(COMMENT) ?? []).filter((comment) => comment.startsWith("/**") && comment !== "/**/");
}

function outlineOf({ script, program }: ParsedScript, annotations: Annotations | undefined): ScriptOutline {
  const { exports, requests } = entriesOf(program);
  const definitions = definitionsOf(program);
  const gaps = new Map<AnyNode, string>(
    program.body.map((node, index) => [node, script.javascript.slice(program.body[index - 1]?.end ?? 0, node.start)]),
  );
  const typedefs = annotations ? new Map<string, string>() : typedefsIn([...gaps.values()].flatMap(docCommentsIn));
  const defined = new Set(typedefs.keys());
  const isProse = (comment: string): boolean => !comment.includes("@typedef");
  const commentOn = (statement: AnyNode | undefined): string | undefined =>
    statement &&
    docCommentsIn(annotations?.commentsBefore(statement.start) ?? gaps.get(statement) ?? "").findLast(isProse);
  const heading = /^(?:#!.*)?\s*(\/\*\*[\s\S]*?\*\/)\s*(?:import\b|\/\*\*)/.exec(script.text)?.[1];
  const mainComment =
    commentOn(definitions.get(exports.get("default") ?? "")?.statement) ??
    commentOn(program.body.find(({ type }) => type === "ExportDefaultDeclaration")) ??
    (heading && heading !== "/**/" && isProse(heading) ? docCommentsIn(heading)[0] : undefined);

  const declared = new Set<string>();
  const parts = [...exports].flatMap(([name, variable], index) => {
    const { value, statement, mutable } = definitions.get(variable) ?? {};
    const comment = name === "default" ? mainComment : commentOn(statement);
    const doc = comment ? parseDocComment(comment) : NO_DOC;
    const fn = value?.type.includes("Function") ? (value as FunctionNode) : undefined;
    const signature = fn && signatureOf(fn, doc, defined, annotations?.signatureAt(fn.start));
    const local = name === variable ? name : `$export${index}`;
    const type = (!mutable && literalType(value)) || "any";
    const declaration = signature ? `declare function ${local}${signature};` : `declare const ${local}: ${type};`;
    const alias = `export { ${local} as ${isIdentifier(name) ? name : JSON.stringify(name)} };`;
    if (annotations?.isEnum(name) && name === variable) return [`export { ${name} };`];
    declared.add(local);
    const lines =
      name === "default" && signature
        ? [`export default function ${signature};`]
        : local === name
          ? [`export ${declaration}`]
          : [declaration, alias];
    return [[...(comment ? [comment] : []), ...lines].join("\n")];
  });
  const body = parts.join("\n\n") || "export {};";
  const values = new Set([...definitions.keys()].filter((name) => !declared.has(name)));
  const needed = annotations?.neededBy(body, values) ?? [...typedefs.values()];
  const isImport = (statement: string): number => Number(statement.startsWith("import"));
  const summary = mainComment ?? (exports.has("default") ? undefined : commentOn(program.body[0]));
  return {
    summary: summary ? firstSentence(parseDocComment(summary).description) : "",
    declaration: `${[HEADER, ...needed.sort((a, b) => isImport(b) - isImport(a)), body].join("\n\n")}\n`,
    imports: [...new Set(requests.map(({ specifier }) => specifier))],
  };
}

export const OUTLINE: ParseJob<undefined, ScriptOutline> = {
  name: "outline",
  async perform(step, source) {
    const parsed = await parseScript(step, source);
    const typed = isTypeScriptPath(source.path) ? await import("./annotations.js") : undefined;
    return step(() => outlineOf(parsed, typed && new typed.Annotations(parsed.script)));
  },
};

/** What the tree shows of a script. One that can't be read or parsed gets an empty outline. */
export async function outlineScript(path: string, content: Content, apart: Apart): Promise<ScriptOutline> {
  try {
    return await bounded(OUTLINE, await readSource(path, content), undefined, apart);
  } catch {
    return { summary: "", declaration: `${HEADER}\n\nexport {};\n`, imports: [] };
  }
}
