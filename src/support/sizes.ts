const MIB = 1024 * 1024;

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [unit, size] = bytes < MIB ? ["KB", bytes / 1024] : ["MB", bytes / MIB];
  return `${Number(size.toFixed(1))} ${unit}`;
}
