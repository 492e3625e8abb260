export interface QueueShape {
  /** How many jobs start at once. */
  eager: number;
  /** A job that has run this long no longer counts against `eager`, so slow jobs don't hold up quick ones. */
  patienceMs: number;
  /** The most at once, of which one owner gets at most half. */
  most: number;
}

export interface Turn {
  /** The job is really under way: its patience counts from now. */
  begin(): void;
  /** The job goes on without counting against `most`, though it still counts toward its owner's share. */
  park(): void;
  release(): void;
}

/** Gives out turns, always to the waiting owner that has the fewest, and among equals in rotation. */
export class FairQueue {
  waiting = 0;
  parked = 0;
  readonly #shape: QueueShape;
  readonly #lines = new Map<object, Set<(turn: Turn) => void>>();
  readonly #held = new Map<object, number>();
  #active = 0;
  #fresh = 0;

  constructor(shape: QueueShape) {
    this.#shape = shape;
  }

  /** The owners who hold no turn, and wait because all are taken. */
  get shutOut(): object[] {
    return this.#hasRoom ? [] : [...this.#lines.keys()].filter((owner) => this.isShutOut(owner));
  }

  isShutOut(owner: object): boolean {
    return !this.#hasRoom && this.#lines.has(owner) && !this.#held.has(owner);
  }

  /** Resolves to undefined if the signal aborts first. */
  take(owner: object, signal: AbortSignal): Promise<Turn | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const line = this.#lines.get(owner) ?? new Set();
      const leave = (turn?: Turn): void => {
        signal.removeEventListener("abort", giveUp);
        this.waiting--;
        line.delete(leave);
        if (line.size === 0) this.#lines.delete(owner);
        resolve(turn);
      };
      const giveUp = (): void => leave();
      signal.addEventListener("abort", giveUp);
      this.waiting++;
      this.#lines.set(owner, line.add(leave));
      this.#admit();
    });
  }

  get #hasRoom(): boolean {
    return this.#active - this.parked < this.#shape.most;
  }

  #admit(): void {
    while (this.#fresh < this.#shape.eager && this.#hasRoom) {
      const owner = this.#neediest();
      const line = owner && this.#lines.get(owner);
      if (!owner || !line) return;
      this.#lines.delete(owner);
      this.#lines.set(owner, line);
      line.values().next().value?.(this.#turnFor(owner));
    }
  }

  #neediest(): object | undefined {
    let best: object | undefined;
    let fewest = this.#shape.most / 2;
    for (const owner of this.#lines.keys()) {
      const held = this.#held.get(owner) ?? 0;
      if (held === 0) return owner;
      if (held < fewest) [best, fewest] = [owner, held];
    }
    return best;
  }

  #turnFor(owner: object): Turn {
    let fresh = true;
    let isParked = false;
    let timer: NodeJS.Timeout | undefined;
    const age = (): void => {
      if (fresh) this.#fresh--;
      fresh = false;
      this.#admit();
    };
    this.#fresh++;
    this.#count(owner, 1);
    return {
      begin: () => {
        timer ??= setTimeout(age, this.#shape.patienceMs);
      },
      park: () => {
        if (!isParked) this.parked++;
        isParked = true;
        age();
      },
      release: () => {
        if (isParked) this.parked--;
        clearTimeout(timer);
        this.#count(owner, -1);
        age();
      },
    };
  }

  #count(owner: object, change: number): void {
    this.#active += change;
    const held = (this.#held.get(owner) ?? 0) + change;
    if (held > 0) this.#held.set(owner, held);
    else this.#held.delete(owner);
  }
}
