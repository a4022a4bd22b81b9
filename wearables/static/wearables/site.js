// Conveniences only: every page works without this file.
"use strict";

function proposeZone(select) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const isFreshForm = !select.form.querySelector("[role=alert]");
  if (isFreshForm && [...select.options].some((option) => option.value === zone)) select.value = zone;
  // A key brings the athlete's own zone, which is better than that of whoever is typing.
  let isProposal = isFreshForm;
  select.addEventListener("change", () => (isProposal = false));
  select.form.elements.intervals_key?.addEventListener("input", () => {
    if (isProposal) select.value = "";
  });
}

// Reloading would send the form again, and replace the secret that was just copied.
function forgetPost(page) {
  history.replaceState(null, "", page.dataset.reloadTo);
}

function offerCopy(button) {
  if (!navigator.clipboard) return;
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.parentElement.querySelector("code").textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// The server refuses it too, but browsers show that as a broken connection.
function refuseLargeFile(input) {
  input.addEventListener("change", () => {
    const isTooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
    input.setCustomValidity(isTooLarge ? "That file is too large: unzip it and import its CSV files one at a time." : "");
  });
}

function showProgress(card, source) {
  const badge = card.querySelector("[data-state]");
  badge.className = `badge ${source.state}`;
  if (badge.textContent !== source.label) badge.textContent = source.label;
  card.querySelector("[data-synced]").textContent = source.synced;
  Object.assign(card.querySelector("progress"), { value: source.percent, hidden: !source.busy });
}

function followSync(panel, triesLeft = 20) {
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + panel.dataset.progress);
  socket.addEventListener("message", (event) => {
    const isBusy = () => Boolean(panel.querySelector("progress:not([hidden])"));
    const wasBusy = isBusy();
    for (const source of JSON.parse(event.data)) {
      const card = panel.querySelector(`[data-provider="${source.provider}"]`);
      if (card.querySelector("progress")) showProgress(card, source);
    }
    // Reloading by itself could throw away a half-filled form, or someone's place on the page.
    if (wasBusy && !isBusy()) document.querySelector("[data-finished]").hidden = false;
  });
  socket.addEventListener("close", (event) => {
    if (!event.wasClean && triesLeft > 0) setTimeout(() => followSync(panel, triesLeft - 1), 5000);
  });
}

document.querySelectorAll("[data-propose-zone]").forEach(proposeZone);
document.querySelectorAll("[data-copy]").forEach(offerCopy);
document.querySelectorAll("[data-progress]").forEach((panel) => followSync(panel));
document.querySelectorAll("[data-reload-to]").forEach(forgetPost);
document.querySelectorAll("[data-most-bytes]").forEach(refuseLargeFile);
