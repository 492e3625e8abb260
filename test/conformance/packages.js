import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { DOMParser } from "@xmldom/xmldom";
import JSZip from "jszip";
import { ooxmlKind } from "../../stdlib/formats/opc/kind.js";
import { Package } from "../../stdlib/formats/opc/package.js";
import { savePackage } from "../../stdlib/formats/opc/save.js";
import { packageFindings } from "../../stdlib/formats/opc/validate/findings.js";

/** By a second zip reader. */
async function partsOf(bytes) {
  const files = Object.values((await JSZip.loadAsync(bytes)).files).filter(({ dir }) => !dir);
  return new Map(await Promise.all(files.map(async (file) => [file.name, await file.async("nodebuffer")])));
}

/** What XML means, by a second parser. */
function meaningOf(bytes) {
  const meaning = (node) =>
    node.nodeType === node.ELEMENT_NODE
      ? [
          `${node.namespaceURI} ${node.localName}`,
          Array.from(node.attributes)
            .filter(({ name }) => !name.startsWith("xmlns"))
            .map(({ namespaceURI, localName, value }) => `${namespaceURI} ${localName} ${value}`),
          Array.from(node.childNodes)
            .filter((each) => each.nodeType !== node.COMMENT_NODE)
            .map(meaning),
        ]
      : node.nodeValue;
  return meaning(new DOMParser().parseFromString(new TextDecoder().decode(bytes), "text/xml").documentElement);
}

async function check(name, bytes) {
  const file = Package.open(bytes, name);
  assert.deepEqual(packageFindings(file), []);
  const before = await partsOf(bytes);
  assert.deepEqual(await partsOf(savePackage(file)), before);
  // Written afresh, the main part must mean what it did, and the others keep their bytes.
  const { main } = file;
  main.replace(main.xml.clone());
  const after = await partsOf(savePackage(file));
  assert.deepEqual(meaningOf(after.get(main.name)), meaningOf(before.get(main.name)));
  assert.deepEqual(after.set(main.name, before.get(main.name)), before);
}

export async function packages(data, note) {
  let [passed, all] = [0, 0];
  for (const name of readdirSync(data, { recursive: true }).filter((each) => /\.(xls|doc|ppt)[xm]$/.test(each))) {
    const bytes = readFileSync(`${data}/${name}`);
    if (ooxmlKind(bytes) === "encrypted") continue;
    all++;
    await check(name, bytes).then(
      () => passed++,
      (error) => note(`${name}: ${error.message.slice(0, 400)}`),
    );
  }
  return `${passed} of ${all}`;
}
