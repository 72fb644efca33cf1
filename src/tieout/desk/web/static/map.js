// Collects what a person says that headings, codes and names mean.

import { go, isChanged, onSubmit, send } from "./api.js";
import { forgetDrafts, keepDrafts } from "./drafts.js";

const form = document.querySelector("#map");
const { path } = form.dataset;

const headingsOf = (table) => [...table.querySelectorAll("[data-heading]")];
const kindOf = (table) => table.querySelector(".kind");

/** Another kind of table has other columns. A choice that it shares stays. */
function offerColumns(table) {
  const options = document.querySelector(`template[data-table="${kindOf(table).value}"]`);
  if (!options) return;
  table.open = true;
  for (const select of headingsOf(table)) {
    const was = select.value;
    select.replaceChildren(options.content.cloneNode(true));
    select.value = was;
    if (select.selectedIndex < 0) select.value = "";
    if (was) offerCodes(select);
  }
}

/** A heading's codes are asked about as soon as it has a meaning that takes codes. */
async function offerCodes(select) {
  const [table, card, column] = [select.closest(".mapped"), select.closest(".meaning"), select.value];
  const { place } = table.dataset;
  const query = new URLSearchParams({ place, heading: select.dataset.heading, table: kindOf(table).value, column });
  table.open = true;
  card.querySelector(".why").textContent = "";
  card.querySelector(".codes").replaceChildren();
  const response = column && (await fetch(`${path}/map/codes?${query}`));
  const html = response.ok ? await response.text() : "";
  if (select.value !== column) return;
  card.querySelector(".codes").innerHTML = html;
  keepDrafts("", card.querySelectorAll(".codes select"));
}

/** A meaning belongs to one heading, so the one that had it gives it up. */
function chooseMeaning(select) {
  const isShared = (other) => other !== select && other.value === select.value;
  if (!["", "ignore"].includes(select.value)) {
    for (const other of headingsOf(select.closest(".mapped")).filter(isShared)) {
      other.value = "";
      other.dispatchEvent(new Event("input"));
      offerCodes(other);
    }
  }
  offerCodes(select);
}

/** Of a table that is in doubt, the guesses that are left standing are confirmed too. */
function columnsOf(table, columns) {
  const kind = kindOf(table);
  const confirmsAll = isChanged(kind) || "inDoubt" in table.dataset;
  const earlier = [...kind.options].find((option) => option.defaultSelected)?.value;
  for (const { value, dataset } of kind.value ? headingsOf(table) : []) {
    if (value !== dataset.was || (confirmsAll && value)) (columns[kind.value] ??= {})[dataset.heading] = value;
    if (earlier && earlier !== kind.value && dataset.was) (columns[earlier] ??= {})[dataset.heading] = "";
  }
}

function chosenNames() {
  const names = { columns: {}, codes: {}, earnings: {}, names: {} };
  for (const table of form.querySelectorAll(".mapped")) columnsOf(table, names.columns);
  for (const { value, dataset } of [...form.querySelectorAll("[data-code]")].filter(isChanged)) {
    (names.codes[dataset.column] ??= {})[dataset.code] = value;
  }
  for (const entry of form.querySelectorAll(".entry")) {
    const [theirs, ours] = [...entry.querySelectorAll("input, select")].map(({ value }) => value.trim());
    if (theirs && ours) names[entry.dataset.part][theirs] = ours;
  }
  return names;
}

form.addEventListener("change", ({ target }) => {
  if (target.matches(".kind")) offerColumns(target.closest(".mapped"));
  if (target.matches("[data-heading]")) chooseMeaning(target);
});

onSubmit("#map", async () => {
  if (!(await send(`/api${path}/map`, chosenNames()))) return;
  forgetDrafts("", form.elements);
  go(path, "The map is kept");
});

keepDrafts("", form.querySelectorAll(".kind"), (kind) => offerColumns(kind.closest(".mapped")));
keepDrafts("", form.querySelectorAll("[data-heading]"), offerCodes);
keepDrafts("", form.querySelectorAll("[data-code], .entry :is(input, select)"));
