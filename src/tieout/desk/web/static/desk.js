// What every page has: keys, the menu, the theme, local times, one-click actions and signing in.

import { announceNews, go, isBusy, onSubmit, reload, send } from "./api.js";

const KEYS_OFF = "tieout-keys-off";
const LAST_CLICK = "tieout-last-click";
const MILLISECONDS_IN_A_DOUBLE_CLICK = 600;
const A_YEAR = 365 * 24 * 3600;
const STEPS = { j: 1, k: -1 };

const keysOn = document.querySelector("#keys-on");
const dialog = document.querySelector("#keys");

function onClick(selector, handle) {
  for (const element of document.querySelectorAll(selector)) element.addEventListener("click", handle);
}

function moveInQueue(step) {
  const links = [...document.querySelectorAll(".queue tbody a")];
  links[Math.max(links.indexOf(document.activeElement) + step, 0)]?.focus();
}

/** A control names its own key in aria-keyshortcuts. */
function pressKey(event) {
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (modified || !keysOn.checked || document.querySelector("dialog[open]") || isBusy()) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (control) {
    event.preventDefault();
    if (control.matches("input, textarea")) control.focus();
    // A key that is held down must not mark one case after another.
    else if (!event.repeat) control.click();
  } else if (event.key in STEPS) {
    moveInQueue(STEPS[event.key]);
  }
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  document.cookie = `tieout_theme=${root.dataset.theme}; path=/; max-age=${A_YEAR}; samesite=lax`;
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const local = new Date(at - at.getTimezoneOffset() * 60_000);
    time.textContent = local.toISOString().slice(0, 16).replace("T", " ");
  }
}

/** The second half of a double click may land on the next page, where it would mark another case. */
function dropSecondClick(event) {
  if (!event.detail) return;
  if (!event.target.closest("main button")) return sessionStorage.removeItem(LAST_CLICK);
  const [at, x, y] = JSON.parse(sessionStorage.getItem(LAST_CLICK) ?? "[]");
  const onAnEarlierPage = at < performance.timeOrigin;
  const isNear = Math.hypot(x - event.clientX, y - event.clientY) < 8;
  if (onAnEarlierPage && isNear && (event.detail > 1 || Date.now() - at < MILLISECONDS_IN_A_DOUBLE_CLICK)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    sessionStorage.setItem(LAST_CLICK, JSON.stringify([Date.now(), event.clientX, event.clientY]));
  }
}

function confirmed(warning, action) {
  const asking = document.querySelector("#confirm");
  asking.querySelector("p").textContent = warning;
  asking.querySelector(".danger").textContent = `Yes, ${action.toLowerCase()} it`;
  asking.returnValue = "";
  asking.showModal();
  return new Promise((done) => (asking.onclose = () => done(asking.returnValue === "yes")));
}

/** A button with data-post or data-delete says in its attributes all that it does. */
async function act({ currentTarget: button }) {
  const { post, body = "{}", answer = "{}", confirm, then, news } = button.dataset;
  if (confirm && !(await confirmed(confirm, button.textContent))) return;
  const sent = post
    ? send(post, { ...JSON.parse(body), ...JSON.parse(answer) })
    : send(button.dataset.delete, undefined, "DELETE");
  if (!(await sent)) return;
  if (then) go(then, news);
  else reload(news);
}

async function signOut() {
  if (!(await send("/api/session", undefined, "DELETE"))) return;
  sessionStorage.clear();
  go("/sign-in");
}

function closeMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
}

keysOn.checked = !localStorage.getItem(KEYS_OFF);
keysOn.addEventListener("change", () => localStorage.setItem(KEYS_OFF, keysOn.checked ? "" : "1"));
document.addEventListener("keydown", pressKey);
document.addEventListener("click", dropSecondClick, true);
document.addEventListener("click", closeMenus);
// A page that comes back from the browser's memory would show a case as it no longer is.
addEventListener("pageshow", (event) => event.persisted && location.reload());

onClick("#show-keys", () => dialog.showModal());
onClick("#switch-theme", switchTheme);
onClick("#trouble button", (event) => (event.target.parentElement.hidden = true));
onClick("#show-menu", ({ target }) => (target.ariaExpanded = String(target.ariaExpanded !== "true")));
onClick("[data-post], [data-delete]", act);
onClick("#sign-out", signOut);
onSubmit("#new-workspace", async (form) => {
  const made = await send("/api/workspaces", { name: form.elements.name.value });
  if (made) go(`/workspaces/${encodeURIComponent(made.name)}`);
});
onSubmit("#sign-in", async (form) => {
  if (await send("/api/session", Object.fromEntries(new FormData(form)))) go(form.dataset.then);
});

// A choice made with the mouse applies at once. Arrow keys pass through choices, so those wait.
for (const select of document.querySelectorAll("#filters select")) {
  select.addEventListener("pointerdown", () => {
    select.addEventListener("change", () => select.form.submit());
  });
}

document.cookie = `tieout_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; samesite=lax`;
document.getElementById(location.hash.slice(1))?.querySelector(".queue th a")?.focus();
showLocalTimes();
announceNews();
