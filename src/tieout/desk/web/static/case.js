// One case: marking where a figure came from, answering, correcting and reviewing.

import { go, isChanged, onSubmit, send, showTrouble } from "./api.js";
import { forgetDrafts, keepDrafts } from "./drafts.js";

const FIGURES = ["date", "count", "amount", "target"];

const { number, revision, again, onward } = document.querySelector("#case").dataset;
const sources = document.querySelector(".sources");
const corrections = document.querySelector("#corrections");
const comment = document.querySelector("#review textarea");

function decide(action, body) {
  return send(`/api/results/${number}/${action}`, { revision: Number(revision), ...body });
}

/** `saved` are the controls whose drafts are done with. Whatever else was typed is kept. */
async function recompute(action, body, scope, saved) {
  const result = await decide(action, body);
  if (!result) return;
  forgetDrafts(scope, saved);
  go(again, `Recomputed: ${result.status}`, { replace: true });
}

function answer(note, given) {
  const { question } = note.dataset;
  recompute("answer", { question_id: question, ...given }, question, note.querySelector("form")?.elements ?? []);
}

function light(chosen, { announce = true } = {}) {
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  const ids = chosen.dataset.marks.split(" ");
  const quoted = ids.map((id) => document.getElementById(id)).filter(Boolean);
  for (const element of [chosen, ...quoted]) element.classList.add("lit");
  if (quoted.length) bringIntoView(quoted[0], announce);
  if (announce) {
    const words = quoted.slice(0, 5).map((element) => element.textContent.replace(/\s+/g, " "));
    const announcement = document.querySelector("#announcement");
    announcement.classList.remove("shown");
    announcement.textContent = `Source: ${words.join("; ")}`;
  }
}

/** On a narrow screen the source opens over the foot of the page, so the worksheet stays put. */
function bringIntoView(element, asked) {
  if (asked) sources.classList.add("open");
  const [frame, spot] = [sources, element].map((part) => part.getBoundingClientRect());
  if (spot.top < frame.top + 40 || spot.bottom > frame.bottom - 40) {
    sources.scrollBy(0, spot.top - frame.top - frame.height / 3);
  }
}

/** Show only the figures that the chosen answer takes. */
function showFigures(form) {
  const { needs, allows } = form.answer.selectedOptions[0].dataset;
  for (const name of FIGURES) {
    const input = form.elements[name];
    input.required = needs.split(" ").includes(name);
    input.disabled = !input.required && !allows.split(" ").includes(name);
    input.parentElement.hidden = input.disabled;
  }
}

function fill(form, { answer, figures }) {
  form.answer.selectedIndex = Math.max(
    [...form.answer.options].findIndex(({ value }) => {
      const choice = JSON.parse(value);
      return choice.answer === answer && [undefined, figures.target].includes(choice.figures.target);
    }),
    0,
  );
  for (const name of FIGURES) form.elements[name].value = figures[name] ?? "";
  showFigures(form);
}

function choose(option) {
  const note = option.closest(".note");
  const given = JSON.parse(option.dataset.answer);
  if (!("incomplete" in option.dataset)) return answer(note, given);
  const form = note.querySelector("form");
  fill(form, given);
  note.querySelector("details").open = true;
  form.querySelector("input:invalid")?.focus();
}

function showBox(box, shown) {
  box.hidden = !shown;
  document.querySelector(`[aria-controls="${box.id}"]`).ariaExpanded = String(shown);
}

const boxOf = (control) => control.closest("[id^=correct-]");

/** Closing a box gives up what was typed in it. */
function toggleCorrection(button) {
  const box = document.getElementById(button.getAttribute("aria-controls"));
  const controls = box.querySelectorAll("input, select");
  showBox(box, box.hidden);
  if (!box.hidden) {
    box.scrollIntoView({ block: "nearest" });
    controls[0].focus();
    controls[0].select();
    return;
  }
  forgetDrafts("corrections", controls);
  for (const control of controls) {
    if (control.options) control.selectedIndex = Math.max([...control.options].findIndex((o) => o.defaultSelected), 0);
    else control.value = control.defaultValue;
  }
}

document.querySelector(".sheet").addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-marks]");
  if (chosen && !target.closest("form, summary, a, .option, [aria-controls]")) light(chosen);
  if (target.closest(".option")) choose(target.closest(".option"));
  if (!target.matches("[aria-controls]")) return;
  if (chosen) light(chosen, { announce: false });
  toggleCorrection(target);
});
document.querySelector("#close-source").addEventListener("click", () => sources.classList.remove("open"));

for (const form of document.querySelectorAll("form.answer")) {
  fill(form, JSON.parse(form.current.value));
  keepDrafts(form.closest(".note").dataset.question, form.elements, () => (form.parentElement.open = true));
  showFigures(form);
  form.answer.addEventListener("change", () => showFigures(form));
}

onSubmit("form.answer", (form, button) => {
  const given = [...new FormData(form)].filter(([name, value]) => FIGURES.includes(name) && value);
  const choice = JSON.parse(form.answer.value);
  const typed = { ...choice, figures: { ...choice.figures, ...Object.fromEntries(given) } };
  answer(form.closest(".note"), button === "withdraw" ? { answer: null } : typed);
});

// Any Save button saves every box. With nothing changed, it confirms the figures that are open.
onSubmit("#corrections", (form, withdrawn) => {
  const open = [...form.elements].filter((control) => control.name && !boxOf(control).hidden);
  const changed = open.filter(isChanged);
  const fields = open.filter((control) => !control.name.includes("."));
  const saved = withdrawn ? withdrawn.split(" ").map((name) => ({ name, value: null })) : changed.length ? changed : fields;
  if (!saved.length) return showTrouble("Nothing is changed yet.");
  const values = Object.fromEntries(saved.map(({ name, value }) => [name, value]));
  recompute("corrections", { values }, "corrections", saved);
});

onSubmit("#review", async (form, review) => {
  const isMark = review !== "comment";
  const result = await decide(isMark ? "review" : "comment", { comment: comment.value, ...(isMark && { review }) });
  if (!result) return;
  forgetDrafts("review", [comment]);
  if (!isMark || review === "open") go(again, isMark ? "Reopened" : "The comment is saved", { replace: true });
  else go(onward, `${result.id}: marked ${review.replace("_", " ")}`);
});

if (comment) {
  keepDrafts("review", [comment]);
  keepDrafts("corrections", corrections.elements, (control) => showBox(boxOf(control), true));
}

const first = document.querySelector(".remark:is(.undecided, .attention)[data-marks]");
if (first) light(first, { announce: false });
document.querySelector(".sheet").focus({ preventScroll: true });
