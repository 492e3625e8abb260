import * as z from "zod/mini";
import { checkArguments, optionsOf, pathArgument, shown } from "../../src/support/arguments.js";
import type { Format } from "./api.js";

const text = z.optional(z.string().check(z.minLength(1)));
const EXTENSIONS: ReadonlyArray<[RegExp, Format]> = [
  [/\.zip$/i, "zip"],
  [/\.tar$/i, "tar"],
  [/\.(tgz|tar\.gz)$/i, "tgz"],
];

export interface ReadCall {
  path: string;
  encoding?: string | undefined;
}

export interface ExtractCall extends ReadCall {
  dir: string;
  include?: string | undefined;
  exclude?: string | undefined;
  overwrite?: boolean | undefined;
}

export interface CreateCall {
  dir: string;
  output: string;
  format: Format;
  glob?: string | undefined;
  password?: string | undefined;
}

export function readCall(name: string, args: unknown[]): ReadCall {
  const { path, options } = checkArguments(`${name}("/inbox/files.zip")`, args, {
    path: pathArgument,
    options: optionsOf({ encoding: text }),
  });
  return { path, ...options };
}

export function extractCall(args: unknown[]): ExtractCall {
  const example = 'extract("/inbox/files.zip", "/tmp/files", { include: "**/*.csv" })';
  const { options, ...paths } = checkArguments(example, args, {
    path: pathArgument,
    dir: pathArgument,
    options: optionsOf({ include: text, exclude: text, encoding: text, overwrite: z.optional(z.boolean()) }),
  });
  return { ...paths, ...options };
}

export function createCall(args: unknown[]): CreateCall {
  const { dir, output, options } = checkArguments('create("/tmp/report", "/out/report.zip")', args, {
    dir: pathArgument,
    output: pathArgument,
    options: optionsOf({ glob: text, format: z.optional(z.enum(["zip", "tar", "tgz"])), password: text }),
  });
  const format = options.format ?? EXTENSIONS.find(([extension]) => extension.test(output))?.[1];
  if (!format) throw new TypeError(`the output must end in .zip, .tar, .tgz or .tar.gz, got ${shown(output)}.`);
  if (options.password && format !== "zip") throw new TypeError(`a ${format} file can't have a password. Write a zip.`);
  return { dir, output, ...options, format };
}
