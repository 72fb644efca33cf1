// Keeps what a person has typed and not yet saved, for as long as their tab is open.

const PREFIX = "tieout-draft";

const keyOf = (scope, control) =>
  JSON.stringify([PREFIX, document.body.dataset.person, location.pathname, scope, control.name]);

const isKept = (control) =>
  control.name && control.matches("select, textarea, input:not([type=password], [type=hidden], [type=checkbox])");

/** Puts back what was typed before, tells `restored` of each such control, and keeps what follows. */
export function keepDrafts(scope, controls, restored = () => {}) {
  for (const control of [...controls].filter(isKept)) {
    const draft = sessionStorage.getItem(keyOf(scope, control));
    control.addEventListener("input", () => sessionStorage.setItem(keyOf(scope, control), control.value));
    if (draft === null || draft === control.value) continue;
    if (control.options && ![...control.options].some((option) => option.value === draft)) continue;
    control.value = draft;
    restored(control);
  }
}

export function forgetDrafts(scope, controls) {
  for (const control of controls) sessionStorage.removeItem(keyOf(scope, control));
}
