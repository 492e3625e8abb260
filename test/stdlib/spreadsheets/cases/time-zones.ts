import { expect, test } from "vitest";
import { excel, openDesk } from "../desk.js";

const desk = await openDesk();

test("dates keep their wall-clock time west of Greenwich, even in the hour that clocks skip", async () => {
  const dates = ["2024-01-05T00:00:00.000Z", "2024-03-10T02:30:00.000Z"];
  const sources = [
    await desk.put(excel([["When"], ...dates.map((date) => [new Date(date)])]), "xlsx"),
    await desk.put("When\n2024-01-05\n2024-03-10 02:30\n"),
    await desk.call("write", "/tmp/dates.xlsx", [["When"], ["2024-01-05"], ["2024-03-10T02:30:00"]]),
  ];
  for (const path of sources) expect((await desk.call("readRows", path)).slice(1).flat()).toEqual(dates);
});
