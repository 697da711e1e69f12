// The coding page: which transcript is open, and in which view.

import { ComparisonView } from "./comparison.js";
import { alertOf, bind, matching, pick, preference } from "./page.js";
import { ask, follow, undo, whenSaved } from "./saving.js";
import { TranscriptView } from "./transcript.js";

const plain = preference("plain");
let view;

const pages = {
  open(who, key) {
    const at =
      view instanceof TranscriptView ? view.utterances.findIndex((one) => one.key === key) : -1;
    return at < 0 ? show(TranscriptView, who, key) : view.move("goTo", at);
  },
  compare(who, at) {
    const isOpen = view instanceof ComparisonView && view.who === who && at !== undefined;
    return isOpen ? view.goTo(at) : show(ComparisonView, who, at);
  },
  /** One that the coder has begun, or else the first that awaits them. */
  async next() {
    const { transcripts } = await ask("overview");
    const due = transcripts.filter(({ who, due }) => due && who !== view?.who);
    const next = due.find(({ read }) => read) ?? due[0];
    if (!next)
      alertOf("No other transcript awaits you. Press d for disagreements, or run atwork build.");
    if (next || !view) await pages.open((next ?? transcripts[0]).who);
  },
};

async function show(View, who, place) {
  bind([]); // a key pressed meanwhile was not meant for the view that is going
  try {
    const { utterances } = await ask("text", { who, ...(plain.isOn && { plain: "" }) });
    const next = new View(who, utterances, pages);
    await follow(next);
    (view = next).show(place);
    history.replaceState(null, "", `#${new URLSearchParams({ who })}`);
  } finally {
    bind([...(view?.commands ?? []), ...commands]);
  }
}

async function listTranscripts() {
  const { transcripts } = await ask("overview");
  const items = transcripts.map(({ who, size, read, covered, blind, others, due }) => ({
    label: who,
    detail: [
      due ? "to do" : read && "done",
      blind && "blind",
      `you have read ${read} of ${size}`,
      others.length && `${covered} with ${others.join(", ")}`,
    ]
      .filter(Boolean)
      .join(" · "),
    choose: () => pages.open(who),
  }));
  pick("Search the transcripts", (query) => matching(items, query));
}

async function listDisagreements() {
  await whenSaved();
  const { transcripts } = await ask("disputes");
  const items = transcripts.map(({ who, size, open, waiting }) => ({
    label: who,
    detail: waiting
      ? `waits for ${waiting.join(" and ")} to finish`
      : `${open} of ${size} to settle`,
    more: open ? "Once they are compared, the coders' own codes there stay as they are." : "",
    choose: () => pages.compare(who),
  }));
  const none = {
    label: "No disagreements",
    detail: "They come where two coders have read a transcript.",
  };
  pick("Search the transcripts", (query) => (items.length ? matching(items, query) : [none]));
}

function togglePlain() {
  plain.toggle();
  return show(view.constructor, view.who, view.mark?.key ?? view.at);
}

const commands = [
  { keys: ["u", "Ctrl+z"], does: "Undo", run: undo, menu: "Undo" },
  { keys: ["t"], does: "List the transcripts", run: listTranscripts, menu: "Transcripts" },
  { keys: ["d"], does: "Settle disagreements", run: listDisagreements, menu: "Disagreements" },
  { keys: ["m"], does: "Show responses as Markdown, or as plain text", run: togglePlain },
];

const { study, coder, transcripts } = await ask("overview");
const asked = new URLSearchParams(location.hash.slice(1)).get("who");
document.title = `${coder} codes ${study}`;
await (transcripts.some(({ who }) => who === asked) ? pages.open(asked) : pages.next());
