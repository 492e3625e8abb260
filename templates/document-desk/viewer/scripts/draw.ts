import { render } from "env:render";

/** Draws one page. */
export default async function draw({ path, page }: { path: string; page: number }): Promise<object> {
  const { pages, totalPages, approximate } = await render(path, "/tmp", { pages: [page], scale: 2.5, maxWidth: 1800 });
  return { png: pages[0]?.path, pages: totalPages, isSketch: approximate };
}
