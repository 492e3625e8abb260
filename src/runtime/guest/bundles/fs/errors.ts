const SYSTEM_ERRORS = {
  EACCES: [-13, "permission denied"],
  EBADF: [-9, "bad file descriptor"],
  EEXIST: [-17, "file already exists"],
  EFBIG: [-27, "file too large"],
  EINVAL: [-22, "invalid argument"],
  EISDIR: [-21, "illegal operation on a directory"],
  ENOENT: [-2, "no such file or directory"],
  ENOSPC: [-28, "no space left on device"],
  ENOTDIR: [-20, "not a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
} as const;

type SystemCode = keyof typeof SYSTEM_ERRORS;

/** By the tree's error code, or the error's name. */
const TREE_ERRORS = new Map<unknown, SystemCode>([
  ["not_found", "ENOENT"],
  ["is_directory", "EISDIR"],
  ["not_directory", "ENOTDIR"],
  ["access_denied", "EACCES"],
  ["invalid_path", "EINVAL"],
  ["EnvLimitError", "ENOSPC"],
]);

export function systemError(code: SystemCode, syscall: string, path: string, detail?: string): Error {
  const [errno, text] = SYSTEM_ERRORS[code];
  const message = `${code}: ${text}, ${syscall} '${path}'${detail ? `: ${detail}` : ""}`;
  return Object.assign(new Error(message), { errno, code, syscall, path });
}

/** An error of the tree as Node would give it. The tree's words are kept where they say more than Node's. */
export function asSystemError(error: unknown, syscall: string, path: string): unknown {
  const { code, name, message } = error as NodeJS.ErrnoException;
  const systemCode = message?.includes("(maxWholeFileBytes,")
    ? "EFBIG"
    : (TREE_ERRORS.get(code) ?? TREE_ERRORS.get(name));
  if (!systemCode) return error;
  return systemError(systemCode, syscall, path, message === `no such file or directory: ${path}` ? "" : message);
}

export function attempt<Result>(syscall: string, path: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    throw asSystemError(error, syscall, path);
  }
}
