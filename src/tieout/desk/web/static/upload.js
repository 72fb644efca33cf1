// Gathers dropped or chosen files, and sends them as one batch.

import { UNREACHABLE, csrfToken, go, onSubmit, readingOptions, showTrouble } from "./api.js";

const NAMES_SHOWN = 6;
const MEGABYTE = 1024 * 1024;

const form = document.querySelector("#upload");
const part = (id) => document.getElementById(id);

let chosen = [];

const totalBytes = () => chosen.reduce((sum, { file }) => sum + file.size, 0);

function choose(files) {
  const identity = ({ name, file }) => [name, file.size, file.lastModified].join("|");
  chosen = [...new Map(files.map((item) => [identity(item), item])).values()];
  const count = `${chosen.length.toLocaleString("en")} ${chosen.length === 1 ? "file" : "files"}`;
  const size = Math.max(totalBytes() / MEGABYTE, 0.1).toFixed(1);
  const names = chosen.slice(0, NAMES_SHOWN).map(({ name }) => name);
  if (chosen.length > NAMES_SHOWN) names.push(`and ${chosen.length - NAMES_SHOWN} more`);
  part("chosen").textContent = chosen.length ? `${count}, ${size} MB` : "";
  part("names").replaceChildren(
    ...names.map((name) => Object.assign(document.createElement("li"), { textContent: name })),
  );
  part("send").disabled = part("start-over").hidden = !chosen.length;
  if (chosen.length) part("choices").hidden = false;
}

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => entry.file(done, fail));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const found = [];
  // A folder gives its entries a hundred at a time.
  for (;;) {
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

async function takeDropped(event) {
  event.preventDefault();
  part("drop").classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : [{ name: file.name, file }];
  });
  try {
    choose([...chosen, ...(await Promise.all(found)).flat()]);
  } catch {
    showTrouble("The browser could not read all of that. Zip it, or choose the files instead.");
  }
  form.scrollIntoView({ block: "nearest" });
}

function upload() {
  const most = Number(form.dataset.mostBytes);
  if (totalBytes() > most) {
    showTrouble(`That is more than the limit of ${most / MEGABYTE} MB. Send it in parts.`);
    return;
  }
  const body = new FormData();
  const options = { ...readingOptions(form), workspace: form.workspace.value };
  for (const [name, value] of Object.entries(options)) body.set(name, value);
  for (const { name, file } of chosen) body.append("files", file, name);

  // Unlike fetch, this reports how much has been sent.
  const request = new XMLHttpRequest();
  request.open("POST", "/api/batches");
  request.responseType = "json";
  request.setRequestHeader("X-CSRF-Token", csrfToken);
  request.upload.onprogress = ({ loaded, total }) => (part("sending").value = loaded / total);
  request.onloadend = () => {
    if (request.status === 202) return go(form.dataset.then);
    showSending(false);
    showTrouble(request.response?.detail ?? UNREACHABLE);
  };
  showSending(true);
  request.send(body);
}

function showSending(sending) {
  part("send").disabled = sending;
  part("sending").hidden = !sending;
}

if (form) {
  for (const picker of [part("pick-files"), part("pick-folder")]) {
    picker.addEventListener("change", () => {
      const files = [...picker.files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
      choose([...chosen, ...files]);
      picker.value = "";
    });
  }
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    part("drop").classList.add("over");
  });
  document.addEventListener("dragleave", () => part("drop").classList.remove("over"));
  document.addEventListener("drop", takeDropped);
  part("start-over").addEventListener("click", () => choose([]));
  onSubmit("#upload", upload);
}
