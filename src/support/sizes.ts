const MIB = 1024 * 1024;
const GIB = 1024 * MIB;

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [unit, size] = bytes < MIB ? ["KB", bytes / 1024] : bytes < GIB ? ["MB", bytes / MIB] : ["GB", bytes / GIB];
  return `${Number(size.toFixed(1))} ${unit}`;
}
