// What a sandbox sees of the host, as arguments for bubblewrap.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

export const HOME = "/workspace";

const PARTS = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include"];
/** Not all of /usr, since applications and their keys are often in /usr/src. */
export const SYSTEM_FOLDERS = ["", "/usr", "/usr/local"].flatMap((root) => PARTS.map((part) => `${root}/${part}`));
/** The parts of /etc that programs can't run without. None holds a setting of the host's own. */
const SYSTEM_SETTINGS = ["alternatives", "ld.so.cache", "fonts", "ssl/certs", "ssl/openssl.cnf"];
const OWN_SETTINGS = {
  passwd: `agent:x:1000:1000::${HOME}:/bin/bash\n`,
  group: "agent:x:1000:\n",
  hosts: "127.0.0.1 localhost sandbox\n::1 localhost\n",
};
const VARIABLES = { PATH: "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin", HOME, USER: "agent", LANG: "C.UTF-8" };

export interface Grants {
  bwrap: string;
  network: boolean;
  variables: Readonly<Record<string, string>>;
  readOnlyPaths: readonly string[];
}

export interface Launch {
  argv: string[];
  env: Record<string, string>;
}

/** The sandbox sees only what is inside `folder`, so it can't open that up to the host's other users. */
export async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const name of ["workspace", "tmp"]) await mkdir(join(folder, name), { recursive: true });
  for (const [name, text] of Object.entries(OWN_SETTINGS)) await writeFile(join(folder, name), text);
}

/** How to run `argv` confined. `enter` is a command that puts it in an existing private network. */
export function confined(grants: Grants, folder: string, argv: readonly string[], enter?: readonly string[]): Launch {
  const settings = [...SYSTEM_SETTINGS, ...(grants.network ? ["resolv.conf"] : [])].map((name) => `/etc/${name}`);
  const flags = [
    ...["--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "sandbox"],
    ...["--cap-drop", "ALL", "--die-with-parent"],
    ...(grants.network || enter ? ["--share-net"] : []),
    ...["--proc", "/proc", "--dev", "/dev"],
    ...["--bind", join(folder, "workspace"), HOME, "--bind", join(folder, "tmp"), "/tmp"],
    ...[...SYSTEM_FOLDERS, ...settings].flatMap((path) => ["--ro-bind-try", path, path]),
    ...grants.readOnlyPaths.flatMap((path) => ["--ro-bind", path, path]),
    ...Object.keys(OWN_SETTINGS).flatMap((name) => ["--ro-bind", join(folder, name), `/etc/${name}`]),
    ...["--remount-ro", "/", "--chdir", HOME],
  ];
  // Bubblewrap's own environment can be read from inside, so it too has nothing of the host's.
  return {
    argv: [...(enter ?? []), grants.bwrap, ...flags, "--", ...argv],
    env: { ...VARIABLES, ...grants.variables },
  };
}
