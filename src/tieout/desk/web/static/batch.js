// Follows a batch until it is finished.

const MILLISECONDS_BETWEEN_LOOKS = 500;

const card = document.querySelector("#progress");

function describe({ state, files, files_read: read }) {
  if (state === "waiting") return "Waiting for its turn";
  if (!files) return "Working out the results";
  if (read === files) return "Every file is read. Working out the results";
  return `${read.toLocaleString("en")} of ${files.toLocaleString("en")} files read`;
}

async function look() {
  let news = "The desk is not answering. The batch carries on when it is back.";
  const response = await fetch(`/api/batches/${card.dataset.batch}`).catch(() => null);
  if (response && response.status < 500) {
    const batch = await response.json();
    if (!["waiting", "running"].includes(batch.state)) return location.reload();
    if (batch.files) card.querySelector("progress").value = batch.files_read;
    news = describe(batch);
  }
  const status = card.querySelector("[role=status]");
  if (status.textContent !== news) status.textContent = news;
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

if (card) look();
