// Conveniences only: every page works without this file.
"use strict";

function proposeZone(select) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { zone_is_proposed: isProposal, intervals_key: key } = select.form.elements;
  const isFreshForm = !select.form.querySelector("[role=alert]");
  if (isFreshForm && [...select.options].some((option) => option.value === zone)) {
    select.value = zone;
    isProposal.value = "true";
  }
  select.addEventListener("change", () => (isProposal.value = ""));
  // A key brings the athlete's own zone, which is better than that of whoever is typing.
  key.addEventListener("input", () => {
    if (isProposal.value) select.value = isProposal.value = "";
  });
}

// The server carries out a form only once. But a second click would also break off the first one's way
// through an assistant's site, which may not take the same answer twice.
function ignoreDoubleClick(event) {
  if (event.detail > 1 && event.target.closest("form button:not([type=button])")) event.preventDefault();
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

// The server refuses them too, but browsers show that as a broken connection.
function checkFiles(input) {
  const files = [...input.files];
  const isTooLarge = files.reduce((sum, file) => sum + file.size, 0) > Number(input.dataset.mostBytes);
  const tooMany = files.length > Number(input.dataset.mostFiles) && "Those are too many files: zip their folder.";
  input.setCustomValidity(isTooLarge ? "That is too large: import it in parts." : tooMany || "");
}

// The athlete's page has a hidden form, which a drop sends at once. It leads to the visible one if something is wrong.
function takeFiles(input) {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  input.addEventListener("change", () => checkFiles(input));
  document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const hasFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    input.files = event.dataTransfer.files;
    checkFiles(input);
    if (hasFolder) input.setCustomValidity("A folder cannot be dropped: drop the files in it, or zip it.");
    if (!input.form.hidden) input.reportValidity();
    else if (input.validationMessage) alert(input.validationMessage);
    else input.form.requestSubmit();
  });
}

function showProgress(card, source) {
  const badge = card.querySelector("[data-state]");
  badge.className = `badge ${source.state}`;
  if (badge.textContent !== source.label) badge.textContent = source.label;
  card.querySelector("[data-synced]").textContent = source.synced;
  card.querySelector("[data-problems]").textContent = source.problems.join(" ");
  if (["disconnected", "reconnect_needed"].includes(source.state)) card.querySelector("[data-connected-as]")?.remove();
  Object.assign(card.querySelector("progress"), { value: source.percent, hidden: !source.busy });
}

// Reloading by itself could throw away a half-filled form, or someone's place on the page.
function showOutcome(panel, watched) {
  const isOver = watched.length > 0 && !watched.some((source) => source.busy);
  const stopped = watched.filter((source) => source.state !== "ok");
  panel.querySelector("[data-finished]").hidden = !isOver || stopped.length > 0;
  panel.querySelector("[data-stopped]").hidden = !isOver || stopped.length === 0;
  panel.querySelector("[data-stopped] span").textContent = stopped.flatMap((source) => source.problems).join(" ");
}

function followSync(panel, triesLeft = 20) {
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + panel.dataset.progress);
  socket.addEventListener("message", (event) => {
    const watched = JSON.parse(event.data).filter((source) => {
      const card = document.querySelector(`[data-provider="${source.provider}"]:has(progress)`);
      if (!card) return false;
      if (source.busy || !card.querySelector("progress").hidden) card.dataset.watched = "";
      showProgress(card, source);
      return "watched" in card.dataset;
    });
    showOutcome(panel, watched);
  });
  socket.addEventListener("close", (event) => {
    if (!event.wasClean && triesLeft > 0) setTimeout(() => followSync(panel, triesLeft - 1), 5000);
  });
}

// The server may be restarting, which the task outlives, so a failed request is simply made again.
async function followTask(label) {
  const reply = await fetch(`${label.dataset.task}?progress`, { redirect: "manual" }).catch(() => null);
  const isGone = reply && !reply.ok && reply.status < 500;
  const task = isGone ? { over: true, status: "Reload to see how this ended." } : await reply?.json().catch(() => null);
  if (task?.status) {
    label.querySelector("span").textContent = task.status;
    Object.assign(label.querySelector("progress"), { value: task.done ?? 0, hidden: task.over });
  }
  if (!task?.over) setTimeout(() => followTask(label), "reloads" in label.dataset ? 500 : 2000);
  else if ("reloads" in label.dataset) location.reload();
}

document.querySelectorAll("[data-task]").forEach(followTask);
document.querySelectorAll("[data-propose-zone]").forEach(proposeZone);
document.querySelectorAll("[data-copy]").forEach(offerCopy);
// The charts come first.
addEventListener("load", () => document.querySelectorAll("[data-progress]").forEach((panel) => setTimeout(followSync, 0, panel)));
document.querySelectorAll("[data-reload-to]").forEach(forgetPost);
document.querySelectorAll("[data-most-bytes]").forEach(takeFiles);
document.addEventListener("click", ignoreDoubleClick);
