// The rule by which a typed name finds its spellings. It follows pipeline/picking/names.py.

const Names = (() => {
  // Each letter with its plain form, as in Python's anyascii. Other letters only lose their accents.
  const PLAIN_FORMS = new Map(
    `ßss æae ðd øo þth đd ħh ıi ĸq ŀl łl ŉn ŋng œoe ŧt ƒf µu
     αa βv γg δd εe ζz ηi θth ιi κk λl μm νn ξx οo πp ρr ςs σs τt υy φf χch ψps ωo
     аa бb вv гg дd еe жzh зz иi йy кk лl мm нn оo пp рr сs тt уu фf хkh цts чch шsh щshch ъ ыy ь эe юyu яya
     ђdj єie ѕdz іi јj љlj њnj ћc џdzh ґg`
      .split(/\s+/)
      .map((entry) => [entry[0], entry.slice(1)]),
  );
  const APOSTROPHES = /['’‘`´]/g;
  const BRACKETS = /[([][^)\]]*/g;

  const replaced = (text) => text.replace(/./gu, (letter) => PLAIN_FORMS.get(letter) ?? letter);
  const plain = (text) => replaced(replaced(text.toLowerCase()).normalize("NFKD").replace(/\p{M}/gu, ""));
  const isInitial = (word) => word.endsWith(".");
  const shortens = (initial, word) => isInitial(initial) && word.startsWith(initial.slice(0, -1));

  function typedWords(name) {
    const text = name.normalize("NFC").replace(APOSTROPHES, "");
    return text.match(/(?:[\p{L}\p{N}][\u0300-\u036f]*)+/gu) ?? text.match(/\S+/g) ?? [];
  }

  // An initial ends with a stop: "R. Hübner" and "R Huebner" are "r." and "hubner".
  const wordsOf = (name) =>
    typedWords(name).map((word) => {
      const stop = word.length === 1 && word.toLowerCase() !== word.toUpperCase() ? "." : "";
      return plain(word).replace(/(a)[ae]+|([ou])e+/g, "$1$2") + stop;
    });

  // Joins the words that `others` has as one, such as De Firmian or M. N.
  function joined(words, others) {
    for (let start = 0; start < words.length - 1; start++) {
      for (const end of [start + 2, start + 3]) {
        const run = words.slice(start, end);
        const one = run.join("").replaceAll(".", "");
        // Petrov A is not Petrova, and Kaplun L I is not Li.
        const mayBeInitials = isInitial(run[0]) && (others.length > 1 || run.length === words.length);
        if (others.includes(one) && (mayBeInitials || !isInitial(run[run.length - 1]))) {
          return [...words.slice(0, start), one, ...joined(words.slice(end), others)];
        }
      }
    }
    return words;
  }

  // Each of `others` takes away one word.
  function without(words, others) {
    const left = [...words];
    for (const word of others) if (left.includes(word)) left.splice(left.indexOf(word), 1);
    return left;
  }

  function finds(typed, spelling) {
    const stored = joined(wordsOf(spelling), typed);
    if (typed.length === 1) {
      stored.push(...wordsOf(spelling.replace(APOSTROPHES, " "))); // Kelly finds O'Kelly.
      return stored.some((word) => word.startsWith(typed[0].replace(/\.+$/, "")));
    }
    typed = joined(typed, stored);
    // Initials alone find only themselves, such as N.N.
    if (typed.filter((word) => stored.includes(word)).every(isInitial)) return `${typed}` === `${stored}`;
    const missing = without(typed, stored);
    const left = without(joined(wordsOf(spelling.replace(BRACKETS, " ")), typed), typed);
    for (const word of missing) {
      const partner = left.findIndex((each) => shortens(each, word) || shortens(word, each));
      if (partner < 0) return false;
      left.splice(partner, 1);
    }
    return missing.every(isInitial) || left.every(isInitial);
  }

  // Returns the test that one player's name is found by `name`. It remembers its answers.
  function finder(name) {
    const [typed, answers] = [wordsOf(name), new Map()];
    return (spelling) => {
      if (!answers.has(spelling)) answers.set(spelling, typed.length > 0 && finds(typed, spelling));
      return answers.get(spelling);
    };
  }

  // Returns the word of a full name that is the surname of some of `spellings`, as typed; or "".
  function surname(name, spellings) {
    if (typedWords(name).length < 2) return "";
    const whole = typedWords(name.split(",")[0]).filter((word) => !isInitial(wordsOf(word)[0]));
    const ends = name.includes(",") ? whole.slice(-1) : [...whole.slice(-1), ...whole.slice(0, 1)];
    const stored = [...new Set(spellings)];
    const has = (text, word) => wordsOf(text).includes(wordsOf(word)[0]);
    const isBeforeComma = (word) => stored.some((each) => each.includes(",") && has(each.split(",")[0], word));
    return ends.find(isBeforeComma) ?? ends.find((word) => stored.some((each) => has(each, word))) ?? "";
  }

  return { plain, finder, surname };
})();
