// How a page calls the API, and tells the person what came of it.

const NEWS = "tieout-news";

export const csrfToken = document.querySelector("meta[name=csrf-token]").content;
export const UNREACHABLE = "The desk did not answer. Check that it is running, then reload.";

export const isBusy = () => document.body.ariaBusy === "true";

export function showTrouble(message, { offerReload = false } = {}) {
  const trouble = document.querySelector("#trouble");
  trouble.querySelector("span").textContent = message;
  trouble.querySelector("a").hidden = !offerReload;
  trouble.hidden = false;
}

/** Resolves to the reply, with the page still busy, or to null once the trouble is shown. */
export async function send(path, body, method = "POST") {
  if (isBusy()) return null;
  document.body.ariaBusy = "true";
  document.querySelector("#trouble").hidden = true;
  try {
    const headers = { "Content-Type": "application/json", "X-CSRF-Token": csrfToken };
    const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    const isJson = response.headers.get("content-type") === "application/json";
    const reply = isJson && response.status !== 204 ? await response.json() : { html: await response.text() };
    if (response.ok) return reply;
    const signedOut = response.status === 401 && csrfToken !== "";
    showTrouble(signedOut ? "Your session has ended." : (reply.detail ?? UNREACHABLE), {
      offerReload: signedOut || response.status === 409,
    });
  } catch {
    showTrouble(UNREACHABLE, { offerReload: true });
  }
  document.body.ariaBusy = "false";
  return null;
}

/** Go to another page, which then says what was just done. */
export function go(address, news, { replace = false } = {}) {
  if (news) sessionStorage.setItem(NEWS, news);
  if (replace) location.replace(address);
  else location.assign(address);
}

export function reload(news) {
  sessionStorage.setItem(NEWS, news);
  location.reload();
}

/** Whether a person has typed or chosen something else than the page came with. */
export function isChanged(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max([...control.options].findIndex((o) => o.defaultSelected), 0);
}

/** The reading options that differ from those that the page came with, as the API takes them. */
export function readingOptions(form) {
  const changed = [...form.elements].filter((c) => c.name && c.value && isChanged(c));
  const { covers_from: from, covers_to: to, ...options } = Object.fromEntries(changed.map((c) => [c.name, c.value]));
  if (from || to) options.covers = `${form.covers_from.value}..${form.covers_to.value}`;
  return options;
}

export function announceNews() {
  const news = sessionStorage.getItem(NEWS);
  if (!news) return;
  sessionStorage.removeItem(NEWS);
  const announcement = document.querySelector("#announcement");
  announcement.textContent = news;
  announcement.classList.add("shown");
  setTimeout(() => announcement.classList.remove("shown"), 3000);
}

// Each such form has method="dialog", so that it does nothing until this has been run.
export function onSubmit(selector, handle) {
  for (const form of document.querySelectorAll(selector)) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      handle(form, event.submitter?.value);
    });
  }
}
