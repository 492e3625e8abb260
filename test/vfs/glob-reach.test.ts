import { expect, test } from "vitest";
import { globMatcher, globReach } from "../../src/vfs/glob.js";
import { ancestors } from "../../src/vfs/paths.js";
import { seeded } from "../support/random.js";

test("a glob reaches every directory above a path that it matches", () => {
  const { below, pick } = seeded(5);
  const some = (parts, most) => Array.from({ length: 1 + below(most) }, () => pick(parts));
  let matched = 0;
  for (let round = 0; round < 1500; round++) {
    const pattern = some(["a", "b", "/", "/", "*", "**", "**/", "?", "{a,b/a}"], 6).join("");
    const [matches, reaches] = [globMatcher(pattern), globReach(pattern)];
    for (const path of Array.from({ length: 20 }, () => some(["/a", "/b", "/ab"], 4).join("")).filter(matches)) {
      matched++;
      expect(
        ["/", ...ancestors(path)].filter((dir) => !reaches(dir)),
        `${pattern} on ${path}`,
      ).toEqual([]);
    }
  }
  expect(matched).toBeGreaterThan(1000);
});

test.for([
  ["/inbox/*.csv", "/inbox/2024"],
  ["/inbox/**", "/in"],
  ["*/a.md", "/x/y"],
  ["/{out,tmp}/**", "/inbox"],
])("%s doesn't reach %s", ([pattern, dir]) => {
  expect(globReach(pattern)(dir)).toBe(false);
});
