import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument } from "../../../src/support/arguments.js";
import { type Outcome, written } from "../../calls/engine-call.js";
import { markDifferences } from "../../formats/docx/compare/redline.js";
import { DocxDraft } from "../../formats/docx/edit/draft.js";
import { DEFAULT_AUTHOR, WordEditor } from "../../formats/docx/edit/editor.js";
import { authorArgument, operationsArgument } from "../../formats/docx/edit/operations.js";
import { remainsOf, replaceInLabels, replaceInStory } from "../../formats/docx/edit/replace-text.js";
import { Tracker } from "../../formats/docx/edit/tracker.js";
import { Filler } from "../../formats/docx/fill/filler.js";
import { isRecord } from "../../formats/docx/fill/values.js";
import { changesIn } from "../../formats/docx/revisions/list.js";
import { WordFile } from "../../formats/docx/word-file.js";
import { createDocx } from "../../formats/docx/write/create.js";
import { type Inputs, input } from "../../formats/inputs.js";
import { composeReport } from "../../formats/report/compose.js";
import { specArgument } from "../../formats/report/schema.js";
import { Replacer, rulesArgument } from "../../formats/text/replace-text.js";
import type { DocxCompared, DocxEdited, DocxFilled, Replaced } from "../api.js";

const outputArgument = z.optional(pathArgument);

function opened(path: string, inputs: Inputs): WordFile {
  return WordFile.open(input(inputs, path), path);
}

export async function create(args: unknown[], inputs: Inputs): Promise<Outcome<string>> {
  const example = 'docx.create("/out/a.docx", { title: "Q3", content: [{ text: "…" }] }, { template? })';
  const { path, spec, options } = checkArguments(example, args, {
    path: pathArgument,
    spec: specArgument,
    options: optionsOf({ template: z.optional(pathArgument) }),
  });
  const stated = Object.entries(args[1] as object).flatMap(([field, value]) => (value === undefined ? [] : field));
  const template = options.template === undefined ? undefined : { word: opened(options.template, inputs), stated };
  const report = await composeReport(spec);
  return written(path, await createDocx(path, report, inputs, template), report.warnings);
}

export async function edit(args: unknown[], inputs: Inputs): Promise<Outcome<DocxEdited>> {
  const example =
    'docx.edit("/inbox/a.docx", [{ op: "replace", find: "sixty", with: "thirty" }], { track: "Legal", output })';
  const { path, operations, options } = checkArguments(example, args, {
    path: pathArgument,
    operations: operationsArgument,
    options: optionsOf({ output: outputArgument, track: authorArgument }),
  });
  const word = opened(path, inputs);
  const [draft, editor, output] = [
    new DocxDraft(word),
    new WordEditor(word, inputs, options.track),
    options.output ?? path,
  ];
  const changes = await editor.apply(operations);
  return { result: { path: output, changes }, writes: [[output, draft.save(output)]], warnings: [...editor.warnings] };
}

export function replaceText(args: unknown[], inputs: Inputs): Outcome<Replaced> {
  const example = 'docx.replaceText("/inbox/letter.docx", { "{{name}}": "Ada" }, { output: "/out/letter.docx" })';
  const { path, rules, options } = checkArguments(example, args, {
    path: pathArgument,
    rules: rulesArgument,
    options: optionsOf({
      output: outputArgument,
      parts: z._default(z.enum(["all", "body"]), "all"),
      track: authorArgument,
    }),
  });
  const word = opened(path, inputs);
  const [draft, replacer, tracker] = [new DocxDraft(word), new Replacer(rules), new Tracker(word, options.track)];
  const parts = word.stories
    .filter(({ kind }) => options.parts === "all" || kind === "body")
    .map((story) => ({ part: story.part.name, replacements: replaceInStory(word, story, replacer, tracker) }))
    .filter(({ replacements }) => replacements > 0);
  replacer.requireMatch(path);
  if (options.parts === "all" && options.track === undefined) replaceInLabels(word, new Replacer(rules));
  const output = options.output ?? path;
  const result = { path: output, replacements: replacer.count, parts, unmatched: replacer.unmatched };
  const bytes = draft.save(output);
  // Text that one rule removes, another may have written.
  const gone = rules.filter(
    ({ find }) => options.parts === "all" && !rules.some(({ replace }) => replace.includes(find)),
  );
  return {
    result,
    writes: [[output, bytes]],
    warnings: remainsOf(
      word,
      gone.map(({ find }) => find),
    ),
  };
}

export function compare(args: unknown[], inputs: Inputs): Outcome<DocxCompared> {
  const example = 'docx.compare("/inbox/v1.docx", "/inbox/v2.docx", "/out/redline.docx", { author? })';
  const { before, after, output, options } = checkArguments(example, args, {
    before: pathArgument,
    after: pathArgument,
    output: pathArgument,
    options: optionsOf({ author: authorArgument }),
  });
  const word = opened(after, inputs);
  const draft = new DocxDraft(word);
  const warnings = markDifferences(opened(before, inputs), word, options.author ?? DEFAULT_AUTHOR);
  const result = { path: output, changes: changesIn(word).length };
  return { result, writes: [[output, draft.save(output)]], warnings: [...warnings] };
}

export function fill(args: unknown[], inputs: Inputs): Outcome<DocxFilled> {
  const example = 'docx.fill("/inbox/letter.docx", { client: "Alder" }, { output: "/out/letter.docx" })';
  const { template, data, options } = checkArguments(example, args, {
    template: pathArgument,
    data: z.custom<Record<string, unknown>>(isRecord, "an object of values by name"),
    options: optionsOf({ output: outputArgument }),
  });
  const word = opened(template, inputs);
  const [draft, filler, output] = [new DocxDraft(word), new Filler(word, data), options.output ?? template];
  filler.fill();
  const result = { path: output, filled: filler.count, unused: filler.values.unused };
  return { result, writes: [[output, draft.save(output)]] };
}
