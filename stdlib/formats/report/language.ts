/** The script of most of a text's letters suggests its language. */
const LANGUAGES = {
  Latin: "en",
  Arabic: "ar",
  Hebrew: "he",
  Devanagari: "hi",
  Bengali: "bn",
  Gujarati: "gu",
  Gurmukhi: "pa",
  Kannada: "kn",
  Malayalam: "ml",
  Tamil: "ta",
  Telugu: "te",
  Thai: "th",
  Cyrillic: "ru",
  Greek: "el",
  Hangul: "ko",
  Han: "zh",
};
/** Enough to tell by. */
const SAMPLE_CHARACTERS = 5000;

/** The words that we add to a report: for the contents, a figure and a table. */
const OWN_WORDS: Readonly<Record<string, string>> = {
  en: "Contents|Figure|Table",
  ar: "المحتويات|شكل|جدول",
  de: "Inhalt|Abbildung|Tabelle",
  el: "Περιεχόμενα|Σχήμα|Πίνακας",
  es: "Índice|Figura|Tabla",
  fa: "فهرست|شکل|جدول",
  fr: "Sommaire|Figure|Tableau",
  he: "תוכן העניינים|איור|טבלה",
  hi: "विषय-सूची|चित्र|तालिका",
  it: "Indice|Figura|Tabella",
  ja: "目次|図|表",
  ko: "목차|그림|표",
  nl: "Inhoud|Figuur|Tabel",
  pt: "Índice|Figura|Tabela",
  ru: "Содержание|Рисунок|Таблица",
  th: "สารบัญ|รูปที่|ตารางที่",
  zh: "目录|图|表",
};

export function isLanguage(tag = ""): boolean {
  try {
    return new Intl.Locale(tag).language.length <= 3;
  } catch {
    return false;
  }
}

export function guessLanguage(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const counts = Object.entries(LANGUAGES).map(([script, language]) => ({
    language,
    count: sample.match(new RegExp(`\\p{sc=${script}}`, "gu"))?.length ?? 0,
  }));
  const { language } = counts.reduce((best, each) => (each.count > best.count ? each : best));
  return language === "zh" && /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(sample) ? "ja" : language;
}

export function isLeftwardLanguage(tag: string): boolean {
  return /^(?:Arab|Hebr|Syrc|Thaa|Nkoo|Adlm)$/.test(new Intl.Locale(tag).maximize().script ?? "");
}

export function ownWordsIn(tag: string): { contents: string; figure: string; table: string } {
  const words = OWN_WORDS[new Intl.Locale(tag).language] ?? OWN_WORDS.en;
  const [contents = "", figure = "", table = ""] = words?.split("|") ?? [];
  return { contents, figure, table };
}
