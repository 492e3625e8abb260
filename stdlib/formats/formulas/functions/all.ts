import type { FunctionDefinition } from "../core/parameters.js";
import { ARRAYS } from "./arrays.js";
import { COMPLEX } from "./complex.js";
import { CONDITIONAL } from "./conditional.js";
import { DATES } from "./dates.js";
import { DEPRECIATION } from "./depreciation.js";
import { DISTRIBUTIONS } from "./distributions.js";
import { FINANCE } from "./finance.js";
import { GROUPING } from "./grouping.js";
import { LOGIC } from "./logic.js";
import { LOOKUP } from "./lookup.js";
import { MATH } from "./math.js";
import { NUMERALS } from "./numerals.js";
import { ODD_PERIODS } from "./odd-periods.js";
import { PATTERNS } from "./patterns.js";
import { REFERENCES } from "./references.js";
import { REGRESSION } from "./regression.js";
import { SECURITIES } from "./securities.js";
import { SORTING } from "./sorting.js";
import { STATISTICS } from "./statistics.js";
import { SUBTOTALS } from "./subtotals.js";
import { TEXT } from "./text.js";
import { TOTALS } from "./totals.js";
import { UNIT_CONVERSION } from "./units.js";
import { XML } from "./xml.js";

const FAMILIES = [
  ARRAYS,
  COMPLEX,
  CONDITIONAL,
  DATES,
  DEPRECIATION,
  DISTRIBUTIONS,
  FINANCE,
  GROUPING,
  LOGIC,
  LOOKUP,
  MATH,
  NUMERALS,
  ODD_PERIODS,
  PATTERNS,
  REFERENCES,
  REGRESSION,
  SECURITIES,
  SORTING,
  STATISTICS,
  SUBTOTALS,
  TEXT,
  TOTALS,
  UNIT_CONVERSION,
  XML,
];

/** Each name from before 2010, and the function that it is now called. */
const OLDER_NAMES = `BETAINV=BETA.INV BINOMDIST=BINOM.DIST CHIDIST=CHISQ.DIST.RT CHIINV=CHISQ.INV.RT CHITEST=CHISQ.TEST
  CONFIDENCE=CONFIDENCE.NORM COVAR=COVARIANCE.P CRITBINOM=BINOM.INV ERFC=ERFC.PRECISE EXPONDIST=EXPON.DIST FDIST=F.DIST.RT
  FINV=F.INV.RT FORECAST=FORECAST.LINEAR FTEST=F.TEST GAMMADIST=GAMMA.DIST GAMMAINV=GAMMA.INV GAMMALN=GAMMALN.PRECISE
  LOGINV=LOGNORM.INV MODE=MODE.SNGL NORMDIST=NORM.DIST NORMINV=NORM.INV NORMSINV=NORM.S.INV PERCENTILE=PERCENTILE.INC
  PERCENTRANK=PERCENTRANK.INC POISSON=POISSON.DIST QUARTILE=QUARTILE.INC RANK=RANK.EQ STDEV=STDEV.S STDEVP=STDEV.P
  TINV=T.INV.2T TTEST=T.TEST VAR=VAR.S VARP=VAR.P WEIBULL=WEIBULL.DIST ZTEST=Z.TEST`;

const byName = new Map(FAMILIES.flatMap((family) => Object.entries(family)));
for (const [, older = "", newer = ""] of OLDER_NAMES.matchAll(/(\w+)=(\S+)/g))
  byName.set(older, byName.get(newer) as FunctionDefinition);

/** Every function that simply takes its arguments. `IF`, `LET` and their kin are the compiler's. */
export const FUNCTIONS: ReadonlyMap<string, FunctionDefinition> = byName;
