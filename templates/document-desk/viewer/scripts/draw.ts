import { render } from "env:render";

type Args = { path: string; page: number; sheet?: number };

/** Draws one page, of the file or of one of its sheets. */
export default async function draw({ path, page, sheet }: Args): Promise<object> {
  const { pages, totalPages, note } = await render(path, "/tmp", { pages: [page], sheet, scale: 2.5, maxWidth: 1800 });
  return { png: pages[0]?.path, pages: totalPages, note };
}
