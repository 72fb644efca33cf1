// Tries other rules or reading options on a workspace, and keeps them.

import { go, isChanged, onSubmit, readingOptions, send, showTrouble } from "./api.js";
import { forgetDrafts, keepDrafts } from "./drafts.js";

const form = document.querySelector("#rules, #options");
const scope = form.dataset.book ?? "";
const trial = document.querySelector("#trial");
const [shipped, own] = ["#rulebook", "#own-rulebook"].map((id) => document.querySelector(id));

/** Null withdraws a setting, which is what typing the rulebook's own value means. */
function settingOf({ value, dataset }) {
  if (value.trim() === dataset.written) return null;
  return "list" in dataset ? value.split(/[,\n]/).map((item) => item.trim()).filter(Boolean) : value.trim();
}

async function chosenRules() {
  const [file] = own.files;
  if (!file && !shipped.value) {
    const changed = [...form.querySelectorAll("[data-written]")].filter(isChanged);
    return changed.length ? { set: Object.fromEntries(changed.map((c) => [c.name, settingOf(c)])) } : {};
  }
  // Another rulebook is taken as it is written.
  const set = Object.fromEntries(JSON.parse(form.dataset.settings).map((key) => [key, null]));
  return file ? { set, rulebook_texts: [await textOf(file)] } : { set, rulebook: [shipped.value] };
}

/** Notepad may have saved it as UTF-16. */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

function chosenOptions() {
  const { password, ...options } = readingOptions(form);
  return password ? { ...options, password: [password] } : options;
}

onSubmit("#rules, #options", async (_, button) => {
  const chosen = shipped ? await chosenRules() : chosenOptions();
  if (!Object.keys(chosen).length) return showTrouble("Nothing is changed yet.");
  const { path } = form.dataset;
  const reply = await send(button === "keep" ? `/api${path}/options` : `${path}/trial`, chosen);
  if (!reply) return;
  if (button === "keep") {
    forgetDrafts(scope, form.elements);
    return go(path, "Kept for this workspace");
  }
  trial.innerHTML = reply.html;
  document.body.ariaBusy = "false";
});

onSubmit("#redate", async (dates) => {
  const { path } = form.dataset;
  if (await send(`/api${path}/dates`, Object.fromEntries(new FormData(dates)))) go(path, "The date is corrected");
});

form.addEventListener("input", ({ target }) => {
  trial.replaceChildren();
  target.classList.toggle("edited", isChanged(target));
  if (shipped) document.querySelector("#settings").hidden = Boolean(shipped.value || own.files.length);
});
keepDrafts(scope, form.elements, (control) => control.classList.add("edited"));
