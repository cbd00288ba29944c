// Each file's choice of a script, which is made by looking at its own words.

// The card on which a script was last chosen. It alone offers that script to the other files.
let leadingKey = null;

const digestOf = (card) => card.files[0].digest;
const scriptOf = (card, codec = card.codec) => card.scripts.find((script) => script.codec === codec);
const usualScriptOf = (card) => card.scripts[0];
const sampleOf = ({ sample }) => make("bdi", { className: "sample" }, sample);

function scriptChoice(card, allCards) {
  const chosen = scriptOf(card);
  if (!chosen) return null;
  const rows = card.scripts.map((script) => {
    const onchange = () => {
      leadingKey = card.key;
      chooseScript(card, script);
    };
    const radio = { type: "radio", id: `${script.codec} ${card.key}`, name: card.key, checked: script === chosen, onchange };
    return scriptRow(radio, script, script.name);
  });
  return make(
    "details",
    { className: "scripts", id: `scripts ${card.key}` },
    make("summary", {}, ...(card.has_accents ? ["Garbled? It has words such as ", sampleOf(chosen)] : ["Garbled text?"])),
    scriptRows("Choose the line that looks right for this file.", rows),
    card.key === leadingKey && chosen !== usualScriptOf(card) && offerToOthers(card, allCards),
  );
}

// Each file shows what would become of its words, as a script that mends one file garbles another.
function offerToOthers(leader, allCards) {
  const { codec, name } = scriptOf(leader);
  const wouldChange = (card) => card.scripts.length > 0 && scriptOf(card, codec).sample !== usualScriptOf(card).sample;
  const rows = allCards
    .filter((card) => digestOf(card) !== digestOf(leader) && wouldChange(card))
    .map((card) => {
      const [offered, usual] = [scriptOf(card, codec), usualScriptOf(card)];
      const onchange = ({ target }) => chooseScript(card, target.checked ? offered : usual);
      const tick = { type: "checkbox", id: `too ${card.key}`, checked: card.codec === codec, onchange };
      const otherwise = card.codec === codec ? usual : scriptOf(card);
      return scriptRow(tick, offered, make("bdi", {}, asPlace(card.path)), ", in place of ", make("bdi", {}, otherwise.sample));
    });
  return rows.length > 0 && scriptRows(`Other files as ${name}: tick those that look right.`, rows);
}

function scriptRow(input, script, ...remark) {
  return make("label", {}, make("input", input), make("span", {}, sampleOf(script), make("small", {}, ...remark)));
}

function scriptRows(legend, rows) {
  return make("fieldset", {}, make("legend", {}, legend), make("div", {}, ...rows));
}
