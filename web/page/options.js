// The options, under the names that `glue.drop.Choices` has for them.

const USUAL_SCRIPT = "mac_roman";

const options = $("#options");
const box = (name) => $(`[name=${name}]`, options);

// These change what is found, so a drop keeps those with which its cards were made.
function readingOptions() {
  return {
    include_deleted: box("include_deleted").checked,
    source_encoding: $("#scripts :checked")?.value ?? USUAL_SCRIPT,
  };
}

function showReading({ include_deleted, source_encoding }) {
  box("include_deleted").checked = include_deleted;
  for (const radio of options.querySelectorAll("[type=radio]")) radio.checked = radio.value === source_encoding;
}

function requestFor(action, drop, more) {
  const writing = ["unique", "by_date", "variations"].map((name) => [name, box(name).checked]);
  return { action, drop, choices: { ...drop.reading, ...Object.fromEntries(writing) }, ...more };
}

function showScripts(scripts) {
  const focused = $("#scripts :focus")?.value;
  const rows = scripts.map(({ codec, name, sample }) =>
    make(
      "label",
      {},
      make("input", { type: "radio", name: "source_encoding", value: codec }),
      make("span", {}, make("bdi", { className: "sample" }, sample), make("small", {}, name)),
    ),
  );
  $("#scripts div").replaceChildren(...rows);
  $("#scripts").hidden = $("#scripts-hint").hidden = rows.length === 0;
  $(`#scripts [value="${focused}"]`)?.focus();
}
