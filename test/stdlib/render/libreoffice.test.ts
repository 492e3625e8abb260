import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { render } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { unlinkedPackage, unlinkedRtf } from "../../../stdlib/render/office/unlink.js";
import { withModule } from "../../support/module-calls.js";
import { BLUE, pixels, plain } from "../../support/pictures.js";
import { MAGENTA, plantPicture } from "../../support/planted.js";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";
import { unzipped, zipped } from "../../support/zipped.js";
import { paragraph, pdf, wordFile } from "./documents.js";
import { plainOffice } from "./office.js";

const ODF = "urn:oasis:names:tc:opendocument:xmlns";
const NAMESPACES = [
  ...["office", "text", "drawing", "table", "script"].map((name) => `xmlns:${name}="${ODF}:${name}:1.0"`),
  `xmlns:svg="${ODF}:svg-compatible:1.0" xmlns:of="${ODF}:of:1.2" xmlns:dom="http://www.w3.org/2001/xml-events"`,
  'xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:ooo="http://openoffice.org/2004/office" office:version="1.2"',
].join(" ");

function openDocument(family, body, parts = {}, scripts = "") {
  const mimetype = `application/vnd.oasis.opendocument.${family}`;
  const entry = (path, type = "") => `<m:file-entry m:full-path="${path}" m:media-type="${type}"/>`;
  const entries = [entry("/", mimetype), ...["content.xml", ...Object.keys(parts)].map((path) => entry(path))];
  const content = `${scripts}<office:body><office:${family}>${body}</office:${family}></office:body>`;
  return zipped({
    mimetype,
    "META-INF/manifest.xml": `<m:manifest xmlns:m="${ODF}:manifest:1.0">${entries.join("")}</m:manifest>`,
    "content.xml": `<office:document-content ${NAMESPACES}>${content}</office:document-content>`,
    ...parts,
  });
}

const frames = (...links) =>
  links
    .map((link, at) => {
      const place = `text:anchor-type="paragraph" svg:x="${1 + 3 * at}cm" svg:y="1cm" svg:width="2cm" svg:height="2cm"`;
      return `<drawing:frame ${place}><drawing:image xlink:href="${link}"/></drawing:frame>`;
    })
    .join("");

const MACROS_ALLOWED = [["Office.Common/Security/Scripting", "MacroSecurityLevel", 0]];

test("no link is followed and no macro runs, though LibreOffice by itself follows them", {
  timeout: 300_000,
}, async (context) => {
  needs(context, "soffice", "pdftoppm");
  const { dir, path, url, requests } = await plantPicture();
  const blue = await plain(60, 60, "blue").png().toBuffer();
  const marker = join(dir, "macro-ran");
  const links = frames(`file://${path}`, url);
  const svg = (body) =>
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="60" height="60">${body}</svg>`;
  const pictures = {
    "Pictures/a.svg": svg(`<image width="60" height="60" xlink:href="file://${path}"/>`),
    "Pictures/b.svg": svg('<rect width="60" height="60" fill="blue"/>'),
  };
  const library = 'xmlns:l="http://openoffice.org/2000/library"';
  const macro = {
    "Basic/script-lc.xml": `<l:libraries ${library}><l:library l:name="Standard" l:link="false"/></l:libraries>`,
    "Basic/Standard/script-lb.xml": `<l:library ${library} l:name="Standard"><l:element l:name="M"/></l:library>`,
    "Basic/Standard/M.xml": `<s:module xmlns:s="http://openoffice.org/2000/script" s:name="M" s:language="StarBasic">Function Mark()\nMkDir "${marker}"\nEnd Function</s:module>`,
  };
  const onLoad = `<office:scripts><office:event-listeners><script:event-listener script:language="ooo:script" script:event-name="dom:load" xlink:href="vnd.sun.star.script:Standard.M.Mark?language=Basic&amp;location=document"/></office:event-listeners></office:scripts>`;
  const cells = ["MARK()", `COM.MICROSOFT.WEBSERVICE(&quot;${url}&quot;)`].map(
    (formula) => `<table:table-cell table:formula="of:=${formula}"/>`,
  );
  const sheet = `<table:table><table:shapes>${links}${frames("", "", ...Object.keys(pictures))}</table:shapes><table:table-row>${cells.join("")}</table:table-row></table:table>`;
  writeFileSync(join(dir, "sheet.ods"), openDocument("spreadsheet", sheet, { ...pictures, ...macro }, onLoad));
  writeFileSync(join(dir, "text.odt"), openDocument("text", `<text:p>Body${links}</text:p>`));
  writeFileSync(
    join(dir, "rich.rtf"),
    String.raw`{\rtf1 Body {\field{\*\fldinst INCLUDEPICTURE "file://${path}" \\d}{\fldrslt }}{\pict\pngblip\picwgoal900\pichgoal900 ${blue.toString("hex")}}\par}`,
  );
  await plainOffice(dir, ["--convert-to", "doc", "text.odt"]);
  const names = ["sheet.ods", "text.doc", "rich.rtf"];

  await plainOffice(dir, ["--convert-to", "pdf", ...names], MACROS_ALLOWED);
  for (const name of names) {
    const page = execFileSync("pdftoppm", ["-png", "-r", "20", "-singlefile", join(dir, name.replace(/\w+$/, "pdf"))]);
    expect((await pixels(page)).count(MAGENTA), name).toBeGreaterThan(0);
  }
  expect(requests.splice(0)).not.toEqual([]);

  // Reading a file moves its time of access on from this.
  utimesSync(path, 0, new Date());
  const { call, run, fs } = await withModule(render());
  for (const name of names) {
    await fs.writeFile(`/inbox/${name}`, readFileSync(join(dir, name)));
    const { pages } = await call("render", `/inbox/${name}`, "/tmp", { scale: 0.5 });
    const page = await pixels(await fs.readBytes(pages[0].path));
    expect([name, page.count(MAGENTA), page.count(BLUE) > 0, requests]).toEqual([name, 0, name !== "text.doc", []]);
  }
  const inner = Buffer.from(pictures["Pictures/a.svg"]).toString("hex");
  await fs.writeFile("/inbox/svg.rtf", String.raw`{\rtf1 {\pict\pngblip\picw60\pich60 ${inner}}\par}`);
  await run("render", "/inbox/svg.rtf", "/tmp");
  expect([existsSync(marker), statSync(path).atimeMs]).toEqual([false, 0]);
});

test("relationships lead only to a package's own parts, in embedded packages too", () => {
  const related = (...targets) =>
    `<Relationships>${targets.map((target, at) => `<Relationship Id="r${at}" Type="t/image" Target=${target}/>`).join("")}</Relationships>`;
  const outward = [
    '"file:///a.png" TargetMode="External"',
    '"http://127.0.0.1/a.png"',
    '"../../../../b.png"',
    '"file:/c.png"',
  ];
  const parts = {
    "word/_rels/document.xml.rels": related(...outward, '"/word/media/d.png"', '"../../../e.png"'),
    "word/file:/c.png": "c",
    "word/media/d.png": "d",
    "e.png": "e",
  };
  const outer = unzipped(unlinkedPackage(zipped({ ...parts, "word/inner.bin": zipped(parts) }), "a"));
  for (const file of [outer, unzipped(outer["word/inner.bin"])]) {
    const targets = file["word/_rels/document.xml.rels"].match(/(?<= Target=")[^"]*/g);
    expect(targets).toEqual(["#", "#", "#", "#", "media/d.png", "../e.png"]);
  }
});

test("a link is removed however it is spelt, and text that looks like one stays", () => {
  const text = '<p>Write href="/a.png"</p>';
  const links = `<a x:href = '/b.png'/><!-- " --><a title="href='" href="&#47;c.png"/><a href="../d.png"/>`;
  const file = unlinkedPackage(
    zipped({ "content.xml": `<r>${text}${links}<a href="./e.png"/></r>`, "e.png": "e" }),
    "a",
  );
  expect(unzipped(file)["content.xml"].match(/\w\.png/g)).toEqual(["a.png", "e.png"]);
  const rtf = String.raw`{\*\fldinst {\fs20 PAGE}}{\*\fldinst{\comment PAGE}INCLUDEPICTURE}`;
  expect(unlinkedRtf(Buffer.from(rtf)).toString()).toBe(
    String.raw`{\*\fldinst {\fs20 PAGE}}{\*\unlinked{\comment PAGE}INCLUDEPICTURE}`,
  );
});

