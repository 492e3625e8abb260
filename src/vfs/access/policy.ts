import { AccessError } from "../../support/errors.js";
import { assertKeys, assertOneOf, assertString, shown } from "../../support/options.js";
import { globMatcher, globRoot } from "../glob.js";
import { originalPathOf } from "../merge/conflicts.js";
import { ancestors, isUnder, normalizePath } from "../paths.js";
import type { Access } from "../types.js";

/** The strictest last. */
const LEVELS = ["write", "read", "none"];

export interface AccessRule {
  /** A subtree or, with `*` or `?`, a glob. */
  path: string;
  access: Access;
  /** Added to a refusal, for the model to read. */
  note?: string;
}

export interface AccessPolicy {
  /** For paths that no rule matches. Default `write`. */
  default?: Access;
  /** The last rule that matches decides. */
  rules?: readonly AccessRule[];
}

interface Verdict {
  access: Access;
  note?: string | undefined;
}

/** A policy, checked and compiled. */
export class Policy {
  readonly given: AccessPolicy;
  /** Whether any path can be hidden. */
  readonly hides: boolean;
  /** Whether any path can be refused. */
  readonly restricts: boolean;
  /** Last rule first. */
  private readonly rules: ReadonlyArray<Verdict & { matches(path: string): boolean }>;
  private readonly fallback: Verdict;
  /** The directories above each subtree that a rule grants. */
  private readonly approaches: ReadonlySet<string>;

  private readonly realPath: (path: string) => string;

  /** `realPath` follows links. A path through one is held to the rules on its target as well as its own. */
  constructor(policy: AccessPolicy, realPath: (path: string) => string = (path) => path) {
    this.realPath = realPath;
    assertKeys("withAccess", policy, ["default", "rules"]);
    const { default: access = "write", rules = [] } = policy;
    assertOneOf("default", access, LEVELS);
    if (!Array.isArray(rules)) throw new TypeError(`rules must be a list of { path, access }, got ${shown(rules)}`);
    this.given = { default: access, rules: rules.map(({ path, access, note }) => ({ path, access, note })) };
    this.fallback = { access };
    this.rules = rules.map((rule) => ({ matches: matcherOf(rule), access: rule.access, note: rule.note })).reverse();
    const levels = [access, ...rules.map((rule) => rule.access)];
    this.hides = levels.includes("none");
    this.restricts = levels.some((level) => level !== "write");
    const grants = rules.filter(({ path }) => !isGlob(path)).map(({ path }) => normalizePath(path));
    this.approaches = new Set(grants.filter((path) => this.ruleFor(path).access !== "none").flatMap(ancestors));
  }

  accessAt(path: string): Access {
    return this.verdictAt(path).access;
  }

  leadsToGrant(dir: string): boolean {
    return dir === "/" || this.approaches.has(dir);
  }

  /** Whether all that is below a directory is sure to have the directory's own access. */
  isUniformBelow(dir: string): boolean {
    const divides = (at: string): boolean =>
      this.given.rules?.some(({ path }) => {
        if (!isGlob(path)) return normalizePath(path) !== at && isUnder(normalizePath(path), at);
        const fixed = globRoot(path);
        return isUnder(fixed, at) || isUnder(at, fixed);
      }) === true;
    return !this.restricts || !(divides(dir) || divides(originalPathOf(dir)));
  }

  /** Why a path that is not writable, or not readable, is refused. */
  refusal(path: string): AccessError {
    const { access, note } = this.verdictAt(path);
    const state = access === "none" ? "not readable or writable" : "read-only";
    return new AccessError(`${path} is ${state}${note ? ` (${note})` : ""}. Use another path.`);
  }

  /** The strictest for a path, the file that a link there leads to, and the file that a conflict's copy stands for. */
  private verdictAt(path: string): Verdict {
    const own = this.ruleFor(path);
    if (!this.restricts || own.access === "none") return own;
    const [real, original] = [this.realPath(path), originalPathOf(path)];
    return stricter(
      stricter(own, real === path ? own : this.ruleFor(real)),
      original === path ? own : this.verdictAt(original),
    );
  }

  private ruleFor(path: string): Verdict {
    return this.rules.find((rule) => rule.matches(path)) ?? this.fallback;
  }
}

function stricter(a: Verdict, b: Verdict): Verdict {
  return LEVELS.indexOf(b.access) > LEVELS.indexOf(a.access) ? b : a;
}

function isGlob(path: string): boolean {
  return /[*?]/.test(path);
}

function matcherOf(rule: AccessRule): (path: string) => boolean {
  assertKeys("a rule", rule, ["path", "access", "note"]);
  assertString("a rule's path", rule.path);
  assertOneOf(`the access of the rule for ${rule.path}`, rule.access, LEVELS);
  const pattern = normalizePath(isGlob(rule.path) ? `/${rule.path}` : rule.path);
  if (!isGlob(pattern)) return (path) => isUnder(path, pattern);
  const matches = globMatcher(pattern);
  if (rule.access !== "none") return matches;
  // A hidden directory hides what is in it.
  return (path) => matches(path) || ancestors(path).some(matches);
}
