// Adding and changing users, and changing one's own password.

import { go, isChanged, onSubmit, reload, send, showTrouble } from "./api.js";

const valuesOf = (form) => Object.fromEntries(new FormData(form));

// Nobody could reset the first user's password, so it is typed twice.
onSubmit("#new-user", async (form) => {
  const { again, ...body } = valuesOf(form);
  if (again !== undefined && again !== body.password) return showTrouble("The two passwords differ.");
  if (await send("/api/users", body)) reload("The user is added");
});

onSubmit("form.user", async (form) => {
  const changed = [form.elements.role, form.elements.password].filter(isChanged);
  if (!changed.length) return showTrouble("Choose another role, or type a new password.");
  const body = Object.fromEntries(changed.map(({ name, value }) => [name, value]));
  if (await send(`/api/users/${encodeURIComponent(form.dataset.name)}`, body)) reload("Saved");
});

onSubmit("#own-password", async (form) => {
  const { again, ...body } = valuesOf(form);
  if (again !== body.password) return showTrouble("The two new passwords differ.");
  if (await send("/api/session/password", body)) go("/", "Your password is changed");
});
