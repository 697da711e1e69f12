// Decisions show at once, and wait here, in order, until the server says that they are on disk.

import { $ } from "./page.js";

const RETRY_MS = 1000;
const POLL_MS = 2000;
const GONE = "atwork is not running. Start it again, and keep this tab open.";

const waiting = [];
const history = [];
const refused = new Set();
let isSending = false;
let nSaved = 0;
let view = {};

export async function ask(path, query = {}, options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error(GONE);
  });
  const answer = await response.json().catch(() => ({ error: "atwork failed: see its terminal." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function showSaved(trouble) {
  const lines = [
    trouble && (waiting.length ? `${waiting.length} not saved yet. ${trouble}` : trouble),
    ...[...refused].map((refusal) => `Not saved: ${refusal}`),
    refused.size && "Click here once you have noted these.",
  ].filter(Boolean);
  $("saved").className = lines.length ? "trouble" : waiting.length ? "waiting" : "";
  $("saved").textContent = lines.join("\n") || (waiting.length ? "Saving…" : "Saved");
}
$("saved").onclick = () => {
  refused.clear();
  showSaved();
};

async function send() {
  if (isSending) return;
  isSending = true;
  while (waiting.length) {
    const batch = [...waiting];
    const headers = { "Content-Type": "application/json" };
    try {
      const post = { method: "POST", headers, body: JSON.stringify(batch) };
      const { refusals } = await ask("decisions", {}, post);
      nSaved += waiting.splice(0, batch.length).length;
      refusals.forEach((refusal) => refused.add(refusal));
      showSaved();
    } catch (error) {
      showSaved(error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  isSending = false;
  refresh();
}

function enter(decisions) {
  decisions.forEach(view.apply);
  waiting.push(...decisions);
  view.draw();
  if ($("saved").className !== "trouble") showSaved();
  send();
}

/** Each says what it is `about`, in case it is refused. `back` returns to where the decisions were made. */
export function decide(decisions, opposites, back) {
  history.push({ opposites, back });
  enter(decisions);
}

export function undo() {
  if (!history.length) return;
  const { opposites, back } = history.pop();
  back();
  enter(opposites);
}

/** A view can `load` the saved work, `adopt` it, `apply` a decision to it and `draw` it. */
export async function follow(next) {
  let work, before;
  do {
    before = nSaved;
    work = await next.load();
  } while (before !== nSaved);
  view = next;
  take(work);
}

function take(work) {
  view.adopt(work);
  waiting.forEach(view.apply);
  view.draw();
}

/** Takes in other tabs' work, and new suggestions. What was asked for before a save is stale. */
async function refresh() {
  const [asked, before] = [view, nSaved];
  if (isSending || document.hidden || !view.isLive) return;
  try {
    const work = await view.load();
    if (asked !== view || before !== nSaved || isSending) return;
    take(work);
    showSaved();
  } catch (error) {
    showSaved(error.message);
  }
}

export async function whenSaved() {
  while (isSending) {
    if ($("saved").className === "trouble") throw new Error("Your work must be saved first.");
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** The server's account of progress lacks these. */
export const unsaved = (field) => new Set(waiting.map((decision) => decision[field]));

(async function poll() {
  await refresh();
  setTimeout(poll, POLL_MS);
})();
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
