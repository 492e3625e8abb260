import { execFileSync } from "node:child_process";

let interpreter: string;

function python(code: string, input: string | Uint8Array) {
  // The python3 on the PATH may be a version manager's script, which takes far longer than Python to start.
  interpreter ??= execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  const args = ["-I", "-S", "-W", "ignore", "-c", `import io, json, sys\n${code}`];
  return execFileSync(interpreter, args, { input, maxBuffer: 1 << 28 });
}

/** A zip by Python's zipfile, from `[name, text, { mode, method, repeat }]`. */
export function zipOf(entries: unknown[][]) {
  const code = `import zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w") as zip:
    for name, text, *rest in json.load(sys.stdin):
        options = rest[0] if rest else {}
        info = zipfile.ZipInfo(name)
        info.external_attr = options.get("mode", 0o40755 if name.endswith("/") else 0o100644) << 16
        zip.writestr(info, text * options.get("repeat", 1), options.get("method", 8))
sys.stdout.buffer.write(out.getvalue())`;
  return python(code, JSON.stringify(entries));
}

/** A tar by Python's tarfile, from `[name, text, type flag]`. */
export function tarOf(entries: string[][], mode = "w", format = "PAX") {
  const code = `import tarfile
out = io.BytesIO()
with tarfile.open(fileobj=out, mode="${mode}", format=tarfile.${format}_FORMAT) as tar:
    for name, text, *flag in json.load(sys.stdin):
        info = tarfile.TarInfo(name)
        if flag: info.type, info.linkname = flag[0].encode(), text
        else: info.size = len(text.encode())
        tar.addfile(info, io.BytesIO(text.encode()))
sys.stdout.buffer.write(out.getvalue())`;
  return python(code, JSON.stringify(entries));
}

/** The text of each entry, as zipfile reads and verifies it. */
export function unzipped(bytes: Uint8Array) {
  const code = `import zipfile
zip = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
json.dump({name: zip.read(name).decode() for name in zip.namelist()}, sys.stdout)`;
  return JSON.parse(python(code, bytes).toString());
}

/** An entry's year and mode. */
export function stampOf(bytes: Uint8Array, name: string) {
  const code = `import zipfile
info = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())).getinfo("${name}")
json.dump([info.date_time[0], info.external_attr >> 16], sys.stdout)`;
  return JSON.parse(python(code, bytes).toString());
}
