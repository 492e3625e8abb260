/** Formulas made at random over the cells of `DATA`. Each part has the type that its place takes. */
export function formulaMaker(random) {
  const cell = (columns) => `${random.pick([...columns])}${1 + random.below(6)}`;
  const range = (columns) => {
    const [column, top] = [random.pick([...columns]), 1 + random.below(3)];
    return random() < 0.2 ? `${column}:${column}` : `${column}${top}:${column}${top + 1 + random.below(3)}`;
  };
  const whole = (columns) => random.pick([...columns]).replace(/./, "$&1:$&6");
  const small = () => 1 + random.below(4);
  const comparison = () => random.pick(["=", "<>", "<", ">", "<=", ">="]);
  const kinds = {
    number: {
      leaves: [() => cell("AD"), () => random.below(200) / 8, small, () => `-${small()}`],
      branches: [
        (n) => `(${n()}${random.pick([..."+-*/"])}${n()})`,
        (n) => `${n()}${random.pick([..."+-*"])}${n()}%`,
        (n) => `${random.pick(["ABS", "INT", "SIGN", "EVEN", "ODD", "TRUNC"])}(${n()})`,
        (n) => `${random.pick(["ROUND", "ROUNDUP", "ROUNDDOWN"])}(${n()},${small() - 2})`,
        (n) => `MOD(${n()},${small()})`,
        (n) => `${random.pick(["SUM", "MAX", "MIN", "AVERAGE", "MEDIAN"])}(${range("ABD")},${n()})`,
        () => `${random.pick(["COUNT", "COUNTA"])}(${range("ABDE")})`,
        () => `${random.pick(["SMALL", "LARGE"])}(${whole("AD")},${small()})`,
        (n) => `COUNTIF(${range("AD")},"${comparison()}"&ROUND(${n()},2))`,
        () => `SUMIF(${whole("BE")},"${random.pick(["north", "<>north", "*t*", "b*", "<f", "?????"])}",${whole("AD")})`,
        (n) => `SUMPRODUCT((${whole("AD")}${comparison()}${n()})*${whole("AD")})`,
        (n) => `IFERROR(MATCH(${n()},${whole("AD")},0),-1)`,
        (n) => `IFERROR(VLOOKUP(${n()},A1:D3,4),-1)`,
        () => `INDEX(${whole("AD")},${small()})`,
        (_, t) => `LEN(${t()})`,
        (_, t) => `IFERROR(SEARCH("${random.pick([..."anT"])}",${t()}),0)`,
        (n, _, l) => `IF(${l()},${n()},${n()})`,
        () => `${random.pick(["YEAR", "MONTH", "DAY", "WEEKDAY", "ISOWEEKNUM"])}(${cell("C")}+${random.below(900)})`,
        () => `${random.pick(["EDATE", "EOMONTH", "WORKDAY"])}(${cell("C")},${random.below(60) - 30})`,
      ],
    },
    text: {
      leaves: [() => `${cell("BE")}&""`, () => `"${random.pick(["", "a b", "North", " x  y "])}"`],
      branches: [
        (_, t) => `(${t()}&${t()})`,
        (n, t) => `(${t()}&ROUND(${n()},3))`,
        (_, t) => `${random.pick(["UPPER", "LOWER", "TRIM", "PROPER"])}(${t()})`,
        (_, t) => `${random.pick(["LEFT", "RIGHT", "REPT"])}(${t()},${small() - 1})`,
        (_, t) => `MID(${t()},${small()},${small()})`,
        (_, t) => `SUBSTITUTE(${t()},"${random.pick([..."an "])}",${t()})`,
        (n) => `TEXT(ABS(${n()}),"${random.pick(["0.00", "#,##0", "0%", "000.0"])}")`,
        () => `TEXT(${cell("C")},"${random.pick(["yyyy-mm-dd", "MMM YY", "dddd", "hh:mm"])}")`,
        (_, t, l) => `IF(${l()},${t()},${t()})`,
      ],
    },
    logical: {
      leaves: [() => `ISBLANK(${cell("BE")})`, () => `ISNUMBER(${cell("ABE")})`],
      branches: [
        (n) => `(${n()}${comparison()}${n()})`,
        (_, t) => `((${t()})${random.pick(["=", "<>"])}(${t()}))`,
        (_, __, l) => `${random.pick(["AND", "OR", "XOR"])}(${l()},${l()})`,
        (_, __, l) => `NOT(${l()})`,
      ],
    },
  };
  const make = (kind, depth) => {
    if (depth === 0) return random.pick(kinds[kind].leaves)();
    const parts = Object.keys(kinds).map((each) => () => make(each, random.below(depth)));
    return random.pick(kinds[kind].branches)(...parts);
  };
  return () => make(random.pick(["number", "number", "text", "logical"]), 4);
}
