/** A gate that lets `size` jobs work at once, and the others in their order. */
export function atMost(size: number): <Result>(job: () => Promise<Result>) => Promise<Result> {
  const waiting: Array<() => void> = [];
  let running = 0;
  return async (job) => {
    if (running < size) running++;
    else await new Promise<void>((resume) => waiting.push(resume));
    try {
      return await job();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}
