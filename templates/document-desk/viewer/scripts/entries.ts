import { describe, list } from "env:archives";

/** The files in an archive. */
export default async function entries({ path }: { path: string }): Promise<object> {
  const names = (await list(path)).filter(({ directory }) => !directory).map(({ name }) => name);
  return { names, isLocked: (await describe(path)).encrypted };
}