function standIn(script) {
  const dir = tempDir();
  writeFileSync(join(dir, "soffice"), `#!/bin/sh\nhere='${dir}'\n${script}\n`);
  chmodSync(join(dir, "soffice"), 0o755);
  return { dir, sofficePath: join(dir, "soffice") };
}

test("a conversion that hangs or fails is named", async () => {
  for (const [script, officeTimeoutMs, message] of [
    ["sleep 600", 200, "officeTimeoutMs"],
    ["exit 0", 60_000, "could not open /inbox/a.odt"],
  ]) {
    const { call } = await withModule(render({ sofficePath: standIn(script).sofficePath, officeTimeoutMs }), {
      "/inbox/a.odt": openDocument("text", ""),
    });
    await expect(call("render", "/inbox/a.odt", "/tmp")).rejects.toThrow(message);
  }
});

test("a long Word file goes to LibreOffice where there is one", async () => {
  const { dir, sofficePath } = standIn('cp "$here/a.pdf" a.pdf');
  writeFileSync(join(dir, "a.pdf"), await pdf(3));
  const { call } = await withModule(render({ sofficePath }), {
    "/inbox/a.docx": wordFile({ children: [paragraph("word ".repeat(16_000))] }),
    "/inbox/short.docx": wordFile({ children: [paragraph("word")] }),
  });
  expect((await call("render", "/inbox/a.docx", "/tmp")).totalPages).toBe(3);
  expect((await call("render", "/inbox/short.docx", "/tmp")).totalPages).toBe(1);
});

test("a file that takes the viewer past the memory limit goes to LibreOffice", async () => {
  const { dir, sofficePath } = standIn('cp "$here/a.pdf" a.pdf');
  writeFileSync(join(dir, "a.pdf"), await pdf(3));
  const files = {
    "/inbox/a.docx": wordFile({ children: Array.from({ length: 100 }, () => paragraph("a ".repeat(300))) }),
  };
  const { call } = await withModule(render({ sofficePath }), files, { execution: { memoryMb: 64 } });
  expect((await call("render", "/inbox/a.docx", "/tmp")).totalPages).toBe(3);
});

test("no more copies run at once than profilePoolSize", async () => {
  const { dir, sofficePath } = standIn(
    'mkdir "$here/busy" || exit; sleep 0.3; cp "$here/a.pdf" a.pdf; rmdir "$here/busy"',
  );
  writeFileSync(join(dir, "a.pdf"), await pdf());
  const module = render({ sofficePath, profilePoolSize: 1 });
  const environments = await Promise.all(
    [1, 2, 3].map(() => withModule(module, { "/inbox/a.odt": openDocument("text", "") })),
  );
  const results = await Promise.all(environments.map(({ call }) => call("render", "/inbox/a.odt", "/tmp")));
  expect(results.map(({ totalPages }) => totalPages)).toEqual([3, 3, 3]);
  expect(readdirSync(dir)).not.toContain("busy");
});
